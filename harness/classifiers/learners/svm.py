"""An SVM, trained by `svm_learn` and scored by `svm_classify`."""

import shlex
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from harness import arrays as stored
from harness.arrays import Array, Arrays, nest, unnest
from harness.classifiers.base import Classifier, Contributions, Fitted, Training
from harness.classifiers.learners.linear import FittedLinear
from harness.classifiers.multiclass import Reduction, Strategy, reduce
from harness.corpus.reviews import Reviews
from harness.errors import UsageError
from harness.features.base import FittedFeatures
from harness.labels.classes import Classes
from harness.labels.scores import from_external, to_external
from harness.results.details import Details, Reasons
from harness.storage.temp_files import TempFile
from harness.svmlight.model import Expansion, Function, Hyperplane, KernelParameters, combined
from harness.svmlight.options import CLASSIFY, START, LearnOptions
from harness.svmlight.runner import Examples, SVMLight, Trained
from harness.text.documents import Documents


@dataclass(frozen=True)
class FittedKernel(Fitted):
    """The support vectors of an SVM whose kernel is not linear."""

    expansion: Expansion

    def score(self, documents: Documents) -> Array:
        return self.expansion.scores(self.features.transform(documents))

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        raise UsageError("A kernel's score is no sum of terms, so it cannot be explained.")

    def to_arrays(self) -> Arrays:
        _, _, multipliers, bias = self.expansion
        saved = self.expansion._replace(
            multipliers=to_external(multipliers), bias=to_external(np.asarray(bias))
        )
        return super().to_arrays() | _function_arrays(saved)


@dataclass(frozen=True)
class FittedSvm(Fitted):
    """A trained SVM, with the model files that `svm_learn` wrote for `svm_classify`."""

    kept: Fitted
    reduction: Reduction
    trained: list[Trained]  # for each problem

    def score(self, documents: Documents) -> Array:
        return self.kept.score(documents)

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        return self.kept.explain(documents, answers, most)

    def misleading(self, reviews: Reviews, answers: Array, most: int) -> list[Contributions]:
        return self.kept.misleading(reviews, answers, most)

    def score_in_run(self, documents: Documents, svmlight: SVMLight) -> Array:
        matrix = self.features.transform(documents)
        return self.reduction.scores(svmlight.classify_each(self.trained, matrix))

    def details(self, scored: dict[str, Reviews]) -> Details:
        commands = (shlex.join(trained.command) for trained in self.trained)
        problems = dict(zip(self.reduction.problems, commands))
        return replace(self.kept.details(scored), problems=problems)

    def commands(self) -> list[str]:
        return [shlex.join(self.trained[0].command), shlex.join(CLASSIFY)]

    def to_arrays(self) -> Arrays:
        return self.kept.to_arrays()

    def portable(self) -> Fitted:
        return self.kept

    def run_arrays(self) -> Arrays:
        """SVMlight's models and commands. The training files are large, and can be rewritten."""
        arrays: Arrays = {}
        for number, (model_file, function, command, inputs) in enumerate(self.trained):
            own = {"model_file": stored.from_bytes(model_file.read())}
            own |= {"command": stored.from_words(command)} | _function_arrays(function)
            if START in inputs:
                own[START] = stored.from_bytes(inputs[START].read())
            arrays |= nest(f"problem.{number}", own)
        return arrays


@dataclass(frozen=True)
class Svm(Classifier):
    """SVMlight on a feature set."""

    options: LearnOptions = field(default_factory=LearnOptions)
    multiclass: Strategy = "rest"
    stack: bool = False  # of more than two classes, a logistic regression on the scores picks one

    reports_training_accuracy = False
    writes_feature_files = True

    @property
    def is_stacked(self) -> bool:
        return self.stack

    def describe_learner(self) -> str:
        kernel, c = self.options.kernel, self.options.c
        svm = "A linear SVM" if kernel == "linear" else f"An SVM with the {kernel} kernel"
        return f"{svm} (C = {c:g}) on" if c else f"{svm} on"

    def check(self) -> None:
        super().check()
        self.options.check()

    def essential(self) -> Self:
        return replace(self, options=self.options.essential())

    def reduction(self, classes: Classes) -> Reduction:
        return reduce(classes, self.multiclass)

    def why_unsuited(self, reviews: Reviews) -> str:
        if len(reviews.classes) > 2 and self.multiclass != "rest" and not reviews.classes.ratings:
            return f"multiclass={self.multiclass} needs ratings, and these classes have no order"
        return super().why_unsuited(reviews)

    def fit(self, training: Training) -> FittedSvm:
        features, matrix = self.vectorise(training)
        reviews = training.reviews
        reduction = self.reduction(reviews.classes)
        options = replace(self.options, is_regression=reduction.problems == ["regression"])
        labellings = reduction.labellings(reviews.labels)
        examples = Examples(matrix, labellings[0], reviews.documents.ids)
        trained = training.svmlight.learn_each(examples, labellings, options)
        function = combined([one.function for one in trained], reduction.table)
        return FittedSvm(features, _scorer(features, function), reduction, trained)

    def restore(self, arrays: Arrays, classes: Classes) -> Fitted:
        features = self.features.restore(arrays)
        by_class = arrays.keys() & {"weights", "multipliers", "bias"}
        columns = {name: from_external(arrays[name], len(classes)) for name in by_class}
        kept = _scorer(features, _function(arrays | columns, features.width))
        if "problem.0.model_file" not in arrays:  # a saved model, which needs no SVMlight
            return kept
        reduction, trained = self.reduction(classes), []
        for number in range(len(reduction.problems)):
            own = unnest(f"problem.{number}", arrays)
            model_file, command = (
                TempFile([own["model_file"].tobytes()]),
                stored.to_words(own["command"]),
            )
            inputs = {START: TempFile([own[START].tobytes()])} if START in own else {}
            trained.append(Trained(model_file, _function(own, features.width), command, inputs))
        return FittedSvm(features, kept, reduction, trained)


def _scorer(features: FittedFeatures, function: Function) -> Fitted:
    if isinstance(function, Hyperplane):
        return FittedLinear(features, function.weights, np.asarray(function.bias))
    return FittedKernel(features, function)


def _function_arrays(function: Function) -> Arrays:
    if isinstance(function, Hyperplane):
        return {"weights": function.weights, "bias": np.array(function.bias)}
    kernel, vectors, multipliers, bias = function
    own = {"kernel": np.array(kernel), "multipliers": multipliers, "bias": np.array(bias)}
    return stored.from_sparse(vectors) | own


def _function(arrays: Arrays, width: int) -> Function:
    if "kernel" not in arrays:
        return Hyperplane(arrays["weights"], arrays["bias"])
    kernel, vectors = KernelParameters(*arrays["kernel"]), stored.to_sparse(arrays, width)
    return Expansion(kernel, vectors, arrays["multipliers"], arrays["bias"])
