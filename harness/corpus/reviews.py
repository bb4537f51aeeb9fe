"""Reviews: documents with their labels and metadata."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from harness.arrays import Array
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

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Array | slice) -> "Reviews":
        metadata = {name: column[rows] for name, column in self.metadata.items()}
        return Reviews(self.documents[rows], self.labels[rows], self.classes, metadata)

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
