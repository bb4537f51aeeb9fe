"""Training and scoring, guarded against each way in which SVMlight fails without saying so."""

import math
import re
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse
from harness.errors import HarnessError, TooLittleData, UsageError
from harness.svmlight import process
from harness.svmlight.examples import canonical, format_examples
from harness.svmlight.model import Hyperplane, read_hyperplane
from harness.svmlight.process import NoConvergence, Site, SVMLightError

# It widens its tolerance of 0.001 tenfold when it meets rounding trouble; once is harmless.
_LOOSEST_TOLERANCE = 0.01
_RELAXED = re.compile(r"Relaxing epsilon on KT-Conditions \(([\d.]+)\)")
CLASSIFY = ["svm_classify", "test.dat", "model", "scores"]


class Trained(NamedTuple):
    model: bytes
    hyperplane: Hyperplane


def learn_command(c: float | None, j: float | None) -> list[str]:
    """C weighs training errors against the margin; j, errors on positives against the others."""
    options = ["-z", "c"]
    for name, value in (("c", c), ("j", j)):
        if value is None:
            continue
        if not (math.isfinite(value) and value > 0):
            raise UsageError(f"SVMlight's {name} must be a number above 0, not {value}.")
        options += [f"-{name}", repr(float(value))]
    return ["svm_learn", *options, "train.dat", "model"]


@dataclass(frozen=True)
class SVMLight:
    executor: Executor | None = None  # None runs the programs from the calling thread
    site: Site = field(default_factory=Site)

    def learn(
        self, matrix: Sparse, labels: Array, comments: Sequence[str], command: list[str]
    ) -> Trained:
        matrix = canonical(matrix)
        if set(labels.tolist()) != {1, -1}:
            raise HarnessError("Training needs examples labelled +1 and -1, and no others.")
        if not matrix.nnz:
            raise TooLittleData("no training example has any feature")
        if len(set(comments)) != len(labels):
            raise HarnessError("Each training example needs a name of its own.")
        model, printed = self._run(
            command, {"train.dat": format_examples(matrix, labels, comments)}
        )
        tolerance = max(map(float, _RELAXED.findall(printed)), default=0)
        if "Relaxing KT-Conditions" in printed or tolerance > _LOOSEST_TOLERANCE:
            raise NoConvergence(command, "did not converge; a smaller c may help", printed)
        try:
            return Trained(model, read_hyperplane(model, matrix, comments))
        except (ValueError, LookupError) as error:
            problem = f"left a broken model, as on a full disk: {error}"
            raise SVMLightError(command, problem, printed) from error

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

    def _run(self, command: list[str], inputs: dict[str, bytes]) -> tuple[bytes, str]:
        if self.executor is None:
            return process.run(command, inputs, self.site)
        return self.executor.submit(process.run, command, inputs, self.site).result()
