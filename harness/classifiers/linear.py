"""Classifiers whose score is a weighted sum of the features, plus a bias."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.arrays import Array, Arrays, Sparse, distinct, spread
from harness.classes import Classes
from harness.classifiers.base import Classifier, Details, Fitted, Pushes, Reasons
from harness.corpus.documents import Documents, Labelled

_TERMS_FOR_A_TABLE = 15


@dataclass(frozen=True)
class FittedLinear(Fitted):
    """A weight for each feature, and a bias. More than two classes have a column of each."""

    weights: Array
    bias: float | Array

    def score(self, documents: Documents) -> Array:
        return np.asarray(self.features.transform(documents) @ self.weights + self.bias)

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        matrix = self.features.transform(documents)
        pushes = self._pushes(matrix, answers)
        strongest = _largest(matrix, np.abs(pushes), most)
        columns = distinct(matrix.indices[np.concatenate(strongest)])
        names = dict(zip(columns, self.features.names(columns)))
        return [[(names[matrix.indices[n]], float(pushes[n])) for n in row] for row in strongest]

    def misleading(self, reviews: Labelled, answers: Array, most: int) -> list[Pushes]:
        matrix = self.features.transform(reviews.documents)
        pushes = self._pushes(matrix, answers)
        if self.weights.ndim == 1:
            pushes *= spread(-reviews.labels, matrix.indptr)
        else:
            pushes -= self._pushes(matrix, reviews.classes.indices(reviews.labels))
        strongest = _largest(matrix, pushes, most)
        return [list(zip(matrix.indices[row].tolist(), pushes[row].tolist())) for row in strongest]

    def _pushes(self, matrix: Sparse, classes: Array) -> Array:
        """What each value adds to its row's score; of several, to that of the row's class."""
        if self.weights.ndim == 1:
            return np.asarray(matrix.data * self.weights[matrix.indices])
        weights = self.weights[matrix.indices, spread(classes, matrix.indptr)]
        return np.asarray(matrix.data * weights)

    def featureless(self, documents: Documents, scores: Array) -> Documents:
        # The others need no second look.
        at_the_bias = np.flatnonzero(np.isclose(scores, self.bias).reshape(len(scores), -1).all(1))
        if not len(at_the_bias):
            return documents[at_the_bias]
        return super().featureless(documents[at_the_bias], scores[at_the_bias])

    def details(self, scored: dict[str, Labelled]) -> Details:
        classes = next(iter(scored.values())).classes
        return {"strongest": self.strongest(classes, _TERMS_FOR_A_TABLE)}

    def strongest(self, classes: Classes, most: int) -> dict[str, Reasons]:
        """For each class, the terms that point to it most, with their weights."""
        terms = {}
        for index, name in enumerate(classes.names):
            if self.weights.ndim == 1:
                weights, sign = self.weights, classes.codes[index]
            else:
                weights, sign = self.weights[:, index], 1
            columns = np.flatnonzero(sign * weights.round(5) > 0)  # anything less is rounding error
            columns = columns[np.argsort(-sign * weights[columns], kind="stable")[:most]]
            terms[name] = list(
                zip(self.features.names(columns), weights[columns].round(5).tolist())
            )
        return terms

    def to_arrays(self) -> Arrays:
        hyperplane = {"weights": self.weights, "bias": np.array(self.bias, float)}
        return super().to_arrays() | hyperplane


def _largest(matrix: Sparse, sizes: Array, most: int) -> list[Array]:
    """For each row, the places of its largest sizes above 0."""
    places = [
        start + np.argsort(-sizes[start:end], kind="stable")[:most]
        for start, end in pairwise(matrix.indptr)
    ]
    return [row[sizes[row] > 0] for row in places]


class Linear(Classifier):
    """A classifier that learns weights and a bias."""

    def restore(self, arrays: Arrays, classes: Classes) -> FittedLinear:
        return FittedLinear(self.features.restore(arrays), arrays["weights"], arrays["bias"])
