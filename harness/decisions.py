"""From a classifier's scores to its answers, and to their probabilities.

Two classes have one score a review, above 0 for the second. More have a score for each class.
What is learned here comes from held-out reviews, which the classifier was not trained on.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from harness.arrays import Array, Arrays
from harness.classes import UNKNOWN, Classes
from harness.errors import HarnessError
from harness.metrics import confusion_matrix, macro_f1

FEWEST_TO_CALIBRATE = 10
_FEWEST_FOR_OWN_SHARPNESS = 30  # answers of one class
_FEWEST_TO_STACK = 20  # reviews for each class
_STACK_PENALTY = 0.3
_OFFSETS_TRIED, _SWEEPS = 60, 2
_LEARNED = ("stack", "offsets", "sharpness")


class HeldOut(NamedTuple):
    """The scores of some held-out reviews, and the codes of their true classes."""

    scores: Array
    labels: Array


@dataclass(frozen=True)
class Decision:
    """By default the highest score wins, and a two-class score of 0 is the first class."""

    classes: Classes
    can_tie: bool = False  # a score of 0 is a tie, or the middle one of three classes
    stack: Array | None = None  # a logistic regression on the scores, with its biases last
    offsets: Array | None = None  # added to each class's score, for a better macro F1
    sharpness: Array | None = None  # for each answer, the inverse of its softmax's temperature

    def answers(self, scores: Array) -> Array:
        """The code of each review's class, or 0 for a tie."""
        codes = self.classes.codes[self.indices(scores)]
        return np.where(scores == 0, UNKNOWN, codes) if self.can_tie and scores.ndim == 1 else codes

    def indices(self, scores: Array) -> Array:
        """The place of each review's class among the classes."""
        best = self.deciding_scores(scores).argmax(axis=1)
        return np.where(scores.any(axis=1), best, 1) if self.can_tie and scores.ndim > 1 else best

    def deciding_scores(self, scores: Array) -> Array:
        """A column for each class, with all that has been learned applied. The highest wins."""
        columns = self._columns(scores)
        return columns if self.offsets is None else columns + self.offsets

    def shown(self, scores: Array) -> Array:
        """One score for each review: with more than two classes, that of its answer."""
        return scores if scores.ndim == 1 else scores[np.arange(len(scores)), self.indices(scores)]

    def probabilities(self, scores: Array) -> Array:
        """A row for each review, and a column for each class."""
        if self.sharpness is None:
            raise HarnessError(
                "This model has no probabilities, which are calibrated on held-out reviews. Train "
                f"it again with a validation split of {FEWEST_TO_CALIBRATE} reviews or more, as "
                "--split 90/10/0 gives."
            )
        columns = self._columns(scores)
        return _softmax(columns * self.sharpness[columns.argmax(axis=1), None])

    def confusion(self, held: HeldOut) -> Array:
        """The confusion matrix of its answers on these reviews."""
        answers = self.answers(held.scores)
        places = np.where(answers == UNKNOWN, len(self.classes), self.classes.indices(answers))
        return confusion_matrix(self.classes.indices(held.labels), places, len(self.classes))

    def stacked(self, held: HeldOut) -> Self:
        """With a logistic regression that weighs each class's score against all the others."""
        if len(held.labels) < _FEWEST_TO_STACK * len(self.classes):
            return self
        return replace(self, stack=_fit_stack(held.scores, self._targets(held)))

    def tuned_for_macro_f1(self, held: HeldOut) -> Self:
        """With the offsets that give these reviews the best macro F1, found a class at a time."""
        columns, truth = self._columns(held.scores), self.classes.indices(held.labels)
        offsets = np.zeros(len(self.classes))
        for index in [1] if len(offsets) == 2 else [*range(len(offsets))] * _SWEEPS:
            offsets[index] += _best_shift(columns + offsets, truth, index)
        return replace(self, offsets=offsets)

    def calibrated(self, held: HeldOut) -> Self:
        """With temperature scaling, for each answer apart. It never changes the likeliest class."""
        if len(held.labels) < FEWEST_TO_CALIBRATE:
            return self
        columns, targets = self._columns(held.scores), self._targets(held)
        sharpness = np.full(len(self.classes), _fit_sharpness(columns, targets))
        for index in range(len(self.classes)):
            rows = columns.argmax(axis=1) == index
            if rows.sum() >= _FEWEST_FOR_OWN_SHARPNESS:
                sharpness[index] = _fit_sharpness(columns[rows], targets[rows])
        return replace(self, sharpness=sharpness)

    def to_arrays(self) -> Arrays:
        """What it has learned."""
        return {name: getattr(self, name) for name in _LEARNED if getattr(self, name) is not None}

    def _columns(self, scores: Array) -> Array:
        if scores.ndim == 1:
            return np.column_stack([np.zeros(len(scores)), scores])
        return scores if self.stack is None else scores @ self.stack[:-1] + self.stack[-1]

    def _targets(self, held: HeldOut) -> Array:
        """The true classes, with one review's worth of doubt, as Platt's method has it."""
        count, classes = len(held.labels), len(self.classes)
        is_true = np.eye(classes)[self.classes.indices(held.labels)]
        return np.asarray((count * is_true + 1 / classes) / (count + 1))


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def _fit_sharpness(columns: Array, targets: Array) -> float:
    """The factor with the least cross-entropy, by bisection on the slope of that."""
    low, high = np.array([1e-3, 1e3]) / (np.ptp(columns, axis=1).mean() or 1)
    for _ in range(20):
        middle = np.sqrt(low * high)
        slope = np.sum((_softmax(middle * columns) - targets) * columns)
        low, high = (low, middle) if slope > 0 else (middle, high)
    return float(middle)


def _fit_stack(scores: Array, targets: Array) -> Array:
    """A penalty holds it near the plain rule, the more firmly the more classes there are."""
    from scipy.optimize import minimize  # slow to import, and two classes need none of it

    classes, sharpness = scores.shape[1], _fit_sharpness(scores, targets)
    inputs = np.column_stack([sharpness * scores, np.ones(len(scores))])
    plain, penalty = np.eye(classes + 1, classes), _STACK_PENALTY * classes**2

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(plain.shape)
        probabilities = _softmax(inputs @ (plain + change))
        loss = -np.sum(targets * np.log(probabilities + 1e-300)) + penalty * np.sum(change**2) / 2
        return loss, (inputs.T @ (probabilities - targets) + penalty * change).ravel()

    best = minimize(loss_and_gradient, np.zeros(plain.size), jac=True, method="L-BFGS-B").x
    return np.asarray((plain + best.reshape(plain.shape)) * np.c_[[sharpness] * classes + [1]])


def _best_shift(columns: Array, truth: Array, index: int) -> float:
    """What to add to one class's scores for the best macro F1; of equals, the least."""
    others = np.where(np.arange(columns.shape[1]) == index, -np.inf, columns)
    rival, lag = others.argmax(axis=1), others.max(axis=1) - columns[:, index]
    # A rare class gains or loses only among its own reviews, so half of the shifts come from those.
    shares = np.linspace(0, 1, _OFFSETS_TRIED // 2)
    own = lag[truth == index] if (truth == index).any() else lag
    shifts = sorted([0, *np.quantile(lag, shares), *np.quantile(own, shares)], key=abs)

    def merit(shift: float) -> float:
        answers = np.where(lag < shift, index, rival)
        return macro_f1(confusion_matrix(truth, answers, columns.shape[1]))

    return float(max(shifts, key=merit))
