"""A training problem, as both solvers take it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse
from harness.errors import HarnessError, TooLittleData
from harness.sparse import squared_lengths
from harness.svmlight.examples import canonical
from harness.svmlight.options import LearnOptions

HUGE_FROM_VALUES = 25 * 10**6  # SVMlight takes 16 bytes for each


class Problem(NamedTuple):
    """The examples of one binary or regression problem, and the settings to train with."""

    matrix: Sparse
    labels: Array
    names: Sequence[str]
    options: LearnOptions
    c: float  # as the options give it, or else SVMlight's default
    costs: Array | None = None  # each example's weight, as a factor of C

    @property
    def is_huge(self) -> bool:
        """Whether SVMlight's copy of it is so large that the harness should make room."""
        return bool(self.matrix.nnz > HUGE_FROM_VALUES)

    def alpha_limits(self) -> Array:
        """The upper bound on each alpha, as SVMlight computes it."""
        limits = self.c * np.where(self.labels > 0, self.options.j or 1, 1.0)
        return np.asarray(limits if self.costs is None else limits * self.costs)


def problems(
    matrix: Sparse,
    labellings: Sequence[Array],
    names: Sequence[str],
    options: LearnOptions,
    costs: Array | None = None,
) -> list[Problem]:
    """A problem for each way to label the examples. Raises if they would give a wrong model."""
    options.check()
    matrix = canonical(matrix)
    if not options.is_regression and any(set(y.tolist()) != {1, -1} for y in labellings):
        raise HarnessError("Training needs examples labelled +1 and -1, and no others.")
    if not matrix.nnz:
        raise TooLittleData("no training example has any feature")
    if len(set(names)) != matrix.shape[0]:
        raise HarnessError("Each training example needs a name of its own.")
    c = options.c or np.sqrt(squared_lengths(matrix)).mean() ** -2
    return [Problem(matrix, labels, names, options, c, costs) for labels in labellings]
