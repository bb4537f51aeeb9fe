"""The reviews that the classifiers get wrong most often."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from harness.corpus.tokeniser import tokenise
from harness.defaults import SIX_SETS
from harness.report.run import Run
from harness.report.table import Table

MOST_MISSED = 50
_MOST_OTHERS = 2_000  # enough for a rate to within two points
_ERRORS_LISTED, _ERROR_CHARACTERS = 10, 200


@dataclass(frozen=True)
class Review:
    """A held-out review, with the classifiers that got it wrong."""

    id: str
    label: str
    sentences: list[list[str]]
    missed_by: list[str]


@dataclass(frozen=True)
class Misses:
    """The most-missed reviews of one split, and a sample of the others."""

    split: str
    judges: list[str]
    missed: list[Review]  # the most often missed first
    missed_in_all: int
    others: list[Review]
    others_in_all: int

    def table(self) -> Table:
        """A row for each of the most-missed reviews."""
        rows = (
            {"id": r.id, "label": r.label, "misses": len(r.missed_by)}
            | {"missed_by": " ".join(r.missed_by)}
            for r in self.missed
        )
        return Table.of(rows, "id", "label", "misses", "missed_by")


def find_misses(run: Run) -> Misses:
    """The reviews that most of the six sets get wrong, or of all classifiers if none was run."""
    split, texts = run.reviews
    answers = run.answers.get(split, {})
    judges = [name for name in SIX_SETS if name in answers] or list(answers)
    labels: dict[str, str] = {}
    missed_by: dict[str, list[str]] = defaultdict(list)
    margin: dict[str, float] = defaultdict(float)
    for name in judges:
        given = answers[name]
        labels |= zip(given.ids, given.labels.tolist())
        for row in np.flatnonzero(~given.is_right):
            missed_by[given.ids[row]].append(name)
            margin[given.ids[row]] += abs(given.scores[row])
    worst = sorted(missed_by, key=lambda i: (-len(missed_by[i]), -margin[i], i))[:MOST_MISSED]
    rest = sorted(labels.keys() - set(worst))
    sample = rest[:: len(rest) // (_MOST_OTHERS + 1) + 1]
    tokens = tokenise([texts.get(i, "") for i in worst + sample])[0]
    reviews = [
        Review(i, labels[i], tokens.lines(n), missed_by.get(i, []))
        for n, i in enumerate(worst + sample)
    ]
    count = len(worst)
    return Misses(split, judges, reviews[:count], len(missed_by), reviews[count:], len(rest))


def worst_errors(run: Run, name: str) -> Table:
    """One classifier's most confident wrong predictions."""
    split, texts = run.reviews
    if not (answers := run.answers.get(split, {}).get(name)):
        return Table.of([])
    wrong = np.flatnonzero(~answers.is_right)
    rows = []
    for n in wrong[np.argsort(-np.abs(answers.scores[wrong]), kind="stable")[:_ERRORS_LISTED]]:
        text = " ".join(texts.get(answers.ids[n], "").split())
        shown = text[:_ERROR_CHARACTERS] + "…" * (len(text) > _ERROR_CHARACTERS)
        score = round(float(answers.scores[n]), 2)
        rows.append(
            {"id": answers.ids[n], "label": str(answers.labels[n]), "score": score, "text": shown}
        )
    return Table.of(rows)
