"""Intervals and tests."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean, stdev

import numpy as np
import scipy

from harness.arrays import Array
from harness.report.tables.table import Row

SIGNIFICANCE = 0.05
_Z = 1.959963984540054  # for 95%
_MOST_GROUPS_FOR_EXACT_TEST = 500  # with more, the normal approximation is as good


def wilson(right: float, total: float, z: float = _Z) -> tuple[float, float]:
    """The Wilson score interval of a proportion, by default at 95%."""
    centre = right + z**2 / 2
    reach = z * math.sqrt(right * (total - right) / total + z**2 / 4)
    return max(0, (centre - reach) / (total + z**2)), min(1, (centre + reach) / (total + z**2))


def clustered_wilson(is_right: Array, groups: Array) -> tuple[float, float]:
    """The 95% Wilson interval at the effective sample size of grouped reviews.

    That size comes from the variance between groups, with Student's t for their number (Korn and
    Graubard 1998).
    """
    sizes, share = np.bincount(groups), float(is_right.mean())
    count = len(sizes)
    if count < 2:
        return 0, 1
    residuals = np.bincount(groups, is_right) - share * sizes
    variance = count / (count - 1) * float(np.sum(residuals**2)) / len(groups) ** 2
    effective = min(share * (1 - share) / variance, len(groups)) if variance > 1e-12 else count
    return wilson(share * effective, effective, float(scipy.special.stdtrit(count - 1, 0.975)))


def percent(part: float, whole: float = 1) -> float:
    """A share as a percentage, to two decimals."""
    return round(100 * float(part) / whole, 2)


def rate(name: str, right: int, total: int) -> Row:
    """The columns for a percentage and its interval."""
    low, high = wilson(right, total)
    return {name: percent(right, total), f"{name}_low": percent(low), f"{name}_high": percent(high)}


def answer_rate(name: str, is_right: Array, groups: Array | None) -> Row:
    """The columns for the percentage of right answers, with an interval that allows for groups."""
    row = rate(name, int(is_right.sum()), len(is_right))
    if groups is not None:
        low, high = clustered_wilson(is_right, groups)
        row |= {f"{name}_low": percent(low), f"{name}_high": percent(high)}
    return row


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


def sign_flip_test(leads: Array) -> float:
    """The two-sided permutation test on each group's lead in right answers.

    With one review in each group, it is McNemar's exact test.
    """
    sizes, lead = np.abs(leads[leads != 0]).astype(int), abs(int(leads.sum()))
    if len(sizes) > _MOST_GROUPS_FOR_EXACT_TEST:
        return math.erfc(lead / math.sqrt(2 * float(np.sum(sizes**2))))
    chances = np.ones(1)  # of each sum of the sizes that get a plus sign
    for size in sizes.tolist():
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - sizes.sum()
    return min(1.0, float(chances[np.abs(totals) >= lead].sum()))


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
    mean, freedom = fmean(values), len(values) - 1
    error = stdev(values) * math.sqrt(1 / len(values) + 1 / (folds - 1))
    p = 2 * float(scipy.special.stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)
    return mean, error * float(scipy.special.stdtrit(freedom, 0.975)), p


def gain_with_margin(larger: Array, smaller: Array, groups: Array | None) -> tuple[float, float]:
    """The gain in accuracy of one model over several, and its 95% interval's half-width.

    `larger` and each row of `smaller` say which reviews a model got right. The interval allows
    both for the reviews that were scored, and for the spread between the models of `smaller`.
    """
    gains = larger - smaller.mean(axis=0)
    residuals = np.bincount(
        np.arange(len(gains)) if groups is None else groups, gains - gains.mean()
    )
    variance = np.sum(residuals**2) / len(gains) ** 2 * len(residuals) / max(len(residuals) - 1, 1)
    if len(smaller) > 1:
        variance += smaller.mean(axis=1).var(ddof=1) / len(smaller)
    return float(gains.mean()), _Z * math.sqrt(variance)
