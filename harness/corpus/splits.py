"""Divides reviews into stratified splits or folds: in order for cvNNN files, else by seed."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from harness.arrays import Array, offsets
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError
from harness.text.markup import plain

_NUMBERED = re.compile(r"(?:^|/)(cv(\d{3})(?!\d)[^/]*)$", re.IGNORECASE)


def file_numbers(ids: Sequence[str]) -> list[tuple[int, str]] | None:
    """Each review's cvNNN number and file name, if all have one."""
    numbers = []
    for name in ids:
        if not (match := _NUMBERED.search(name)):
            return None
        numbers.append((int(match[2]), match[1]))
    return numbers


def cut(reviews: Reviews, shares: Sequence[float], seed: int, shuffles: bool = False) -> Array:
    """For each review, the number of its part. Every part has its share of each class.

    Files named cvNNN are cut in their order, unless it `shuffles` them as it does any others.
    """
    numbers = None if shuffles else file_numbers(reviews.documents.ids)
    keys = numbers or [_shuffle_key(text, seed) for text in reviews.documents.texts]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    groups = np.fromiter(map(ranks.__getitem__, keys), int, len(keys))
    indices = reviews.labels
    if numbers:  # the classes' files may share names
        groups = len(reviews.classes) * groups + indices
    sizes, class_of = np.bincount(groups), _commonest_classes(groups, indices)
    parts = np.zeros(len(sizes), int)
    for index in range(len(reviews.classes)):
        side = class_of == index
        starts = offsets(sizes[side])
        ends = np.round(np.cumsum(shares) / sum(shares) * starts[-1])
        parts[side] = np.searchsorted(ends, starts[:-1], side="right")
    return np.asarray(parts[groups])


def parts_of(reviews: Reviews, count: int, seed: int, shuffles: bool = False) -> list[Array]:
    """Divide reviews into `count` equal parts. Returns a mask for each part that is not empty."""
    parts = cut(reviews, [1] * count, seed, shuffles)
    return [held for part in range(count) if (held := parts == part).any()]


def folds(reviews: Reviews, count: int, seed: int, repeats: int | None = None) -> dict[str, Array]:
    """Which reviews each fold holds out, by its name: `3`, or `2.3` in the second of `repeats`."""
    if count > (smallest := reviews.class_sizes.min()):
        rarest = reviews.classes.in_words[reviews.class_sizes.argmin()]
        raise HarnessError(
            f"{count} folds need {count} reviews of each class; {rarest} has {smallest}."
        )
    if repeats is None:
        return {str(n): held for n, held in enumerate(parts_of(reviews, count, seed), 1)}
    return {
        f"{repeat}.{n}": held
        for repeat in range(1, repeats + 1)
        for n, held in enumerate(parts_of(reviews, count, _own_seed(seed, repeat), True), 1)
    }


def nested_order(reviews: Reviews, seed: int, number: int) -> Array:
    """A random order of the reviews in which every prefix is stratified by class."""
    keys = [_shuffle_key(text, _own_seed(seed, number)) for text in reviews.documents.texts]
    shuffled = np.array(sorted(range(len(keys)), key=keys.__getitem__), int)
    progress = np.zeros(len(keys))
    for label in range(len(reviews.classes)):
        is_own = reviews.labels[shuffled] == label
        progress[is_own] = np.linspace(0, 1, is_own.sum(), endpoint=False)
    return np.asarray(shuffled[np.argsort(progress, kind="stable")])


def same_text(text: str) -> str:
    """Equal for texts that differ only in case, spacing or markup."""
    return " ".join(plain(text).lower().split())


def _commonest_classes(groups: Array, indices: Array) -> Array:
    """For each group, the class that most of its reviews have; of equals, the last."""
    commonest, most = np.zeros((2, groups.max(initial=-1) + 1), int)
    for index in range(indices.max(initial=-1) + 1):
        counts = np.bincount(groups[indices == index], minlength=len(most))
        commonest[counts >= most], most = index, np.maximum(most, counts)
    return np.asarray(commonest)


def _own_seed(seed: int, number: int) -> int:
    """Derive the seed for one repeat. Different pairs of seed and repeat never collide."""
    return number << 32 | seed


def _shuffle_key(text: str, seed: int) -> tuple[int, str]:
    """A hash of the text, so that copies stay together and the order of a file does not count."""
    hashed = hashlib.sha256(f"{seed} {same_text(text)}".encode()).digest()
    return int.from_bytes(hashed[:12]), ""
