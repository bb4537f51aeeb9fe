"""Cooperative cancellation: long work on a pool's threads stops when its run ends."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

_thread = threading.local()


class Cancelled(Exception):
    """The run that this work belongs to has ended."""


@contextmanager
def pools() -> Iterator[Callable[[int], Executor]]:
    """Yield a factory of thread pools. On exit, their work is cancelled and waited for."""
    ended, made = threading.Event(), []

    def pool(size: int) -> Executor:
        executor = ThreadPoolExecutor(size, initializer=setattr, initargs=(_thread, "ended", ended))
        made.append(executor)
        return executor

    try:
        yield pool
    finally:
        ended.set()
        for waits in (False, True):
            for executor in made:
                executor.shutdown(waits, cancel_futures=True)


def check() -> None:
    """Raise if this thread's run has ended."""
    if hasattr(_thread, "ended") and _thread.ended.is_set():
        raise Cancelled
