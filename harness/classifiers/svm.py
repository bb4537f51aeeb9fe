"""A linear SVM, trained by `svm_learn` and scored by `svm_classify`."""

import shlex
from dataclasses import dataclass
from typing import Any

from harness.arrays import Array, Arrays, from_bytes
from harness.classifiers.base import RUN_ONLY, Linear, Training, hyperplane
from harness.corpus.documents import Documents, Labelled
from harness.svmlight.model import Hyperplane
from harness.svmlight.runner import CLASSIFY, SVMLight, Trained, learn_command

MODEL_FILE = f"{RUN_ONLY}svmlight_model"


@dataclass(frozen=True)
class Svm(Linear):
    c: float | None = None  # None leaves each to SVMlight
    j: float | None = None

    reports_training_accuracy = False
    writes_feature_files = True

    def check(self) -> None:
        super().check()
        learn_command(self.c, self.j)

    def fit(self, training: Training) -> Arrays:
        learned, matrix = self.vectorise(training)
        reviews, command = training.reviews, learn_command(self.c, self.j)
        model, plane = training.svmlight.learn(
            matrix, reviews.labels, reviews.documents.ids, command
        )
        return learned | hyperplane(*plane) | {MODEL_FILE: from_bytes(model)}

    def score_in_run(self, learned: Arrays, documents: Documents, svmlight: SVMLight) -> Array:
        plane = Hyperplane(learned["weights"], float(learned["bias"]))
        trained = Trained(learned[MODEL_FILE].tobytes(), plane)
        return svmlight.classify(trained, self.features.transform(learned, documents))

    def details(self, learned: Arrays, scored: dict[str, Labelled]) -> dict[str, Any]:
        commands = [shlex.join(learn_command(self.c, self.j)), shlex.join(CLASSIFY)]
        return super().details(learned, scored) | {"commands": commands}
