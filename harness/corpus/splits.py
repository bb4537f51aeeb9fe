"""Divides reviews into splits or folds. Copies of a text, and rows of one group, stay together.

With dates, the oldest reviews come first. Files named cvNNN are divided in their order. All others
are divided at random, with each class in proportion.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, offsets, run_starts
from harness.corpus.duplicates.components import components, largest_group
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError, UsageError
from harness.parallel import processes
from harness.text.markup import plain

_NUMBERED = re.compile(r"(?:^|/)(cv(\d{3})(?!\d)[^/]*)$", re.IGNORECASE)
_GROUPS_TO_STRATIFY = 3  # for each class and part; fewer groups are divided regardless of class


class Fold(NamedTuple):
    """Masks of the reviews that one fold trains on, and of those that it holds out."""

    training: Array
    held_out: Array


def file_numbers(ids: Sequence[str]) -> list[tuple[int, str]] | None:
    """Each review's cvNNN number and file name, if all have one."""
    numbers = []
    for name in ids:
        if not (match := _NUMBERED.search(name)):
            return None
        numbers.append((int(match[2]), match[1]))
    return numbers


def follows_file_numbers(reviews: Reviews) -> bool:
    """Whether some reviews are divided in the order of their cvNNN names."""
    return not reviews.has_groups_or_times and bool(file_numbers(reviews.documents.ids))


def cut(reviews: Reviews, shares: Sequence[float], seed: int, shuffles: bool = False) -> Array:
    """For each review, the number of its part. `shuffles` ignores the order of cvNNN names."""
    if reviews.times is not None:
        units = _in_time_order(_units(reviews), reviews.times)
        return _divide_evenly(np.bincount(units), shares)[units]
    if follows_file_numbers(reviews) and not shuffles:
        units = _in_file_order(reviews)
    else:
        units = _in_random_order(_units(reviews), reviews, seed)
    sizes, class_of = np.bincount(units), _commonest_classes(units, reviews.labels)
    divide = _divide
    if reviews.groups is not None:
        divide = _divide_evenly
        fewest = np.bincount(class_of, minlength=len(reviews.classes)).min()
        if fewest < _GROUPS_TO_STRATIFY * len(shares):
            class_of[:] = 0
    parts = np.zeros(len(sizes), int)
    for index in np.unique(class_of):
        parts[class_of == index] = divide(sizes[class_of == index], shares)
    return np.asarray(parts[units])


def divide_into_folds(
    reviews: Reviews, count: int, seed: int, shuffles: bool = False
) -> list[Fold]:
    """Up to `count` folds. With dates, each trains only on what came before it."""
    if reviews.times is not None:
        parts = cut(reviews, [1] * (count + 1), seed)
        made = [Fold(parts < part, parts == part) for part in range(1, count + 1)]
    else:
        parts = cut(reviews, [1] * count, seed, shuffles)
        made = [Fold(parts != part, parts == part) for part in range(count)]
    return [fold for fold in made if fold.held_out.any()]


def folds(reviews: Reviews, count: int, seed: int, repeats: int | None = None) -> dict[str, Fold]:
    """The folds of a cross-validation, by name: `3`, or `2.3` in the second of `repeats`."""
    if count > (smallest := reviews.class_sizes.min()):
        rarest = reviews.classes.in_words[reviews.class_sizes.argmin()]
        raise HarnessError(
            f"{count} folds need {count} reviews of each class; {rarest} has {smallest}."
        )
    if repeats and reviews.times is not None:
        raise UsageError("--repeats shuffles the folds, and --time-column keeps them in order.")
    named: dict[str, Fold] = {}
    for repeat in range(1, (repeats or 1) + 1):
        own_seed = _own_seed(seed, repeat) if repeats else seed
        made = divide_into_folds(reviews, count, own_seed, shuffles=bool(repeats))
        if len(made) < count and reviews.has_groups_or_times:
            raise HarnessError(
                f"The groups or dates allow only {len(made)} folds. Give fewer --folds."
            )
        prefix = f"{repeat}." if repeats else ""
        named |= {f"{prefix}{number}": fold for number, fold in enumerate(made, 1)}
    return named


def nested_order(reviews: Reviews, seed: int, number: int) -> Array:
    """A random order of the reviews in which every prefix is stratified by class."""
    keys, _ = _shuffle_keys(reviews.documents.texts, _own_seed(seed, number))
    shuffled = np.argsort(keys, kind="stable")
    progress = np.zeros(len(shuffled))
    for label in range(len(reviews.classes)):
        is_own = reviews.labels[shuffled] == label
        progress[is_own] = np.linspace(0, 1, is_own.sum(), endpoint=False)
    return np.asarray(shuffled[np.argsort(progress, kind="stable")])


def _units(reviews: Reviews) -> Array:
    """For each review, a number that it shares with those that must be in the same part."""
    copies, groups = reviews.copy_groups, reviews.groups
    if groups is None:
        return copies
    # Copies join their groups too, unless a stock phrase would join a large share of them.
    order = np.lexsort((groups, copies))
    is_copy = copies[order][1:] == copies[order][:-1]
    links = zip(groups[order][:-1][is_copy].tolist(), groups[order][1:][is_copy].tolist())
    return np.asarray(components(np.bincount(groups), links, largest_group(len(groups)))[groups])


def _in_file_order(reviews: Reviews) -> Array:
    numbers = file_numbers(reviews.documents.ids) or []
    ranks = {number: rank for rank, number in enumerate(sorted(set(numbers)))}
    units = np.fromiter(map(ranks.__getitem__, numbers), int, len(numbers))
    return np.asarray(len(reviews.classes) * units + reviews.labels)  # classes may share names


def _in_time_order(units: Array, times: Array) -> Array:
    """Number the units by their earliest date. Those of one date become one unit."""
    earliest = np.full(units.max() + 1, np.inf)
    np.minimum.at(earliest, units, times)
    return np.unique(earliest[units], return_inverse=True)[1]


def _in_random_order(units: Array, reviews: Reviews, seed: int) -> Array:
    """Number the units by a hash of their group's name, or else of their shortest text.

    A unit's place then depends on neither the order of the file nor on the other reviews, so a
    corpus that grows keeps nearly the same splits.
    """
    names = reviews.documents.texts
    if reviews.groups is not None:
        names = [group or text for group, text in zip(reviews.metadata["group"].tolist(), names)]
    keys, lengths = _shuffle_keys(names, seed)
    order = np.lexsort((keys, lengths, units))
    firsts = order[run_starts(units[order])]
    ranks = np.zeros(units.max(initial=0) + 1, int)
    ranks[units[firsts]] = np.unique(keys[firsts], return_inverse=True)[1]
    return np.asarray(ranks[units])


def _divide(sizes: Array, shares: Sequence[float]) -> Array:
    """For each unit, the part in whose share it starts."""
    starts = offsets(sizes)
    ends = np.round(np.cumsum(shares) / sum(shares) * starts[-1])
    return np.searchsorted(ends, starts[:-1], side="right")


def _divide_evenly(sizes: Array, shares: Sequence[float]) -> Array:
    """For large units: each part ends as near to its share as it can, and gets one if it can."""
    starts, wanted = offsets(sizes), np.flatnonzero(shares)
    targets = np.cumsum(shares) / sum(shares) * starts[-1]
    parts, first = np.zeros(len(sizes), int), 0
    for later, part in zip(range(len(wanted) - 1, -1, -1), wanted):
        nearest = int(np.abs(starts - targets[part]).argmin())
        parts[first:] = part
        first = max(min(nearest, len(sizes) - later), first + 1)
    return parts


def _commonest_classes(units: Array, labels: Array) -> Array:
    """For each unit, the class that most of its reviews have; of equals, the last."""
    commonest, most = np.zeros((2, units.max(initial=-1) + 1), int)
    for index in range(labels.max(initial=-1) + 1):
        counts = np.bincount(units[labels == index], minlength=len(most))
        commonest[counts >= most], most = index, np.maximum(most, counts)
    return np.asarray(commonest)


def _own_seed(seed: int, number: int) -> int:
    """Derive the seed for one repeat. Different pairs of seed and repeat never collide."""
    return number << 32 | seed


def _shuffle_keys(names: Sequence[str], seed: int) -> tuple[Array, Array]:
    """Each name's hash and length, whatever its case, spacing and markup."""

    def measure(share: slice) -> tuple[Array, Array]:
        bare = [" ".join(plain(name).lower().split()) for name in names[share]]
        hashes = b"".join(hashlib.sha256(f"{seed} {name}".encode()).digest()[:8] for name in bare)
        return np.frombuffer(hashes, ">u8").astype(np.uint64), np.fromiter(map(len, bare), int)

    jobs = [partial(measure, share) for share in processes.shares(names, None)]
    keys, lengths = zip(*processes.side_by_side(jobs))
    return np.concatenate(keys), np.concatenate(lengths)
