"""Reduces any number of classes to problems that SVMlight can solve."""

import re
from typing import Literal, NamedTuple

import numpy as np

from harness.arrays import Array
from harness.labels.classes import UNLABELLED, Classes
from harness.storage.hashing import digest

Strategy = Literal["rest", "thresholds", "regression"]


class Reduction(NamedTuple):
    """Binary or regression problems, and how their outputs give each class a score."""

    classes: Classes
    problems: list[str]  # as their folders are named; two classes are one problem with no name
    targets: Array  # for each problem, SVMlight's label for each class
    table: Array  # maps the problems' outputs to class scores; the last row is the bias

    def labellings(self, labels: Array) -> list[Array]:
        """For each problem, SVMlight's label for each review. An unlabelled one gets 0."""
        return [np.where(labels == UNLABELLED, 0, targets[labels]) for targets in self.targets]

    def scores(self, outputs: Array) -> Array:
        """The score matrix, given a column of outputs from each problem."""
        return np.asarray(outputs @ self.table[:-1] + self.table[-1])


def reduce(classes: Classes, strategy: Strategy = "rest") -> Reduction:
    """Reduce by one-vs-rest, by thresholds between neighbouring ratings, or by regression."""
    count = len(classes)
    if count == 2:
        return Reduction(classes, [""], np.array([[-1, 1]]), np.array([[0.0, 1.0], [0, 0]]))
    if strategy == "rest":
        names = [_folder_name("is", name) for name in classes.names]
        return Reduction(classes, names, 2 * np.eye(count, dtype=int) - 1, np.eye(count + 1, count))
    if strategy == "thresholds":
        # A rating's score is the sum of the thresholds below it, less the mean of all such sums.
        is_above = np.triu(np.ones((count - 1, count), int), 1)
        table = np.vstack([is_above - is_above.mean(axis=1, keepdims=True), np.zeros(count)])
        names = [_folder_name("above", name) for name in classes.names[:-1]]
        return Reduction(classes, names, 2 * is_above - 1, table)
    # The rating that is nearest to the output has the highest score.
    ratings = np.array(classes.ratings)
    away = ratings - ratings.mean()
    table = np.array([away, -away * ratings.mean() - away**2 / 2])
    return Reduction(classes, ["regression"], ratings[None], table)


def _folder_name(word: str, label: str) -> str:
    safe = re.sub(r"[^\w.+-]", "_", label)[:40]
    return f"{word}_{safe}" if safe == label else f"{word}_{safe}-{digest(label)[:8]}"
