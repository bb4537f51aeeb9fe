"""Helpers for sparse matrices. They work on some rows at a time, and so need little memory."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
import scipy

from harness.arrays import Array, Sparse, offsets, spread

_VALUES_AT_ONCE = 2**18  # with their temporaries, they stay in the processor's cache
_MOST_IN_32_BITS = 2**31 - 1


def from_rows(values: Array, columns: Array, row_starts: Array, width: int) -> Sparse:
    """A matrix of these arrays. Given a 64-bit `row_starts`, scipy would widen the columns too."""
    if len(values) <= _MOST_IN_32_BITS:
        row_starts = row_starts.astype(np.int32, copy=False)
    return scipy.sparse.csr_array((values, columns, row_starts), (len(row_starts) - 1, width))


def row_ranges(row_starts: Array, most_rows: int = _MOST_IN_32_BITS) -> Iterator[tuple[int, int]]:
    """Divide rows into batches, each given as its first row and the row after its last."""
    rows = len(row_starts) - 1
    cuts = np.searchsorted(row_starts, np.arange(0, row_starts[-1], _VALUES_AT_ONCE))
    return pairwise(sorted({*cuts.tolist(), *range(0, rows, most_rows), rows}))


def row_batches(matrix: Sparse) -> Iterator[Sparse]:
    """A matrix in batches of rows. One without rows is a batch too."""
    if matrix.nnz <= _VALUES_AT_ONCE:
        yield matrix
        return
    for first, last in row_ranges(matrix.indptr):
        bounds = matrix.indptr[first : last + 1]
        part = slice(bounds[0], bounds[-1])
        yield from_rows(
            matrix.data[part], matrix.indices[part], bounds - bounds[0], matrix.shape[1]
        )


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
    return from_rows(*arrays, offsets(np.concatenate(sizes)), first.shape[1])


def renumbered(matrix: Sparse, new_columns: Array, width: int) -> Sparse:
    """Move each column to its new number, or drop it if that is -1. Rows are left unsorted."""
    columns = new_columns.take(matrix.indices)
    kept = np.flatnonzero(columns >= 0)
    if len(kept) == len(columns):
        return from_rows(matrix.data, columns, matrix.indptr, width)
    row_starts = np.searchsorted(kept, matrix.indptr)
    return from_rows(matrix.data.take(kept), columns.take(kept), row_starts, width)


def row_keys(columns: Array, row_starts: Array, bits: int) -> Iterator[tuple[range, Array]]:
    """Batches of rows, each with a key for each of its entries that sorts by row and column.

    A key has 32 bits, of which the low `bits` are the column.
    """
    for first, last in row_ranges(row_starts, most_rows=2 ** (32 - bits)):
        bounds = row_starts[first : last + 1]
        keys = spread(np.arange(last - first, dtype=np.uint32) << bits, bounds)
        keys |= columns[bounds[0] : bounds[-1]].astype(np.uint32)
        yield range(first, last), keys


def sort_rows(matrix: Sparse) -> None:
    """Sort each row of a float32 matrix by column, in place and faster than `sort_indices`."""
    bits = matrix.shape[1].bit_length()
    for rows, keys in row_keys(matrix.indices, matrix.indptr, bits):
        part = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
        # With its value in the low half, an entry is one integer, and numpy sorts those quickest.
        entries = np.empty((len(keys), 2), "<u4")
        entries[:, 0], entries[:, 1] = matrix.data[part].view(np.uint32), keys
        entries.view("<u8").ravel().sort()
        matrix.data[part] = entries[:, 0].view("<f4")
        matrix.indices[part] = entries[:, 1] & (2**bits - 1)
    matrix.has_sorted_indices = True


def keep_columns(matrix: Sparse, columns: Array) -> Sparse:
    """`matrix[:, columns]` for ascending columns, in a time independent of the matrix's width."""
    places = np.searchsorted(columns, matrix.indices)
    is_kept = np.append(columns, -1)[places] == matrix.indices
    parts = matrix.data[is_kept], places[is_kept], offsets(is_kept)[matrix.indptr]
    return type(matrix)(parts, (matrix.shape[0], len(columns)))


def squared_lengths(matrix: Sparse) -> Array:
    """Each row's squared Euclidean length."""
    sums = np.zeros(matrix.shape[0])
    for first, last in row_ranges(matrix.indptr):
        bounds = matrix.indptr[first : last + 1]
        squares, is_filled = matrix.data[bounds[0] : bounds[-1]] ** 2, np.diff(bounds) > 0
        starts = bounds[:-1][is_filled] - bounds[0]
        sums[first:last][is_filled] = np.add.reduceat(squares.astype(float), starts)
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
