"""Classifiers whose score is a weighted sum of the features, plus a bias."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.arrays import Array, Arrays, distinct, spread
from harness.classes import Classes
from harness.classifiers.base import Classifier, Details, Fitted, Reasons
from harness.corpus.documents import Documents, Labelled

_WORDS_TO_COLOUR_A_REVIEW, _TERMS_FOR_A_TABLE = 1500, 15


@dataclass(frozen=True)
class FittedLinear(Fitted):
    """A weight for each feature, and a bias. More than two classes have a column of each."""

    weights: Array
    bias: float | Array

    def score(self, documents: Documents) -> Array:
        return np.asarray(self.features.transform(documents) @ self.weights + self.bias)

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        matrix = self.features.transform(documents)
        if self.weights.ndim == 1:
            pushes = matrix.data * self.weights[matrix.indices]
        else:
            pushes = matrix.data * self.weights[matrix.indices, spread(answers, matrix.indptr)]
        strongest = [
            start + np.argsort(-np.abs(pushes[start:end]), kind="stable")[:most]
            for start, end in pairwise(matrix.indptr)
        ]
        strongest = [row[pushes[row] != 0] for row in strongest]
        columns = distinct(matrix.indices[np.concatenate(strongest)])
        names = dict(zip(columns, self.features.names(columns)))
        return [[(names[matrix.indices[n]], float(pushes[n])) for n in row] for row in strongest]

    def featureless(self, documents: Documents, scores: Array) -> Documents:
        # The others need no second look.
        at_the_bias = np.flatnonzero(np.isclose(scores, self.bias).reshape(len(scores), -1).all(1))
        if not len(at_the_bias):
            return documents[at_the_bias]
        return super().featureless(documents[at_the_bias], scores[at_the_bias])

    def details(self, scored: dict[str, Labelled]) -> Details:
        are_words = self.features.definition.is_plain_words
        most = _WORDS_TO_COLOUR_A_REVIEW if are_words else _TERMS_FOR_A_TABLE
        classes = next(iter(scored.values())).classes
        return {"strongest": self.strongest(classes, most), "words": are_words}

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


class Linear(Classifier):
    """A classifier that learns weights and a bias."""

    def restore(self, arrays: Arrays, classes: Classes) -> FittedLinear:
        return FittedLinear(self.features.restore(arrays), arrays["weights"], arrays["bias"])
