"""What all feature sets share: from blocks to one matrix, whose columns are commonest first."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from harness.arrays import Array, Arrays, Sparse
from harness.corpus.documents import Documents, Labelled
from harness.downloads.pins import Pin
from harness.errors import TooLittleData
from harness.features.blocks import Block, Joined, scaled_to
from harness.features.cleaning import Cleaning

# Rounded values keep feature files short and readable. Saved models round in the same way.
_DECIMALS = 5


@dataclass(frozen=True)
class FeatureSet(ABC):
    """A definition, whose fields are its settings. What `fit` learns is kept apart, as arrays."""

    cleaning: Cleaning = field(default_factory=Cleaning)
    min_count: int = 4
    max_features: int | None = None
    unit_length: bool = False

    @abstractmethod
    def blocks(self) -> list[Block]: ...

    @property
    def downloads(self) -> list[Pin]:
        return list(dict.fromkeys(Joined(self.blocks()).downloads))

    @property
    def is_plain_words(self) -> bool:
        """Whether each feature is a word, as it stands in the text."""
        return False

    def check(self) -> None:  # noqa: B027
        """Raise if these settings cannot run."""

    def outside_inputs(self) -> str:
        """A digest of whatever the settings name but do not hold, such as a file."""
        return ""

    def why_empty(self) -> str:
        return f"no word occurs {self.min_count} times in the training reviews"

    def fit(self, training: Labelled, counted: Documents | None = None) -> Arrays:
        """Cut-offs are counted in the training reviews, unless `counted` names others."""
        learned = Joined(self.blocks()).fit(training, counted or training.documents)
        if not len(learned["totals"]):
            raise TooLittleData(self.why_empty())
        order = np.argsort(-learned["totals"], kind="stable")[: self.max_features]
        return learned | {"order": order.astype(np.int32)}

    def transform(self, learned: Arrays, documents: Documents) -> Sparse:
        matrix = Joined(self.blocks()).transform(learned, documents)
        if not np.array_equal(learned["order"], np.arange(matrix.shape[1])):
            matrix = matrix[:, learned["order"]]
        matrix = matrix.tocsc().tocsr()  # sorts each row's ids, sooner than sort_indices does
        if self.unit_length:
            scaled_to(1, matrix)
        if (matrix.data != 1).any():
            matrix.data[:] = matrix.data.astype(float).round(_DECIMALS)
            matrix.eliminate_zeros()
        return matrix

    def names(self, learned: Arrays, columns: Array | slice = slice(None)) -> list[str]:
        return Joined(self.blocks()).names(learned, learned["order"][columns])

    def totals(self, learned: Arrays) -> Array:
        return np.asarray(learned["totals"][learned["order"]])
