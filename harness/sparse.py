"""Helpers for sparse matrices. They work on some rows at a time, and so need little memory."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np
import scipy

from harness.arrays import Array, Sparse, offsets, spread

_VALUES_AT_ONCE = 2**18  # with their temporaries, they stay in the processor's cache
_MOST_IN_32_BITS = 2**31 - 1


@dataclass
class Rows:
    """The arrays of a CSR matrix, under scipy's names.

    scipy checks each matrix that it makes, which for one text takes longer than all the work.
    """

    data: Array
    indices: Array
    indptr: Array
    width: int

    @classmethod
    def of_dense(cls, dense: Array) -> "Rows":
        """The values of a dense matrix that are not zero."""
        rows, columns = dense.nonzero()
        row_starts = rows.searchsorted(np.arange(len(dense) + 1))
        return cls(dense[rows, columns], columns.astype(np.int32), row_starts, dense.shape[1])

    @classmethod
    def of(cls, matrix: Sparse) -> "Rows":
        """The arrays of a scipy matrix."""
        return cls(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, rows: Array) -> "Rows":
        """Some of the rows. If those are all, their arrays are not copied."""
        if len(rows) == len(self) and (rows == np.arange(len(rows))).all():
            return Rows(self.data, self.indices, self.indptr, self.width)
        return Rows.of(self.csr[rows])

    @cached_property
    def csr(self) -> Sparse:
        """A scipy matrix of the same arrays."""
        # Given a 64-bit `indptr`, scipy would widen the indices too.
        fits = len(self.data) <= _MOST_IN_32_BITS
        row_starts = self.indptr.astype(np.int32, copy=False) if fits else self.indptr
        return scipy.sparse.csr_array(
            (self.data, self.indices, row_starts), (len(self), self.width)
        )


def row_ranges(row_starts: Array, most_rows: int = _MOST_IN_32_BITS) -> list[tuple[int, int]]:
    """Divide rows into batches, each given as its first row and the row after its last."""
    rows, values = len(row_starts) - 1, int(row_starts[-1])
    cuts = [bisect_left(row_starts, n) for n in range(_VALUES_AT_ONCE, values, _VALUES_AT_ONCE)]
    return list(pairwise(sorted({*cuts, *range(0, rows, most_rows), rows})))


def row_batches(matrix: Sparse) -> Iterator[Sparse]:
    """A matrix in batches of rows. One without rows is a batch too."""
    if matrix.nnz <= _VALUES_AT_ONCE:
        yield matrix
        return
    for first, last in row_ranges(matrix.indptr):
        bounds = matrix.indptr[first : last + 1]
        part = slice(bounds[0], bounds[-1])
        rows = Rows(matrix.data[part], matrix.indices[part], bounds - bounds[0], matrix.shape[1])
        yield rows.csr


def stacked(batches: Iterable[Sparse]) -> Sparse:
    """One matrix of some batches of rows. Unlike `vstack`, it never holds two copies of them."""
    remaining = iter(batches)
    first, second = next(remaining), next(remaining, None)
    if second is None:
        return first
    values, columns, sizes = bytearray(), bytearray(), []
    for batch in chain([first, second], remaining):
        values += batch.data.astype(np.float32, copy=False).data
        columns += batch.indices.astype(np.int32, copy=False).data
        sizes.append(np.diff(batch.indptr))
    arrays = np.frombuffer(values, np.float32), np.frombuffer(columns, np.int32)
    return Rows(*arrays, offsets(np.concatenate(sizes)), first.shape[1]).csr


def joined(parts: Sequence[Rows]) -> Rows:
    """Several matrices side by side."""
    if len(parts) == 1:
        return parts[0]
    firsts = [0, *accumulate(part.width for part in parts)]
    row_starts = np.array([part.indptr for part in parts], int)
    # Each row of each part is a run of entries, which moves to its place in the joined row.
    sizes = (row_starts[:, 1:] - row_starts[:, :-1]).ravel()
    by_row = np.arange(len(sizes)).reshape(len(parts), -1).T.ravel()
    moves = sizes.cumsum()[by_row] - sizes[by_row].cumsum()
    order = moves.repeat(sizes[by_row])
    order += np.arange(len(order))
    data = np.concatenate([part.data for part in parts])
    indices = np.concatenate([part.indices + first for part, first in zip(parts, firsts)])
    return Rows(data.take(order), indices.take(order), row_starts.sum(axis=0), firsts[-1])


def renumbered(matrix: Rows, new_columns: Array, width: int) -> Rows:
    """Move each column to its new number, or drop it if that is -1. Rows are left unsorted."""
    columns = new_columns.take(matrix.indices)
    [kept] = (columns >= 0).nonzero()
    return Rows(matrix.data.take(kept), columns.take(kept), kept.searchsorted(matrix.indptr), width)


def row_keys(columns: Array, row_starts: Array, bits: int) -> Iterator[tuple[range, Array]]:
    """Batches of rows, each with a key for each of its entries that sorts by row and column.

    A key has 32 bits, of which the low `bits` are the column.
    """
    for first, last in row_ranges(row_starts, most_rows=2 ** (32 - bits)):
        bounds = row_starts[first : last + 1]
        keys = spread(np.arange(last - first, dtype=np.uint32) << bits, bounds)
        keys |= columns[bounds[0] : bounds[-1]].astype(np.uint32)
        yield range(first, last), keys


def sort_rows(matrix: Rows) -> None:
    """Sort each row of a float32 matrix by column, in place and faster than `sort_indices`."""
    bits = matrix.width.bit_length()
    for rows, keys in row_keys(matrix.indices, matrix.indptr, bits):
        part = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
        # With its value in the low half, an entry is one integer, and numpy sorts those quickest.
        entries = np.empty((len(keys), 2), "<u4")
        entries[:, 0], entries[:, 1] = matrix.data[part].view(np.uint32), keys
        entries.view("<u8").ravel().sort()
        matrix.data[part] = entries[:, 0].view("<f4")
        matrix.indices[part] = entries[:, 1] & (2**bits - 1)


def keep_columns(matrix: Sparse, columns: Array) -> Sparse:
    """`matrix[:, columns]` for ascending columns, in a time independent of the matrix's width."""
    places = np.searchsorted(columns, matrix.indices)
    is_kept = np.append(columns, -1)[places] == matrix.indices
    parts = matrix.data[is_kept], places[is_kept], offsets(is_kept)[matrix.indptr]
    return type(matrix)(parts, (matrix.shape[0], len(columns)))


def squared_lengths(matrix: Sparse | Rows) -> Array:
    """Each row's squared Euclidean length."""
    return row_sums(matrix.data, matrix.indptr, np.square)


def row_sums(
    values: Array, row_starts: Array, function: Callable[[Array], Array] = np.asarray
) -> Array:
    """Each row's sum of a function of its values, in double precision."""
    sums = np.zeros(len(row_starts) - 1)
    for first, last in row_ranges(row_starts):
        bounds = row_starts[first : last + 1]
        terms, is_filled = function(values[bounds[0] : bounds[-1]]), bounds[1:] > bounds[:-1]
        starts = bounds[:-1][is_filled] - bounds[0]
        sums[first:last][is_filled] = np.add.reduceat(terms.astype(float), starts)
    return sums


def product(matrix: Sparse, weights: Array) -> Array:
    """`matrix @ weights`, for which scipy would first convert the whole matrix to float64."""
    return np.concatenate([batch @ weights for batch in row_batches(matrix)])


def weighted_sum(matrix: Sparse, weights: Array) -> Array:
    """`weights @ matrix`, likewise without a converted copy of the matrix."""
    total = np.zeros(matrix.shape[1], np.result_type(weights, matrix.data))
    for first, last in row_ranges(matrix.indptr):
        bounds = matrix.indptr[first : last + 1]
        part = slice(bounds[0], bounds[-1])
        np.add.at(
            total, matrix.indices[part], spread(weights[first:last], bounds) * matrix.data[part]
        )
    return total
