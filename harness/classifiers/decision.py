"""Turns a classifier's scores into predicted classes and calibrated probabilities.

All that is learned here comes from held-out reviews, which the classifier was not trained on.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from harness.arrays import Array, Arrays
from harness.errors import HarnessError
from harness.labels.classes import TIE, Classes
from harness.labels.metrics import confusion_matrix, macro_f1
from harness.labels.scores import shown_columns

FEWEST_TO_CALIBRATE = 10
_FEWEST_FOR_OWN_TEMPERATURE = 30  # answers of one class
_FEWEST_TO_STACK = 20  # reviews for each class
_STACK_PENALTY = 0.3
_OFFSETS_TRIED, _SWEEPS = 60, 2
_SAVED_NAMES = ("stack", "offsets", "sharpness")


class HeldOut(NamedTuple):
    """The score matrix of some held-out reviews, and their true labels."""

    scores: Array
    labels: Array
    weights: Array | None = None


@dataclass(frozen=True)
class Decision:
    """The rule that picks each review's class. By default, the first highest score wins."""

    classes: Classes
    can_tie: bool = False  # scores that are all 0 are a tie, or the middle one of three classes
    stack: Array | None = None  # a logistic regression on the scores, with its biases last
    offsets: Array | None = None  # added to each class's score, for a better macro F1
    inverse_temperature: Array | None = None  # of the softmax, for each predicted class

    @classmethod
    def restore(cls, classes: Classes, can_tie: bool, arrays: Arrays) -> Self:
        """The decision that `to_arrays` saved."""
        return cls(classes, can_tie, *map(arrays.get, _SAVED_NAMES))

    def answers(self, scores: Array) -> Array:
        """Each review's class index, or TIE."""
        if self.can_tie and len(self.classes) == 2:
            return np.where(scores.any(axis=1), self.best_classes(scores), TIE)
        return self.best_classes(scores)

    def best_classes(self, scores: Array) -> Array:
        """Each review's class index. A tie goes to the first of two, or to the middle of three."""
        best = self.adjusted(scores).argmax(axis=1)
        if self.can_tie:
            return np.where(scores.any(axis=1), best, (len(self.classes) - 1) // 2)
        return np.asarray(best)

    def adjusted(self, scores: Array) -> Array:
        """The scores after stacking and offsets. The highest in each row wins."""
        columns = self._stacked_scores(scores)
        return columns if self.offsets is None else columns + self.offsets

    def shown(self, scores: Array) -> Array:
        """One score for each review: the signed score of two classes, or that of its answer."""
        columns = shown_columns(self.best_classes(scores), len(self.classes))
        return np.asarray(scores[np.arange(len(scores)), columns])

    def probabilities(self, scores: Array) -> Array:
        """A row for each review, and a column for each class."""
        if self.inverse_temperature is None:
            raise HarnessError(
                "This model has no probabilities, which are calibrated on held-out reviews. Train "
                f"it again with a validation split of {FEWEST_TO_CALIBRATE} reviews or more, as "
                "--split 90/10/0 gives."
            )
        columns = self._stacked_scores(scores)
        return _softmax(columns * self.inverse_temperature[columns.argmax(axis=1), None])

    def confusion(self, held: HeldOut) -> Array:
        """The confusion matrix of the answers on some reviews."""
        return confusion_matrix(
            held.labels, self.answers(held.scores), len(self.classes), held.weights
        )

    def stacked(self, held: HeldOut) -> Self:
        """Add a logistic regression that combines the scores of all classes."""
        if len(held.labels) < _FEWEST_TO_STACK * len(self.classes):
            return self
        return replace(self, stack=_fit_stack(held.scores, self._targets(held)))

    def tuned_for_macro_f1(self, held: HeldOut) -> Self:
        """Add the offsets that maximise macro F1 on some reviews, by coordinate ascent."""
        columns = self._stacked_scores(held.scores)
        offsets = np.zeros(len(self.classes))
        for index in [1] if len(offsets) == 2 else [*range(len(offsets))] * _SWEEPS:
            offsets[index] += _best_shift(held._replace(scores=columns + offsets), index)
        return replace(self, offsets=offsets)

    def calibrated(self, held: HeldOut) -> Self:
        """Add temperature scaling for each predicted class. It never changes an answer."""
        if len(held.labels) < FEWEST_TO_CALIBRATE:
            return self
        columns, targets = self._stacked_scores(held.scores), self._targets(held)
        inverse_temperature = np.full(len(self.classes), _fit_inverse_temperature(columns, targets))
        for index in range(len(self.classes)):
            rows = columns.argmax(axis=1) == index
            if rows.sum() >= _FEWEST_FOR_OWN_TEMPERATURE:
                inverse_temperature[index] = _fit_inverse_temperature(columns[rows], targets[rows])
        return replace(self, inverse_temperature=inverse_temperature)

    def to_arrays(self) -> Arrays:
        """The learned arrays, by the names that saved models use."""
        learned = zip(_SAVED_NAMES, (self.stack, self.offsets, self.inverse_temperature))
        return {name: array for name, array in learned if array is not None}

    def _stacked_scores(self, scores: Array) -> Array:
        return scores if self.stack is None else scores @ self.stack[:-1] + self.stack[-1]

    def _targets(self, held: HeldOut) -> Array:
        """One-hot labels, smoothed by one review's weight as in Platt scaling, and weighted."""
        count, classes = len(held.labels), len(self.classes)
        is_true = np.eye(classes)[held.labels]
        smoothed = np.asarray((count * is_true + 1 / classes) / (count + 1))
        if held.weights is None:
            return smoothed
        return np.asarray(smoothed * (held.weights / held.weights.mean())[:, None])


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def _fit_inverse_temperature(columns: Array, targets: Array) -> float:
    """The factor on the scores that minimises cross-entropy, by bisection on its slope."""
    low, high = np.array([1e-3, 1e3]) / (np.ptp(columns, axis=1).mean() or 1)
    weights = targets.sum(axis=1, keepdims=True)
    for _ in range(20):
        middle = np.sqrt(low * high)
        slope = np.sum((weights * _softmax(middle * columns) - targets) * columns)
        low, high = (low, middle) if slope > 0 else (middle, high)
    return float(middle)


def _fit_stack(scores: Array, targets: Array) -> Array:
    """Fit a logistic regression on the class scores, regularised towards picking the highest."""
    from scipy.optimize import minimize  # slow to import, and two classes need none of it

    classes, inverse_temperature = scores.shape[1], _fit_inverse_temperature(scores, targets)
    inputs = np.column_stack([inverse_temperature * scores, np.ones(len(scores))])
    plain, penalty = np.eye(classes + 1, classes), _STACK_PENALTY * classes**2

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(plain.shape)
        probabilities = _softmax(inputs @ (plain + change))
        loss = -np.sum(targets * np.log(probabilities + 1e-300)) + penalty * np.sum(change**2) / 2
        errors = targets.sum(axis=1, keepdims=True) * probabilities - targets
        return loss, (inputs.T @ errors + penalty * change).ravel()

    best = minimize(loss_and_gradient, np.zeros(plain.size), jac=True, method="L-BFGS-B").x
    stack = plain + best.reshape(plain.shape)
    stack[:-1] *= inverse_temperature
    return np.asarray(stack)


def _best_shift(held: HeldOut, index: int) -> float:
    """The shift of one class's scores that gives the best macro F1; of equals, the smallest."""
    columns, truth, weights = held
    others = np.where(np.arange(columns.shape[1]) == index, -np.inf, columns)
    rival, lag = others.argmax(axis=1), others.max(axis=1) - columns[:, index]
    # A rare class gains or loses only among its own reviews, so half of the shifts come from those.
    shares = np.linspace(0, 1, _OFFSETS_TRIED // 2)
    own = lag[truth == index] if (truth == index).any() else lag
    shifts = sorted([0, *np.quantile(lag, shares), *np.quantile(own, shares)], key=abs)

    def merit(shift: float) -> float:
        answers = np.where(lag < shift, index, rival)
        return macro_f1(confusion_matrix(truth, answers, columns.shape[1], weights))

    return float(max(shifts, key=merit))
