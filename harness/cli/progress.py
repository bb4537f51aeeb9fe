"""Shows the jobs that are done, with the time so far and the time left."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from harness.cli.console import say
from harness.options import Progress
from harness.parallel import pace


@contextmanager
def progress(activity: str) -> Iterator[Progress]:
    """Show progress as a bar on a terminal, or else as lines for a log."""
    with (_bar if sys.stderr.isatty() else _lines)(_Jobs(activity)) as update:
        yield update


class _Jobs:
    """The jobs of one command."""

    def __init__(self, activity: str) -> None:
        self.activity, self.done, self.total = activity, 0, 0
        self._pace = pace.Pace(activity)

    def __str__(self) -> str:
        times = self._pace.times(self.done / max(self.total, 1))
        return f"{self.done} of {self.total} jobs, {times}" if self.total else times


@contextmanager
def _lines(jobs: _Jobs) -> Iterator[Progress]:
    """A line for each quarter of the jobs, and one now and then while they take long."""
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(2 * pace.SECONDS_BETWEEN_NEWS):
            say(f"{jobs.activity}: {jobs}")

    def update(done: int, total: int) -> None:
        if not jobs.total:  # not earlier, since reading the corpus forks
            threading.Thread(target=repeat, daemon=True).start()
        jobs.done, jobs.total = done, total
        if 4 * done // total != 4 * (done - 1) // total:
            say(f"{jobs.activity}: {jobs}")

    try:
        yield update
    finally:
        ended.set()


@contextmanager
def _bar(jobs: _Jobs) -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    columns = jobs.activity, bars.BarColumn(), "{task.fields[jobs]}"
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(jobs.activity, total=None, jobs=jobs)

        def update(done: int, total: int) -> None:
            jobs.done, jobs.total = done, total
            bar.update(task, completed=done, total=total)

        yield update
