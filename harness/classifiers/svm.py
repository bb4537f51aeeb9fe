"""An SVM, trained by `svm_learn` and scored by `svm_classify`."""

import shlex
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from harness.arrays import Array, Arrays, from_bytes, from_sparse, from_words, to_sparse, to_words
from harness.blobs import Blob
from harness.classifiers.base import Classifier, Details, Fitted, Reasons, Training
from harness.classifiers.linear import FittedLinear
from harness.corpus.documents import Documents, Labelled
from harness.errors import UsageError
from harness.features.base import FittedFeatures
from harness.svmlight.model import Expansion, Hyperplane, KernelParameters
from harness.svmlight.options import CLASSIFY, START, LearnOptions
from harness.svmlight.runner import Examples, SVMLight, Trained


@dataclass(frozen=True)
class FittedKernel(Fitted):
    """The support vectors of an SVM whose kernel is not linear."""

    expansion: Expansion

    def score(self, documents: Documents) -> Array:
        return self.expansion.scores(self.features.transform(documents))

    def explain(self, documents: Documents, most: int) -> list[Reasons]:
        raise UsageError("A kernel's score is no sum of terms, so it cannot be explained.")

    def to_arrays(self) -> Arrays:
        kernel, vectors, multipliers, bias = self.expansion
        own = {"kernel": np.array(kernel), "multipliers": multipliers, "bias": np.array(bias)}
        return super().to_arrays() | from_sparse(vectors) | own


@dataclass(frozen=True)
class FittedSvm(Fitted):
    """An SVM within its run: what a saved model keeps of it, and what `svm_learn` wrote."""

    kept: Fitted
    trained: Trained

    def score(self, documents: Documents) -> Array:
        return self.kept.score(documents)

    def explain(self, documents: Documents, most: int) -> list[Reasons]:
        return self.kept.explain(documents, most)

    def score_in_run(self, documents: Documents, svmlight: SVMLight) -> Array:
        return svmlight.classify(self.trained, self.features.transform(documents))

    def details(self, scored: dict[str, Labelled]) -> Details:
        commands = [shlex.join(self.trained.command), shlex.join(CLASSIFY)]
        return self.kept.details(scored) | {"commands": commands}

    def to_arrays(self) -> Arrays:
        return self.kept.to_arrays()

    def run_arrays(self) -> Arrays:
        """All but the training file, which is large, and can be made again."""
        model_file, _, command, inputs = self.trained
        start = {START: from_bytes(inputs[START].read())} if START in inputs else {}
        return {
            "model_file": from_bytes(model_file.read()),
            "command": from_words(command),
            **start,
        }


@dataclass(frozen=True)
class Svm(Classifier):
    """SVMlight on a feature set."""

    options: LearnOptions = field(default_factory=LearnOptions)

    reports_training_accuracy = False
    writes_feature_files = True

    def check(self) -> None:
        super().check()
        self.options.check()

    def essential(self) -> Self:
        return replace(self, options=self.options.essential())

    def fit(self, training: Training) -> FittedSvm:
        features, matrix = self.vectorise(training)
        examples = Examples(matrix, training.reviews.labels, training.reviews.documents.ids)
        trained = training.svmlight.learn(examples, self.options)
        return FittedSvm(features, _scorer(features, trained.function), trained)

    def restore(self, arrays: Arrays) -> Fitted:
        features, bias = self.features.restore(arrays), float(arrays["bias"])
        function: Hyperplane | Expansion
        if self.options.kernel == "linear":
            function = Hyperplane(arrays["weights"], bias)
        else:
            kernel, vectors = KernelParameters(*arrays["kernel"]), to_sparse(arrays, features.width)
            function = Expansion(kernel, vectors, arrays["multipliers"], bias)
        kept = _scorer(features, function)
        if "model_file" not in arrays:  # a saved model, which needs no SVMlight
            return kept
        model_file, command = Blob([arrays["model_file"].tobytes()]), to_words(arrays["command"])
        inputs = {START: Blob([arrays[START].tobytes()])} if START in arrays else {}
        return FittedSvm(features, kept, Trained(model_file, function, command, inputs))


def _scorer(features: FittedFeatures, function: Hyperplane | Expansion) -> Fitted:
    if isinstance(function, Hyperplane):
        return FittedLinear(features, *function)
    return FittedKernel(features, function)
