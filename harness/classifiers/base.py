"""The base classes of learners: a `Classifier` is fitted, and gives a `Fitted` that scores."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from harness.arrays import Array, Arrays, Sparse
from harness.classifiers.multiclass import Reduction, reduce
from harness.corpus.reviews import Reviews
from harness.errors import TooLittleData
from harness.features.base import FeatureSet, FittedFeatures
from harness.features.traits import traits_of
from harness.labels.classes import Classes
from harness.results.details import Details, Reasons
from harness.svmlight.runner import SVMLight
from harness.text.documents import Documents

Contributions = list[tuple[int, float]]  # features' columns, and what each adds to a score


@dataclass(frozen=True)
class Training:
    """All that a classifier may use to learn."""

    reviews: Reviews
    seed: int
    svmlight: SVMLight
    cutoff_documents: Documents | None = None  # where cut-offs are counted, if not in `reviews`


@dataclass(frozen=True)
class Fitted(ABC):
    """A trained classifier: its features, and what it has learned about them."""

    features: FittedFeatures

    @abstractmethod
    def score(self, documents: Documents) -> Array:
        """The score matrix: a row for each document, and a column for each class."""

    @abstractmethod
    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        """For each document, the terms that contribute most to the score that is shown."""

    def misleading(self, reviews: Reviews, answers: Array, most: int) -> list[Contributions]:
        """For each review, the features that most favour its wrong answer over its true class."""
        return []

    def featureless(self, documents: Documents, scores: Array) -> Documents:
        """The documents that have none of the model's features."""
        return documents[np.diff(self.features.transform(documents).indptr) == 0]

    def score_in_run(self, documents: Documents, svmlight: SVMLight) -> Array:
        """The scores for predictions.csv, which an SVM takes from `svm_classify`."""
        return self.score(documents)

    def details(self, scored: dict[str, Reviews]) -> Details:
        """What the report shows of this model, given the reviews of each split."""
        return Details()

    def commands(self) -> list[str]:
        """The SVMlight commands that train it and score with it, if it is an SVM."""
        return []

    def to_arrays(self) -> Arrays:
        """What a saved model holds."""
        return self.features.to_arrays()

    def portable(self) -> "Fitted":
        """The same model without any temporary files, for use after its run has ended."""
        return self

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
    takes_many_classes: ClassVar[bool] = True
    needs_training: ClassVar[bool] = True
    reports_training_accuracy: ClassVar[bool] = True
    writes_feature_files: ClassVar[bool] = False

    @abstractmethod
    def fit(self, training: Training) -> Fitted:
        """Choose the features and train on them."""

    @abstractmethod
    def restore(self, arrays: Arrays, classes: Classes) -> Fitted:
        """The trained classifier that saved these arrays."""

    @abstractmethod
    def describe_learner(self) -> str:
        """Describe the learner in a few words, which the features' description follows."""

    def describe(self) -> str:
        """Describe the classifier in one line."""
        return f"{self.describe_learner()} {self.features.describe()}."

    def check(self) -> None:
        """Raise, before any work is done, if these settings cannot run."""
        self.features.check()

    @property
    def uses_pytorch(self) -> bool:
        """Whether it is a network, or has a pretrained model among its features."""
        return "torch" in self.libraries or self.features.is_pretrained

    @property
    def is_stacked(self) -> bool:
        """Whether a logistic regression on the class scores picks among more than two classes."""
        return False

    def reduction(self, classes: Classes) -> Reduction:
        """The binary or regression problems that its feature files are written for."""
        return reduce(classes)

    def why_unsuited(self, reviews: Reviews) -> str:
        """The reason, if any, why the classifier cannot be trained on these reviews."""
        if len(reviews.classes) > 2 and not self.takes_many_classes:
            return "it tells only two classes apart"
        if self.needs_training and not reviews.class_sizes.all():
            missing = reviews.classes.in_words[reviews.class_sizes.argmin()]
            return f"it needs training reviews of each class, and none is {missing}"
        english = self.features.english_resources(reviews.documents.collection)
        if english and not traits_of(reviews.documents).is_english:
            return f"the reviews are not English, unlike its {' and '.join(english)}"
        return ""

    def essential(self) -> Self:
        """The same classifier without settings that have no effect, such as another kernel's."""
        return self

    def vectorise(self, training: Training) -> tuple[FittedFeatures, Sparse]:
        """Fit the features, and return them with the training reviews' vectors."""
        features = self.features.fit(training.reviews, training.cutoff_documents)
        matrix = features.transform(training.reviews.documents)
        empty, count = int((np.diff(matrix.indptr) == 0).sum()), len(training.reviews)
        if 2 * empty > count:
            raise TooLittleData(
                f"{empty:,} of {count:,} training reviews have none of its features"
            )
        return features, matrix
