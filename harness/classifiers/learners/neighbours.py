"""Exact nearest neighbours among sparse vectors, by way of an inverted index."""

from collections.abc import Callable
from functools import cache
from typing import Literal

import numpy as np

from harness.arrays import Array, Sparse
from harness.parallel.threads import map_in_order

Distance = Literal["ssd", "angle", "common"]
Rows = tuple[Array, Array, Array]  # a sparse matrix's row starts, columns and values

# A step is one product of two values, or one distance.
_STEPS_WORTH_COMPILING = 2**20  # Python takes as long over these as numba takes to load
_STEPS_AT_ONCE = 2**25  # between checks for cancellation


def nearest(
    queries: Sparse, known: Sparse, distance: Distance, count: int, threads: int = 1
) -> Array:
    """For each query, the rows of its `count` nearest known vectors, nearest first.

    Of two that are equally near, the earlier row comes first.
    """
    if distance == "common":
        queries, known = queries.sign(), known.sign()
    queries, known = queries.astype(float), known.astype(float)
    by_term = known.T.tocsr()
    index, (offsets, divisors) = _rows(by_term), _coefficients(known, distance)
    found = np.zeros((queries.shape[0], count), np.int32)
    steps = int(np.diff(by_term.indptr)[queries.indices].sum()) + len(found) * known.shape[0]
    search = _compiled_search() if steps > _STEPS_WORTH_COMPILING else _search
    size = len(found) // (steps // _STEPS_AT_ONCE + 1) + 1

    def search_batch(start: int) -> None:
        batch = slice(start, start + size)
        search(_rows(queries[batch]), index, offsets, divisors, found[batch])

    list(map_in_order(search_batch, range(0, len(found), size), threads))
    return found


def _coefficients(known: Sparse, distance: Distance) -> tuple[Array, Array]:
    """Each known vector's offset and divisor: `offset - dot / divisor` ranks as the distance does.

    That leaves out the query's own length, which is the same for all of its neighbours.
    """
    squares = known.power(2).sum(axis=1)
    zeros, ones = np.zeros_like(squares), np.ones_like(squares)
    if distance == "ssd":
        return squares, ones / 2
    if distance == "angle":
        return zeros, np.sqrt(np.where(squares > 0, squares, 1))
    return zeros, ones


def _rows(matrix: Sparse) -> Rows:
    """Unsigned indices spare the compiled loops a test for negative ones."""
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


@cache
def _compiled_search() -> Callable[[Rows, Rows, Array, Array, Array], None]:
    from harness.storage.compiled import compiled  # slow to import

    return compiled(_search)


def _search(queries: Rows, index: Rows, offsets: Array, divisors: Array, found: Array) -> None:
    """Fill `found` with each query's nearest rows. `index` has the known rows of each term."""
    query_starts, terms, query_values = queries
    term_starts, rows, values = index
    dots, distances = np.zeros(len(offsets)), np.zeros(found.shape[1])
    for query in range(len(found)):
        for n in range(query_starts[query], query_starts[query + 1]):
            term, value = terms[n], query_values[n]
            for entry in range(term_starts[term], term_starts[term + 1]):
                dots[rows[entry]] += value * values[entry]
        distances[:] = farthest = np.inf
        for row in range(len(dots)):
            distance = offsets[row] - dots[row] / divisors[row]
            dots[row] = 0
            if distance < farthest:
                place = len(distances) - 1
                while place and distance < distances[place - 1]:
                    distances[place] = distances[place - 1]
                    found[query, place] = found[query, place - 1]
                    place -= 1
                distances[place], found[query, place] = distance, row
                farthest = distances[-1]
