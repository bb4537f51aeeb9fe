"""Runs a function on several threads, for array work that releases the GIL."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

from harness.parallel import cancellation

T = TypeVar("T")
R = TypeVar("R")


def map_in_order(function: Callable[[T], R], items: Sequence[T], threads: int) -> Iterator[R]:
    """Like `map`. The threads work only a little ahead, so that few results wait in memory."""
    if threads == 1 or len(items) == 1:
        for item in items:
            cancellation.check()
            yield function(item)
        return
    with cancellation.pools() as pool:
        executor, started = pool(threads), deque[Future[R]]()
        for item in items:
            cancellation.check()
            started.append(executor.submit(function, item))
            if len(started) > 2 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
