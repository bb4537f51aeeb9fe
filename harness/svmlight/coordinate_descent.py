"""Finds the optimal alphas of a linear SVM, in a time that is linear in the examples.

This is dual coordinate descent with shrinking (Hsieh et al. 2008), and the method of multipliers
for the bias.
"""

import numpy as np

from harness.arrays import Array, Sparse
from harness.parallel import cancellation
from harness.sparse import squared_lengths
from harness.storage.compiled import compiled

_TOLERANCE = 3e-4  # a little under SVMlight's own, so that it has hardly a step to take
# Work is the number of values that are read. A small problem may have a few seconds' worth.
_MOST_PASSES, _MOST_WORK_IF_SMALL, _WORK_TO_START_A_SWEEP = 1000, 5 * 10**9, 10**4
_READ_AHEAD = 32  # examples
_PENALTY = 0.2  # on an imbalance of the classes' alphas, times an example's mean squared length
_ROUNDING = 1e-9  # as a share of an alpha's limit
# Examples are visited at random, so all that a visit needs lies in one cache line.
_FIELDS = ["start", "end", "label", "limit", "curvature", "alpha"]
_EXAMPLE = np.dtype({"names": _FIELDS, "formats": ["u8", "u8", "f8", "f8", "f8", "f8"]})


def descend(matrix: Sparse, labels: Array, limits: Array, has_bias: bool) -> tuple[Array, Array]:
    """An alpha for each example, between 0 and its limit, and the weights that go with them.

    With a bias, the classes' alphas balance. It gives up in the end, so callers check the result.
    """
    descent = _Descent(matrix, labels, limits, has_bias)
    everyone = active = np.arange(len(labels))
    chance, goal = np.random.default_rng(0), np.inf
    while True:
        is_last = descent.work > max(_MOST_PASSES * matrix.nnz, _MOST_WORK_IF_SMALL)
        active = chance.permutation(everyone if is_last else active)
        violations, slack = descent.sweep(active)
        worst = max(violations.max(initial=0), descent.move_bias())
        if len(active) == len(everyone):
            if (worst < _TOLERANCE or is_last) and descent.balance(active, slack, is_last):
                return descent.examples["alpha"].copy(), descent.weights
            goal = max(0.03 * worst, 0.8 * _TOLERANCE)
        elif worst < goal or not violations.any():  # those set aside may be back in play
            active = everyone
            continue
        # Near-copies of a text push each other to and fro, and need far more visits than the rest.
        stubborn = active[violations > worst / 10]
        if 0 < len(stubborn) < len(active) / 20:
            times = min(len(active) // (4 * len(stubborn)), 100)
            descent.sweep(chance.permutation(stubborn.repeat(times)))
        active = active[slack <= worst / 4]


class _Descent:
    """The alphas, with the weights and the bias that go with them."""

    def __init__(self, matrix: Sparse, labels: Array, limits: Array, has_bias: bool) -> None:
        self._columns = matrix.indices.astype(np.int32, copy=False).view("u4")  # spares a check
        self._values, squares = matrix.data, squared_lengths(matrix)
        self._penalty, self._bias, self._imbalance = _PENALTY * squares.mean() * has_bias, 0.0, 0.0
        self.examples = examples = np.zeros(len(labels), _EXAMPLE)
        examples["start"], examples["end"] = matrix.indptr[:-1], matrix.indptr[1:]
        examples["label"], examples["limit"] = labels, limits
        examples["curvature"] = np.maximum(squares + self._penalty, 1e-30)
        self.weights, self.work = np.zeros(matrix.shape[1]), 0.0

    def sweep(self, rows: Array) -> tuple[Array, Array]:
        """Improve these alphas. Returns how far each was from its optimum, or past its bound."""
        cancellation.check()
        self.work += len(rows) / len(self.examples) * len(self._values) + _WORK_TO_START_A_SWEEP
        violations, slack = np.zeros((2, len(rows)))
        problem = self.examples, self._columns, self._values, self._penalty
        state = self.weights, self._bias, self._imbalance
        self._imbalance, _ = _sweep(*problem, *state, rows, violations, slack)
        return violations, slack

    def move_bias(self) -> float:
        """Take the multiplier's step, and return its size."""
        step = self._penalty * self._imbalance
        self._bias += step
        return float(abs(step))

    def balance(self, rows: Array, slack: Array, at_any_cost: bool) -> bool:
        """Make sum(label * alpha) exactly 0, without which SVMlight writes a wrong model.

        The examples that are nearest to their margins, by the `slack` of all `rows`, take up the
        excess. If they are too far, as with a small C, the bias jumps to them, and this is False.
        """
        labels, limits, alphas = (self.examples[name][rows] for name in ("label", "limit", "alpha"))
        excess = float(np.sum(labels * alphas))
        if not self._penalty or abs(excess) < _ROUNDING * limits.min():
            return True
        room, reach = np.where(labels * excess > 0, alphas, limits - alphas), 0.0
        if room[slack == 0].sum() < abs(excess):
            nearest = np.argsort(slack, kind="stable")
            enough = np.searchsorted(np.cumsum(room[nearest]), abs(excess) * (1 - _ROUNDING))
            reach = slack[nearest[enough]]
        if reach > _TOLERANCE and not at_any_cost:
            self._bias += np.sign(excess) * reach
            return False
        room *= slack <= reach
        alphas -= labels * excess * room / room.sum()
        self.examples["alpha"][rows] = alphas.clip(0, limits)
        return True


@compiled
def _read_ahead(examples: Array, columns: Array, values: Array, rows: Array) -> float:
    """Bring some rows into the processor's cache, where reads that depend on no other overlap.

    The sum means nothing. It is returned so that the compiler keeps the reads.
    """
    total = 0.0
    for row in rows:
        total += examples[row].start + examples[row].alpha
    for row in rows:
        start, end = np.int64(examples[row].start), np.int64(examples[row].end)
        for n in range(start, min(end, start + 64), 16):  # a cache line holds 16
            total += columns[n] + values[n]
    return total


@compiled
def _sweep(
    examples: Array,
    columns: Array,
    values: Array,
    penalty: float,
    weights: Array,
    bias: float,
    imbalance: float,
    rows: Array,
    violations: Array,
    slack: Array,
) -> tuple[float, float]:
    read = 0.0
    for place, row in enumerate(rows):
        if place % _READ_AHEAD == 0:
            read += _read_ahead(examples, columns, values, rows[place : place + _READ_AHEAD])
        example = examples[row]
        score = bias + penalty * imbalance
        for n in range(example.start, example.end):
            score += weights[columns[n]] * values[n]
        gradient = example.label * score - 1
        alpha = min(max(example.alpha - gradient / example.curvature, 0.0), example.limit)
        if alpha == example.alpha:
            slack[place] = abs(gradient)
            continue
        violations[place] = abs(gradient)
        step = (alpha - example.alpha) * example.label
        example.alpha = alpha
        imbalance += step
        for n in range(example.start, example.end):
            weights[columns[n]] += step * values[n]
    return imbalance, read
