"""Groups texts with their copies and near copies."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np

from harness.arrays import Array, offsets
from harness.corpus.duplicates.components import components, largest_group
from harness.corpus.duplicates.normalising import letters
from harness.corpus.duplicates.sketches import Sketches
from harness.parallel.processes import shares, side_by_side


class Copies:
    """The copies among some texts. Nothing here depends on the order of the texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        sketches = Sketches.of(texts)
        self._exact, order = _exact_copies(texts, sketches.keys)
        self._distinct = [texts[row] for row in order.tolist()]
        self._first, self._second = sketches.candidate_pairs(order)

    def groups(self, sides: Array | None = None) -> Array:
        """For each text, a number that it shares with its copies and near copies.

        With a side for each text, such as its split, near copies on one side are not looked for.
        """
        first, second = self._first, self._second
        if sides is not None:
            lowest, highest = np.full((2, len(self._distinct)), [[sides.max()], [sides.min()]])
            np.minimum.at(lowest, self._exact, sides)
            np.maximum.at(highest, self._exact, sides)
            crosses = (lowest[first] < highest[second]) | (lowest[second] < highest[first])
            first, second = first[crosses], second[crosses]
        if not len(first):
            return self._exact
        return np.asarray(_near_copies(self._distinct, first, second)[self._exact])


def find_copies(parts: Sequence[Sequence[str]]) -> list[Array]:
    """For each part's texts, a mask of those that have a copy or near copy in an earlier part."""
    sizes = list(map(len, parts))
    sides = np.repeat(np.arange(len(parts)), sizes)
    groups = Copies(list(chain.from_iterable(parts))).groups(sides)
    return in_earlier_part(np.split(groups, offsets(sizes)[1:-1]))


def in_earlier_part(groups: Sequence[Array]) -> list[Array]:
    """For each part's group numbers, a mask of those that an earlier part has too."""
    earlier = [np.concatenate([own[:0], *groups[:number]]) for number, own in enumerate(groups)]
    return [np.isin(own, before) for own, before in zip(groups, earlier)]


def _exact_copies(texts: Sequence[str], keys: Array) -> tuple[Array, Array]:
    """Number the texts that have the same letters alike. Also returns one row for each number.

    Numbers follow the letters' order, so that texts which begin alike are neighbours.
    """
    order = np.lexsort(keys.T[::-1])
    is_new = np.append(True, np.diff(keys[order], axis=0).any(axis=1))
    starts = np.flatnonzero(is_new)
    sizes = np.diff(starts, append=len(order))
    # Keys cover only the ends of a long text, so equal ones are compared in full.
    for start, size in zip(starts[sizes > 1].tolist(), sizes[sizes > 1].tolist()):
        rows = order[start : start + size].tolist()
        ranked = sorted((_all_letters(texts[row]), texts[row], row) for row in rows)
        order[start : start + size] = [row for _, _, row in ranked]
        is_new[start + 1 : start + size] = [a[0] != b[0] for a, b in pairwise(ranked)]
    numbers = np.empty(len(order), int)
    numbers[order] = np.cumsum(is_new) - 1
    return numbers, order[is_new]


def _all_letters(text: str) -> bytes:
    return letters(text) or "".join(text.lower().split()).encode()  # such as ":-)"


def _near_copies(texts: list[str], first: Array, second: Array) -> Array:
    """For each text, the number of its group, given the pairs that may be near copies."""
    from harness.corpus.duplicates.alignment import Aligner, Likeness  # mostly not needed

    aligner = Aligner(texts)
    left, right = ([texts[n] for n in side.tolist()] for side in (first, second))

    def compare(share: slice) -> Array:
        return np.fromiter(map(aligner.likeness, left[share], right[share]), np.int8)

    likeness = np.concatenate(side_by_side([partial(compare, s) for s in shares(left, None)]))
    ones, limit = np.ones(len(texts), int), largest_group(len(texts))
    is_link = likeness != Likeness.DIFFERENT
    groups = components(ones, zip(first[is_link].tolist(), second[is_link].tolist()))
    is_chained = np.bincount(groups)[groups] > limit
    if not is_chained.any():
        return groups
    # Stock phrases and templates are each an edit away from the next, so edits do not count there.
    is_link &= ~is_chained[first] | (likeness == Likeness.CONTAINED)
    return components(ones, zip(first[is_link].tolist(), second[is_link].tolist()), limit)
