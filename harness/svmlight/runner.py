"""Training and scoring, guarded against each way in which SVMlight fails without saying so."""

import re
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse
from harness.errors import HarnessError, TooLittleData
from harness.svmlight import process
from harness.svmlight.examples import canonical, format_examples
from harness.svmlight.model import Hyperplane, read_hyperplane
from harness.svmlight.options import CLASSIFY, LearnOptions
from harness.svmlight.process import NoConvergence, RunLocation, SVMLightError

# It widens its tolerance of 0.001 tenfold when it meets rounding trouble; once is harmless.
_LOOSEST_TOLERANCE = 0.01
_RELAXED = re.compile(r"Relaxing epsilon on KT-Conditions \(([\d.]+)\)")
# It solves for this many examples at a time, so fewer features make each step singular.
_WORKING_SET = 10


class Trained(NamedTuple):
    """The model file that `svm_learn` wrote, its hyperplane, and the command that made it."""

    model: bytes
    hyperplane: Hyperplane
    command: list[str]


@dataclass(frozen=True)
class SVMLight:
    """Runs the two programs, and checks what they give."""

    executor: Executor | None = None  # None runs the programs from the calling thread
    location: RunLocation = field(default_factory=RunLocation)

    def learn(
        self, matrix: Sparse, labels: Array, comments: Sequence[str], options: LearnOptions
    ) -> Trained:
        """Train on a row for each example. Each needs a comment of its own, as its name."""
        matrix = canonical(matrix)
        if set(labels.tolist()) != {1, -1}:
            raise HarnessError("Training needs examples labelled +1 and -1, and no others.")
        if not matrix.nnz:
            raise TooLittleData("no training example has any feature")
        if len(set(comments)) != len(labels):
            raise HarnessError("Each training example needs a name of its own.")
        if matrix.shape[1] == 1 and (matrix.data != 1).any():
            return self._learn_with_constant(matrix, labels, comments, options)
        try:
            return self._learn(matrix, labels, comments, options.command())
        except NoConvergence:
            if matrix.shape[1] >= _WORKING_SET:
                raise
            return self._learn_with_constant(matrix, labels, comments, options)

    def classify(self, trained: Trained, matrix: Sparse) -> Array:
        """`svm_classify`'s scores, checked against the model's hyperplane."""
        matrix, count = canonical(matrix), matrix.shape[0]
        examples = format_examples(matrix, np.zeros(count, int), [""] * count)
        output, printed = self._run(CLASSIFY, {"test.dat": examples, "model": trained.model})
        weights, bias = trained.hyperplane
        try:
            scores = np.array(output.split(b"\n")[:-1], float)
        except ValueError:
            scores = np.empty(0)
        if len(scores) != count:
            raise SVMLightError(CLASSIFY, f"gave {len(scores)} of {count} scores", printed)
        rounding = 1e-5 * (1 + abs(matrix) @ np.abs(weights) + abs(bias))
        if not (np.abs(scores - (matrix @ weights + bias)) <= rounding).all():
            raise SVMLightError(CLASSIFY, "gave scores that are not the model's", printed)
        return scores

    def _learn_with_constant(
        self, matrix: Sparse, labels: Array, comments: Sequence[str], options: LearnOptions
    ) -> Trained:
        """Solve the same problem with the kernel s x·y + 1, on which SVMlight does not stall.

        The 1 acts as a constant feature, which the bias makes idle. The scale s gives the examples
        a mean length of 1, and C is divided by it, as SVMlight's default C is by itself.
        """
        lengths = np.sqrt(matrix.astype(float).power(2).sum(axis=1))
        scale = float(f"{lengths.mean() ** -2:.3g}")  # the model file keeps only a few digits
        if options.c is not None:
            options = replace(options, c=options.c / scale)
        command = options.command(["-t", "1", "-d", "1", "-s", repr(scale), "-r", "1"])
        model, (weights, bias), _ = self._learn(matrix, labels, comments, command)
        return Trained(model, Hyperplane(scale * weights, bias), command)

    def _learn(
        self, matrix: Sparse, labels: Array, comments: Sequence[str], command: list[str]
    ) -> Trained:
        examples = format_examples(matrix, labels, comments)
        model, printed = self._run(command, {"train.dat": examples})
        tolerance = max(map(float, _RELAXED.findall(printed)), default=0)
        if "Relaxing KT-Conditions" in printed or tolerance > _LOOSEST_TOLERANCE:
            raise NoConvergence(command, "did not converge; a smaller c may help", printed)
        try:
            return Trained(model, read_hyperplane(model, matrix, comments), command)
        except (ValueError, LookupError) as error:
            problem = f"left a broken model, as on a full disk: {error}"
            raise SVMLightError(command, problem, printed) from error

    def _run(self, command: list[str], inputs: dict[str, bytes]) -> tuple[bytes, str]:
        if self.executor is None:
            return process.run(command, inputs, self.location)
        return self.executor.submit(process.run, command, inputs, self.location).result()
