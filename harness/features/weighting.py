"""Blocks whose terms are weighted, and whose rows are scaled to a set length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.arrays import Array, Arrays, spread
from harness.corpus.reviews import Reviews
from harness.downloads.pins import OPINION_LEXICON, Pin
from harness.features.blocks import SideBySide, Term, TermBlock
from harness.features.counts import Vocabulary
from harness.features.resources.lexicons import opinion_words
from harness.labels.classes import Classes
from harness.parallel import cancellation
from harness.sparse import Rows, squared_lengths
from harness.text.documents import Documents

_SMOOTHING = 0.5


@dataclass(frozen=True)
class WeightedBlock:
    """Terms weighted by how well they tell the classes apart, scaled to a set length.

    A term's weight is a power of its absolute naive Bayes log-count ratio (Wang and Manning 2012),
    times a power of its inverse document frequency.
    """

    terms: Sequence[TermBlock]
    length: float
    prefix: str  # of its features' names
    power: float
    opinion_boost: float = 1  # for terms with a word from the opinion lexicon
    idf: float = 0

    @property
    def downloads(self) -> list[Pin]:
        lexicon = [OPINION_LEXICON] if self.opinion_boost != 1 else []
        return lexicon + [pin for block in self.terms for pin in block.downloads]

    def fit(self, training: Reviews, cutoff_documents: Documents) -> "WeightedTerms":
        parts = [block.fit(training, cutoff_documents) for block in self.terms]
        terms = SideBySide(parts)
        counts = _document_frequencies(terms, training)
        weights = _log_ratios(counts, training.classes) ** self.power
        if self.idf:
            weights *= inverse_document_frequency(counts.sum(axis=0), len(training)) ** self.idf
        if self.opinion_boost != 1:
            is_boosted = np.concatenate([_has_opinion_word(part.vocabulary) for part in parts])
            weights[is_boosted] *= self.opinion_boost
        return WeightedTerms(terms, weights.astype(np.float32), self.length, self.prefix)

    def restore(self, arrays: Arrays) -> "WeightedTerms":
        terms = SideBySide.restore(self.terms, arrays)
        return WeightedTerms(terms, arrays["weights"], self.length, self.prefix)


@dataclass(frozen=True)
class WeightedTerms:
    """Fitted terms with a weight for each."""

    terms: SideBySide
    weights: Array
    length: float
    prefix: str

    @property
    def totals(self) -> Array:
        return self.terms.totals

    def transform(self, documents: Documents) -> Rows:
        matrix = self.terms.transform(documents)
        matrix.data *= self.weights.take(matrix.indices)
        scale_rows(matrix, self.length)
        return matrix

    def names(self, columns: Array) -> list[str]:
        return [self.prefix + name for name in self.terms.names(columns)]

    def term(self, column: int) -> Term | None:
        return self.terms.term(column)

    def to_arrays(self) -> Arrays:
        return self.terms.to_arrays() | {"weights": self.weights}


def _document_frequencies(terms: SideBySide, training: Reviews) -> Array:
    """For each class and term, the number of training reviews of the class that have the term."""
    width, first = len(terms.totals), 0
    counts = np.zeros(len(training.classes) * width, np.int32)
    for batch in training.documents.batches():
        cancellation.check()
        presence, labels = terms.transform(batch), training.labels[first : first + len(batch)]
        cells = spread(labels.astype(np.intp) * width, presence.indptr) + presence.indices
        np.add.at(counts, cells, np.int32(1))
        first += len(batch)
    return counts.reshape(len(training.classes), width)


def _log_ratios(counts: Array, classes: Classes) -> Array:
    """Each term's absolute log-count ratio, averaged over the binary problems."""
    sides = [counts[1]] if len(classes) == 2 else list(counts)
    if classes.ratings:
        sides += list(counts.cumsum(axis=0)[:-1])
    in_all, ratios = counts.sum(axis=0), np.zeros(counts.shape[1])
    for side in sides:
        inside, outside = _SMOOTHING + side, _SMOOTHING + in_all - side
        ratios += np.abs(np.log((inside / inside.sum()) / (outside / outside.sum())))
    return ratios / len(sides)


def inverse_document_frequency(frequencies: Array, documents: int) -> Array:
    """The smoothed inverse document frequency, as scikit-learn defines it."""
    return np.asarray(np.log((1 + documents) / (1 + frequencies)) + 1)


def scale_rows(matrix: Rows, length: float) -> None:
    """Give each row this Euclidean length, in place. An empty row stays empty."""
    norms = np.sqrt(squared_lengths(matrix))
    factors = length / (norms + (norms == 0))
    matrix.data *= spread(factors.astype(np.float32), matrix.indptr)


def _has_opinion_word(vocabulary: Vocabulary) -> Array:
    is_listed = np.fromiter(map(opinion_words().__contains__, vocabulary.words), bool)
    return np.asarray(np.logical_or.reduce(is_listed.take(vocabulary.parts.T)))
