"""The one shape of a classifier: fitted on training reviews, it scores others."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from harness.arrays import Array, Arrays, Sparse
from harness.corpus.documents import Documents, Labelled
from harness.errors import TooLittleData
from harness.features.base import FeatureSet, FittedFeatures
from harness.svmlight.runner import SVMLight

Reasons = list[tuple[str, float]]  # terms, and what each adds to a score
Details = dict[str, Any]  # what the report shows of a model, as JSON


@dataclass(frozen=True)
class Training:
    """All that a classifier may use to learn."""

    reviews: Labelled
    seed: int
    svmlight: SVMLight
    cutoff_documents: Documents | None = None  # where cut-offs are counted, if not in `reviews`


@dataclass(frozen=True)
class Fitted(ABC):
    """A trained classifier: its features, and what it has learned about them."""

    features: FittedFeatures

    @abstractmethod
    def score(self, documents: Documents) -> Array:
        """A score for each document, above 0 for a positive one."""

    @abstractmethod
    def explain(self, documents: Documents, most: int) -> list[Reasons]:
        """For each document, what moves its score most."""

    def featureless(self, documents: Documents, scores: Array) -> Documents:
        """Those of some scored documents that have none of its features."""
        return documents[np.diff(self.features.transform(documents).indptr) == 0]

    def score_in_run(self, documents: Documents, svmlight: SVMLight) -> Array:
        """The scores for predictions.csv, which an SVM takes from `svm_classify`."""
        return self.score(documents)

    def details(self, scored: dict[str, Labelled]) -> Details:
        """What the report shows of this model, given the reviews of each split."""
        return {}

    def to_arrays(self) -> Arrays:
        """What a saved model holds."""
        return self.features.to_arrays()

    def run_arrays(self) -> Arrays:
        """What only the run needs, such as learning curves. A saved model leaves it out."""
        return {}


@dataclass(frozen=True)
class Classifier(ABC):
    """The definition of a classifier. Its fields, and its feature set's, are its settings."""

    features: FeatureSet

    fixed: ClassVar[tuple[str, ...]] = ()  # fields that are not offered as settings
    libraries: ClassVar[tuple[str, ...]] = ()  # whose versions a result records
    can_tie: ClassVar[bool] = False
    needs_training: ClassVar[bool] = True
    reports_training_accuracy: ClassVar[bool] = True
    writes_feature_files: ClassVar[bool] = False

    @abstractmethod
    def fit(self, training: Training) -> Fitted:
        """Choose the features and train on them."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> Fitted:
        """The trained classifier that saved these arrays."""

    def check(self) -> None:
        """Raise, before any work is done, if these settings cannot run."""
        self.features.check()

    @property
    def uses_pytorch(self) -> bool:
        """Whether it is a network, or has a pretrained model among its features."""
        return "torch" in self.libraries or self.features.is_pretrained

    def essential(self) -> Self:
        """The same classifier, without the settings that the others leave idle."""
        return self

    def vectorise(self, training: Training) -> tuple[FittedFeatures, Sparse]:
        """Fit the features, and return them with the training reviews' vectors."""
        features = self.features.fit(training.reviews, training.cutoff_documents)
        documents = training.reviews.documents
        matrix = features.transform(documents)
        empty = documents[np.diff(matrix.indptr) == 0]
        if 2 * sum(" " not in text for text in empty.texts) > len(documents):
            raise TooLittleData("most training reviews have no spaces, and so none of its words")
        return features, matrix
