"""Finds nearly optimal alphas for a linear problem, for `svm_learn -y` to check and to finish.

From zero, SVMlight's time grows with the square of the examples. This is dual coordinate descent
with shrinking (Hsieh et al. 2008), and the method of multipliers for the bias.
"""

import numpy as np

from harness.arrays import Array, Sparse
from harness.parallel import cancellation
from harness.sparse import squared_lengths
from harness.storage.compiled import compiled

_TOLERANCE = 3e-4  # a little under SVMlight's own, so that it has hardly a step to take
_MOST_PASSES = 1000  # over all the data, or as much work on parts of it
_PENALTY = 0.2  # on an imbalance of the classes' alphas, times an example's mean squared length


def find_alphas(matrix: Sparse, labels: Array, limits: Array, has_bias: bool) -> Array:
    """An alpha for each example, between 0 and its limit. With a bias, the classes balance."""
    descent = _Descent(matrix, labels, limits, has_bias)
    everyone = active = np.arange(len(labels))
    goal = np.inf
    while descent.visits < _MOST_PASSES * len(labels):
        violations, slack = descent.sweep(active)
        worst = max(violations.max(initial=0), descent.move_bias())
        if len(active) == len(everyone):
            if worst < _TOLERANCE:
                break
            goal = max(0.03 * worst, 0.8 * _TOLERANCE)
        elif worst < goal:  # those that were set aside may have come back into play
            active = everyone
            continue
        # Near-copies of a text push each other to and fro, and need far more visits than the rest.
        stubborn = active[violations > worst / 10]
        if 0 < len(stubborn) < len(active) / 20:
            for _ in range(min(len(active) // (4 * len(stubborn)), 100)):
                descent.sweep(stubborn)
        active = active[slack <= worst / 4]
    return _balanced(descent.alphas, labels, limits) if has_bias else descent.alphas


class _Descent:
    """The alphas, with the weights and the bias that go with them."""

    def __init__(self, matrix: Sparse, labels: Array, limits: Array, has_bias: bool) -> None:
        columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)  # spares a check
        self._rows = matrix.indptr.astype(np.uint64), columns, matrix.data
        self._labels, self._limits = labels.astype(float), limits
        squares = squared_lengths(matrix)
        self._penalty = _PENALTY * squares.mean() * has_bias
        self._curvatures = np.maximum(squares + self._penalty, 1e-30)
        self._weights, self._bias, self._imbalance = np.zeros(matrix.shape[1]), 0.0, 0.0
        self._chance = np.random.default_rng(0)
        self.alphas, self.visits = np.zeros(len(labels)), 0

    def sweep(self, examples: Array) -> tuple[Array, Array]:
        """Improve each alpha. Returns how far each was from its optimum, or past its bound."""
        cancellation.check()
        self.visits += len(examples) + 10
        violations, slack = np.zeros((2, len(examples)))
        order = self._chance.permutation(len(examples))
        problem = self._labels, self._limits, self._curvatures, self._penalty
        state = self.alphas, self._weights, self._bias, self._imbalance
        self._imbalance = _sweep(*self._rows, *problem, *state, examples, order, violations, slack)
        return violations, slack

    def move_bias(self) -> float:
        """Take the multiplier's step, and return its size."""
        step = self._penalty * self._imbalance
        self._bias += step
        return float(abs(step))


@compiled
def _sweep(
    row_starts: Array,
    columns: Array,
    values: Array,
    labels: Array,
    limits: Array,
    curvatures: Array,
    penalty: float,
    alphas: Array,
    weights: Array,
    bias: float,
    imbalance: float,
    examples: Array,
    order: Array,
    violations: Array,
    slack: Array,
) -> float:
    for place in order:
        row = examples[place]
        score = bias + penalty * imbalance
        for n in range(row_starts[row], row_starts[row + 1]):
            score += weights[columns[n]] * values[n]
        gradient = labels[row] * score - 1
        alpha = min(max(alphas[row] - gradient / curvatures[row], 0.0), limits[row])
        if alpha == alphas[row]:
            slack[place] = abs(gradient)
            continue
        violations[place] = abs(gradient)
        step = (alpha - alphas[row]) * labels[row]
        alphas[row] = alpha
        imbalance += step
        for n in range(row_starts[row], row_starts[row + 1]):
            weights[columns[n]] += step * values[n]
    return imbalance


def _balanced(alphas: Array, labels: Array, limits: Array) -> Array:
    """Adjust alphas so that sum(label * alpha) is 0. Otherwise SVMlight writes a wrong model."""
    excess = float(np.sum(labels * alphas))
    room = np.where(labels * excess > 0, alphas, limits - alphas)
    free_room = room * ((alphas > 0) & (alphas < limits))
    if free_room.sum() > abs(excess):  # so that those at a bound can stay there
        room = free_room
    return np.asarray(alphas - labels * excess * room / max(room.sum(), 1e-300))
