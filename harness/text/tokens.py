"""Tokens as columns of integer ids. All features and cleaning steps are array operations."""

import itertools
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from harness.arrays import Array, count_before, look_up, spread


def numbering(*reserved: str) -> defaultdict[str, int]:
    """A dictionary that assigns the next integer id to each new key."""
    counter = itertools.count(len(reserved))
    return defaultdict(counter.__next__, {key: n for n, key in enumerate(reserved)})


def number(keys: Iterable[str], numbers: defaultdict[str, int]) -> Array:
    """The number of each key, as an array."""
    return np.fromiter(map(numbers.__getitem__, keys), np.int32)


@dataclass(frozen=True)
class Column:
    """One string for each token, held as its index in `names`."""

    names: list[str]
    ids: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        """A column of these strings, numbered in the order of their code points."""
        numbers = numbering()
        ids = number(strings, numbers)
        return cls(list(numbers), ids).in_order()

    def in_order(self) -> "Column":
        """The same strings, numbered in the order of their code points."""
        if all(map(operator.lt, self.names, self.names[1:])):
            return self
        order = sorted(range(len(self.names)), key=self.names.__getitem__)
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        return Column([self.names[n] for n in order], look_up(ranks, self.ids))

    def is_where(self, test: Callable[[str], object]) -> Array:
        """A mask of the tokens whose string passes the test."""
        return look_up(np.fromiter(map(test, self.names), bool, len(self.names)), self.ids)

    def renamed(self, rename: Callable[[str], str]) -> "Column":
        """The column with a function applied to each distinct string."""
        return self.mapped_to(Column.of(map(rename, self.names)))

    def mapped_to(self, new: "Column") -> "Column":
        """The column with each distinct string replaced by the one at its index in `new`."""
        return Column(new.names, look_up(new.ids, self.ids))

    def paired(self, other: "Column", join: Callable[[str, str], str]) -> "Column":
        """Each token's two strings, joined into one."""
        width = max(len(other.names), 1)
        size = len(self.names) * width
        pairs = self.ids.astype(np.promote_types(np.int32, np.min_scalar_type(-size)))
        pairs *= width
        pairs += other.ids
        seen = np.zeros(size, bool)
        seen[pairs] = True
        firsts, seconds = np.divmod(np.flatnonzero(seen), width)
        names = Column.of(
            join(self.names[a], other.names[b]) for a, b in zip(firsts.tolist(), seconds.tolist())
        )
        new_ids = np.zeros(size, np.int32)
        new_ids[seen] = names.ids
        return Column(names.names, look_up(new_ids, pairs))


@dataclass(frozen=True)
class Tokens:
    """The words of many documents in one column, with the bounds of sentences and documents."""

    words: Column
    sentences: Array  # the offset of each sentence's first token, and of the end
    documents: Array  # likewise for documents

    def __len__(self) -> int:
        return len(self.words.ids)

    def with_words(self, words: Column) -> "Tokens":
        """The same sentences and documents, with other strings for their tokens."""
        return replace(self, words=words)

    def where(self, kept: Array) -> "Tokens":
        """Keep only the masked tokens. Sentences and documents remain, but may become empty."""
        words = Column(self.words.names, self.words.ids[kept])
        return Tokens(words, count_before(kept, self.sentences), count_before(kept, self.documents))

    def places_of(self, documents: Array) -> Array:
        """The places of all tokens of some documents."""
        bounds = zip(self.documents[documents], self.documents[documents + 1])
        return np.concatenate([np.arange(start, end) for start, end in bounds])

    def document_numbers(self) -> Array:
        """For each token, the number of its document."""
        return spread(np.arange(len(self.documents) - 1, dtype=np.int32), self.documents)

    def is_past(self, share: float) -> Array:
        """A mask of the tokens that have at least this share of their document before them."""
        lengths = np.diff(self.documents)
        before = np.ceil(share * lengths).astype(int)
        return np.tile([False, True], len(lengths)).repeat(np.c_[before, lengths - before].ravel())

    def lines(self, document: int) -> list[list[str]]:
        """One document's sentences, as words."""
        first, last = np.searchsorted(self.sentences, self.documents[document : document + 2])
        bounds = itertools.pairwise(self.sentences[first : last + 1].tolist())
        names, ids = self.words.names, self.words.ids
        return [[names[i] for i in ids[a:b].tolist()] for a, b in bounds if b > a]
