"""Proposes pairs of texts that may be near copies, in a time that is linear in their number.

A text's sketch is a sample of about two dozen of its shingles, which are runs of 12 bytes of its
letters. They are picked by their hashes, so copies pick the same ones.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from harness.arrays import Array, run_starts
from harness.corpus.duplicates.normalising import letters
from harness.parallel.processes import shares, side_by_side

_HEAD, _TAIL = 200, 80  # characters; the middle of a longer text is not sketched
_SHINGLE_BYTES, _SKETCH_SIZE = 12, 24
_MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_TEXTS_AT_ONCE, _SAMPLES_AT_ONCE = 256, 2**16  # so that they stay in the processor's cache
_NEIGHBOURS = 3  # of the texts with one shingle, each is paired with so many
_LOST_TO_EDITS = 34  # the shingles that two changed words take away
_FEWEST_SHARED, _SHARE_OF_EXPECTED = 2, 0.4


class Sketches(NamedTuple):
    """The sketches of some texts."""

    hashes: Array  # of the sampled shingles, text after text
    sizes: Array  # how many of those each text has
    shingles: Array  # how many each text has in all
    keys: Array  # each text's first letters and a checksum; texts with the same letters are equal

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Sketch some texts, on all cores if they are many."""
        parts = side_by_side([partial(_sketch_all, texts[share]) for share in shares(texts, None)])
        return cls(*map(np.concatenate, zip(*(batch for part in parts for batch in part))))

    def candidate_pairs(self, order: Array) -> tuple[Array, Array]:
        """The pairs that share as many shingles as near copies would, as positions in `order`.

        Only the texts in `order` count. A shingle of many pairs each text with the next few.
        """
        bits = np.uint64(len(order).bit_length())
        low_bits = np.uint64(2 ** int(bits) - 1)
        positions = np.full(len(self.sizes), low_bits, np.uint32)
        positions[order] = np.arange(len(order))
        samples = self.hashes & ~low_bits
        samples |= np.repeat(positions, self.sizes)
        samples[np.repeat(positions == low_bits, self.sizes)] = 0  # equal samples make no pair
        samples.sort()
        pairs = np.concatenate(
            [
                _pairs_by_shingle(samples[start:], bits, low_bits)
                for start in range(0, len(samples) + 1, _SAMPLES_AT_ONCE)
            ]
        )
        pairs.sort()
        repeated = pairs[_FEWEST_SHARED - 1 :][
            pairs[_FEWEST_SHARED - 1 :] == pairs[: 1 - _FEWEST_SHARED]
        ]
        starts = run_starts(repeated)
        shared = np.diff(starts, append=len(repeated)) + _FEWEST_SHARED - 1
        first, second = (
            (repeated[starts] >> bits).astype(int),
            (repeated[starts] & low_bits).astype(int),
        )
        both = self.shingles[order[first]], self.shingles[order[second]]
        expected = (np.minimum(*both) - _LOST_TO_EDITS) * _sampling_rates(np.maximum(*both))
        is_candidate = shared >= _SHARE_OF_EXPECTED * expected
        return first[is_candidate], second[is_candidate]


def _sketch_all(texts: Sequence[str]) -> list[Sketches]:
    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    return [_sketch(texts[start : start + _TEXTS_AT_ONCE]) for start in starts]


def _sketch(texts: Sequence[str]) -> Sketches:
    ends = (t if len(t) <= _HEAD + _TAIL else f"{t[:_HEAD]} {t[-_TAIL:]}" for t in texts)
    strings = list(map(letters, ends))
    lengths = np.fromiter(map(len, strings), int, len(strings))
    shingles = np.maximum(lengths - _SHINGLE_BYTES + 1, 0)
    data = b"".join([*strings, bytes(_SHINGLE_BYTES)])
    eight_bytes = np.ndarray(len(data) - 8, "<u8", data, strides=1).copy()  # from each position
    hashes = eight_bytes[:-4] * _MULTIPLIERS[0]
    hashes += eight_bytes[4:] * _MULTIPLIERS[1]
    # A shingle is sampled if its hash is under a limit, which is 0 if it runs into the next text.
    limits = np.zeros((len(strings), 2), np.uint64)
    limits[:, 0] = _sampling_rates(shingles) * (2.0**64 - 2**12)
    runs = np.column_stack([shingles, lengths - shingles])
    sampled = np.flatnonzero(hashes < np.repeat(limits.ravel(), runs.ravel()))
    sizes = np.diff(np.searchsorted(sampled, np.cumsum(lengths)), prepend=0)
    beginnings = np.array(strings, "S16").view(">u8").reshape(-1, 2)
    checksums = np.fromiter(map(crc32, strings), np.uint64, len(strings))
    return Sketches(hashes[sampled], sizes, shingles, np.column_stack([beginnings, checksums]))


def _sampling_rates(shingles: Array) -> Array:
    return np.asarray(_SKETCH_SIZE / np.maximum(shingles, _SKETCH_SIZE))


def _pairs_by_shingle(samples: Array, bits: np.uint64, low_bits: np.uint64) -> Array:
    """The pairs of texts that the first sorted samples make. A sample's low bits are its text."""
    differences = samples[1 : _SAMPLES_AT_ONCE + 1] ^ samples[:-1][:_SAMPLES_AT_ONCE]
    places = np.flatnonzero((differences <= low_bits) & (differences != 0))
    pairs = []
    for distance in range(1, _NEIGHBOURS + 1):
        places = places[places + distance < len(samples)]
        own, other = samples[places], samples[places + distance]
        has_same_hash = (own ^ other) <= low_bits
        places = places[has_same_hash]
        pairs.append((own[has_same_hash] & low_bits) << bits | other[has_same_hash] & low_bits)
    return np.concatenate(pairs)
