"""Reads the model files that `svm_learn` writes, and scores with them as `svm_classify` does."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np
import scipy

from harness.arrays import Array, Sparse
from harness.parallel import cancellation
from harness.parallel.pace import Pace
from harness.sparse import product, row_batches, weighted_sum

_HEADER_LINES = 11
_POLYNOMIAL, _RBF = 1, 2
_VALUES_AT_ONCE = 2**20
_NUDGE = 1e-7  # about the relative error of single precision


class Hyperplane(NamedTuple):
    """A linear model."""

    weights: Array
    bias: float | Array  # a score is weights · x + bias; several classes have a column each

    def scores(self, matrix: Sparse) -> Array:
        """A score for each row."""
        return np.asarray(product(matrix, self.weights) + self.bias)

    def magnitudes(self, matrix: Sparse) -> Array:
        """For each row, the sum of the absolute terms of its score. It bounds rounding error."""
        weights = np.abs(self.weights)
        sums = [abs(batch) @ weights for batch in row_batches(matrix)]
        return np.asarray(np.concatenate(sums) + abs(self.bias))


class KernelParameters(NamedTuple):
    """A kernel as the header of a model file gives it."""

    kind: float  # SVMlight's -t
    degree: float
    gamma: float
    scale: float
    constant: float


class Expansion(NamedTuple):
    """A model as a weighted sum of its kernel's values on the support vectors."""

    kernel: KernelParameters
    vectors: Sparse
    multipliers: Array  # each one's alpha times its label
    bias: float | Array

    def scores(self, matrix: Sparse) -> Array:
        """A score for each row."""
        sums = [self._kernel(*own) @ self.multipliers for own in self._products(matrix)]
        return np.asarray(np.concatenate(sums) + self.bias)

    def magnitudes(self, matrix: Sparse) -> Array:
        """For each row, a bound on what its score is made of, and so on its rounding error.

        SVMlight holds dot products in single precision, and the kernel may magnify their errors.
        """
        sums = []
        for products, squares in self._products(matrix):
            values = self._kernel(products, squares)
            nudged = self._kernel(products + _NUDGE * squares, squares)
            sums.append((abs(values) + abs(nudged - values) / _NUDGE) @ abs(self.multipliers))
        return np.asarray(np.concatenate(sums) + abs(self.bias))

    def _products(self, matrix: Sparse) -> Iterator[tuple[Array, Array]]:
        """For some rows at a time and each support vector: a · b, and |a|² + |b|²."""
        vectors = self.vectors.astype(float)
        by_feature, own_squares = vectors.T.tocsr(), vectors.power(2).sum(axis=1)
        step, pace = _VALUES_AT_ONCE // len(self.multipliers) + 1, Pace("Computing the kernel")
        for start in range(0, matrix.shape[0], step):
            cancellation.check()
            pace.report(start / matrix.shape[0])
            rows = matrix[start : start + step].astype(float)
            yield (rows @ by_feature).toarray(), rows.power(2).sum(axis=1)[:, None] + own_squares

    def _kernel(self, products: Array, squares: Array) -> Array:
        kind, degree, gamma, scale, constant = self.kernel
        if kind == _POLYNOMIAL:
            return np.asarray((scale * products + constant) ** degree)
        if kind == _RBF:
            return np.asarray(np.exp(-gamma * (squares - 2 * products)))
        return np.asarray(np.tanh(scale * products + constant))


Function = Hyperplane | Expansion


def combined(functions: Sequence[Function], table: Array) -> Function:
    """Combine the binary models into one that gives a score for each class."""
    bias = np.array([*(function.bias for function in functions), 1]) @ table
    planes = [function.weights for function in functions if isinstance(function, Hyperplane)]
    if planes:
        return Hyperplane(np.column_stack(planes) @ table[:-1], bias)
    kernels, vectors, multipliers, _ = zip(*functions)
    spread_out = [np.multiply.outer(own, row) for own, row in zip(multipliers, table)]
    return Expansion(
        kernels[0], scipy.sparse.vstack(vectors, format="csr"), np.concatenate(spread_out), bias
    )


class Solution(NamedTuple):
    """The dual solution in a model file: a coefficient for each training example."""

    kernel: KernelParameters
    multipliers: Array  # for each example, its alpha times its label
    bias: float

    def expansion(self, matrix: Sparse) -> Expansion:
        """The model, given the training examples."""
        supporting = np.flatnonzero(self.multipliers)
        return Expansion(self.kernel, matrix[supporting], self.multipliers[supporting], self.bias)

    def hyperplane(self, matrix: Sparse) -> Hyperplane:
        """The model as a weight vector, for the linear kernel."""
        return Hyperplane(weighted_sum(matrix, self.multipliers), self.bias)


def read_model(lines: Iterator[bytes], names: Sequence[str]) -> Solution:
    """Read a model of examples with these names. Raises ValueError if it is cut short.

    It raises ArithmeticError for a whole model that is useless.
    Each support vector ends in its example's name, so its features need not be parsed again.
    """
    header = list(islice(lines, _HEADER_LINES))
    if len(header) < _HEADER_LINES or not header[-1].endswith(b"\n"):
        raise ValueError("it is cut short")
    kernel = KernelParameters(*(float(line.split()[0]) for line in header[1:6]))
    promised, threshold = int(header[9].split()[0]) - 1, float(header[10].split()[0])
    rows = dict(zip(map(str.encode, names), count()))
    supporting, values = [], []
    for line in lines:
        if not line.endswith(b"\n"):
            raise ValueError("it is cut short")
        supporting.append(rows[line[line.index(b"# ") + 2 : -1]])
        values.append(float(line[: line.index(b" ")]))
    if len(values) != promised:
        raise ValueError(f"it has {len(values)} of its {promised} support vectors")
    if not values:
        raise ArithmeticError("it has no support vectors")
    multipliers = np.zeros(len(names))
    np.add.at(multipliers, supporting, values)  # in regression, an example may stand twice
    if not (math.isfinite(threshold) and np.isfinite(multipliers).all()):
        raise ArithmeticError("its numbers are not finite")
    return Solution(kernel, multipliers, -threshold)
