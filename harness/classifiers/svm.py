"""A linear SVM, trained by `svm_learn` and scored by `svm_classify`."""

import shlex
from dataclasses import dataclass, field

from harness.arrays import Array, Arrays, from_bytes, from_words, to_words
from harness.classifiers.base import Details, Training
from harness.classifiers.linear import FittedLinear, Linear
from harness.corpus.documents import Documents, Labelled
from harness.svmlight.model import Hyperplane
from harness.svmlight.options import CLASSIFY, LearnOptions
from harness.svmlight.runner import SVMLight, Trained


@dataclass(frozen=True)
class FittedSvm(FittedLinear):
    """An SVM's hyperplane, with the file that `svm_learn` wrote and the command that it ran."""

    model_file: bytes
    command: list[str]

    def score_in_run(self, documents: Documents, svmlight: SVMLight) -> Array:
        trained = Trained(self.model_file, Hyperplane(self.weights, self.bias), self.command)
        return svmlight.classify(trained, self.features.transform(documents))

    def details(self, scored: dict[str, Labelled]) -> Details:
        commands = [shlex.join(self.command), shlex.join(CLASSIFY)]
        return super().details(scored) | {"commands": commands}

    def run_arrays(self) -> Arrays:
        return {"model_file": from_bytes(self.model_file), "command": from_words(self.command)}


@dataclass(frozen=True)
class Svm(Linear):
    """SVMlight on a feature set."""

    options: LearnOptions = field(default_factory=LearnOptions)

    reports_training_accuracy = False
    writes_feature_files = True

    def check(self) -> None:
        super().check()
        self.options.check()

    def fit(self, training: Training) -> FittedSvm:
        features, matrix = self.vectorise(training)
        labels, ids = training.reviews.labels, training.reviews.documents.ids
        model_file, hyperplane, command = training.svmlight.learn(matrix, labels, ids, self.options)
        return FittedSvm(features, *hyperplane, model_file, command)

    def restore(self, arrays: Arrays) -> FittedLinear:
        linear = super().restore(arrays)
        if "model_file" not in arrays:  # a saved model, which needs no SVMlight
            return linear
        model_file, command = arrays["model_file"].tobytes(), to_words(arrays["command"])
        return FittedSvm(linear.features, linear.weights, linear.bias, model_file, command)
