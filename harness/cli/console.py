"""Messages and progress go to standard error; results go to standard output."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from harness.plain_text import without_controls


def say(message: str) -> None:
    """Print a message on standard error."""
    print(without_controls(message), file=sys.stderr)


def fail(message: str, status: int) -> NoReturn:
    """Print an error, and exit with this status."""
    say(f"Error: {message}")
    sys.exit(status)


def write(text: str) -> None:
    """Print a result, as UTF-8 whatever the locale, since it is often saved to a file."""
    sys.stdout.buffer.write(without_controls(text).encode())
    sys.stdout.buffer.flush()


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def start_logging() -> None:
    """Send the package's messages to standard error."""
    logger = logging.getLogger("harness")
    logger.handlers, logger.propagate = [_Handler()], False
    logger.setLevel(logging.INFO)


@contextmanager
def progress(activity: str) -> Iterator[Callable[[int, int], None]]:
    """Show progress as a bar on a terminal, or in a log as a line for each quarter."""
    if not sys.stderr.isatty():

        def log_quarters(done: int, total: int) -> None:
            if 4 * done // total != 4 * (done - 1) // total:
                say(f"{activity}: {done} of {total} jobs")

        yield log_quarters
        return

    from rich import progress as bars
    from rich.console import Console

    columns = (activity, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(activity, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
