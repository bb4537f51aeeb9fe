"""How often each term occurs in each document. A term is a word, or a few in a row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
import scipy

from harness import arrays
from harness.arrays import Array, Arrays, Sparse, offsets, run_starts, spread
from harness.errors import HarnessError
from harness.text.tokens import Tokens

_DOCUMENTS_AT_ONCE = 512


@dataclass(frozen=True)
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
        words = np.array(self.words, object)
        return list(map(" ".join, zip(*(words[part].tolist() for part in self.parts[which].T))))


@dataclass(frozen=True)
class Counts:
    """How often each term of one length occurs in each document of a collection."""

    words: list[str]
    length: int  # words in a term
    keys: Array  # ascending; a term's key has its words' indices as digits, in base len(words)
    matrix: Sparse  # documents by terms, and one empty column for terms that do not occur

    def totals(self, rows: Array) -> Array:
        """Occurrences of each term in some documents."""
        chosen = np.zeros(self.matrix.shape[0], np.int32)
        chosen[rows] = 1
        return np.asarray(chosen @ self.matrix)[:-1]

    def vectors(self, rows: Array, columns: Array, as_counts: bool) -> Sparse:
        """Some documents' counts of some terms, or else their presence."""
        matrix = self.matrix[rows][:, columns]
        if as_counts:
            matrix.data = matrix.data.astype(np.float32)
        else:
            matrix.data = np.ones(matrix.nnz, np.float32)
        return matrix

    def commonest_first(self, columns: Array, totals: Array) -> Array:
        """Sort columns by their totals, and equal ones by their terms' code points."""
        ranks = self._ranks[self._parts(columns)] @ self._place_values
        by_name = columns[np.argsort(ranks)]
        return np.asarray(by_name[np.argsort(-totals[by_name], kind="stable")])

    def has_word(self, columns: Array, test: Callable[[str], bool]) -> Array:
        """For each of these terms, whether any of its words passes the test."""
        passes = np.fromiter(map(test, self.words), bool, len(self.words))
        return np.asarray(passes[self._parts(columns)].any(axis=1))

    def vocabulary(self, columns: Array) -> Vocabulary:
        """The vocabulary of these columns. It is renumbered, so other words leave no trace."""
        parts = self._ranks[self._parts(columns)]
        is_used = np.bincount(parts.ravel(), minlength=len(self.words)) > 0
        words = [self.words[n] for n in self._in_order[is_used].tolist()]
        return Vocabulary(words, (np.cumsum(is_used, dtype=np.int32) - 1)[parts])

    def columns(self, vocabulary: Vocabulary) -> Array:
        """The matrix's column for each of a vocabulary's terms, or the empty last one."""
        known = np.fromiter(map(self._indices.get, vocabulary.words, repeat(-1)), np.int64)
        parts = known[vocabulary.parts]
        keys = np.where((parts >= 0).all(axis=1), parts @ self._place_values, -1)
        order = np.argsort(keys)  # searching in order is far kinder to the cache
        columns = np.empty_like(order)
        columns[order] = np.searchsorted(self.keys, keys[order])
        found = columns < len(self.keys)
        found[found] = self.keys[columns[found]] == keys[found]
        return np.where(found, columns, len(self.keys)).astype(np.int32)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words))))

    @cached_property
    def _in_order(self) -> Array:
        return np.array(sorted(range(len(self.words)), key=self.words.__getitem__), int)

    @cached_property
    def _ranks(self) -> Array:
        return np.argsort(self._in_order)

    @property
    def _place_values(self) -> Array:
        return np.asarray(max(len(self.words), 1) ** np.arange(self.length)[::-1])

    def _parts(self, columns: Array) -> Array:
        return np.asarray(self.keys[columns, None] // self._place_values % max(len(self.words), 1))


def count(tokens: Tokens, length: int, around: Array | None = None) -> Counts:
    """Count the n-grams within sentences. With the mask `around`, only those that include one."""
    if length == 1:
        return _count_words(tokens)
    keys, documents = _occurrences(tokens, length, around)
    bits = len(tokens.documents).bit_length()
    original = None
    if len(tokens.words.names) ** length << bits >= 2**63:
        original, keys = np.unique(keys, return_inverse=True)
    # With the document in its low bits, one sort puts the keys in a sparse matrix's order.
    keys <<= bits
    keys |= documents
    del documents
    keys.sort()
    keys, occurrences = _runs(keys)
    rows = keys.astype(np.int32) & (2**bits - 1)
    keys >>= bits
    starts = run_starts(keys)
    distinct = keys[starts] if original is None else original
    bounds = np.append(starts, [len(keys)] * 2).astype(np.int32)
    del keys, starts
    matrix = scipy.sparse.csc_array(
        (occurrences, rows, bounds), (len(tokens.documents) - 1, len(distinct) + 1)
    )
    return Counts(tokens.words.names, length, distinct, matrix.tocsr())


def _count_words(tokens: Tokens) -> Counts:
    """Count unigrams. They have ids already, so documents can be sorted in small batches."""
    names, ids = tokens.words.names, tokens.words.ids
    is_used = np.zeros(len(names), bool)
    is_used[ids] = True
    column_of, bits = np.cumsum(is_used, dtype=np.uint32) - np.uint32(1), len(names).bit_length()
    columns, occurrences, sizes = [np.empty(0, np.int32)], [np.empty(0, np.int8)], []
    step = min(2 ** (32 - bits), _DOCUMENTS_AT_ONCE)
    for first in range(0, len(tokens.documents) - 1, step):
        bounds = tokens.documents[first : first + step + 1]
        firsts = np.arange(len(bounds) - 1, dtype=np.uint32) << bits
        keys = column_of.take(ids[bounds[0] : bounds[-1]]) | spread(firsts, bounds)
        keys.sort()
        keys, counts = _runs(keys)
        columns.append((keys & (2**bits - 1)).view(np.int32))
        occurrences.append(counts)
        sizes += np.diff(np.searchsorted(keys, firsts), append=len(keys)).tolist()
    parts = np.concatenate(occurrences), np.concatenate(columns), offsets(sizes).astype(np.int32)
    matrix = scipy.sparse.csr_array(parts, (len(sizes), int(is_used.sum()) + 1))
    return Counts(names, 1, np.flatnonzero(is_used), matrix)


def _runs(ordered: Array) -> tuple[Array, Array]:
    """The distinct values of a sorted array, and how often each occurs."""
    starts = run_starts(ordered)
    lengths = np.empty(len(starts), np.int32)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1], casting="unsafe")
    lengths[-1:] = len(ordered) - starts[-1:]
    # All counts stay in memory, so they take the fewest bytes that hold them.
    return ordered[starts], lengths.astype(np.min_scalar_type(-1 - int(lengths.max(initial=0))))


def _occurrences(tokens: Tokens, length: int, around: Array | None) -> tuple[Array, Array]:
    ids, base = tokens.words.ids, len(tokens.words.names)
    if base**length >= 2**63:
        raise HarnessError(f"{base:,} distinct words are too many for terms of {length} words.")
    keys, documents = ids.astype(np.int64), tokens.document_numbers()
    fits = np.ones(len(ids), bool) if around is None else around.copy()
    for step in range(1, length):
        keys *= base
        keys[:-step] += ids[step:]
        if around is not None:
            fits[:-step] |= around[step:]
    for step in range(1, length):
        fits[tokens.sentences[tokens.sentences >= step] - step] = False
    return keys[fits], documents[fits]
