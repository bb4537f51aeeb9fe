"""The flags that say how files are read. Each wins over whatever a file suggests."""

from dataclasses import dataclass

from harness.errors import UsageError

QUOTINGS = ("double", "backslash", "none")
NONE = "none"  # as the value of --separator, --id-column or --split-column
_SEPARATOR_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "comma": ",",
    "semicolon": ";",
    NONE: "",
}


@dataclass(frozen=True)
class ReadOptions:
    """The flags' values, as typed. None leaves a question to the evidence."""

    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    split_column: str | None = None
    positive: str | None = None
    negative: str | None = None
    encoding: str | None = None
    separator: str | None = None
    quoting: str | None = None
    header: bool | None = None


def parse_separator(typed: str) -> str:
    """The character that `--separator` names; nothing for a table of one column."""
    separator = _SEPARATOR_NAMES.get(typed.lower(), typed)
    if len(separator) > 1 or separator in ('"', "\\", "\n", "\r"):
        raise UsageError(f"--separator takes one character, tab, space or none, not {typed!r}.")
    return separator
