"""What all feature sets share: from blocks to one matrix, whose columns are commonest first."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from harness.arrays import Array, Arrays, Sparse
from harness.corpus.documents import Documents, Labelled
from harness.downloads.pins import Pin
from harness.errors import TooLittleData
from harness.features.blocks import Block, SideBySide
from harness.features.cleaning import Cleaning
from harness.features.weighting import scale_rows

# Rounded values keep feature files short and readable. Saved models round in the same way.
_DECIMALS = 5


@dataclass(frozen=True)
class FittedFeatures:
    """A feature set with its vocabulary and weights: it turns documents into vectors."""

    definition: "FeatureSet"
    blocks: SideBySide
    column_order: Array  # for each feature, its column among the blocks'

    def __len__(self) -> int:
        return len(self.column_order)

    @property
    def totals(self) -> Array:
        """Each feature's count in training."""
        return np.asarray(self.blocks.totals[self.column_order])

    def transform(self, documents: Documents) -> Sparse:
        """A row for each document, and a column for each feature."""
        matrix = self.blocks.transform(documents)
        if not np.array_equal(self.column_order, np.arange(matrix.shape[1])):
            matrix = matrix[:, self.column_order]
        matrix = matrix.tocsc().tocsr()  # sorts each row's ids, sooner than sort_indices does
        if self.definition.unit_length:
            scale_rows(matrix, 1)
        if (matrix.data != 1).any():
            matrix.data[:] = matrix.data.astype(float).round(_DECIMALS)
            matrix.eliminate_zeros()
        return matrix

    def names(self, columns: Array | slice = slice(None)) -> list[str]:
        """The terms that these features stand for; by default, all."""
        return self.blocks.names(self.column_order[columns])

    def to_arrays(self) -> Arrays:
        """The form in which it is saved."""
        return self.blocks.to_arrays() | {"order": self.column_order}


@dataclass(frozen=True)
class FeatureSet(ABC):
    """The definition of a feature set. Its fields are its settings."""

    cleaning: Cleaning = field(default_factory=Cleaning)
    min_count: int = 4
    max_features: int | None = None
    unit_length: bool = False

    @abstractmethod
    def blocks(self) -> list[Block]:
        """The groups of columns that it consists of."""

    @property
    def downloads(self) -> list[Pin]:
        """The public files that it needs."""
        return list(dict.fromkeys(pin for block in self.blocks() for pin in block.downloads))

    @property
    def files(self) -> list[Path]:
        """The files and folders that it is made from, besides the corpus: a word list, say."""
        return []

    @property
    def model_revision(self) -> str:
        """What pins its pretrained model, if it has one."""
        return ""

    @property
    def is_plain_words(self) -> bool:
        """Whether each feature is a word, as it stands in the text."""
        return False

    def check(self) -> None:  # noqa: B027
        """Raise if these settings cannot run."""

    def why_empty(self) -> str:
        """The reason to give where the training reviews yield no feature."""
        return f"no word occurs {self.min_count} times in the training reviews"

    def fit(self, training: Labelled, cutoff_documents: Documents | None = None) -> FittedFeatures:
        """Choose the features. Cut-offs are counted in training, unless other documents come."""
        counted_in = cutoff_documents or training.documents
        blocks = SideBySide([block.fit(training, counted_in) for block in self.blocks()])
        if not len(blocks.totals):
            raise TooLittleData(self.why_empty())
        commonest_first = np.argsort(-blocks.totals, kind="stable")[: self.max_features]
        return FittedFeatures(self, blocks, commonest_first.astype(np.int32))

    def restore(self, arrays: Arrays) -> FittedFeatures:
        """The fitted features that saved these arrays."""
        blocks = SideBySide.restore(self.blocks(), arrays)
        return FittedFeatures(self, blocks, arrays["order"])
