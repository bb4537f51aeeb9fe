"""Runs functions in parallel in forked processes, for work that holds the GIL."""

import os
import signal
import sys
import threading
from bisect import bisect
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, islice, pairwise
from typing import Any, TypeVar, cast

from harness.errors import HarnessError

S = TypeVar("S")
T = TypeVar("T")

_CHARACTERS_FOR_A_PROCESS = 2**21

_inherited_work: list[Callable[[Any], Any]] = []  # in a helper process


def cores() -> int:
    """How many processor cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def shares(texts: Sequence[str], jobs: int | None) -> list[slice]:
    """Divide texts into one slice for each process that is worth starting."""
    ends = list(accumulate(map(len, texts)))
    total = ends[-1] if ends else 0
    count = min(jobs or cores(), total // _CHARACTERS_FOR_A_PROCESS) if _can_fork() else 1
    cuts = {bisect(ends, total * n // count) for n in range(1, count)}
    return [slice(*bounds) for bounds in pairwise([*sorted({0, *cuts}), None])]


def side_by_side(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Run the first job here and the others in forked helpers. Only results are pickled."""
    if len(jobs) == 1:
        return [jobs[0]()]

    def run(number: int) -> T:
        return jobs[number]()

    with _helpers(run, len(jobs) - 1) as submit:
        others = list(map(submit, range(1, len(jobs))))
        return [jobs[0](), *(other.result() for other in others)]


def in_processes(work: Callable[[S], T], items: Iterable[S], jobs: int | None) -> Iterator[T]:
    """Like `map`, in forked helpers if there are several items. Few items are taken ahead."""
    remaining, count = iter(items), jobs or cores()
    firsts = list(islice(remaining, 2))
    if len(firsts) < 2 or count == 1 or not _can_fork():
        yield from map(work, chain(firsts, remaining))
        return
    with _helpers(work, count) as submit:
        started = deque(map(submit, firsts))
        for item in remaining:
            started.append(submit(item))
            if len(started) > count + 1:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


@contextmanager
def _helpers(work: Callable[[S], T], count: int) -> Iterator[Callable[[S], "Future[T]"]]:
    """Fork some helpers, which inherit `work`. Yields a function that gives them an item."""
    # Slow to import, and a small input needs no helpers.
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_helper, (work,))
    try:
        yield lambda item: pool.submit(_run, item)
    except BrokenProcessPool:
        raise HarnessError("A helper process was killed. Fewer --jobs need less memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def in_background(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work` in a forked helper. Yields a function that waits for its result."""
    if not _can_fork() or cores() == 1:
        yield work
        return
    import multiprocessing

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send_result() -> None:
        with suppress(BaseException):  # `result` repeats the work, and so raises the error
            sender.send(work())

    def result() -> T:
        try:
            return cast(T, receiver.recv())
        except EOFError:
            return work()

    helper = context.Process(target=send_result)
    with receiver:
        with sender:
            helper.start()
        try:
            yield result
        finally:
            helper.kill()
            helper.join()


def _can_fork() -> bool:
    """Only Linux forks safely, and a pool's own worker should not have children."""
    helpers = sys.modules.get("multiprocessing")
    is_worker = helpers is not None and helpers.current_process().daemon
    is_worker |= bool(_inherited_work)
    is_main_thread = threading.current_thread() is threading.main_thread()
    return sys.platform == "linux" and is_main_thread and not is_worker


def _start_helper(work: Callable[[Any], Any]) -> None:
    _inherited_work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's helpers would otherwise wait for ever once their parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(item: object) -> Any:
    return _inherited_work[-1](item)
