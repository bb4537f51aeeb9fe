"""Saved results, arranged for reporting."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.arrays import Array
from harness.classes import POLARITY, Classes
from harness.metrics import confusion_matrix
from harness.predictions import TIE, Prediction
from harness.reading.names import SPLITS
from harness.reading.record import Reading
from harness.results import CROSS_VALIDATION, REPLICATION, Results
from harness.workspace import FRAMES, read_json

POOLED = "all_folds"  # stands for the split where all folds are taken together

_THEIR_ID = re.compile(r"\bcv\d{3}_(tok-)?\d+")
_CORPORA = {
    "polarity": "Pang and Lee's movie reviews (polarity v2.0)",
    "polarity-v1": "Pang et al.'s movie reviews (polarity v1.0)",
    "imdb": "the IMDB reviews of Maas et al.",
}


def name_of_corpus(source: str) -> str:
    """A corpus's name or path, as a page gives it."""
    return "a DataFrame" if source.startswith(FRAMES) else _CORPORA.get(source, source)


class SavedReviews(NamedTuple):
    """The texts of one held-out split, by id."""

    split: str
    texts: dict[str, str]
    is_english: bool = True


@dataclass(frozen=True)
class Answers:
    """One classifier's answers on the labelled reviews of one split."""

    ids: tuple[str, ...]
    labels: Array
    predicted: Array
    scores: Array
    classes: Classes

    @classmethod
    def of(cls, rows: list[Prediction], classes: Classes) -> "Answers":
        """From rows in any order. The answers are in the order of their ids."""
        _, _, ids, labels, scores, predicted = zip(*sorted(rows, key=attrgetter("id")))
        return cls(ids, np.array(labels), np.array(predicted), np.array(scores, float), classes)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def is_right(self) -> Array:
        """For each review, whether the answer is its label."""
        return np.asarray(self.labels == self.predicted)

    @property
    def right(self) -> int:
        """The number of right answers."""
        return int(self.is_right.sum())

    def count(self, label: str, predicted: str) -> int:
        """The number of reviews with this label and this answer."""
        return int(((self.labels == label) & (self.predicted == predicted)).sum())

    @cached_property
    def confusion(self) -> Array:
        """A row for each true class, and a column for each answer. The last column counts ties."""
        places = {TIE: len(self.classes)} | {name: n for n, name in enumerate(self.classes.names)}
        truth, answers = (
            np.fromiter(map(places.__getitem__, names.tolist()), int)
            for names in (self.labels, self.predicted)
        )
        return confusion_matrix(truth, answers, len(self.classes))

    @property
    def tied(self) -> int:
        """The number of ties."""
        return int(self.confusion[:, -1].sum())


@dataclass(frozen=True)
class Run:
    """The results of one folder, with the user's own notes."""

    results: Results
    path: Path
    notes: str = ""

    @property
    def is_folded(self) -> bool:
        """Whether its reviews were scored fold by fold."""
        return self.results.folder in (CROSS_VALIDATION, REPLICATION) or self.folds > 0

    @property
    def folds(self) -> int:
        """The number of folds that was asked for, if any was."""
        return int(self.results.corpus.get("folds", 0))

    @property
    def repeats(self) -> int:
        """How many times its folds were shuffled, if they were."""
        return int(self.results.corpus.get("repeats", 0))

    @property
    def corpus_name(self) -> str:
        """The corpus that its classifiers were trained on."""
        return name_of_corpus(self.results.source["corpus"])

    @property
    def has_pang_and_lees_reviews(self) -> bool:
        """Whether its corpus is one that the paper's figures can be set beside."""
        rows = self.results.predictions
        return self.is_polar and bool(rows) and all(_THEIR_ID.search(r.id) for r in rows[:100])

    @property
    def has_svm(self) -> bool:
        """Whether SVMlight trained any of its classifiers."""
        # SVMlight's -j is a setting of no other learner.
        return any("j" in self.results.records[name].settings for name in self.results.scored)

    def fold_accuracies(self, name: str) -> list[float]:
        """A classifier's share of right answers in each fold."""
        answers = (self.answers[fold][name] for fold in self.results.corpus["splits"])
        return [own.right / len(own) for own in answers]

    @cached_property
    def reading(self) -> Reading:
        """How its corpus was read."""
        return Reading.from_json(self.results.corpus.get("reading", {}))

    @property
    def classes(self) -> Classes:
        """The classes of its corpus."""
        return self.reading.classes

    @property
    def is_polar(self) -> bool:
        """Whether its classes are pos and neg."""
        return self.classes == POLARITY

    @cached_property
    def class_sizes(self) -> dict[str, list[int]]:
        """For each split or fold, the number of reviews in each class."""
        return {
            split: [sizes.get("classes", sizes)[name] for name in self.classes.names]
            for split, sizes in self.results.corpus["splits"].items()
        }

    @property
    def has_texts(self) -> bool:
        """Whether its corpus had texts, and not vectors in SVMlight's format."""
        return not self.reading.holds_vectors

    @property
    def since_test_shown(self) -> dict[str, list[str]] | None:
        """The classifiers that were added, changed and removed since the test was first shown.

        None where it has not been shown, or never was hidden.
        """
        designs, records = self.results.test_shown.get("designs"), self.results.records
        if designs is None or self.results.source.get("hide_test") is None:
            return None
        scored = self.results.scored
        return {
            "added": [name for name in scored if name not in designs],
            "changed": [n for n in scored if designs.get(n) not in (None, records[n].design)],
            "removed": [name for name in designs if name not in records],
        }

    @cached_property
    def answers(self) -> dict[str, dict[str, Answers]]:
        """The answers on labelled reviews, by split and then by classifier."""
        grouped: dict[str, dict[str, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
        for row in self.results.predictions:
            if row.label:
                grouped[row.split][row.classifier].append(row)
                if self.is_folded:
                    grouped[POOLED][row.classifier].append(row)
        return {
            split: {
                name: Answers.of(rows[name], self.classes)
                for name in self.results.scored
                if name in rows
            }
            for split, rows in grouped.items()
        }

    @property
    def splits(self) -> list[str]:
        """The splits that have accuracies."""
        return [split for split in (*SPLITS, POOLED) if split in self.answers]

    @property
    def held_out(self) -> list[str]:
        """The splits that have accuracies, but for training."""
        return [split for split in self.splits if split != "train"]

    @property
    def final_split(self) -> str | None:
        """The split that conclusions rest on."""
        return self.held_out[-1] if self.held_out else None

    @cached_property
    def reviews(self) -> SavedReviews:
        """The reviews whose errors are looked into."""
        return SavedReviews(**read_json(self.path / "reviews.json"))
