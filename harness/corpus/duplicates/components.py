"""Connected components of a graph, with a limit on their size."""

from collections.abc import Iterable

import numpy as np

from harness.arrays import Array

_LARGEST_SHARE, _LARGEST_AT_LEAST = 0.05, 10


def largest_group(total: int) -> float:
    """The size past which a group of copies is a chain of stock phrases, among so many texts."""
    return max(_LARGEST_SHARE * total, _LARGEST_AT_LEAST)


def components(sizes: Array, links: Iterable[tuple[int, int]], limit: float = np.inf) -> Array:
    """For each item, its component's number. A link that would exceed the limit is skipped."""
    parents, totals = list(range(len(sizes))), sizes.tolist()

    def root(item: int) -> int:
        while parents[item] != item:
            item = parents[item]
        return item

    for first, second in links:
        larger, smaller = root(first), root(second)
        if totals[larger] < totals[smaller]:
            larger, smaller = smaller, larger
        if larger != smaller and totals[larger] + totals[smaller] <= limit:
            parents[smaller] = larger
            totals[larger] += totals[smaller]
    roots = np.array(parents, int)
    while (roots[roots] != roots).any():
        roots = roots[roots]
    return roots
