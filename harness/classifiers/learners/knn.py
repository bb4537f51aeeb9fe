"""The K nearest training reviews vote, and the nearest breaks a tie."""

from dataclasses import dataclass

import numpy as np

from harness.arrays import Array, Arrays, Sparse, from_sparse, from_words, to_sparse, to_words
from harness.classifiers.base import Classifier, Fitted, Training
from harness.classifiers.learners.neighbours import Distance, nearest
from harness.labels.classes import Classes
from harness.labels.scores import from_signed
from harness.results.details import Reasons
from harness.storage.hashing import digest
from harness.text.documents import Documents

_NEIGHBOURS_KEPT = 32  # one pass then serves a whole search over K


@dataclass(frozen=True)
class FittedKnn(Fitted):
    """The training reviews' vectors, labels and ids."""

    k: int
    distance: Distance
    vectors: Sparse
    labels: Array
    ids: list[str]
    classes: Classes

    def score(self, documents: Documents) -> Array:
        """Each class's votes, and half a vote more for the nearest of tied classes."""
        voters = self.labels[self._neighbours(documents)]
        votes = np.column_stack([(voters == n).sum(axis=1) for n in range(len(self.classes))]) * 1.0
        is_leading = votes == votes.max(axis=1, keepdims=True)
        tied = np.flatnonzero(is_leading.sum(axis=1) > 1)
        nearest_leader = np.take_along_axis(is_leading[tied], voters[tied], axis=1).argmax(axis=1)
        votes[tied, voters[tied, nearest_leader]] += 0.5
        return from_signed(votes[:, 1] - votes[:, 0]) if len(self.classes) == 2 else votes

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        rows = self._neighbours(documents)[:, :most]
        labels = self.labels[rows]
        votes = (
            self.classes.to_codes(labels) if len(self.classes) == 2 else labels == answers[:, None]
        )
        names = np.array(self.ids, object)[rows]
        return [list(zip(*row)) for row in zip(names.tolist(), votes.astype(float).tolist())]

    def to_arrays(self) -> Arrays:
        examples = {"labels": self.classes.to_codes(self.labels), "ids": from_words(self.ids)}
        return super().to_arrays() | from_sparse(self.vectors) | examples

    def _neighbours(self, documents: Documents) -> Array:
        """For each document, the rows of its K nearest training reviews, nearest first."""
        count = min(max(self.k, _NEIGHBOURS_KEPT), len(self.labels))

        def find() -> Array:
            queries, threads = self.features.transform(documents), documents.collection.threads
            return nearest(queries, self.vectors, self.distance, count, threads)

        trained = digest(*(array.tobytes() for array in self.to_arrays().values()))
        key = (self.features.definition, self.distance, count, trained, documents.digest)
        return documents.collection.cached(key, find)[:, : self.k]


@dataclass(frozen=True)
class Knn(Classifier):
    """K nearest neighbours, by one of three distances."""

    k: int = 1
    distance: Distance = "ssd"

    writes_feature_files = True

    def describe_learner(self) -> str:
        return f"A vote of the {self.k} nearest training reviews, by {self.distance} distance on"

    def fit(self, training: Training) -> FittedKnn:
        features, vectors = self.vectorise(training)
        labels, ids = training.reviews.labels, training.reviews.documents.ids
        return FittedKnn(
            features, self.k, self.distance, vectors, labels, ids, training.reviews.classes
        )

    def restore(self, arrays: Arrays, classes: Classes) -> FittedKnn:
        features, labels = self.features.restore(arrays), classes.from_codes(arrays["labels"])
        vectors = to_sparse(arrays, features.width)
        ids = to_words(arrays["ids"])
        return FittedKnn(features, self.k, self.distance, vectors, labels, ids, classes)
