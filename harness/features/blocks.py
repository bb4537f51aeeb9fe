"""A block is one group of a feature set's columns: fitted on training reviews, applied to any."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import hstack

from harness.arrays import Array, Arrays, Sparse, nest, spread, unnest
from harness.corpus.documents import Documents, Labelled
from harness.downloads.pins import OPINION_LEXICON, Pin
from harness.features.counts import Vocabulary
from harness.features.cutoffs import Selection
from harness.features.wordlists import opinion_words
from harness.store import digest


class Block(Protocol):
    @property
    def downloads(self) -> list[Pin]: ...

    def fit(self, training: Labelled, counted: Documents) -> Arrays:
        """What is learned. Under `totals` is each column's count in the counted documents."""

    def transform(self, learned: Arrays, documents: Documents) -> Sparse: ...

    def names(self, learned: Arrays, columns: Array) -> list[str]: ...


@dataclass(frozen=True)
class TermBlock:
    """A column for each term, holding its presence or its count."""

    selection: Selection
    counts: bool = False

    @property
    def downloads(self) -> list[Pin]:
        return self.selection.terms.downloads

    def fit(self, training: Labelled, counted: Documents) -> Arrays:
        counts, columns, totals = self.selection.choose(counted)
        learned = counts.vocabulary(columns).to_arrays() | {"totals": totals}
        counted.collection.once(self._columns_key(learned), lambda: columns.astype(np.int32))
        return learned

    def transform(self, learned: Arrays, documents: Documents) -> Sparse:
        counts = self.selection.terms.counts(documents.collection)
        columns = documents.collection.once(
            self._columns_key(learned), lambda: counts.columns(Vocabulary.from_arrays(learned))
        )
        matrix = counts.matrix[documents.rows][:, columns]
        matrix.data = matrix.data.astype(np.float32) if self.counts else np.ones(matrix.nnz, "f4")
        return matrix

    def names(self, learned: Arrays, columns: Array) -> list[str]:
        return Vocabulary.from_arrays(learned).terms(columns)

    def _columns_key(self, learned: Arrays) -> Hashable:
        """A vocabulary is looked up once in each collection."""
        return self.selection.terms, digest(learned["words"].tobytes(), learned["parts"].tobytes())


@dataclass(frozen=True)
class Joined:
    """Several blocks, side by side."""

    blocks: Sequence[Block]

    @property
    def downloads(self) -> list[Pin]:
        return [pin for block in self.blocks for pin in block.downloads]

    def fit(self, training: Labelled, counted: Documents) -> Arrays:
        parts = [block.fit(training, counted) for block in self.blocks]
        learned = {"totals": np.concatenate([part["totals"] for part in parts])}
        for number, part in enumerate(parts):
            learned |= nest(str(number), part)
        return learned

    def transform(self, learned: Arrays, documents: Documents) -> Sparse:
        parts = [block.transform(part, documents) for block, part in self.parts(learned)]
        return hstack(parts, format="csr") if len(parts) > 1 else parts[0]

    def names(self, learned: Arrays, columns: Array) -> list[str]:
        names, start = np.empty(len(columns), object), 0
        for block, part in self.parts(learned):
            end = start + len(part["totals"])
            here = (start <= columns) & (columns < end)
            names[here] = block.names(part, columns[here] - start)
            start = end
        return list(names)

    def parts(self, learned: Arrays) -> list[tuple[Block, Arrays]]:
        return [(block, unnest(str(number), learned)) for number, block in enumerate(self.blocks)]


@dataclass(frozen=True)
class WeightedBlock:
    """Terms weighted by how well they tell the classes apart, scaled to a set length.

    A term's weight is a power of its absolute naive Bayes log-count ratio (Wang and Manning 2012).
    """

    terms: Joined
    length: float
    label: str
    power: float
    opinion_boost: float = 1  # for terms with a word from the opinion lexicon
    smoothing: float = 0.5

    @property
    def downloads(self) -> list[Pin]:
        lexicon = [OPINION_LEXICON] if self.opinion_boost != 1 else []
        return [*lexicon, *self.terms.downloads]

    def fit(self, training: Labelled, counted: Documents) -> Arrays:
        learned = self.terms.fit(training, counted)
        presence = self.terms.transform(learned, training.documents)
        positive, negative = (
            self.smoothing + (training.labels == side).astype(float) @ presence for side in (1, -1)
        )
        ratios = (positive / positive.sum()) / (negative / negative.sum())
        weights = np.abs(np.log(ratios)) ** self.power
        if self.opinion_boost != 1:
            is_boosted = [_has_opinion_word(part) for _, part in self.terms.parts(learned)]
            weights[np.concatenate(is_boosted)] *= self.opinion_boost
        return learned | {"weights": weights.astype(np.float32)}

    def transform(self, learned: Arrays, documents: Documents) -> Sparse:
        matrix = self.terms.transform(learned, documents)
        matrix.data *= learned["weights"].take(matrix.indices)
        return scaled_to(self.length, matrix)

    def names(self, learned: Arrays, columns: Array) -> list[str]:
        return [self.label + name for name in self.terms.names(learned, columns)]


def scaled_to(length: float, matrix: Sparse) -> Sparse:
    """Scale each row in place; an empty one stays empty."""
    squares = type(matrix)((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    norms = np.sqrt(squares @ np.ones(matrix.shape[1]))
    matrix.data *= spread((length / np.where(norms > 0, norms, 1)).astype("f4"), matrix.indptr)
    return matrix


def _has_opinion_word(learned: Arrays) -> Array:
    vocabulary, lexicon = Vocabulary.from_arrays(learned), opinion_words()
    is_listed = np.fromiter(map(lexicon.__contains__, vocabulary.words), bool)
    return np.asarray(is_listed[vocabulary.parts].any(axis=1))
