"""Lexicon scores as features, so that opinion words unseen in training still count."""

from dataclasses import dataclass

import numpy as np

from harness.arrays import Array, Arrays
from harness.corpus.reviews import Reviews
from harness.downloads.pins import OPINION_LEXICON, VADER, Pin
from harness.features.blocks import Term
from harness.features.marks import is_denied
from harness.features.resources.lexicons import opinion_words, vader_words
from harness.sparse import Rows
from harness.text.documents import Collection, Documents

_NAMES = [
    f"sum: {denial}{side} in {lexicon}"
    for lexicon in ("the opinion lexicon", "VADER")
    for denial in ("", "denied ")
    for side in ("praise", "blame")
]
_VADER_UNIT = 2  # the strength of an ordinary word


@dataclass(frozen=True)
class LexiconSums:
    """The square roots of a review's positive and negative lexicon scores, negated ones apart."""

    scale: float

    @property
    def downloads(self) -> list[Pin]:
        return [OPINION_LEXICON, VADER]

    def fit(self, training: Reviews, cutoff_documents: Documents) -> "_FittedSums":
        return _FittedSums(self.scale, np.count_nonzero(_sums(cutoff_documents), axis=0))

    def restore(self, arrays: Arrays) -> "_FittedSums":
        return _FittedSums(self.scale, arrays["totals"])


@dataclass(frozen=True)
class _FittedSums:
    scale: float
    totals: Array

    def transform(self, documents: Documents) -> Rows:
        return Rows.of_dense((self.scale * np.sqrt(_sums(documents))).astype(np.float32))

    def names(self, columns: Array) -> list[str]:
        return [_NAMES[column] for column in columns]

    def term(self, column: int) -> Term | None:
        return None

    def to_arrays(self) -> Arrays:
        return {"totals": self.totals}


def _sums(documents: Documents) -> Array:
    collection = documents.collection
    return np.asarray(collection.cached("sums", lambda: _add_up(collection))[documents.rows])


def _add_up(collection: Collection) -> Array:
    tokens, count = collection.tokens, len(collection.texts)
    denied, sums = is_denied(tokens), []
    opinions, strengths = (
        collection.resources.get(opinion_words),
        collection.resources.get(vader_words),
    )
    for lexicon, unit in ((opinions, 1), (strengths, _VADER_UNIT)):
        listed = np.flatnonzero(tokens.words.is_where(lexicon.__contains__))
        by_word = np.array([lexicon.get(word, 0) / unit for word in tokens.words.names])
        scores = by_word.take(tokens.words.ids[listed])
        rows = np.searchsorted(tokens.documents, listed, side="right") - 1
        cells = 4 * rows + 2 * denied[listed] + (scores < 0)
        sums.append(np.bincount(cells, np.abs(scores), 4 * count).reshape(count, 4))
    return np.hstack(sums)
