"""The reviews that the classifiers get wrong most often."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harness.defaults import SIX_SETS
from harness.plain_text import shortened
from harness.report.errors.quoting import ReviewText
from harness.report.run import Answers, Run
from harness.report.tables.table import Row, Table
from harness.results.details import MisleadingFeature
from harness.text.tokeniser import tokenise

MOST_MISSED = 50
_MOST_OTHERS = 2_000  # enough for a rate to within two points
_ERRORS_LISTED, _ERROR_CHARACTERS = 10, 200


class Answer(NamedTuple):
    """What one classifier made of a review."""

    classifier: str
    score: float
    predicted: str
    is_right: bool

    def __str__(self) -> str:
        score = "" if math.isnan(self.score) else f" {self.score:+.2f}"
        return f"{self.classifier}{score}" + ("" if self.is_right else f" ✗ {self.predicted}")


@dataclass
class ScoredReview:
    """A held-out review, with the classifiers that got it wrong, and what misled one of them."""

    id: str
    label: str
    written: ReviewText
    missed_by: list[str]
    answers: list[Answer] = field(default_factory=list)
    misled: str = ""
    reasons: list[MisleadingFeature] = field(default_factory=list)

    @property
    def sentences(self) -> list[list[str]]:
        """Its sentences, as tokens."""
        return self.written.sentences

    @property
    def marks(self) -> dict[int, list[int]]:
        """For each token that is part of a reason, the numbers of those reasons."""
        marks = defaultdict(list)
        for number, reason in enumerate(self.reasons, 1):
            for token in reason.tokens:
                marks[token].append(number)
        return marks


@dataclass(frozen=True)
class Misses:
    """The most-missed reviews of one split, and a sample of the others."""

    split: str
    judges: list[str]
    missed: list[ScoredReview]  # the most often missed first
    missed_in_all: int
    others: list[ScoredReview]
    others_in_all: int

    def table(self) -> Table:
        """A row for each of the most-missed reviews."""
        rows = (
            {"id": r.id, "label": r.label, "misses": len(r.missed_by)}
            | {"missed_by": " ".join(r.missed_by)}
            for r in self.missed
        )
        return Table.of(rows, "id", "label", "misses", "missed_by")

    def explained(self) -> Table:
        """The same reviews, with each classifier's score and what misled one of them."""
        rows = []
        for review in self.missed:
            scores = ", ".join(map(str, review.answers))
            row: Row = {"review": review.id, "class": review.label, "scores": scores}
            if review.reasons:
                features = "; ".join(f"“{r.name}” {r.contribution:.2f}" for r in review.reasons)
                row["what_misled"] = f"{review.misled}: {features}"
            rows.append(row)
        return Table.of(rows)


def judges_of(answers: Mapping[str, Answers]) -> list[str]:
    """The classifiers whose misses count: the six sets, or all if none of those was run."""
    return [name for name in SIX_SETS if name in answers] or list(answers)


def missed_reviews(answers: Mapping[str, Answers]) -> dict[str, list[str]]:
    """For each review that a judge missed, those that did. The most often missed come first."""
    missed_by: dict[str, list[str]] = defaultdict(list)
    margin: dict[str, float] = defaultdict(float)
    for name in judges_of(answers):
        given = answers[name]
        sizes = np.abs(np.nan_to_num(given.scores))
        for row in np.flatnonzero(~given.is_right):
            missed_by[given.ids[row]].append(name)
            margin[given.ids[row]] += sizes[row]
    ranked = sorted(missed_by, key=lambda i: (-len(missed_by[i]), -margin[i], i))
    return {review: missed_by[review] for review in ranked}


def find_misses(run: Run) -> Misses:
    """The reviews that are missed most, with each classifier's answer and what misled one."""
    split, texts = run.reviews.split, run.reviews.texts
    answers = run.answers.get(split, {})
    judges, missed_by = judges_of(answers), missed_reviews(answers)
    labels = dict(zip(answers[judges[0]].ids, answers[judges[0]].labels.tolist())) if judges else {}
    worst = list(missed_by)[:MOST_MISSED]
    rest = sorted(labels.keys() - set(worst))
    sample = rest[:: len(rest) // (_MOST_OTHERS + 1) + 1]
    tokens = tokenise([texts.get(i, "") for i in worst + sample])[0]
    reviews = [
        ScoredReview(
            i, labels[i], ReviewText(texts.get(i, ""), tokens.lines(n)), missed_by.get(i, [])
        )
        for n, i in enumerate(worst + sample)
    ]
    count = len(worst)
    for review in reviews[:count]:
        _explain(run, split, review)
    return Misses(split, judges, reviews[:count], len(missed_by), reviews[count:], len(rest))


def _explain(run: Run, split: str, review: ScoredReview) -> None:
    """Add every classifier's answer, and what misled the most accurate of those that missed it."""
    answers = run.answers[split]
    for name, given in answers.items():
        row = given.row_of(review.id)
        answer = float(given.scores[row]), str(given.predicted[row]), bool(given.is_right[row])
        review.answers.append(Answer(name, *answer))
    for name in sorted(review.missed_by, key=lambda name: -answers[name].right):
        saved = run.details(name).misleading.get(split, {})
        if reasons := saved.get(review.id):
            review.misled, review.reasons = name, reasons
            return


def worst_errors(run: Run, name: str) -> Table:
    """One classifier's most confident wrong predictions."""
    split, texts = run.reviews.split, run.reviews.texts
    if not (answers := run.answers.get(split, {}).get(name)):
        return Table.of([])
    rows = []
    for n in answers.most_confident_first(~answers.is_right)[:_ERRORS_LISTED]:
        text = " ".join(texts.get(answers.ids[n], "").split())
        shown = shortened(text, _ERROR_CHARACTERS)
        score = round(float(answers.scores[n]), 2)
        rows.append(
            {"id": answers.ids[n], "label": str(answers.labels[n]), "score": score, "text": shown}
        )
    return Table.of(rows)
