"""The `characters` set: character n-grams, which are robust to inflection and misspelling."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from harness.arrays import Array, Sparse, offsets
from harness.downloads.pins import Pin
from harness.errors import SettingError
from harness.features.base import FeatureSet
from harness.features.blocks import Block, TermBlock
from harness.features.counts import Counts, Vocabulary
from harness.features.cutoffs import AtLeast, Selection
from harness.features.terms import Terms
from harness.sparse import Rows, renumbered
from harness.text.documents import Collection
from harness.text.tokens import Column

_LONGEST = 10


@dataclass(frozen=True)
class _CharacterCounts(Counts):
    """Counts as the product of two matrices, which would be ten times as large as both.

    `matrix` has the documents' words, and `in_words` the n-grams of each word.
    """

    in_words: Sparse

    def totals(self, rows: Array) -> Array:
        return np.asarray(super().totals(rows) @ self.in_words)

    def _counts_of(self, rows: Array, vocabulary: Vocabulary) -> Rows:
        runs = Rows.of(self.matrix[rows].csr @ self.in_words)
        return renumbered(runs, self.places(vocabulary), len(vocabulary))


@dataclass(frozen=True)
class CharacterRuns:
    """The character n-grams of words, with `<` and `>` for a word's start and end."""

    words: Terms
    shortest: int
    longest: int

    @property
    def downloads(self) -> list[Pin]:
        """The public files that are needed to find the words."""
        return self.words.downloads

    def counts(self, collection: Collection) -> Counts:
        """Count each n-gram in each document. Each distinct word is split only once."""
        return collection.cached(self, lambda: self._count(collection))

    def find(self, term: str, collection: Collection, row: int) -> list[int]:
        """The position of the first token of a document that contains this n-gram."""
        pairs = (pair for both in self.words.sentences(collection, row) for pair in zip(*both))
        return [place for word, place in pairs if term in _letters(word, collection)][:1]

    def _count(self, collection: Collection) -> Counts:
        words = self.words.counts(collection)
        by_word = [self._runs(_letters(word, collection)) for word in words.words]
        runs, bounds = Column.of(chain.from_iterable(by_word)), offsets(list(map(len, by_word)))
        in_words = Rows(np.ones(len(runs.ids), np.int32), runs.ids, bounds, len(runs.names)).csr
        return _CharacterCounts(runs.names, 1, np.arange(len(runs.names)), words.matrix, in_words)

    def _runs(self, word: str) -> list[str]:
        sizes = range(self.shortest, self.longest + 1)
        return [word[start : start + n] for n in sizes for start in range(len(word) - n + 1)]


def _letters(word: str, collection: Collection) -> str:
    return f"<{collection.rules.letters(word)}>"


@dataclass(frozen=True)
class Characters(FeatureSet):
    """The character n-grams within words, of length 2 to 5, that occur at least four times."""

    shortest: int = 2
    longest: int = 5
    counts: bool = False  # frequency instead of presence

    def describe_terms(self) -> str:
        runs = f"runs of {self.shortest} to {self.longest} characters within words"
        return f"the {runs} that occur {self._cutoff}"

    def check(self) -> None:
        if not self.shortest <= self.longest <= _LONGEST:
            raise SettingError(
                f"longest must lie between shortest and {_LONGEST}.", "longest", "shortest"
            )

    def blocks(self) -> list[Block]:
        runs = CharacterRuns(Terms(cleaning=self.cleaning), self.shortest, self.longest)
        return [TermBlock(Selection(runs, AtLeast(self.min_count)), self.counts or self.tfidf)]
