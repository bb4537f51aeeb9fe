"""Writes predictions in the form of a course's or a contest's sample submission."""

from pathlib import Path

from harness.corpus import labels
from harness.corpus.grids import read_grid
from harness.errors import UsageError
from harness.spreadsheets import to_csv

_PAIRS = [("pos", "neg"), ("positive", "negative"), ("1", "0"), ("1", "-1"), ("true", "false")]


def shaped_like(sample: Path, ids: list[str], predicted: list[str]) -> str:
    """With the sample's header, separator, order of columns and spelling of the labels."""
    grid = read_grid(sample.read_bytes(), sample.name, None)
    rows = [cells for _, cells in grid.rows]
    if not rows or len(rows[0]) != 2:
        raise UsageError(f"--like needs a table of two columns, id and label; {sample} is not one.")
    header = [] if any(map(labels.is_known, rows[0])) else [rows.pop(0)]
    first, second = ([row[n].strip() for row in rows if len(row) == 2] for n in (0, 1))
    labels_lead = bool(first) and all(map(labels.is_known, first)) and len({*second}) > 2
    names = _spellings(first if labels_lead else second)
    pairs = ((name, names.get(label, label)) for name, label in zip(ids, predicted))
    body = (pair[::-1] if labels_lead else pair for pair in pairs)
    return to_csv([*header, *body], grid.separator or ",")


def _spellings(shown: list[str]) -> dict[str, str]:
    """A sample often shows only one of the two labels."""
    typed = {labels.spelling(label): label for label in shown}
    pair = next((pair for pair in _PAIRS if typed.keys() <= set(pair)), _PAIRS[0])
    example = shown[0] if shown else ""
    case = str.upper if example.isupper() else str.title if example.istitle() else str.lower
    return {side: typed.get(label, case(label)) for side, label in zip(("pos", "neg"), pair)}
