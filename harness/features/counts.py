"""How often each term occurs in each document. A term is a word, or a few in a row."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from harness import arrays
from harness.arrays import (
    Array,
    Arrays,
    blocks_of,
    count_before,
    largest_first,
    number_pairs,
    offsets,
    run_starts,
)
from harness.errors import HarnessError
from harness.sparse import Rows, renumbered, row_keys, row_ranges
from harness.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A list of terms that is independent of any corpus's word ids."""

    words: list[str]
    parts: Array  # for each term, the indices of its words

    def __len__(self) -> int:
        return len(self.parts)

    @classmethod
    def of_words(cls, words: list[str]) -> "Vocabulary":
        """A vocabulary in which each word is a term."""
        return cls(words, np.arange(len(words), dtype=np.int32)[:, None])

    @classmethod
    def from_arrays(cls, stored: Arrays) -> "Vocabulary":
        """The vocabulary that saved these arrays."""
        return cls(arrays.to_words(stored["words"]), stored["parts"])

    def to_arrays(self) -> Arrays:
        """The arrays that a saved model holds for this object."""
        return {"words": arrays.from_words(self.words), "parts": self.parts}

    def terms(self, which: Array | slice = slice(None)) -> list[str]:
        """Some terms, by default all, with spaces between their words."""
        words = self._word_array
        return list(map(" ".join, zip(*(words[part].tolist() for part in self.parts[which].T))))

    def find(self, words: list[str], parts: Array) -> Array:
        """The index here, or -1, of each term that is given by its words' indices in `words`."""
        known = np.fromiter(map(self._indices.get, words, repeat(-1)), np.int64, len(words))
        keys = known.take(parts[:, 0])
        # An unknown word gives a negative key, or the one digit that no word here has.
        for part in parts.T[1:]:
            keys *= len(self.words) + 1
            keys += known.take(part) % (len(self.words) + 1)
        ordered, indices = self._by_key
        places = ordered.searchsorted(keys)
        return np.asarray(np.where(ordered.take(places) == keys, indices.take(places), -1))

    @cached_property
    def _indices(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words))))

    @cached_property
    def _by_key(self) -> tuple[Array, Array]:
        """The terms' keys in order and their indices, with an end that no key passes."""
        keys = self.parts @ (len(self.words) + 1) ** np.arange(self.parts.shape[1])[::-1]
        order = np.argsort(keys)
        return np.append(keys[order], 2**63 - 1), np.append(order, -1).astype(np.int32)

    @cached_property
    def _word_array(self) -> Array:
        return np.array(self.words, object)


@dataclass(frozen=True)
class Counts:
    """How often each term of one length occurs in each document of a collection."""

    words: list[str]  # in the order of their code points
    length: int  # words in a term
    keys: Array  # ascending; a term's key has its words' indices as digits, in base len(words)
    matrix: Rows  # documents by terms

    def totals(self, rows: Array) -> Array:
        """Occurrences of each term in some documents."""
        totals = np.zeros(self.matrix.width, np.int32)
        for first, last in row_ranges(offsets(np.diff(self.matrix.indptr)[rows])):
            batch = self.matrix[rows[first:last]]
            np.add.at(totals, batch.indices, batch.data.astype(np.int32))
        return totals

    def vectors(self, rows: Array, vocabulary: Vocabulary, as_counts: bool) -> Rows:
        """Some documents' counts of a vocabulary's terms, or else their presence."""
        matrix = self._counts_of(rows, vocabulary)
        matrix.data = (matrix.data if as_counts else matrix.data != 0).astype(np.float32)
        return matrix

    def commonest_first(self, columns: Array, totals: Array) -> Array:
        """Sort ascending columns by their totals, and so equal ones by their terms."""
        return np.asarray(columns[largest_first(totals[columns])])

    def has_word(self, columns: Array, test: Callable[[str], bool]) -> Array:
        """For each of these terms, whether any of its words passes the test."""
        passes = np.fromiter(map(test, self.words), bool, len(self.words))
        return np.asarray(passes[self._parts(columns)].any(axis=1))

    def vocabulary(self, columns: Array) -> Vocabulary:
        """The vocabulary of these columns. It is renumbered, so other words leave no trace."""
        parts, is_used = self._parts(columns), np.zeros(len(self.words), bool)
        is_used[parts] = True
        new_indices = np.cumsum(is_used, dtype=np.int32) - 1
        vocabulary = Vocabulary(self._word_array[is_used].tolist(), new_indices.take(parts))
        # Its terms were just found here, so they need not be looked up.
        self._known_places[vocabulary] = places = np.full(len(self.keys), -1, np.int32)
        places[columns] = np.arange(len(columns))
        return vocabulary

    def places(self, vocabulary: Vocabulary) -> Array:
        """For each term here, its index in a vocabulary, or -1 if it is not in there."""
        places = self._known_places.get(vocabulary)
        if places is None:
            places = vocabulary.find(self.words, self._parts(slice(None)))
            self._known_places[vocabulary] = places
        return places

    def __getstate__(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _counts_of(self, rows: Array, vocabulary: Vocabulary) -> Rows:
        return renumbered(self.matrix[rows], self.places(vocabulary), len(vocabulary))

    @cached_property
    def _known_places(self) -> WeakKeyDictionary[Vocabulary, Array]:
        return WeakKeyDictionary()

    @cached_property
    def _word_array(self) -> Array:
        return np.array(self.words, object)

    def _parts(self, columns: Array | slice) -> Array:
        """For each of these terms, the indices of its words."""
        keys = self.keys[columns]
        parts = np.empty((len(keys), self.length), np.int32)
        for place in reversed(range(1, self.length)):
            keys, parts[:, place] = np.divmod(keys, len(self.words))
        parts[:, 0] = keys
        return parts


def count(tokens: Tokens, length: int, around: Array | None = None) -> Counts:
    """Count the n-grams within sentences. With the mask `around`, only those that include one."""
    words = tokens.words.in_order()
    base = len(words.names)
    keys, ids, bounds = np.arange(base), words.ids, tokens.documents
    if base**length >= 2**63:
        raise HarnessError(f"{base:,} distinct words are too many for terms of {length} words.")
    if length > 1:
        is_start = _starts(tokens, length, around)
        ids = ids[is_start]
        bounds = count_before(is_start, bounds)
        # The n-grams grow by a word at a time, and are numbered anew so that their ids stay small.
        for step in range(1, length):
            pairs, ids = number_pairs(ids, words.ids[step:][is_start[:-step]], base)
            for block in blocks_of(len(pairs)):
                shorter = pairs[block] // base
                pairs[block] += (keys.take(shorter) - shorter) * base
            keys = pairs
    return Counts(words.names, length, keys, _by_document(ids, bounds, len(keys)))


def _starts(tokens: Tokens, length: int, around: Array | None) -> Array:
    """A mask of the tokens at which an n-gram begins."""
    is_start = np.ones(len(tokens), bool) if around is None else around.copy()
    if around is not None:
        for step in range(1, length):
            is_start[:-step] |= around[step:]
    for step in range(1, length):
        is_start[tokens.sentences[tokens.sentences >= step] - step] = False
    return is_start


def _by_document(ids: Array, bounds: Array, width: int) -> Rows:
    """A matrix of how often each id occurs between each two bounds."""
    bits = width.bit_length()
    mask = 2**bits - 1
    # The part of `columns` that stays untouched takes no memory.
    columns, occurrences = np.empty(len(ids), np.int32), [np.empty(0, np.int8)]
    row_starts = np.zeros(len(bounds), int)
    for rows, keys in row_keys(ids, bounds, bits):
        keys.sort()
        keys, counts = _runs(keys)
        start, last_keys = (
            row_starts[rows.start],
            np.arange(len(rows), dtype=np.uint32) << bits | mask,
        )
        row_starts[rows.start + 1 : rows.stop + 1] = start + np.searchsorted(
            keys, last_keys, "right"
        )
        columns[start : start + len(keys)] = keys & mask
        occurrences.append(counts)
    return Rows(np.concatenate(occurrences), columns[: row_starts[-1]], row_starts, width)


def _runs(ordered: Array) -> tuple[Array, Array]:
    """The distinct values of a sorted array, and how often each occurs."""
    starts = run_starts(ordered)
    lengths = np.empty(len(starts), np.int32)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1], casting="unsafe")
    lengths[-1:] = len(ordered) - starts[-1:]
    # All counts stay in memory, so they take the fewest bytes that hold them.
    return ordered[starts], lengths.astype(np.min_scalar_type(-1 - int(lengths.max(initial=0))))
