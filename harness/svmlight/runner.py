"""Trains and scores with SVMlight, with a check for each way in which it fails silently."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse, distinct
from harness.errors import HarnessError, TooLittleData
from harness.parallel import cancellation
from harness.sparse import squared_lengths
from harness.storage.temp_files import TempFile
from harness.svmlight import process
from harness.svmlight.examples import canonical, format_examples, relabelled
from harness.svmlight.model import Function, Solution, read_model
from harness.svmlight.options import CLASSIFY, START, TRAINING, LearnOptions, Signed
from harness.svmlight.process import NoConvergence, Patience, RunLocation, SVMLightError
from harness.svmlight.warm_start import alpha_limits, format_alphas, is_large, is_optimal

# It widens its tolerance of 0.001 tenfold when it meets rounding trouble; once is harmless.
_LOOSEST_TOLERANCE = 0.01
_RELAXED = re.compile(r"Relaxing epsilon on KT-Conditions \(([\d.]+)\)")
# It solves for this many examples at a time, so fewer features make each step singular.
_WORKING_SET = 10
_USUAL, _WITH_A_KERNEL, _WITH_A_REMEDY = Patience(), Patience(10, 20), Patience(1, 1)
_ROUNDING = 1e-5
_BYTES_FOR_A_VALUE, _SHARED_FROM_BYTES = 6, 2**23

Running = Future[tuple[TempFile, str]]  # the file that a program writes, and what it prints

log = logging.getLogger(__name__)


class Examples(NamedTuple):
    """What `svm_learn` trains on: a row, a label and a name for each example."""

    matrix: Sparse
    labels: Array
    names: Sequence[str]
    costs: Array | None = None  # each example's weight, as a factor of C


class Trained(NamedTuple):
    """The model file that `svm_learn` wrote, the same in arrays, and how it was made."""

    model: TempFile
    function: Function
    command: list[str]
    inputs: dict[str, TempFile]  # the files that the command read, as far as they are still at hand


@dataclass(frozen=True)
class SVMLight:
    """Runs `svm_learn` and `svm_classify`, and checks their output."""

    executor: Executor
    location: RunLocation
    processes: int
    models_are_kept: bool = True  # or else they only help a search to choose

    def learn(self, examples: Examples, options: LearnOptions) -> Trained:
        """Train a model. That of a linear kernel comes as a hyperplane."""
        return self.learn_each(examples, [examples.labels], options)[0]

    def learn_each(
        self, examples: Examples, labellings: Sequence[Array], options: LearnOptions
    ) -> list[Trained]:
        """Train a model for each of several ways to label the same examples."""
        examples = examples._replace(matrix=canonical(examples.matrix), labels=labellings[0])
        if not options.is_regression and any(set(y.tolist()) != {1, -1} for y in labellings):
            raise HarnessError("Training needs examples labelled +1 and -1, and no others.")
        if not examples.matrix.nnz:
            raise TooLittleData("no training example has any feature")
        if len(set(examples.names)) != len(examples.labels):
            raise HarnessError("Each training example needs a name of its own.")
        first = self.as_file(format_examples(*examples))
        if len(labellings) == 1:
            return [self._learn(examples, first, options)]

        def learn_one(labels: Array) -> Trained:
            with first.open() as lines:
                file = self.as_file(relabelled(lines, labels))
            return self._learn(examples._replace(labels=labels), file, options)

        with cancellation.pools() as pool:
            return list(pool(self.processes).map(learn_one, labellings))

    def classify(self, trained: Trained, matrix: Sparse) -> Array:
        """`svm_classify`'s scores, checked against the model's own numbers."""
        return self.classify_each([trained], matrix)[:, 0]

    def classify_each(self, models: Sequence[Trained], matrix: Sparse) -> Array:
        """`svm_classify`'s checked scores, with a column for each of several models."""
        matrix = canonical(matrix)
        # Each process reads the whole model, which pays only where the examples are the larger.
        has_many = _BYTES_FOR_A_VALUE * matrix.nnz > max(models[0].model.size, _SHARED_FROM_BYTES)
        bounds = np.linspace(0, matrix.shape[0], 1 + (self.processes if has_many else 1))
        running: list[list[Running]] = [[] for _ in models]
        for start, end in pairwise(distinct(bounds.astype(int)).tolist()):
            unknown, unnamed = np.zeros(end - start, int), [""] * (end - start)
            file = self.as_file(format_examples(matrix[start:end], unknown, unnamed))
            for trained, own in zip(models, running):
                own.append(
                    self._start(CLASSIFY, {"test.dat": file, "model": trained.model}, _USUAL)
                )
        return np.column_stack([_scores(*pair, matrix) for pair in zip(models, running)])

    def as_file(self, pieces: Iterable[bytes]) -> TempFile:
        """A temporary file on the programs' file system, so that it needs no copying."""
        return TempFile(pieces, self.location.scratch)

    def _learn(self, examples: Examples, file: TempFile, options: LearnOptions) -> Trained:
        matrix, names, inputs = examples.matrix, examples.names, {TRAINING: file}
        if options.kernel != "linear":
            model, solution = self._solve(inputs, names, options, _WITH_A_KERNEL)
            return Trained(model, solution.expansion(matrix), options.command(), inputs)
        gets_start = is_large(matrix, self.models_are_kept) and not options.is_regression
        if gets_start and (trained := self._learn_from_a_start(examples, inputs, options)):
            return trained
        if options.bias and matrix.shape[1] == 1 and (matrix.data != 1).any():
            return self._learn_with_constant(examples, inputs, options)
        has_remedy = matrix.shape[1] < _WORKING_SET and options.bias
        try:
            patience = _WITH_A_REMEDY if has_remedy else _USUAL
            model, solution = self._solve(inputs, names, options, patience)
        except NoConvergence:
            if not has_remedy:
                raise
            return self._learn_with_constant(examples, inputs, options)
        return Trained(model, solution.hyperplane(matrix), options.command(), inputs)

    def _learn_from_a_start(
        self, examples: Examples, inputs: dict[str, TempFile], options: LearnOptions
    ) -> Trained | None:
        """Train from nearly optimal alphas. None if that does not lead to the optimum."""
        matrix, labels, names, costs = examples
        command = options.command(has_start=True)
        start: Future[bytes] = Future()
        running = self._start(command, {**inputs, START: start}, _USUAL)  # it reads meanwhile
        try:
            from harness.svmlight import coordinate_descent  # slow to import

            limits = alpha_limits(matrix, labels, costs, options)
            alphas = coordinate_descent.find_alphas(matrix, labels, limits, options.bias)
            start.set_result(format_alphas(alphas, limits))
        finally:
            if not start.done():
                start.set_result(b"")
        with suppress(NoConvergence):
            model, solution = _solution(command, running, names)
            hyperplane = solution.hyperplane(matrix)
            margins = labels * hyperplane.scores(matrix)
            if is_optimal(solution.multipliers, margins, limits, options.bias):
                inputs = inputs | {START: self.as_file([start.result()])}
                return Trained(model, hyperplane, command, inputs)
        log.warning("SVMlight's starting point was bad, so it trains from zero. That is slower.")
        return None

    def _learn_with_constant(
        self, examples: Examples, inputs: dict[str, TempFile], options: LearnOptions
    ) -> Trained:
        """Solve the same problem with the kernel s x·y + 1, on which SVMlight does not stall.

        The 1 acts as a constant feature, which the bias makes idle. The scale s gives the examples
        a mean length of 1, and C is divided by it, as SVMlight's default C is by itself.
        """
        lengths = np.sqrt(squared_lengths(examples.matrix))
        scale = float(f"{lengths.mean() ** -2:.3g}")  # the model file keeps only a few digits
        c = None if options.c is None else options.c / scale
        options = replace(options, c=c, kernel="poly", degree=1, gamma=scale, coef0=Signed(1))
        model, solution = self._solve(inputs, examples.names, options, _WITH_A_KERNEL)
        return Trained(
            model, solution.hyperplane(examples.matrix, scale), options.command(), inputs
        )

    def _solve(
        self,
        inputs: dict[str, TempFile],
        names: Sequence[str],
        options: LearnOptions,
        patience: Patience,
    ) -> tuple[TempFile, Solution]:
        return _solution(options.command(), self._start(options.command(), inputs, patience), names)

    def _start(
        self, command: list[str], inputs: Mapping[str, process.Input], patience: Patience
    ) -> Running:
        return self.executor.submit(process.run, command, inputs, self.location, patience)


@contextmanager
def running_svmlight(location: RunLocation, processes: int) -> Iterator[SVMLight]:
    """An SVMlight that runs so many programs at a time. On leaving, those that run are stopped."""
    with cancellation.pools() as pool:
        yield SVMLight(pool(processes), location, processes)


def _solution(
    command: list[str], running: Running, names: Sequence[str]
) -> tuple[TempFile, Solution]:
    """Wait for `svm_learn`, and read its model."""
    model, printed = running.result()
    tolerance = max(map(float, _RELAXED.findall(printed)), default=0)
    if "Relaxing KT-Conditions" in printed or tolerance > _LOOSEST_TOLERANCE:
        raise NoConvergence(command, "did not converge; a smaller c may help", printed)
    try:
        with model.open() as lines:
            return model, read_model(lines, names)
    except (ValueError, LookupError) as error:
        problem = f"left a broken model, as on a full disk or after an overflow: {error}"
        raise SVMLightError(command, problem, printed) from error


def _scores(trained: Trained, running: list[Running], matrix: Sparse) -> Array:
    """Wait for `svm_classify`, and check its scores."""
    outputs, printed = zip(*(future.result() for future in running))
    try:
        scores = np.array([s for o in outputs for s in o.read().split(b"\n")[:-1]], float)
    except ValueError:
        scores = np.empty(0)
    if len(scores) != matrix.shape[0]:
        problem = f"gave {len(scores)} of {matrix.shape[0]} scores"
        raise SVMLightError(CLASSIFY, problem, printed[-1])
    errors = np.abs(scores - trained.function.scores(matrix))
    is_exact = (errors <= _ROUNDING).all()
    if not (is_exact or (errors <= _ROUNDING * (1 + trained.function.magnitudes(matrix))).all()):
        raise SVMLightError(CLASSIFY, "gave scores that are not the model's", printed[-1])
    return scores
