"""The one table that holds every result: `predictions.csv`."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from harness.arrays import Array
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


def format_scores(scores: Array) -> list[str]:
    """Spell scores with the eight digits that `svm_classify` prints."""
    return [f"{score + 0.0:.8g}" for score in scores.tolist()]


def row_digests(rows: Iterable[Prediction]) -> dict[str, dict[str, str]]:
    """A digest by classifier and split. The rows' order and a score's spelling do not count."""
    lines = defaultdict(list)
    for classifier, split, name, label, score, predicted in rows:
        lines[classifier, split].append(f"{name}\t{label}\t{_spelled_anew(score)}\t{predicted}")
    digests: dict[str, dict[str, str]] = {}
    for (classifier, split), group in lines.items():
        digests.setdefault(classifier, {})[split] = digest("\n".join(sorted(group)).encode())
    return digests


def write_predictions(rows: Iterable[Prediction]) -> str:
    """The content of predictions.csv."""
    return to_csv([Prediction._fields, *rows])


def read_predictions(data: bytes) -> list[Prediction]:
    """The whole rows in predictions.csv. `row_digests` tells whether they are the right ones."""
    reader = csv.reader(io.StringIO(data.decode("utf-8-sig", "replace"), newline=""))
    whole = (row for row in reader if len(row) == len(Prediction._fields))
    rows = (
        Prediction(classifier, split, unguard(name), unguard(label), score, unguard(predicted))
        for classifier, split, name, label, score, predicted in whole
    )
    return [row for row in rows if row != Prediction._fields]


def _spelled_anew(score: str) -> str:
    try:
        return float(score).hex()
    except ValueError:
        return score
