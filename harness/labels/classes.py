"""A corpus's classes. Inside the harness, a label is the index of its class."""

from dataclasses import dataclass

import numpy as np

from harness.arrays import Array

NEGATIVE, POSITIVE = 0, 1  # the indices of the two classes of `POLARITY`
UNLABELLED = -1  # the label of a review whose class is unknown
TIE = -2  # the answer of a word list whose scores cancel out
TIE_NAME = "tie"

# For each label's spelling: its class index, UNLABELLED, or None if its reviews are left out.
LabelMap = dict[str, int | None]


@dataclass(frozen=True)
class Classes:
    """The names of the classes, in the order of their indices."""

    names: tuple[str, ...]
    ratings: tuple[float, ...] = ()  # each class's place on a scale, if more than two are ordered
    has_sentiment: bool = False  # the first is known to be negative, and the last positive

    def __len__(self) -> int:
        return len(self.names)

    @property
    def in_words(self) -> list[str]:
        """Each class's name for use in a sentence."""
        return ["negative", "positive"] if self == POLARITY else list(map(repr, self.names))

    def names_of(self, labels: Array) -> list[str]:
        """The name of each label or answer. That of an unlabelled review is empty."""
        names = dict(enumerate(self.names)) | {UNLABELLED: "", TIE: TIE_NAME}
        return list(map(names.__getitem__, labels.tolist()))

    def sizes(self, labels: Array) -> Array:
        """How many of these labels each class has."""
        return np.bincount(labels[labels != UNLABELLED], minlength=len(self))

    def to_codes(self, labels: Array) -> Array:
        """Labels as files store them: -1 and +1 for two classes, else from 1. Unlabelled is 0."""
        return np.where(labels == UNLABELLED, 0, self._codes[labels]).astype(np.int8)

    def from_codes(self, codes: Array) -> Array:
        """The labels that `to_codes` was given."""
        return np.where(codes == 0, UNLABELLED, np.searchsorted(self._codes, codes))

    @property
    def _codes(self) -> Array:
        return np.array([-1, 1] if len(self) == 2 else range(1, len(self) + 1))


POLARITY = Classes(("neg", "pos"), has_sentiment=True)
