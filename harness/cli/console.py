"""Messages and progress go to standard error; results go to standard output."""

import logging
import sys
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
