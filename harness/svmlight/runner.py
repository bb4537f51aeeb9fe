"""Trains and scores with SVMlight, with a check for each way in which it fails silently."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse, distinct
from harness.errors import NoConvergence
from harness.parallel import cancellation
from harness.parallel.threads import map_in_order
from harness.sparse import squared_lengths, weighted_sum
from harness.storage.temp_files import TempFile, move_to_disk
from harness.svmlight import process
from harness.svmlight.examples import canonical, format_examples, relabelled
from harness.svmlight.model import Function, Hyperplane, Solution, read_model
from harness.svmlight.options import CLASSIFY, START, TRAINING, LearnOptions, Signed
from harness.svmlight.problem import HUGE_FROM_VALUES, Problem
from harness.svmlight.process import Patience, RunLocation, SVMLightError, SVMLightGaveUp
from harness.svmlight.warm_start import format_alphas, gets_start, is_optimal

# It widens its tolerance of 0.001 tenfold when it meets rounding trouble; once is harmless.
_LOOSEST_TOLERANCE = 0.01
_RELAXED = re.compile(r"Relaxing epsilon on KT-Conditions \(([\d.]+)\)")
# It solves for this many examples at a time, so fewer features make each step singular.
_WORKING_SET = 10
_USUAL, _WITH_A_KERNEL, _WITH_A_REMEDY = Patience(), Patience(10, 20), Patience(1, 1)
_STEPS_FOR_AN_EXAMPLE, _DOTS_FOR_A_SCORE = 0.4, 0.02  # from zero, 0.25 to 0.45 steps were seen
_ROUNDING = 1e-5
_BYTES_FOR_A_VALUE, _SHARED_FROM_VALUES = 10, 2**20

Running = Future[tuple[TempFile, str]]  # the file that a program writes, and what it prints

log = logging.getLogger(__name__)


class Trained(NamedTuple):
    """The model file that `svm_learn` wrote, the same in arrays, and how it was made."""

    model: TempFile
    function: Function
    command: list[str]
    inputs: dict[str, TempFile]  # the files that the command read, as far as they are still at hand

    def in_simplest_form(self, options: LearnOptions) -> Function:
        """Its function. For linear options that is a hyperplane, even if a kernel stood in."""
        if options.kernel != "linear" or isinstance(self.function, Hyperplane):
            return self.function
        kernel, vectors, multipliers, bias = self.function
        return Hyperplane(kernel.scale * weighted_sum(vectors, multipliers), bias)


class Unlabelled(NamedTuple):
    """Examples to score, and the same in files: one for each `svm_classify` that shares them."""

    matrix: Sparse
    files: list[TempFile]


@dataclass(frozen=True)
class SVMLight:
    """Runs `svm_learn` and `svm_classify`, and checks their output."""

    executor: Executor
    location: RunLocation
    processes: int

    def learn_each(
        self,
        problems: Sequence[Problem],
        is_kept: bool = True,
        starts: Sequence[Array] = (),
        meanwhile: Callable[[], object] = lambda: None,
    ) -> list[Trained]:
        """Train a model for each of some problems that differ only in their labels.

        `starts` are their optimal alphas, if those are known. `meanwhile` runs on an idle core.
        Only the first model keeps its training file.
        """
        matrix, labels, names, *_, costs = problems[0]
        first = self.as_file(format_examples(matrix, labels, names, costs))
        has_start = gets_start(problems[0], is_kept)
        if problems[0].is_huge:
            if has_start and not starts:
                starts = list(map_in_order(_find_start, problems, self.processes))
            move_to_disk(matrix, self.location.scratch)

        other_work = self.executor.submit(meanwhile)

        def learn_one(number: int) -> Trained:
            problem, file = problems[number], first
            if number:
                with first.open() as lines:
                    file = self.as_file(relabelled(lines, problem.labels))
            trained = None
            if has_start:
                trained = self._learn_from_a_start(
                    problem, file, starts[number] if starts else None
                )
            trained = trained or self._learn_from_zero(problem, file)
            if number:
                del trained.inputs[TRAINING]
            return trained

        models = list(map_in_order(learn_one, range(len(problems)), self.processes))
        other_work.result()
        return models

    def write_unlabelled(
        self, matrix: Sparse, names: Sequence[str], values_in_models: int
    ) -> Unlabelled:
        """Write the files for `svm_classify`, for models with about so many feature values."""
        matrix = canonical(matrix)
        # Each process reads a whole model, which takes memory, and pays only for many examples.
        has_many = matrix.nnz >= max(_SHARED_FROM_VALUES, values_in_models / 5)
        is_shared = has_many and values_in_models < HUGE_FROM_VALUES
        bounds = np.linspace(0, len(names), 1 + (self.processes if is_shared else 1)).astype(int)
        files = []
        for start, end in pairwise(distinct(bounds).tolist()):
            rows = matrix[start:end] if is_shared else matrix
            lines = format_examples(rows, np.zeros(end - start, int), names[start:end])
            files.append(self.as_file(lines))
        if max(matrix.nnz, values_in_models) > HUGE_FROM_VALUES:
            move_to_disk(matrix, self.location.scratch)
        return Unlabelled(matrix, files)

    def classify_written(self, models: Sequence[Trained], examples: Unlabelled) -> Array:
        """As `classify`, for examples that are written already."""
        dots = _DOTS_FOR_A_SCORE * examples.matrix.shape[0] / len(examples.files)
        running = [
            [
                self._start(CLASSIFY, {"test.dat": file, "model": trained.model}, _USUAL, dots)
                for file in examples.files
            ]
            for trained in models
        ]
        return np.column_stack([_scores(*pair, examples.matrix) for pair in zip(models, running)])

    def classify(self, models: Sequence[Trained], matrix: Sparse) -> Array:
        """`svm_classify`'s checked scores, with a column for each of several models."""
        values = sum(trained.model.size for trained in models) // _BYTES_FOR_A_VALUE
        examples = self.write_unlabelled(matrix, [""] * matrix.shape[0], values)
        return self.classify_written(models, examples)

    def as_file(self, pieces: Iterable[bytes]) -> TempFile:
        """A temporary file on the programs' file system, so that it needs no copying."""
        return TempFile(pieces, self.location.scratch)

    def _learn_from_zero(self, problem: Problem, file: TempFile) -> Trained:
        matrix, options = problem.matrix, problem.options
        if options.kernel != "linear":
            model, solution = self._solve(problem, file, _WITH_A_KERNEL)
            return Trained(model, solution.expansion(matrix), options.command(), {TRAINING: file})
        if options.bias and matrix.shape[1] == 1 and (matrix.data != 1).any():
            return self._learn_with_constant(problem, file)
        has_remedy = matrix.shape[1] < _WORKING_SET and options.bias
        try:
            model, solution = self._solve(problem, file, _WITH_A_REMEDY if has_remedy else _USUAL)
        except NoConvergence:
            if not has_remedy:
                raise
            return self._learn_with_constant(problem, file)
        return Trained(model, solution.hyperplane(matrix), options.command(), {TRAINING: file})

    def _learn_from_a_start(
        self, problem: Problem, file: TempFile, alphas: Array | None
    ) -> Trained | None:
        """Train from nearly optimal alphas. None if that does not lead to the optimum."""
        command = problem.options.command(has_start=True)
        start: Future[bytes] = Future()
        running = self._start(command, {TRAINING: file, START: start}, _USUAL)  # it reads meanwhile
        try:
            limits = problem.alpha_limits()
            start.set_result(
                format_alphas(_find_start(problem) if alphas is None else alphas, limits)
            )
        finally:
            if not start.done():
                start.set_result(b"")
        with suppress(NoConvergence):
            model, solution = _solution(command, running, problem.names)
            hyperplane = solution.hyperplane(problem.matrix)
            margins = problem.labels * hyperplane.scores(problem.matrix)
            if is_optimal(solution.multipliers, margins, limits, problem.options.bias):
                inputs = {TRAINING: file, START: self.as_file([start.result()])}
                return Trained(model, hyperplane, command, inputs)
        log.warning("SVMlight's starting point was bad, so it trains from zero. That is slower.")
        return None

    def _learn_with_constant(self, problem: Problem, file: TempFile) -> Trained:
        """Solve the same problem with the kernel s x·y + 1, on which SVMlight does not stall.

        The 1 acts as a constant feature, which the bias makes idle. The scale s gives the examples
        a mean length of 1, and C is divided by it, as SVMlight's default C is by itself.
        """
        lengths, options = np.sqrt(squared_lengths(problem.matrix)), problem.options
        scale = float(f"{lengths.mean() ** -2:.3g}")  # the model file keeps only a few digits
        c = None if options.c is None else options.c / scale
        options = replace(options, c=c, kernel="poly", degree=1, gamma=scale, coef0=Signed(1))
        model, solution = self._solve(problem._replace(options=options), file, _WITH_A_KERNEL)
        return Trained(
            model, solution.expansion(problem.matrix), options.command(), {TRAINING: file}
        )

    def _solve(
        self, problem: Problem, file: TempFile, patience: Patience
    ) -> tuple[TempFile, Solution]:
        command = problem.options.command()
        steps = _STEPS_FOR_AN_EXAMPLE * len(problem.labels)
        running = self._start(command, {TRAINING: file}, patience, steps)
        return _solution(command, running, problem.names)

    def _start(
        self,
        command: list[str],
        inputs: Mapping[str, process.Input],
        patience: Patience,
        dots: float = math.inf,
    ) -> Running:
        return self.executor.submit(process.run, command, inputs, self.location, patience, dots)


@contextmanager
def running_svmlight(location: RunLocation, processes: int) -> Iterator[SVMLight]:
    """An SVMlight that runs so many programs at a time. On leaving, those that run are stopped."""
    with cancellation.pools() as pool:
        yield SVMLight(pool(processes), location, processes)


def _find_start(problem: Problem) -> Array:
    from harness.svmlight.coordinate_descent import descend  # slow to import

    return descend(problem.matrix, problem.labels, problem.alpha_limits(), problem.options.bias)[0]


def _solution(
    command: list[str], running: Running, names: Sequence[str]
) -> tuple[TempFile, Solution]:
    """Wait for `svm_learn`, and read its model."""
    model, printed = running.result()
    tolerance = max(map(float, _RELAXED.findall(printed)), default=0)
    if "Relaxing KT-Conditions" in printed or tolerance > _LOOSEST_TOLERANCE:
        raise SVMLightGaveUp(command, "did not converge; a smaller c may help", printed)
    try:
        with model.open() as lines:
            return model, read_model(lines, names)
    except ArithmeticError as error:
        problem = (
            f"found no solution: {error}. Either the values overflowed, or the kernel is no dot "
            "product, as poly with coef0 below 0 and sigmoid may not be. Give c, or another kernel"
        )
        raise SVMLightGaveUp(command, problem, printed) from error
    except (ValueError, LookupError) as error:
        problem = f"left a broken model, as on a full disk: {error}"
        raise SVMLightError(command, problem, printed) from error


def _scores(trained: Trained, running: list[Running], matrix: Sparse) -> Array:
    """Wait for `svm_classify`, and check its scores."""
    expected = trained.function.scores(matrix)
    outputs, printed = zip(*(future.result() for future in running))
    try:
        scores = np.array([s for o in outputs for s in o.read().split(b"\n")[:-1]], float)
    except ValueError:
        scores = np.empty(0)
    if len(scores) != matrix.shape[0]:
        problem = f"gave {len(scores)} of {matrix.shape[0]} scores"
        raise SVMLightError(CLASSIFY, problem, printed[-1])
    errors = np.abs(scores - expected)
    is_exact = (errors <= _ROUNDING).all()
    if not (is_exact or (errors <= _ROUNDING * (1 + trained.function.magnitudes(matrix))).all()):
        raise SVMLightError(CLASSIFY, "gave scores that are not the model's", printed[-1])
    return scores
