"""The one shape of a classifier: fitted on training reviews, it scores others."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from harness.arrays import Array, Arrays, Sparse, distinct
from harness.corpus.documents import Documents, Labelled
from harness.errors import UsageError
from harness.features.base import FeatureSet
from harness.svmlight.runner import SVMLight

# Arrays with this prefix serve the run that fitted them, and stay out of saved models.
RUN_ONLY = "run."

Reasons = list[tuple[str, float]]  # terms, and what each adds to a score


@dataclass(frozen=True)
class Training:
    reviews: Labelled
    seed: int
    svmlight: SVMLight
    counted: Documents | None = None  # where cut-offs are counted, if not in `reviews`


@dataclass(frozen=True)
class Classifier(ABC):
    features: FeatureSet

    fixed: ClassVar[tuple[str, ...]] = ("features",)  # fields that are not offered as settings
    can_tie: ClassVar[bool] = False
    needs_training: ClassVar[bool] = True
    reports_training_accuracy: ClassVar[bool] = True
    writes_feature_files: ClassVar[bool] = False

    @abstractmethod
    def fit(self, training: Training) -> Arrays:
        """All that is learned, the features' part included."""

    @abstractmethod
    def score(self, learned: Arrays, documents: Documents) -> Array:
        """Above 0 for a positive review."""

    def score_in_run(self, learned: Arrays, documents: Documents, svmlight: SVMLight) -> Array:
        return self.score(learned, documents)

    def check(self) -> None:
        """Raise, before any work is done, if these settings cannot run."""
        self.features.check()

    def explain(self, learned: Arrays, documents: Documents, most: int) -> list[Reasons]:
        raise UsageError("A neural network's score is no sum of terms, so it cannot be explained.")

    def details(self, learned: Arrays, scored: dict[str, Labelled]) -> dict[str, Any]:
        """What the report shows of this model, given the reviews of each split."""
        return {}

    def vectorise(self, training: Training) -> tuple[Arrays, Sparse]:
        learned = self.features.fit(training.reviews, training.counted)
        return learned, self.features.transform(learned, training.reviews.documents)


class Linear(Classifier):
    """Learns `weights` and a `bias`."""

    def score(self, learned: Arrays, documents: Documents) -> Array:
        matrix = self.features.transform(learned, documents)
        return np.asarray(matrix @ learned["weights"] + learned["bias"])

    def explain(self, learned: Arrays, documents: Documents, most: int) -> list[Reasons]:
        matrix = self.features.transform(learned, documents)
        pushes = matrix.data * learned["weights"][matrix.indices]
        strongest = [
            start + np.argsort(-np.abs(pushes[start:end]), kind="stable")[:most]
            for start, end in pairwise(matrix.indptr)
        ]
        columns = distinct(matrix.indices[np.concatenate(strongest)])
        names = dict(zip(columns, self.features.names(learned, columns)))
        return [
            [(names[matrix.indices[n]], float(pushes[n])) for n in row if pushes[n]]
            for row in strongest
        ]

    def details(self, learned: Arrays, scored: dict[str, Labelled]) -> dict[str, Any]:
        # Enough words to colour a review with; of other terms, enough for a table.
        most = 1500 if self.features.is_plain_words else 15
        return {"strongest": self.strongest(learned, most), "words": self.features.is_plain_words}

    def strongest(self, learned: Arrays, most: int) -> dict[str, Reasons]:
        weights, sides = learned["weights"], {}
        for side, sign in (("pos", 1), ("neg", -1)):
            columns = np.flatnonzero(sign * weights > 0)
            columns = columns[np.argsort(-sign * weights[columns], kind="stable")[:most]]
            names = self.features.names(learned, columns)
            sides[side] = list(zip(names, weights[columns].round(5).tolist()))
        return sides


def hyperplane(weights: Array, bias: float) -> Arrays:
    return {"weights": np.asarray(weights, float), "bias": np.array(bias, float)}
