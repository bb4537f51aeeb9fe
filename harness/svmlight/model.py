"""Reads the model files that `svm_learn` writes, and scores with them as `svm_classify` does."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from harness import cancellation
from harness.arrays import Array, Sparse

_HEADER_LINES = 11
_POLYNOMIAL, _RBF = 1, 2
_VALUES_AT_ONCE = 2**22


class Hyperplane(NamedTuple):
    """A linear model."""

    weights: Array
    bias: float  # a score is weights · x + bias

    def scores(self, matrix: Sparse) -> Array:
        """A score for each row."""
        return np.asarray(matrix @ self.weights + self.bias)

    def magnitudes(self, matrix: Sparse) -> Array:
        """For each row, the sum of its score's terms without their signs."""
        return np.asarray(abs(matrix) @ np.abs(self.weights) + abs(self.bias))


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
    bias: float

    def scores(self, matrix: Sparse) -> Array:
        """A score for each row."""
        sums = [values @ self.multipliers for values in self._kernel_values(matrix)]
        return np.asarray(np.concatenate(sums) + self.bias)

    def magnitudes(self, matrix: Sparse) -> Array:
        """For each row, the sum of its score's terms without their signs."""
        sums = [abs(values) @ abs(self.multipliers) for values in self._kernel_values(matrix)]
        return np.asarray(np.concatenate(sums) + abs(self.bias))

    def hyperplane(self, scale: float = 1) -> Hyperplane:
        """The weights of a model whose kernel is the dot product, times a scale."""
        return Hyperplane(scale * (self.multipliers @ self.vectors), self.bias)

    def _kernel_values(self, matrix: Sparse) -> Iterator[Array]:
        """The kernel's value for some rows at a time, with each support vector."""
        kind, degree, gamma, scale, constant = self.kernel
        vectors = self.vectors.astype(float)
        by_feature, own_squares = vectors.T.tocsr(), vectors.power(2).sum(axis=1)
        step = _VALUES_AT_ONCE // len(self.multipliers) + 1
        for start in range(0, matrix.shape[0], step):
            cancellation.check()
            rows = matrix[start : start + step].astype(float)
            products = (rows @ by_feature).toarray()
            if kind == _POLYNOMIAL:
                yield (scale * products + constant) ** degree
            elif kind == _RBF:
                squares = rows.power(2).sum(axis=1)[:, None]
                yield np.exp(-gamma * (own_squares - 2 * products + squares))
            else:
                yield np.tanh(scale * products + constant)


def read_model(model: bytes, matrix: Sparse, comments: Sequence[str]) -> Expansion:
    """Read a model of these training rows. Raises ValueError if it is cut short or not finite.

    Each support vector ends in the comment of its training row, so its numbers are taken from
    the training matrix instead of being parsed again.
    """
    *lines, unfinished = model.split(b"\n")
    if unfinished or len(lines) < _HEADER_LINES:
        raise ValueError("it is cut short")
    kernel = KernelParameters(*(float(line.split()[0]) for line in lines[1:6]))
    promised, threshold = int(lines[9].split()[0]) - 1, float(lines[10].split()[0])
    vectors = lines[_HEADER_LINES:]
    if len(vectors) != promised:
        raise ValueError(f"it has {len(vectors)} of its {promised} support vectors")
    if not vectors:
        raise ValueError("it has no support vectors")
    rows = {b" " + comment.encode(): row for row, comment in enumerate(comments)}
    multipliers = np.zeros(len(comments))
    for line in vectors:
        multipliers[rows[line[line.index(b"#") + 1 :]]] = float(line[: line.index(b" ")])
    if not (math.isfinite(threshold) and np.isfinite(multipliers).all()):
        raise ValueError("its numbers are not finite")
    supporting = np.flatnonzero(multipliers)
    return Expansion(kernel, matrix[supporting], multipliers[supporting], -threshold)
