"""Saved results, arranged for reporting."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.arrays import Array
from harness.corpus.corpus import split_for_errors
from harness.corpus.reviews import group_numbers
from harness.errors import plural
from harness.labels.classes import POLARITY, TIE, TIE_NAME, Classes
from harness.labels.metrics import confusion_matrix
from harness.options import SVMLIGHT
from harness.reading.detection.names import SPLITS
from harness.results.details import Details
from harness.results.files import REVIEWS, from_json
from harness.results.predictions import Prediction
from harness.results.schema import CorpusSummary, QuotedReviews, Results
from harness.storage.workspace import FRAMES, read_json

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


class Folding(NamedTuple):
    """How a study divides its reviews into folds."""

    folds: int
    repeats: int | None = None  # how many times they are shuffled, if they are


@dataclass(frozen=True)
class Answers:
    """One classifier's answers on the labelled reviews of one split."""

    ids: tuple[str, ...]
    labels: Array
    predicted: Array
    scores: Array  # NaN for an outside system, which gives none
    classes: Classes
    groups: Array | None = None  # with --group-column, each review's group as a number

    @classmethod
    def of(cls, rows: list[Prediction], classes: Classes) -> "Answers":
        """From rows in any order. The answers are in the order of their ids."""
        _, _, ids, labels, scores, predicted, names = zip(*sorted(rows, key=attrgetter("id")))
        groups = group_numbers(names) if any(names) else None
        numbers = np.array([score or "nan" for score in scores], float)
        return cls(ids, np.array(labels), np.array(predicted), numbers, classes, groups)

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

    @property
    def majority(self) -> int:
        """The number of right answers that always naming the largest class would give."""
        return int(self.confusion.sum(axis=1).max())

    @property
    def has_scores(self) -> bool:
        """Whether the classifier gave scores, and not only answers."""
        return not np.isnan(self.scores).any()

    @cached_property
    def confidence(self) -> Array:
        """For each review, a number that is higher where the classifier is surer of its answer."""
        scores = np.nan_to_num(self.scores)
        if len(self.classes) > 2:
            return scores
        is_second = self.predicted == self.classes.names[1]
        below, above = (
            scores[~is_second].max(initial=-np.inf),
            scores[is_second].min(initial=np.inf),
        )
        return np.asarray(np.abs(scores - np.clip(0, below, above)))  # the threshold may have moved

    def most_confident_first(self, is_wanted: Array) -> list[int]:
        """The indices of some reviews, by the classifier's confidence."""
        rows = np.flatnonzero(is_wanted)
        return list(rows[np.argsort(-self.confidence[rows], kind="stable")].tolist())

    def row_of(self, review: str) -> int:
        """The index of the review with this id."""
        return bisect_left(self.ids, review)

    def count(self, label: str, predicted: str) -> int:
        """The number of reviews with this label and this answer."""
        return int(((self.labels == label) & (self.predicted == predicted)).sum())

    @cached_property
    def confusion(self) -> Array:
        """A row for each true class, and a column for each answer. The last column counts ties."""
        places = {TIE_NAME: TIE} | {name: n for n, name in enumerate(self.classes.names)}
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
    """The results of one study, with what its pages and tables need to know of that study."""

    results: Results
    path: Path
    command: str  # reproduces the results
    folding: Folding | None = None
    names_splits: bool = False  # its pages say which split a score is from

    @property
    def corpus(self) -> CorpusSummary:
        """The reviews that were scored."""
        assert self.results.corpus, "results without a corpus have no report"
        return self.results.corpus

    @property
    def is_folded(self) -> bool:
        """Whether its reviews were scored fold by fold."""
        return self.folding is not None

    @property
    def repeats(self) -> int:
        """How many times its folds were shuffled; 0 if they were not."""
        return (self.folding.repeats or 0) if self.folding else 0

    @property
    def corpus_name(self) -> str:
        """The corpus that its classifiers were trained on."""
        return name_of_corpus(self.results.options.corpus)

    def details(self, classifier: str) -> Details:
        """What the report shows of a classifier beyond its scores."""
        return self.results.details.get(classifier, Details())

    @property
    def has_pang_and_lees_reviews(self) -> bool:
        """Whether its corpus is one that the paper's figures can be set beside."""
        rows = self.results.predictions
        return self.is_polar and bool(rows) and all(_THEIR_ID.search(r.id) for r in rows[:100])

    @property
    def uses_svmlight(self) -> bool:
        """Whether SVMlight trained any of its classifiers."""
        return self.has_svms and self.results.solver == SVMLIGHT

    @property
    def has_svms(self) -> bool:
        """Whether any of its classifiers is an SVM."""
        return any(self.results.records[name].learner == "svm" for name in self.results.scored)

    @property
    def has_searched_svms(self) -> bool:
        """Whether an SVM had trials that the built-in solver may have solved."""
        records = self.results.records
        return any(
            records[name].solver and self.details(name).trials for name in self.results.scored
        )

    def fold_accuracies(self, name: str) -> list[float]:
        """A classifier's share of right answers in each fold."""
        answers = (self.answers[fold][name] for fold in self.corpus.parts)
        return [own.right / len(own) for own in answers]

    @property
    def classes(self) -> Classes:
        """The classes of its corpus."""
        return self.corpus.format.classes

    @property
    def is_polar(self) -> bool:
        """Whether its classes are pos and neg."""
        return self.classes == POLARITY

    @cached_property
    def class_sizes(self) -> dict[str, list[int]]:
        """For each split or fold, the number of reviews in each class."""
        return {name: part.class_sizes for name, part in self.corpus.parts.items()}

    @cached_property
    def has_groups(self) -> bool:
        """Whether its reviews come in groups, which intervals and tests allow for."""
        return any(row.group for row in self.results.predictions)

    @property
    def paired_test(self) -> str:
        """The name of the test that compares two classifiers, unless folds are repeated."""
        return "a permutation test over groups" if self.has_groups else "McNemar's exact test"

    @property
    def has_texts(self) -> bool:
        """Whether its corpus had texts, and not vectors in SVMlight's format."""
        return not self.corpus.format.holds_vectors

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
        """The splits that have accuracies, except training."""
        return [split for split in self.splits if split != "train"]

    @property
    def final_split(self) -> str | None:
        """The last held-out split: test if it has scores, or else validation or all folds."""
        return self.held_out[-1] if self.held_out else None

    @property
    def error_split(self) -> str:
        """The split whose errors are analysed: validation if there is one, to spare the test."""
        return POOLED if self.is_folded else split_for_errors(self.corpus.parts)

    def reviews_in_words(self, split: str, count: int) -> str:
        """A number of a split's reviews, as a sentence gives it."""
        return plural(count, f"{split} review" if self.names_splits else "review")

    @cached_property
    def reviews(self) -> QuotedReviews:
        """The reviews whose errors are analysed."""
        file = self.path / REVIEWS
        if self.error_split not in self.answers or not file.exists():
            return QuotedReviews(self.error_split, {})
        return from_json(read_json(file), QuotedReviews, file)
