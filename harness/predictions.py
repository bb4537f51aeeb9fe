"""The one table that holds every result: `predictions.csv`."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from harness.arrays import Array
from harness.decisions import Decision
from harness.spreadsheets import to_csv, unguard
from harness.store import digest

TIE = "tie"


class Prediction(NamedTuple):
    """One classifier's answer for one review."""

    classifier: str
    split: str
    id: str
    label: str
    score: str
    predicted: str


def predicted_labels(scores: Array, decision: Decision) -> list[str]:
    """The name of each review's class, or `tie`."""
    return decision.classes.named(decision.answers(scores), TIE)


def format_scores(scores: Array) -> list[str]:
    """Spell scores with the eight digits that `svm_classify` prints."""
    return [f"{score + 0.0:.8g}" for score in scores.tolist()]


def prediction_rows(
    classifier: str,
    split: str,
    ids: Sequence[str],
    labels: Array,
    scores: Array,
    decision: Decision,
) -> list[Prediction]:
    """One classifier's rows for the reviews of one split."""
    shown, predicted = format_scores(decision.shown(scores)), predicted_labels(scores, decision)
    columns = zip(ids, decision.classes.named(labels), shown, predicted)
    return [Prediction(classifier, split, *cells) for cells in columns]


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
