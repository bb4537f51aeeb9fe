"""The features of a corpus that is already in SVMlight's format, whose documents are vectors."""

from dataclasses import dataclass

import numpy as np

from harness.arrays import Array, Arrays, Sparse
from harness.corpus.reviews import Reviews
from harness.downloads.pins import Pin
from harness.errors import TooLittleData
from harness.features.base import FeatureSet, FittedFeatures
from harness.features.blocks import Block, SideBySide, Term
from harness.features.cleaning import Cleaning
from harness.features.weighting import scale_rows
from harness.sparse import Rows, joined, keep_columns
from harness.text.documents import Documents
from harness.text.vectors import Vectors


@dataclass(frozen=True)
class _Ids:
    """The feature ids that training uses, and one more column for all others."""

    ids: Array
    totals: Array

    def transform(self, documents: Documents) -> Rows:
        """The last column is the norm of the features unseen in training, for the RBF kernel."""
        matrix = _matrix(documents)
        rest = matrix.copy()
        rest.data[np.isin(rest.indices, self.ids)] = 0
        lengths = np.sqrt(rest.astype(float).power(2).sum(axis=1)).astype(np.float32)
        return joined([Rows.of(keep_columns(matrix, self.ids)), Rows.of_dense(lengths[:, None])])

    def names(self, columns: Array) -> list[str]:
        return [f"feature {number}" for number in self.ids[columns].tolist()]

    def term(self, column: int) -> Term | None:
        return None

    def to_arrays(self) -> Arrays:
        return {"ids": self.ids, "totals": self.totals}


class _GivenBlock:
    @property
    def downloads(self) -> list[Pin]:
        return []

    def fit(self, training: Reviews, cutoff_documents: Documents) -> _Ids:
        matrix = _matrix(training.documents)
        return _Ids(*np.unique(matrix.indices[matrix.data != 0], return_counts=True))

    def restore(self, arrays: Arrays) -> _Ids:
        return _Ids(arrays["ids"], arrays["totals"])


class _GivenVectors(FittedFeatures):
    """Neither rounded nor reordered, so that the scores are SVMlight's on the file itself."""

    @property
    def width(self) -> int:
        return len(self) + 1

    def _vectors(self, documents: Documents) -> Sparse:
        matrix = self.blocks.transform(documents)
        if self.definition.unit_length:
            scale_rows(matrix, 1)
        return matrix.csr


class Given(FeatureSet):
    """The vectors as they are given, without the ids that no training example uses."""

    fixed = (*Cleaning.__annotations__, "min_count", "max_features", "tfidf")
    reads = Vectors

    def describe_terms(self) -> str:
        return "the vectors as they were given"

    def describe(self) -> str:
        return ", ".join([self.describe_terms(), *self._describe_options()])

    def blocks(self) -> list[Block]:
        return [_GivenBlock()]

    def fit(self, training: Reviews, cutoff_documents: Documents | None = None) -> FittedFeatures:
        ids = _GivenBlock().fit(training, training.documents)
        if not len(ids.ids):
            raise TooLittleData("no training example has any feature")
        return _GivenVectors(self, SideBySide([ids]), np.arange(len(ids.ids), dtype=np.int32))

    def restore(self, arrays: Arrays) -> FittedFeatures:
        return _GivenVectors(self, SideBySide.restore(self.blocks(), arrays), arrays["order"])


def _matrix(documents: Documents) -> Sparse:
    assert isinstance(documents.collection, Vectors)
    return documents.collection.matrix[documents.rows]
