"""The one table that holds every result: `predictions.csv`."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from harness.arrays import Array
from harness.errors import HarnessError
from harness.spreadsheets import to_csv, unguard

LABELS = {1: "pos", -1: "neg", 0: ""}
TIE = "tie"


class Prediction(NamedTuple):
    classifier: str
    split: str
    id: str
    label: str
    score: str
    predicted: str


def decide(scores: Array, can_tie: bool) -> list[str]:
    """As in SVMlight, a score of 0 is negative, unless the classifier admits to ties."""
    zero = TIE if can_tie else "neg"
    return ["pos" if score > 0 else "neg" if score < 0 else zero for score in scores.tolist()]


def format_scores(scores: Array) -> list[str]:
    """With the eight digits that `svm_classify` prints."""
    return [f"{score + 0.0:.8g}" for score in scores.tolist()]


def predictions(
    classifier: str, split: str, ids: Sequence[str], labels: Array, scores: Array, can_tie: bool
) -> list[Prediction]:
    columns = zip(ids, labels.tolist(), format_scores(scores), decide(scores, can_tie))
    return [Prediction(classifier, split, name, LABELS[y], s, p) for name, y, s, p in columns]


def write_predictions(rows: Iterable[Prediction]) -> str:
    return to_csv([Prediction._fields, *rows])


def read_predictions(data: bytes) -> list[Prediction]:
    header, *rows = [*csv.reader(io.StringIO(data.decode("utf-8-sig", "replace")))] or [[]]
    if header != list(Prediction._fields) or any(len(row) != len(header) for row in rows):
        raise HarnessError("predictions.csv is damaged. Run `train` again to restore it.")
    return [Prediction(c, s, unguard(name), y, score, p) for c, s, name, y, score, p in rows]
