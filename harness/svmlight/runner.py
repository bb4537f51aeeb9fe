"""Training and scoring, guarded against each way in which SVMlight fails without saying so."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harness import cancellation
from harness.arrays import Array, Sparse, distinct, squared_lengths
from harness.blobs import Blob
from harness.errors import HarnessError, TooLittleData
from harness.svmlight import process
from harness.svmlight.examples import canonical, format_examples
from harness.svmlight.model import Expansion, Hyperplane, Solution, read_model
from harness.svmlight.options import CLASSIFY, START, TRAINING, LearnOptions, Signed
from harness.svmlight.process import NoConvergence, RunLocation, SVMLightError
from harness.svmlight.warm_start import alpha_limits, format_alphas, is_large, is_optimal

# It widens its tolerance of 0.001 tenfold when it meets rounding trouble; once is harmless.
_LOOSEST_TOLERANCE = 0.01
_RELAXED = re.compile(r"Relaxing epsilon on KT-Conditions \(([\d.]+)\)")
# It solves for this many examples at a time, so fewer features make each step singular.
_WORKING_SET = 10
_KERNEL_SLOWNESS = 20  # how many times as long a step may take with a kernel
_ROUNDING = 1e-5
_BYTES_FOR_A_VALUE, _SHARED_FROM_BYTES = 6, 2**23

log = logging.getLogger(__name__)


class Examples(NamedTuple):
    """What `svm_learn` trains on: a row, a label and a name for each example."""

    matrix: Sparse
    labels: Array
    names: Sequence[str]
    costs: Array | None = None  # each example's weight, as a factor of C


class Trained(NamedTuple):
    """The model file that `svm_learn` wrote, the same in arrays, and how it was made."""

    model: Blob
    function: Hyperplane | Expansion
    command: list[str]
    inputs: dict[str, Blob]  # the files that the command read, as far as they are still at hand


@dataclass(frozen=True)
class SVMLight:
    """Runs the two programs, and checks what they give."""

    executor: Executor
    location: RunLocation
    processes: int
    models_are_kept: bool = True  # or else they only help a search to choose

    def learn(self, examples: Examples, options: LearnOptions) -> Trained:
        """Train a model. That of a linear kernel comes as a hyperplane."""
        examples = examples._replace(matrix=canonical(examples.matrix))
        matrix, labels, names, _ = examples
        if set(labels.tolist()) != {1, -1}:
            raise HarnessError("Training needs examples labelled +1 and -1, and no others.")
        if not matrix.nnz:
            raise TooLittleData("no training example has any feature")
        if len(set(names)) != len(labels):
            raise HarnessError("Each training example needs a name of its own.")
        inputs = {TRAINING: self.as_file(format_examples(*examples))}
        if options.kernel != "linear":
            model, solution = self._solve(inputs, names, options)
            return Trained(model, solution.expansion(matrix), options.command(), inputs)
        gets_start = is_large(matrix, self.models_are_kept)
        if gets_start and (trained := self._learn_from_a_start(examples, inputs, options)):
            return trained
        if options.bias and matrix.shape[1] == 1 and (matrix.data != 1).any():
            return self._learn_with_constant(examples, inputs, options)
        try:
            model, solution = self._solve(inputs, names, options)
        except NoConvergence:
            if matrix.shape[1] >= _WORKING_SET or not options.bias:
                raise
            return self._learn_with_constant(examples, inputs, options)
        return Trained(model, solution.hyperplane(matrix), options.command(), inputs)

    def classify(self, trained: Trained, matrix: Sparse) -> Array:
        """`svm_classify`'s scores, checked against the model's own numbers."""
        matrix, count = canonical(matrix), matrix.shape[0]
        # Each process reads the whole model, which pays only where the examples are the larger.
        has_many = _BYTES_FOR_A_VALUE * matrix.nnz > max(trained.model.size, _SHARED_FROM_BYTES)
        bounds = np.linspace(0, count, 1 + (self.processes if has_many else 1)).astype(int)
        running = []
        for start, end in pairwise(distinct(bounds).tolist()):
            lines = format_examples(
                matrix[start:end], np.zeros(end - start, int), [""] * (end - start)
            )
            running.append(
                self._start(CLASSIFY, {"test.dat": self.as_file(lines), "model": trained.model})
            )
        outputs, printed = zip(*(future.result() for future in running))
        try:
            scores = np.array([s for o in outputs for s in o.read().split(b"\n")[:-1]], float)
        except ValueError:
            scores = np.empty(0)
        if len(scores) != count:
            raise SVMLightError(CLASSIFY, f"gave {len(scores)} of {count} scores", printed[-1])
        errors = np.abs(scores - trained.function.scores(matrix))
        is_exact = (errors <= _ROUNDING).all()
        if not (
            is_exact or (errors <= _ROUNDING * (1 + trained.function.magnitudes(matrix))).all()
        ):
            raise SVMLightError(CLASSIFY, "gave scores that are not the model's", printed[-1])
        return scores

    def as_file(self, pieces: Iterable[bytes]) -> Blob:
        """A temporary file where the programs can get at it without a copy."""
        return Blob(pieces, self.location.scratch)

    def _learn_from_a_start(
        self, examples: Examples, inputs: dict[str, Blob], options: LearnOptions
    ) -> Trained | None:
        """Train from nearly optimal alphas. None if that does not lead to the optimum."""
        matrix, labels, names, costs = examples
        limits = alpha_limits(matrix, labels, costs, options)
        command = options.command(has_start=True)
        start: Future[bytes] = Future()
        running = self._start(command, {**inputs, START: start})  # it reads the examples meanwhile
        try:
            from harness.svmlight import coordinate_descent  # slow to import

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
        self, examples: Examples, inputs: dict[str, Blob], options: LearnOptions
    ) -> Trained:
        """Solve the same problem with the kernel s x·y + 1, on which SVMlight does not stall.

        The 1 acts as a constant feature, which the bias makes idle. The scale s gives the examples
        a mean length of 1, and C is divided by it, as SVMlight's default C is by itself.
        """
        lengths = np.sqrt(squared_lengths(examples.matrix))
        scale = float(f"{lengths.mean() ** -2:.3g}")  # the model file keeps only a few digits
        c = None if options.c is None else options.c / scale
        options = replace(options, c=c, kernel="poly", degree=1, gamma=scale, coef0=Signed(1))
        model, solution = self._solve(inputs, examples.names, options)
        return Trained(
            model, solution.hyperplane(examples.matrix, scale), options.command(), inputs
        )

    def _solve(
        self, inputs: dict[str, Blob], names: Sequence[str], options: LearnOptions
    ) -> tuple[Blob, Solution]:
        slowness = 1 if options.kernel == "linear" else _KERNEL_SLOWNESS
        return _solution(options.command(), self._start(options.command(), inputs, slowness), names)

    def _start(
        self, command: list[str], inputs: Mapping[str, process.Input], slowness: float = 1
    ) -> Future[tuple[Blob, str]]:
        return self.executor.submit(process.run, command, inputs, self.location, slowness)


@contextmanager
def running_svmlight(location: RunLocation, processes: int) -> Iterator[SVMLight]:
    """An SVMlight that runs so many programs at a time. On leaving, those that run are stopped."""
    with cancellation.pools() as pool:
        yield SVMLight(pool(processes), location, processes)


def _solution(
    command: list[str], running: Future[tuple[Blob, str]], names: Sequence[str]
) -> tuple[Blob, Solution]:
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
