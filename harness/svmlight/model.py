"""Reads the linear model files that `svm_learn` writes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse

_HEADER_LINES = 11


class Hyperplane(NamedTuple):
    """A linear model."""

    weights: Array
    bias: float  # a score is weights · x + bias


def read_hyperplane(model: bytes, matrix: Sparse, comments: Sequence[str]) -> Hyperplane:
    """Add up a model's support vectors. Raises ValueError if it is cut short or not finite.

    Each support vector ends in the comment of its training row, so its numbers are taken from
    the training matrix instead of being parsed again.
    """
    *lines, unfinished = model.split(b"\n")
    if unfinished or len(lines) < _HEADER_LINES:
        raise ValueError("it is cut short")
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
    return Hyperplane(multipliers @ matrix, -threshold)
