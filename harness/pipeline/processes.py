"""Runs functions side by side in copies of this process, for work that Python itself does."""

import os
import signal
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from harness.errors import HarnessError

T = TypeVar("T")

_inherited_jobs: list[Callable[[], Any]] = []  # in a helper process


def side_by_side(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Run the first job here and the others in forked helpers, so that only results travel."""
    if len(jobs) == 1:
        return [jobs[0]()]
    # Slow to import, and a small input needs no helpers.
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(len(jobs) - 1, context, _start_helper, (jobs,)) as pool:
        others = pool.map(_run, range(1, len(jobs)))
        try:
            return [jobs[0](), *others]
        except BrokenProcessPool:
            raise HarnessError(
                "A helper process was killed. Fewer --jobs need less memory."
            ) from None


def _start_helper(jobs: Sequence[Callable[[], Any]]) -> None:
    _inherited_jobs.extend(jobs)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's helpers would otherwise wait for ever once their parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(number: int) -> Any:
    return _inherited_jobs[number]()
