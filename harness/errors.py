"""Failures that a user can act on. The command line shows them without a traceback."""

from collections.abc import Iterable
from importlib.util import find_spec

from harness.plain_text import without_controls


class HarnessError(Exception):
    """A failure that the user can fix. The message says why it happened, and what to do.

    Example:
        >>> try:
        ...     harness.load_model("missing.npz")
        ... except harness.HarnessError as error:
        ...     print(error)
        There is no model file missing.npz.
    """

    def __str__(self) -> str:
        return without_controls(super().__str__())  # it may quote users' files


class UsageError(HarnessError):
    """The command itself is wrong: an unknown name, or a value that makes no sense."""


class SettingError(UsageError):
    """A classifier's settings cannot run. `settings` names those that may be at fault."""

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.settings = settings


class TooLittleData(HarnessError):
    """One classifier has nothing to learn from. It is skipped, and the others run."""


class NoConvergence(HarnessError):
    """A solver gave up, or was stopped, before it found the optimum."""


EXTRAS = {"neural": ["torch"], "encoder": ["torch", "transformers"], "cluster": ["distributed"]}


def require_extra(extra: str) -> None:
    """Raise, with the command to run, if an optional set of libraries is not installed."""
    if missing := [module for module in EXTRAS[extra] if find_spec(module) is None]:
        raise HarnessError(
            f"This needs the '{extra}' extra ({abbreviate(missing)} not installed). "
            f'In the project\'s folder, run: pip install ".[{extra}]"'
        )


def abbreviate(items: Iterable[object], most: int = 5) -> str:
    """List a few items in a message, and count the others."""
    listed = [str(item) for item in items]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def plural(count: int, noun: str) -> str:
    """A count with its noun: `1 row`, `2 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
