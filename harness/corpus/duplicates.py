"""Finds texts that are copies of each other, whatever their case, spacing or markup."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from harness.arrays import Array
from harness.text.markup import plain

_PREFIX_CHARACTERS, _PREFIX_BYTES = 120, 24


def find_copies(groups: Sequence[Sequence[str]]) -> list[Array]:
    """For each group of texts, a mask of those that also occur in an earlier group."""
    if len(groups) == 1:
        return [np.zeros(len(groups[0]), bool)]
    # Normalising whole texts is slow, so only those whose prefix is in two groups are compared.
    prefixes = [list(map(_prefix, texts)) for texts in groups]
    groups_with = Counter(prefix for own in prefixes for prefix in set(own))
    seen: set[bytes] = set()
    masks = []
    for texts, own in zip(groups, prefixes):
        rows = [row for row, prefix in enumerate(own) if groups_with[prefix] > 1]
        normalised = [_normalised(texts[row]) for row in rows]
        is_copy = np.zeros(len(texts), bool)
        is_copy[rows] = [text in seen for text in normalised]
        seen.update(normalised)
        masks.append(is_copy)
    return masks


def _normalised(text: str) -> bytes:
    return plain(text).lower().encode().translate(None, b" \t\n")


def _prefix(text: str) -> bytes:
    """The first bytes of the normalised text, mostly without normalising all of it."""
    start = _normalised(text[:_PREFIX_CHARACTERS])
    # The cut may fall inside markup, so the bytes that are kept must lie well before it.
    is_enough = len(text) <= _PREFIX_CHARACTERS or len(start) >= 3 * _PREFIX_BYTES
    return (start if is_enough else _normalised(text))[:_PREFIX_BYTES]
