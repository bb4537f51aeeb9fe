"""The classes of a corpus: their names, their order, and the codes that stand for them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.arrays import Array

UNKNOWN = 0  # the code of a review without a label


@dataclass(frozen=True)
class Classes:
    """Two classes have the codes -1 and +1, as in SVMlight. More have 1, 2, 3 and so on."""

    names: tuple[str, ...]
    ratings: tuple[float, ...] = ()  # each one's place on a scale, if more than two are ordered
    has_sentiment: bool = False  # the first is known to be negative, and the last positive

    def __len__(self) -> int:
        return len(self.names)

    @property
    def codes(self) -> Array:
        """Each class's code."""
        return np.array([-1, 1] if len(self) == 2 else range(1, len(self) + 1), np.int8)

    @property
    def in_words(self) -> list[str]:
        """Each class as a sentence names it."""
        return ["negative", "positive"] if self == POLARITY else list(map(repr, self.names))

    def indices(self, codes: Array) -> Array:
        """The places of these codes' classes among `names`."""
        return np.searchsorted(self.codes, codes)

    def named(self, codes: Array, unknown: str = "") -> list[str]:
        """The names of these codes' classes."""
        names = dict(zip(self.codes.tolist(), self.names)) | {UNKNOWN: unknown}
        return list(map(names.__getitem__, codes.tolist()))

    def sizes(self, codes: Array) -> Array:
        """How many of these codes each class has."""
        return np.bincount(self.indices(codes[codes != UNKNOWN]), minlength=len(self))

    @classmethod
    def from_json(cls, saved: dict[str, Any] | None) -> "Classes":
        """The classes whose fields were saved. Format 1 saved none, and had only pos and neg."""
        if saved is None:
            return POLARITY
        return cls(tuple(saved["names"]), tuple(saved["ratings"]), saved["has_sentiment"])


POLARITY = Classes(("neg", "pos"), has_sentiment=True)
