"""Where jobs run: features are built on this machine, and SVMlight runs here or on a cluster."""

import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from harness import cancellation
from harness.experiments.cluster import connect
from harness.processors import cores
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import SVMLight
from harness.workspace import Workspace


class Executors(NamedTuple):
    """The pool that jobs run on, and the SVMlight that they call."""

    jobs: Executor
    svmlight: SVMLight


@contextmanager
def executors(workspace: Workspace, jobs: int | None, scheduler: str | None) -> Iterator[Executors]:
    """Start the pools. On leaving, whatever still runs is stopped and waited for."""
    ended = threading.Event()
    pools: list[ThreadPoolExecutor] = []

    def pool(size: int) -> ThreadPoolExecutor:
        pools.append(ThreadPoolExecutor(size, initializer=cancellation.watch, initargs=(ended,)))
        return pools[-1]

    try:
        with ExitStack() as stack:
            if scheduler:
                cluster, slots = stack.enter_context(connect(scheduler))
                svmlight, count = SVMLight(cluster), jobs or slots
            else:
                count = jobs or cores()
                svmlight = SVMLight(
                    pool(count), RunLocation(workspace.root / "bin", workspace.scratch)
                )
            # One more, so that the next features are ready when SVMlight comes free.
            yield Executors(pool(count + 1), svmlight)
    finally:
        ended.set()
        for wait in (False, True):
            for each in pools:
                each.shutdown(wait, cancel_futures=True)
