"""The built-in solver: SVMlight's linear problem, solved without SVMlight and without files."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from harness.arrays import Array
from harness.errors import NoConvergence
from harness.parallel.threads import map_in_order
from harness.sparse import product
from harness.svmlight.model import Hyperplane
from harness.svmlight.options import LearnOptions
from harness.svmlight.problem import Problem

_TOLERANCE = 1e-3  # on each example's margin, as in SVMlight
_AT_A_BOUND = 1e-9  # as a share of an alpha's limit


class Optimum(NamedTuple):
    """The solution of a linear problem, in its dual and its primal form."""

    alphas: Array
    hyperplane: Hyperplane


def why_unsupported(options: LearnOptions) -> str:
    """The reason, if any, why these settings need SVMlight."""
    if options.kernel != "linear":
        return f"the built-in solver is linear, so kernel={options.kernel} needs SVMlight"
    if options.is_regression:
        return "the built-in solver only classifies, so regression needs SVMlight"
    return ""


@cache
def load() -> None:
    """Load the compiled code, which takes a third of a second, ahead of its use."""
    matrix = scipy.sparse.csr_array(np.eye(2, dtype=np.float32))
    solve(Problem(matrix, np.array([1, -1]), [], LearnOptions(), c=1))


def solve_each(problems: Sequence[Problem], threads: int) -> list[Optimum]:
    """Solve several problems side by side."""
    return list(map_in_order(solve, problems, threads))


def solve(problem: Problem) -> Optimum:
    """Solve a problem. Raises unless the solution meets the Karush-Kuhn-Tucker conditions."""
    from harness.svmlight.coordinate_descent import descend  # slow to import

    matrix, labels, limits = problem.matrix, problem.labels, problem.alpha_limits()
    alphas, weights = descend(matrix, labels, limits, problem.options.bias)
    lowest, highest = _bias_range(labels - product(matrix, weights), labels, alphas, limits)
    bias = (lowest + highest) / 2 if problem.options.bias else 0.0
    if not lowest - _TOLERANCE <= bias <= highest + _TOLERANCE:
        raise NoConvergence(
            "The built-in solver did not converge. A smaller c, or features on a like scale, "
            "may help."
        )
    return Optimum(alphas, Hyperplane(weights, bias))


def _bias_range(
    on_margin: Array, labels: Array, alphas: Array, limits: Array
) -> tuple[float, float]:
    """The lowest and the highest bias that suit all alphas.

    `on_margin` has, for each example, the bias that would put it exactly on its margin.
    """
    must_be_outside = alphas < limits * (1 - _AT_A_BOUND)
    must_be_inside = alphas > limits * _AT_A_BOUND
    is_floor = np.where(labels > 0, must_be_outside, must_be_inside)
    is_ceiling = np.where(labels > 0, must_be_inside, must_be_outside)
    return on_margin[is_floor].max(initial=-np.inf), on_margin[is_ceiling].min(initial=np.inf)
