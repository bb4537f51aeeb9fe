"""Classifiers whose score is a weighted sum of the features, plus a bias."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.arrays import Array, Arrays, distinct
from harness.classifiers.base import Classifier, Details, Fitted, Reasons
from harness.corpus.documents import Documents, Labelled

_WORDS_TO_COLOUR_A_REVIEW, _TERMS_FOR_A_TABLE = 1500, 15


@dataclass(frozen=True)
class FittedLinear(Fitted):
    """A weight for each feature, and a bias."""

    weights: Array
    bias: float

    def score(self, documents: Documents) -> Array:
        return np.asarray(self.features.transform(documents) @ self.weights + self.bias)

    def explain(self, documents: Documents, most: int) -> list[Reasons]:
        matrix = self.features.transform(documents)
        pushes = matrix.data * self.weights[matrix.indices]
        strongest = [
            start + np.argsort(-np.abs(pushes[start:end]), kind="stable")[:most]
            for start, end in pairwise(matrix.indptr)
        ]
        strongest = [row[pushes[row] != 0] for row in strongest]
        columns = distinct(matrix.indices[np.concatenate(strongest)])
        names = dict(zip(columns, self.features.names(columns)))
        return [[(names[matrix.indices[n]], float(pushes[n])) for n in row] for row in strongest]

    def featureless(self, documents: Documents, scores: Array) -> Documents:
        at_the_bias = np.isclose(scores, self.bias)  # the others need no second look
        if not at_the_bias.any():
            return documents[at_the_bias]
        return super().featureless(documents[at_the_bias], scores[at_the_bias])

    def details(self, scored: dict[str, Labelled]) -> Details:
        are_words = self.features.definition.is_plain_words
        most = _WORDS_TO_COLOUR_A_REVIEW if are_words else _TERMS_FOR_A_TABLE
        return {"strongest": self.strongest(most), "words": are_words}

    def strongest(self, most: int) -> dict[str, Reasons]:
        """For each class, the terms that point to it most, with their weights."""
        weights, sides = self.weights.round(5), {}  # anything less is rounding error
        for side, sign in (("pos", 1), ("neg", -1)):
            columns = np.flatnonzero(sign * weights > 0)
            columns = columns[np.argsort(-sign * self.weights[columns], kind="stable")[:most]]
            sides[side] = list(zip(self.features.names(columns), weights[columns].tolist()))
        return sides

    def to_arrays(self) -> Arrays:
        hyperplane = {"weights": self.weights, "bias": np.array(self.bias, float)}
        return super().to_arrays() | hyperplane


class Linear(Classifier):
    """A classifier that learns weights and a bias."""

    def restore(self, arrays: Arrays) -> FittedLinear:
        return FittedLinear(self.features.restore(arrays), arrays["weights"], float(arrays["bias"]))
