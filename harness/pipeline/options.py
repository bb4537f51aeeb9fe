"""The options that the commands share. Each has the name of its flag."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from harness.corpus.shares import parse_shares
from harness.errors import UsageError, abbreviate
from harness.reading.options import QUOTINGS, parse_separator

if TYPE_CHECKING:
    from harness.workspace import Workspace

METRICS = ("accuracy", "macro_f1")
OPPOSITE_FLAGS = {"header": "--no-header", "hide_test": "--show-test"}


class PlainOptions(TypedDict, total=False):
    """The options that have the same types on the command line and in the Python API."""

    seed: int | None
    metric: str | None
    text_column: str | None
    label_column: str | None
    id_column: str | None
    split_column: str | None
    encoding: str | None
    separator: str | None
    quoting: str | None
    header: bool | None
    hide_test: bool | None
    workspace: str | PathLike[str] | None
    replace: bool
    jobs: int | None
    scheduler: str | None
    progress: Callable[[int, int], None] | None  # is told the jobs done, and the jobs in all


class Options(PlainOptions, total=False):
    """The flags that a command was given."""

    corpus: str | PathLike[str] | None
    test: str | PathLike[str] | None
    split: str | None
    positive: str | None
    negative: str | None


def workspace_root(options: Options) -> Path:
    """The workspace's folder."""
    return Path(options.get("workspace") or ".").expanduser()


def check_options(options: Options) -> None:
    """Raise for an unknown option or a senseless value."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise UsageError(
            f"There is no option {abbreviate(sorted(unknown))}. "
            f"There are: {', '.join(Options.__annotations__)}."
        )
    if "" in (options.get("corpus"), options.get("test")):
        raise UsageError("--corpus and --test cannot be empty.")
    if not 0 <= (options.get("seed") or 0) < 2**32:
        raise UsageError("--seed must be a whole number from 0 to 4294967295.")
    if (jobs := options.get("jobs")) is not None and jobs < 1:
        raise UsageError("--jobs must be at least 1.")
    if (split := options.get("split")) is not None:
        parse_shares(split)
    if (separator := options.get("separator")) is not None:
        parse_separator(separator)
    if options.get("metric") not in (None, *METRICS):
        raise UsageError(f"--metric takes {' or '.join(METRICS)}.")
    if options.get("quoting") not in (None, *QUOTINGS):
        raise UsageError(f"--quoting takes one of {', '.join(QUOTINGS)}.")
    if encoding := options.get("encoding"):
        try:
            b"a".decode(encoding, "ignore")
        except LookupError:
            raise UsageError(f"--encoding {encoding} is not a known encoding.") from None


def open_workspace(options: Options) -> AbstractContextManager["Workspace"]:
    """Check the options, and open their workspace for a run."""
    check_options(options)
    from harness.workspace import Workspace  # late, as the command line imports this module

    return Workspace.open(workspace_root(options))
