"""A training problem, as both solvers take it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse
from harness.errors import HarnessError, TooLittleData
from harness.sparse import squared_lengths
from harness.svmlight.examples import canonical
from harness.svmlight.options import LearnOptions


class Problem(NamedTuple):
    """The examples of one binary or regression problem, and the settings to train with."""

    matrix: Sparse
    labels: Array
    names: Sequence[str]
    options: LearnOptions
    costs: Array | None = None  # each example's weight, as a factor of C

    def alpha_limits(self) -> Array:
        """The upper bound on each alpha, as SVMlight computes it."""
        c = self.options.c or np.sqrt(squared_lengths(self.matrix)).mean() ** -2
        limits = c * np.where(self.labels > 0, self.options.j or 1, 1.0)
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
    return [Problem(matrix, labels, names, options, costs) for labels in labellings]
