"""Warm starts: which problems get one, what the others cost, and the check of the optimum."""

import numpy as np

from harness.arrays import Array, distinct
from harness.parallel.pace import duration
from harness.svmlight.builtin import why_unsupported
from harness.svmlight.options import LearnOptions
from harness.svmlight.problem import Problem

_KEPT_FROM_EXAMPLES = 2_500  # so that a class's models are exactly those of SVMlight by hand
# Work is examples times values, which the time from zero goes by.
_START_FROM_WORK, _SHORTCUT_FROM_WORK = 10**9, 10**8
_KERNEL_SECONDS, _REGRESSION_SECONDS = 1e-8, 3e-10  # for a unit of work, on an ordinary core
_SLOW_FROM_SECONDS = 120
_TOLERANCE = 0.02  # twice the loosest that SVMlight is allowed


def gets_start(problem: Problem, is_kept: bool) -> bool:
    """Whether a warm start saves `svm_learn` more time than it takes to compute."""
    is_left_as_by_hand = is_kept and len(problem.labels) < _KEPT_FROM_EXAMPLES
    return _has_work(problem, _START_FROM_WORK) and not is_left_as_by_hand


def stops_at_start(problem: Problem) -> bool:
    """Whether a search's trial is quicker with the built-in solver alone."""
    return _has_work(problem, _SHORTCUT_FROM_WORK)


def why_slow(examples: int, values: int, options: LearnOptions) -> str:
    """A warning, if a problem of this size gets no start and will take minutes or more."""
    has_kernel = options.kernel != "linear"
    seconds = examples * values * (_KERNEL_SECONDS if has_kernel else _REGRESSION_SECONDS)
    if seconds < _SLOW_FROM_SECONDS or not why_unsupported(options):
        return ""
    sample = int(float(f"{examples * (_SLOW_FROM_SECONDS / 2 / seconds) ** 0.5:.1g}"))
    return (
        f"one fit may take {duration(seconds)} or more, since with "
        f"{'a kernel' if has_kernel else 'regression'} SVMlight's time grows with the square of "
        f"the {examples:,} examples. {'kernel=linear' if has_kernel else 'multiclass=thresholds'} "
        f"is far quicker, and so is a sample of {sample:,}"
    )


def _has_work(problem: Problem, least: int) -> bool:
    work = len(problem.labels) * int(problem.matrix.nnz)
    return work >= least and not why_unsupported(problem.options)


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
