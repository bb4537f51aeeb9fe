"""The command line: the only place that prints or exits."""

import gc
import signal

from harness.cli import commands, studies  # noqa: F401 (they add their commands to the app)
from harness.cli.app import app
from harness.cli.console import fail, start_logging
from harness.cli.tuning import tune_process
from harness.errors import HarnessError, UsageError


def main() -> None:
    """Run a command, and show a user's error without a traceback."""
    # A polite kill tidies up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tune_process()
    start_logging()
    try:
        app(prog_name="harness")
    except HarnessError as error:
        fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        fail(f"{error.strerror}: {error.filename}" if error.filename else str(error), 1)
    except MemoryError:
        fail("Out of memory. Fewer --jobs need less.", 1)
    finally:
        gc.freeze()  # nor is there any need to collect on the way out
