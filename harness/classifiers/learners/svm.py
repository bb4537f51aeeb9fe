"""An SVM, trained by `svm_learn` and scored by `svm_classify`, or by the built-in solver."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from harness.arrays import Array, Arrays, from_sparse, from_words, nest, to_sparse, to_words, unnest
from harness.classifiers.base import Classifier, Contributions, Fitted, Stored, Training
from harness.classifiers.learners.linear import FittedLinear
from harness.classifiers.multiclass import Reduction, Strategy, reduce
from harness.corpus.reviews import Reviews
from harness.errors import NoConvergence, TooLittleData, UsageError
from harness.features.base import FittedFeatures
from harness.features.counts import Counts
from harness.labels.classes import Classes
from harness.labels.scores import from_external, to_external
from harness.options import BUILTIN, SVMLIGHT
from harness.results.details import Details, Reasons
from harness.storage.memory import return_freed_memory
from harness.storage.temp_files import TempFile
from harness.svmlight import builtin
from harness.svmlight.model import Expansion, Function, Hyperplane, KernelParameters, combined
from harness.svmlight.options import CLASSIFY, START, LearnOptions
from harness.svmlight.problem import Problem, problems
from harness.svmlight.runner import SVMLight, Trained, Unlabelled
from harness.svmlight.warm_start import stops_at_start, why_slow
from harness.text.documents import Documents

_LIKELY_SHORTCUT = 3 * 10**8  # reviews times characters, from which a trial will not need SVMlight
_CHARACTERS_FOR_A_VALUE = 7  # with unigrams; most other sets have more values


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


class _Draft(FittedLinear):
    """A trial's model from the built-in solver, in a run whose models are SVMlight's."""

    is_draft = True


@dataclass(frozen=True)
class FittedSvm(Fitted):
    """A trained SVM, with the model files that `svm_learn` wrote for `svm_classify`."""

    kept: Fitted
    reduction: Reduction
    trained: list[Trained]  # for each problem
    written: dict[Documents, Unlabelled] = field(default_factory=dict)  # while it was trained

    def score(self, documents: Documents) -> Array:
        return self.kept.score(documents)

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        return self.kept.explain(documents, answers, most)

    def misleading(self, reviews: Reviews, answers: Array, most: int) -> list[Contributions]:
        return self.kept.misleading(reviews, answers, most)

    def score_in_run(self, documents: Documents, svmlight: SVMLight) -> Array:
        if documents in self.written:
            outputs = svmlight.classify_written(self.trained, self.written[documents])
        else:
            outputs = svmlight.classify(self.trained, self.features.transform(documents))
        return self.reduction.scores(outputs)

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
        arrays: Arrays = {}
        for number, trained in enumerate(self.trained):
            own = {"command": from_words(trained.command)}
            arrays |= nest(f"problem.{number}", own | _function_arrays(trained.function))
        return arrays

    def run_files(self) -> dict[str, TempFile]:
        """SVMlight's models and starts. The training file is large, and can be written again."""
        files = {}
        for number, trained in enumerate(self.trained):
            files[f"model{number}"] = trained.model
            if START in trained.inputs:
                files[f"start{number}"] = trained.inputs[START]
        return files


@dataclass(frozen=True)
class Svm(Classifier):
    """An SVM on a feature set."""

    options: LearnOptions = field(default_factory=LearnOptions)
    multiclass: Strategy = "rest"
    stack: bool = False  # of more than two classes, a logistic regression on the scores picks one

    reports_training_accuracy = False
    takes_weights = True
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

    def why_slow(self, reviews: Reviews, solver: str) -> str:
        values = int(reviews.documents.lengths.sum()) // _CHARACTERS_FOR_A_VALUE
        reason = why_slow(len(reviews), values, self._options_for(reviews.classes))
        return reason if reason and solver == SVMLIGHT else super().why_slow(reviews, solver)

    def fit(self, training: Training) -> Fitted:
        reviews = training.reviews
        reduction, options = self.reduction(reviews.classes), self._options_for(reviews.classes)
        if training.solver == BUILTIN and (reason := builtin.why_unsupported(options)):
            raise TooLittleData(reason)
        has_work = len(reviews) * reviews.documents.lengths.sum() >= _LIKELY_SHORTCUT
        if training.solver == BUILTIN or (training.is_trial and has_work):
            training.svmlight.executor.submit(builtin.load)  # while the vectors are made
        features, matrix = self.vectorise(training)
        labellings = reduction.labellings(reviews.labels)
        binary = problems(matrix, labellings, reviews.documents.ids, options, reviews.weights)
        threads = training.svmlight.processes

        if training.solver == BUILTIN:
            optima = builtin.solve_each(binary, threads)
            return _scorer(features, combined([x.hyperplane for x in optima], reduction.table))
        if training.is_trial and stops_at_start(binary[0]):
            with suppress(NoConvergence):  # SVMlight may still get there
                optima = builtin.solve_each(binary, threads)
                training.memo.values[self] = [optimum.alphas for optimum in optima]
                plane = combined([x.hyperplane for x in optima], reduction.table)
                return _Draft(features, *plane)
        return self._fit_with_svmlight(training, features, binary)

    def _fit_with_svmlight(
        self, training: Training, features: FittedFeatures, binary: list[Problem]
    ) -> FittedSvm:
        svmlight, written = training.svmlight, {}

        def meanwhile() -> None:
            if documents := training.to_score:
                matrix, values = features.transform(documents), len(binary) * binary[0].matrix.nnz
                written[documents] = svmlight.write_unlabelled(matrix, documents.ids, values)
            if binary[0].is_huge:
                training.reviews.documents.collection.forget(Counts)
                return_freed_memory()

        starts = training.memo.values.get(self, ())  # from its trial, if it had one
        trained = svmlight.learn_each(binary, training.is_kept, starts, meanwhile)
        reduction = self.reduction(training.reviews.classes)
        function = combined(
            [one.in_simplest_form(self.options) for one in trained], reduction.table
        )
        return FittedSvm(features, _scorer(features, function), reduction, trained, written)

    def restore(self, arrays: Arrays, classes: Classes) -> Fitted:
        features = self.features.restore(arrays)
        by_class = arrays.keys() & {"weights", "multipliers", "bias"}
        columns = {name: from_external(arrays[name], len(classes)) for name in by_class}
        return _scorer(features, _function(arrays | columns, features.width))

    def resume(self, stored: Stored, classes: Classes) -> Fitted:
        kept, reduction = self.restore(stored.arrays, classes), self.reduction(classes)
        if not stored.files:  # it is from the built-in solver
            return kept
        trained = []
        for number in range(len(reduction.problems)):
            own, start = (
                unnest(f"problem.{number}", stored.arrays),
                stored.files.get(f"start{number}"),
            )
            function, command = _function(own, kept.features.width), to_words(own["command"])
            inputs = {START: start} if start else {}
            trained.append(Trained(stored.files[f"model{number}"], function, command, inputs))
        return FittedSvm(kept.features, kept, reduction, trained)

    def _options_for(self, classes: Classes) -> LearnOptions:
        is_regression = self.reduction(classes).problems == ["regression"]
        return replace(self.options, is_regression=is_regression)


def _scorer(features: FittedFeatures, function: Function) -> Fitted:
    if isinstance(function, Hyperplane):
        return FittedLinear(features, function.weights, np.asarray(function.bias))
    return FittedKernel(features, function)


def _function_arrays(function: Function) -> Arrays:
    if isinstance(function, Hyperplane):
        return {"weights": function.weights, "bias": np.array(function.bias)}
    kernel, vectors, multipliers, bias = function
    own = {"kernel": np.array(kernel), "multipliers": multipliers, "bias": np.array(bias)}
    return from_sparse(vectors) | own


def _function(arrays: Arrays, width: int) -> Function:
    if "kernel" not in arrays:
        return Hyperplane(arrays["weights"], arrays["bias"])
    kernel, vectors = KernelParameters(*arrays["kernel"]), to_sparse(arrays, width)
    return Expansion(kernel, vectors, arrays["multipliers"], arrays["bias"])
