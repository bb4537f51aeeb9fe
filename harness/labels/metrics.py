"""Measures of a classifier's answers. Labels and answers are class indices."""

import numpy as np

from harness.arrays import Array
from harness.labels.classes import TIE


def confusion_matrix(
    truth: Array, answers: Array, classes: int, weights: Array | None = None
) -> Array:
    """A row for each true class, and a column for each answer. The last column counts ties."""
    columns = np.where(answers == TIE, classes, answers)
    cells = truth.astype(int) * (classes + 1) + columns
    counts = np.bincount(cells, weights, minlength=classes * (classes + 1))
    return counts.reshape(classes, classes + 1)


def f1_scores(confusion: Array) -> Array:
    """Each class's F1, or NaN for one that is neither the truth nor the answer for any review."""
    both = confusion.sum(axis=1) + confusion.sum(axis=0)[:-1]
    return np.asarray(2 * confusion.diagonal() / np.where(both, both, np.nan))


def macro_f1(confusion: Array) -> float:
    """The mean of the classes' F1."""
    return float(np.nanmean(f1_scores(confusion)))


def roc_auc(is_second: Array, scores: Array) -> float:
    """The chance that a review of the second class outscores one of the first. A draw is half."""
    firsts, seconds = np.sort(scores[~is_second]), scores[is_second]
    below = np.searchsorted(firsts, seconds, "left") + np.searchsorted(firsts, seconds, "right")
    return float(below.sum() / (2 * len(firsts) * len(seconds)))
