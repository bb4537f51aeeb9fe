"""The K nearest training reviews vote, and the nearest breaks a tie."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from harness import arrays, cancellation
from harness.arrays import Array, Arrays, Sparse
from harness.classifiers.base import Classifier, Reasons, Training
from harness.corpus.documents import Documents
from harness.store import digest

Distance = Literal["ssd", "angle", "common"]

_NEIGHBOURS_KEPT = 32  # one pass then serves a whole search over K
_DISTANCES_AT_ONCE = 2**22


@dataclass(frozen=True)
class Knn(Classifier):
    k: int = 1
    distance: Distance = "ssd"

    writes_feature_files = True

    def fit(self, training: Training) -> Arrays:
        learned, matrix = self.vectorise(training)
        return learned | {
            "values": matrix.data,
            "columns": matrix.indices,
            "row_starts": matrix.indptr,
            "labels": training.reviews.labels,
            "ids": arrays.from_words(training.reviews.documents.ids),
        }

    def score(self, learned: Arrays, documents: Documents) -> Array:
        votes = learned["labels"][self.neighbours(learned, documents)].astype(float)
        margin = votes.sum(axis=1)
        return np.asarray(np.where(margin == 0, votes[:, 0] / 2, margin))

    def explain(self, learned: Arrays, documents: Documents, most: int) -> list[Reasons]:
        ids, labels = arrays.to_words(learned["ids"]), learned["labels"]
        rows = self.neighbours(learned, documents)[:, :most]
        return [[(ids[n], float(labels[n])) for n in row] for row in rows]

    def neighbours(self, learned: Arrays, documents: Documents) -> Array:
        """For each document, the rows of its K nearest training reviews, nearest first."""
        parts = learned["values"], learned["columns"], learned["row_starts"]
        known = csr_array(parts, (len(learned["labels"]), len(learned["order"])))
        count = min(max(self.k, _NEIGHBOURS_KEPT), known.shape[0])
        trained = digest(*(array.tobytes() for array in learned.values()))
        found = documents.collection.once(
            (self.features, self.distance, count, trained, documents.digest),
            lambda: nearest(
                self.features.transform(learned, documents), known, self.distance, count
            ),
        )
        return found[:, : self.k]


def nearest(queries: Sparse, known: Sparse, distance: Distance, count: int) -> Array:
    queries, known = (
        m.sign() if distance == "common" else m.astype(float) for m in (queries, known)
    )
    squares, by_term = known.power(2).sum(axis=1), known.T.tocsr()
    step, found = max(1, _DISTANCES_AT_ONCE // known.shape[0]), []
    for start in range(0, queries.shape[0], step):
        cancellation.check()
        # Each is the distance, less or over a part that is the same for all of a query's row.
        far = -(queries[start : start + step] @ by_term).toarray()
        if distance == "ssd":
            far = squares + 2 * far
        elif distance == "angle":
            far /= np.sqrt(np.where(squares > 0, squares, 1))
        rows = np.sort(np.argpartition(far, count - 1, axis=1)[:, :count], axis=1)
        order = np.argsort(np.take_along_axis(far, rows, axis=1), axis=1, kind="stable")
        found.append(np.take_along_axis(rows, order, axis=1))
    return np.concatenate(found)
