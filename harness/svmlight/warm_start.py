"""Warm starts: when a linear problem gets one, and the check that it reached the optimum."""

import numpy as np

from harness.arrays import Array, Sparse, distinct
from harness.sparse import squared_lengths
from harness.svmlight.options import LearnOptions

_LARGE_FROM_EXAMPLES = 2_500  # so that a class's models are exactly those of SVMlight by hand
_LARGE_FROM_WORK = 10**9  # examples times values, which the time from zero goes by
_TOLERANCE = 0.02  # twice the loosest that SVMlight is allowed


def is_large(matrix: Sparse, is_kept: bool = True) -> bool:
    """Whether a warm start saves more time than it takes to compute."""
    examples: int = matrix.shape[0]
    pays = examples * int(matrix.nnz) >= _LARGE_FROM_WORK
    return pays and (examples >= _LARGE_FROM_EXAMPLES or not is_kept)


def alpha_limits(
    matrix: Sparse, labels: Array, costs: Array | None, options: LearnOptions
) -> Array:
    """The upper bound on each alpha, as SVMlight computes it."""
    c = options.c or np.sqrt(squared_lengths(matrix)).mean() ** -2
    limits = c * np.where(labels > 0, options.j or 1, 1.0)
    return np.asarray(limits if costs is None else limits * costs)


def format_alphas(alphas: Array, limits: Array) -> bytes:
    """The file for `-y`. Alphas at their limit are a little above it, for SVMlight to clip."""
    given = np.where(alphas < limits, alphas, limits * 1.001)
    values = distinct(given)
    spelled = np.array([b"%.12g\n" % value for value in values.tolist()], object)
    return b"".join(spelled[np.searchsorted(values, given)].tolist())


def is_optimal(multipliers: Array, margins: Array, limits: Array, has_bias: bool) -> bool:
    """Whether a solution meets the Karush-Kuhn-Tucker conditions."""
    alphas = np.abs(multipliers)
    is_too_near = (alphas < limits * (1 - 1e-5)) & (margins < 1 - _TOLERANCE)
    is_too_far = (alphas > limits * 1e-9) & (margins > 1 + _TOLERANCE)
    is_balanced = not has_bias or abs(multipliers.sum()) <= 1e-6 * alphas.sum()
    is_past_limit = alphas > limits * (1 + 1e-5)
    return bool(is_balanced and not (is_too_near | is_too_far | is_past_limit).any())
