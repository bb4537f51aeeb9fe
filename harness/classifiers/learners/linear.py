"""Classifiers whose score is a weighted sum of the features, plus a bias."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.arrays import Array, Arrays, Sparse, distinct, spread
from harness.classifiers.base import Classifier, Contributions, Fitted
from harness.corpus.reviews import Reviews
from harness.labels.classes import Classes
from harness.labels.scores import from_external, shown_columns, to_external
from harness.results.details import Details, Reasons
from harness.text.documents import Documents

_TERMS_FOR_A_TABLE = 15


@dataclass(frozen=True)
class FittedLinear(Fitted):
    """A weight for each feature and class, and a bias for each class."""

    weights: Array
    bias: Array

    def score(self, documents: Documents) -> Array:
        sums = [batch @ self.weights for batch in self.features.batches(documents)]
        return np.asarray(np.concatenate(sums) + self.bias)

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        reasons: list[Reasons] = []
        for matrix in self.features.batches(documents):
            reasons += self._explain(matrix, answers[len(reasons) :][: matrix.shape[0]], most)
        return reasons

    def _explain(self, matrix: Sparse, answers: Array, most: int) -> list[Reasons]:
        contributions = self._contributions(matrix, shown_columns(answers, len(self.bias)))
        strongest = _largest(matrix, np.abs(contributions), most)
        columns = distinct(matrix.indices[np.concatenate(strongest)])
        names = dict(zip(columns, self.features.names(columns)))
        return [
            [(names[matrix.indices[n]], float(contributions[n])) for n in row] for row in strongest
        ]

    def misleading(self, reviews: Reviews, answers: Array, most: int) -> list[Contributions]:
        matrix = self.features.transform(reviews.documents)
        contributions = self._contributions(matrix, answers)
        contributions -= self._contributions(matrix, reviews.labels)
        strongest = _largest(matrix, contributions, most)
        return [
            list(zip(matrix.indices[row].tolist(), contributions[row].tolist()))
            for row in strongest
        ]

    def _contributions(self, matrix: Sparse, classes: Array) -> Array:
        """What each value of the matrix adds to the score of its row's given class."""
        weights = self.weights[matrix.indices, spread(classes, matrix.indptr)]
        return np.asarray(matrix.data * weights)

    def featureless(self, documents: Documents, scores: Array) -> Documents:
        # A document without features scores the bias, so only those need to be looked at.
        at_the_bias = np.flatnonzero(np.isclose(scores, self.bias).all(axis=1))
        if not len(at_the_bias):
            return documents[at_the_bias]
        return super().featureless(documents[at_the_bias], scores[at_the_bias])

    def details(self, scored: dict[str, Reviews]) -> Details:
        classes = next(iter(scored.values())).classes
        return Details(strongest=self.strongest(classes, _TERMS_FOR_A_TABLE))

    def strongest(self, classes: Classes, most: int) -> dict[str, Reasons]:
        """For each class, the terms that point to it most, with their weights."""
        terms = {}
        for index, name in enumerate(classes.names):
            weights, sign = self.weights[:, index], 1
            if len(classes) == 2 and index == 0:  # it has the signed weights below zero
                weights, sign = self.weights[:, 1], -1
            columns = np.flatnonzero(sign * weights.round(5) > 0)  # anything less is rounding error
            if len(columns) > most:  # spares sorting them all
                sizes = sign * weights[columns]
                columns = columns[sizes >= np.partition(sizes, -most)[-most]]
            columns = columns[np.argsort(-sign * weights[columns], kind="stable")[:most]]
            terms[name] = list(
                zip(self.features.names(columns), weights[columns].round(5).tolist())
            )
        return terms

    def to_arrays(self) -> Arrays:
        hyperplane = {"weights": to_external(self.weights), "bias": to_external(self.bias)}
        return super().to_arrays() | hyperplane


def _largest(matrix: Sparse, sizes: Array, most: int) -> list[Array]:
    """For each row, the indices in `matrix.data` of its largest positive `sizes`."""
    places = [
        start + np.argsort(-sizes[start:end], kind="stable")[:most]
        for start, end in pairwise(matrix.indptr)
    ]
    return [row[sizes[row] > 0] for row in places]


class Linear(Classifier):
    """A classifier that learns weights and a bias."""

    def restore(self, arrays: Arrays, classes: Classes) -> FittedLinear:
        weights, bias = (from_external(arrays[name], len(classes)) for name in ("weights", "bias"))
        return FittedLinear(self.features.restore(arrays), weights, bias)
