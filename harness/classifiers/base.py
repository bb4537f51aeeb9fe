"""The base classes of learners: a `Classifier` is fitted, and gives a `Fitted` that scores."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from harness.arrays import Array, Arrays, Sparse
from harness.classifiers.multiclass import Reduction, reduce
from harness.corpus.reviews import Reviews
from harness.errors import TooLittleData
from harness.features.base import FeatureSet, FittedFeatures
from harness.features.traits import traits_of
from harness.labels.classes import Classes
from harness.options import SVMLIGHT
from harness.parallel.memo import Memo
from harness.results.details import Details, Reasons
from harness.storage.temp_files import TempFile
from harness.svmlight.runner import SVMLight
from harness.text.documents import Documents

_SLOW_TO_ENCODE = 2 * 10**7  # characters

Contributions = list[tuple[int, float]]  # features' columns, and what each adds to a score


@dataclass(frozen=True)
class Training:
    """All that a classifier may use to learn."""

    reviews: Reviews
    seed: int
    svmlight: SVMLight
    cutoff_documents: Documents | None = None  # where cut-offs are counted, if not in `reviews`
    solver: str = SVMLIGHT
    is_trial: bool = False  # its scores only choose settings
    is_kept: bool = True  # the model may be saved, and is not only used for scores
    to_score: Documents | None = None  # so that their files can be written during training
    memo: Memo = field(default_factory=Memo)  # shared with other fits on the same reviews


class Stored(NamedTuple):
    """A trained classifier as plain data."""

    arrays: Arrays
    files: dict[str, TempFile]


@dataclass(frozen=True)
class Fitted(ABC):
    """A trained classifier: its features, and what it has learned about them."""

    features: FittedFeatures

    is_draft: ClassVar[bool] = False  # good for a trial, but a winner has to be trained again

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
        sizes = [np.diff(batch.indptr) for batch in self.features.batches(documents)]
        return documents[np.concatenate(sizes) == 0]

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

    def run_files(self) -> dict[str, TempFile]:
        """The files that only the run needs, by names of letters and digits."""
        return {}

    def stored(self) -> Stored:
        """All that a run needs of it, for a cache or for another machine."""
        return Stored(self.to_arrays() | self.run_arrays(), self.run_files())


@dataclass(frozen=True)
class Classifier(ABC):
    """The definition of a classifier. Its fields, and its feature set's, are its settings."""

    features: FeatureSet

    fixed: ClassVar[tuple[str, ...]] = ()  # fields that are not offered as settings
    libraries: ClassVar[tuple[str, ...]] = ()  # whose versions a result records
    can_tie: ClassVar[bool] = False
    takes_many_classes: ClassVar[bool] = True
    takes_weights: ClassVar[bool] = False  # of the training reviews
    needs_training: ClassVar[bool] = True
    reports_training_accuracy: ClassVar[bool] = True
    writes_feature_files: ClassVar[bool] = False

    @abstractmethod
    def fit(self, training: Training) -> Fitted:
        """Choose the features and train on them."""

    @abstractmethod
    def restore(self, arrays: Arrays, classes: Classes) -> Fitted:
        """The trained classifier that saved these arrays."""

    def resume(self, stored: Stored, classes: Classes) -> Fitted:
        """The trained classifier as a run stored it."""
        return self.restore(stored.arrays, classes)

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

    def why_slow(self, reviews: Reviews, solver: str) -> str:
        """The reason, if any, why training on these reviews is very slow, and what is quicker."""
        if self.features.is_pretrained and reviews.documents.lengths.sum() > _SLOW_TO_ENCODE:
            return (
                f"its model has to read {len(reviews):,} reviews, which can take hours without a "
                "GPU. optimized is far quicker"
            )
        return ""

    def essential(self) -> Self:
        """The same classifier without settings that have no effect, such as another kernel's."""
        return self

    def vectorise(self, training: Training) -> tuple[FittedFeatures, Sparse]:
        """Fit the features, and return them with the training vectors, which others may share."""
        return training.memo.get(self.features, lambda: self._vectorise(training))

    def _vectorise(self, training: Training) -> tuple[FittedFeatures, Sparse]:
        features = self.features.fit(training.reviews, training.cutoff_documents)
        matrix = features.transform(training.reviews.documents)
        empty, count = int((np.diff(matrix.indptr) == 0).sum()), len(training.reviews)
        if 2 * empty > count:
            raise TooLittleData(
                f"{empty:,} of {count:,} training reviews have none of its features"
            )
        return features, matrix
