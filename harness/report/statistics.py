"""Intervals and tests."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean, stdev

from harness.report.tables.table import Row

SIGNIFICANCE = 0.05
_Z = 1.959963984540054  # for 95%


def wilson(right: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a proportion."""
    centre = right + _Z**2 / 2
    reach = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
    return max(0, (centre - reach) / (total + _Z**2)), min(1, (centre + reach) / (total + _Z**2))


def percent(part: float, whole: float = 1) -> float:
    """A share as a percentage, to two decimals."""
    return round(100 * float(part) / whole, 2)


def rate(name: str, right: int, total: int) -> Row:
    """The columns for a percentage and its interval."""
    low, high = wilson(right, total)
    return {name: percent(right, total), f"{name}_low": percent(low), f"{name}_high": percent(high)}


def spread_of(shares: Sequence[float]) -> Row:
    """The columns for the mean, standard deviation and range of some accuracies."""
    return {
        "mean": percent(fmean(shares)),
        "deviation": percent(stdev(shares)) if len(shares) > 1 else None,
        "lowest": percent(min(shares)),
        "highest": percent(max(shares)),
    }


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided test, from the reviews that just one of two classifiers got right."""
    count, fewer = only_first + only_second, min(only_first, only_second)
    log_ways = accumulate((math.log((count - n) / (n + 1)) for n in range(fewer)), initial=0.0)
    return min(1.0, 2 * sum(math.exp(ways - count * math.log(2)) for ways in log_ways))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values for their number, by Holm's step-down method."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, n in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[n] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[n]))
    return adjusted


def corrected_t(values: Sequence[float], folds: int) -> tuple[float, float, float]:
    """The corrected resampled t-test: the mean, its 95% interval's half-width, and p against 0.

    The folds share most of their training reviews, so the variance does not shrink as their number
    grows (Nadeau and Bengio 2003; Bouckaert and Frank 2004).
    """
    from scipy.special import stdtr, stdtrit  # slow to import, and only repeats need it

    mean, freedom = fmean(values), len(values) - 1
    error = stdev(values) * math.sqrt(1 / len(values) + 1 / (folds - 1))
    p = 2 * float(stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)
    return mean, error * float(stdtrit(freedom, 0.975)), p
