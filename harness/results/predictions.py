"""The one table that holds every result: `predictions.csv`."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from harness.storage.hashing import digest
from harness.storage.spreadsheets import to_csv, unguard


class Prediction(NamedTuple):
    """One classifier's answer for one review."""

    classifier: str
    split: str
    id: str
    label: str
    score: str
    predicted: str
    group: str = ""  # the file has this column only with --group-column


def format_score(score: float) -> str:
    """Spell a score with the eight digits that `svm_classify` prints."""
    return f"{score + 0.0:.8g}"


def row_digests(rows: Iterable[Prediction]) -> dict[str, dict[str, str]]:
    """A digest by classifier and split. The rows' order and a score's spelling do not count."""
    lines: dict[tuple[str, str], list[str]] = defaultdict(list)
    for classifier, split, name, label, score, predicted, group in rows:
        line = f"{name}\t{label}\t{_spelled_anew(score)}\t{predicted}"
        lines[classifier, split].append(f"{line}\t{group}" if group else line)
    digests: dict[str, dict[str, str]] = {}
    for (classifier, split), own in lines.items():
        digests.setdefault(classifier, {})[split] = digest("\n".join(sorted(own)).encode())
    return digests


def write_predictions(rows: list[Prediction]) -> str:
    """The content of predictions.csv."""
    if any(row.group for row in rows):
        return to_csv([Prediction._fields, *rows])
    return to_csv(row[:-1] for row in [Prediction._fields, *rows])


def read_predictions(data: bytes) -> list[Prediction]:
    """The whole rows in predictions.csv. `row_digests` tells whether they are the right ones."""
    reader = csv.reader(io.StringIO(data.decode("utf-8-sig", "replace"), newline=""))
    rows, width = [], len(Prediction._fields)
    for row in reader:
        if len(row) in (width - 1, width) and tuple(row) != Prediction._fields[: len(row)]:
            rows.append(Prediction(*row[:2], *map(unguard, row[2:])))
    return rows


def _spelled_anew(score: str) -> str:
    try:
        return float(score).hex()
    except ValueError:
        return score
