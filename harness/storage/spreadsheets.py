"""Writes CSV and TSV in which no text can act as a spreadsheet formula."""

import csv
import io
import re
import string
from collections.abc import Iterable

# Apostrophes count too, so that `unguard` restores every text exactly. Numbers and signs are safe.
_FORMULA = re.compile(r"(?![+-]?(\d+(\.\d+)?(e[+-]\d+)?)?\Z)['\s]*[=+\-@]")
_SAFE_STARTS = frozenset(string.ascii_letters + string.digits)  # spares most cells the pattern


def guard(cell: object) -> object:
    """Prefix an apostrophe to a text that a spreadsheet would read as a formula."""
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell[:1] not in _SAFE_STARTS and _FORMULA.match(cell)
        else cell
    )


def unguard(cell: str) -> str:
    """The text that `guard` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def to_csv(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Rows as CSV, with every cell guarded."""
    return write_csv((map(guard, row) for row in rows), separator)


def write_csv(rows: Iterable[Iterable[object]], separator: str) -> str:
    """Rows as CSV, for cells that the caller has guarded."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()
