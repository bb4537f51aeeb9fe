"""Reviews: documents with their labels and metadata."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from harness.arrays import Array
from harness.corpus.duplicates.groups import Copies
from harness.labels.classes import POLARITY, Classes
from harness.storage.hashing import digest
from harness.text.documents import Documents


@dataclass(frozen=True, eq=False)
class Reviews:
    """Documents with their labels. Indexing selects rows, and keeps all columns aligned."""

    documents: Documents
    labels: Array  # class indices, or UNLABELLED
    classes: Classes = POLARITY
    metadata: Mapping[str, Array] = field(default_factory=dict)  # further columns, by name
    copies: Array | None = None  # `copy_groups`, if they were found before these were selected

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Array | slice) -> "Reviews":
        metadata = {name: column[rows] for name, column in self.metadata.items()}
        copies = None if self.copies is None else self.copies[rows]
        return Reviews(self.documents[rows], self.labels[rows], self.classes, metadata, copies)

    @cached_property
    def copy_groups(self) -> Array:
        """For each review, a number that it shares with its copies and near copies."""
        return (
            Copies(self.documents.comparable_texts).groups() if self.copies is None else self.copies
        )

    @cached_property
    def groups(self) -> Array | None:
        """With `--group-column`, each review's group as a number."""
        return group_numbers(self.metadata["group"].tolist()) if "group" in self.metadata else None

    @property
    def times(self) -> Array | None:
        """With `--time-column`, a number for each review that sorts in time order."""
        return self.metadata.get("time")

    @property
    def weights(self) -> Array | None:
        """With `sample_weight`, each review's weight."""
        return self.metadata.get("weight")

    @property
    def has_groups_or_times(self) -> bool:
        """Whether a column, and not the texts and ids alone, decides how they are divided."""
        return self.groups is not None or self.times is not None

    @cached_property
    def digest(self) -> str:
        """A hash of the ids, texts, labels and metadata. Saved results hold these hashes."""
        parts: list[object] = [self.documents.digest, self.classes.to_codes(self.labels).tobytes()]
        if self.classes != POLARITY:
            parts.append(self.classes)
        parts += [(name, self.metadata[name].tolist()) for name in sorted(self.metadata)]
        return digest(*parts)

    @property
    def class_sizes(self) -> Array:
        """The number of reviews in each class."""
        return self.classes.sizes(self.labels)

    @property
    def unlabelled(self) -> int:
        """The number of reviews without a label."""
        return len(self) - int(self.class_sizes.sum())


def group_numbers(names: Sequence[str]) -> Array:
    """Number groups by their names. Each blank name is a group by itself."""
    numbers = {name: number for number, name in enumerate(sorted(set(names) - {""}))}
    own = np.fromiter(map(numbers.get, names, repeat(-1)), int, len(names))
    own[own < 0] = len(numbers) + np.arange(np.count_nonzero(own < 0))
    return own
