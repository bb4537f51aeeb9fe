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
from harness.svmlight.model import Expansion, Hyperplane, read_model
from harness.svmlight.options import CLASSIFY, LearnOptions, Signed
from harness.svmlight.process import NoConvergence, RunLocation, SVMLightError

# It widens its tolerance of 0.001 tenfold when it meets rounding trouble; once is harmless.
_LOOSEST_TOLERANCE = 0.01
_RELAXED = re.compile(r"Relaxing epsilon on KT-Conditions \(([\d.]+)\)")
# It solves for this many examples at a time, so fewer features make each step singular.
_WORKING_SET = 10
_KERNEL_SLOWNESS = 20  # how many times as long a step may take with a kernel
_ROUNDING = 1e-5


class Examples(NamedTuple):
    """What `svm_learn` trains on: a row, a label and a name for each example."""

    matrix: Sparse
    labels: Array
    names: Sequence[str]
    costs: Array | None = None  # each example's weight, as a factor of C


class Trained(NamedTuple):
    """The model file that `svm_learn` wrote, the same in arrays, and the command that made it."""

    model: bytes
    function: Hyperplane | Expansion
    command: list[str]


@dataclass(frozen=True)
class SVMLight:
    """Runs the two programs, and checks what they give."""

    executor: Executor | None = None  # None runs the programs from the calling thread
    location: RunLocation = field(default_factory=RunLocation)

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
        if options.kernel != "linear":
            return Trained(*self._learn(examples, options), options.command())
        if options.bias and matrix.shape[1] == 1 and (matrix.data != 1).any():
            return self._learn_with_constant(examples, options)
        try:
            model, expansion = self._learn(examples, options)
        except NoConvergence:
            if matrix.shape[1] >= _WORKING_SET or not options.bias:
                raise
            return self._learn_with_constant(examples, options)
        return Trained(model, expansion.hyperplane(), options.command())

    def classify(self, trained: Trained, matrix: Sparse) -> Array:
        """`svm_classify`'s scores, checked against the model's own numbers."""
        matrix, count = canonical(matrix), matrix.shape[0]
        examples = format_examples(matrix, np.zeros(count, int), [""] * count)
        output, printed = self._run(CLASSIFY, {"test.dat": examples, "model": trained.model})
        try:
            scores = np.array(output.split(b"\n")[:-1], float)
        except ValueError:
            scores = np.empty(0)
        if len(scores) != count:
            raise SVMLightError(CLASSIFY, f"gave {len(scores)} of {count} scores", printed)
        errors = np.abs(scores - trained.function.scores(matrix))
        is_exact = (errors <= _ROUNDING).all()
        if not (
            is_exact or (errors <= _ROUNDING * (1 + trained.function.magnitudes(matrix))).all()
        ):
            raise SVMLightError(CLASSIFY, "gave scores that are not the model's", printed)
        return scores

    def _learn_with_constant(self, examples: Examples, options: LearnOptions) -> Trained:
        """Solve the same problem with the kernel s x·y + 1, on which SVMlight does not stall.

        The 1 acts as a constant feature, which the bias makes idle. The scale s gives the examples
        a mean length of 1, and C is divided by it, as SVMlight's default C is by itself.
        """
        lengths = np.sqrt(examples.matrix.astype(float).power(2).sum(axis=1))
        scale = float(f"{lengths.mean() ** -2:.3g}")  # the model file keeps only a few digits
        c = None if options.c is None else options.c / scale
        options = replace(options, c=c, kernel="poly", degree=1, gamma=scale, coef0=Signed(1))
        model, expansion = self._learn(examples, options)
        return Trained(model, expansion.hyperplane(scale), options.command())

    def _learn(self, examples: Examples, options: LearnOptions) -> tuple[bytes, Expansion]:
        command, slowness = options.command(), 1 if options.kernel == "linear" else _KERNEL_SLOWNESS
        model, printed = self._run(command, {"train.dat": format_examples(*examples)}, slowness)
        tolerance = max(map(float, _RELAXED.findall(printed)), default=0)
        if "Relaxing KT-Conditions" in printed or tolerance > _LOOSEST_TOLERANCE:
            raise NoConvergence(command, "did not converge; a smaller c may help", printed)
        try:
            return model, read_model(model, examples.matrix, examples.names)
        except (ValueError, LookupError) as error:
            problem = f"left a broken model, as on a full disk or after an overflow: {error}"
            raise SVMLightError(command, problem, printed) from error

    def _run(
        self, command: list[str], inputs: dict[str, bytes], slowness: float = 1
    ) -> tuple[bytes, str]:
        if self.executor is None:
            return process.run(command, inputs, self.location, slowness)
        return self.executor.submit(process.run, command, inputs, self.location, slowness).result()
