"""Logistic regression by gradient descent, written out. docs/courses.md derives the gradients."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from harness.arrays import Array, Arrays, Sparse
from harness.classifiers.base import Training
from harness.classifiers.learners.linear import FittedLinear, Linear
from harness.corpus.reviews import Reviews
from harness.errors import SettingError
from harness.labels.classes import POSITIVE, Classes
from harness.labels.scores import from_signed
from harness.parallel import cancellation
from harness.results.details import CurvePoint, Details

_CURVE_POINTS = 25


@dataclass(frozen=True)
class Scaled:
    """A standardised matrix, kept implicit because (matrix - mean) / deviation is dense."""

    matrix: Sparse
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, matrix: Sparse, standardise: bool) -> "Scaled":
        """The matrix with its columns standardised, or else as it is."""
        matrix = matrix.astype(float)
        if not standardise:
            return cls(matrix, np.zeros(matrix.shape[1]), np.ones(matrix.shape[1]))
        mean = matrix.mean(axis=0)
        variance = matrix.power(2).mean(axis=0) - mean**2
        return cls(matrix, mean, np.sqrt(np.where(variance > 1e-12, variance, 1)))

    def unscaled(self, parameters: Array) -> Array:
        """The weights and bias that give the same scores on the matrix as it is."""
        weights = parameters[:-1] / self.deviation
        return np.append(weights, parameters[-1] - np.sum(weights * self.mean))


def scores(matrix: Sparse, parameters: Array) -> Array:
    """The logit of each row. The parameters are the weights, and then the bias."""
    return np.asarray(matrix @ parameters[:-1] + parameters[-1])


def cross_entropy(z: Array, is_positive: Array) -> float:
    """The mean loss of these logits."""
    return float(np.mean(np.logaddexp(0, z) - is_positive * z))


def gradient(data: Scaled, is_positive: Array, parameters: Array) -> Array:
    """The gradient of the mean cross-entropy, with respect to the weights and the bias."""
    probabilities = expit(scores(data.matrix, data.unscaled(parameters)))
    errors = (probabilities - is_positive) / len(is_positive)
    by_weight = (errors @ data.matrix - errors.sum() * data.mean) / data.deviation
    return np.append(by_weight, errors.sum())


@dataclass(frozen=True)
class FittedLogistic(FittedLinear):
    """The final weights, and those of some epochs on the way, for the learning curves."""

    epochs: Array
    history: Array  # for each of those epochs, the weights and then the bias

    def details(self, scored: dict[str, Reviews]) -> Details:
        curves = []
        for split in ("train", "validation"):
            if split not in scored:
                continue
            matrix = self.features.transform(scored[split].documents)
            is_positive = scored[split].labels == POSITIVE
            for epoch, parameters in zip(self.epochs.tolist(), self.history):
                z = scores(matrix, parameters)
                accuracy = float(np.mean((z > 0) == is_positive))
                curves.append(CurvePoint(split, epoch, cross_entropy(z, is_positive), accuracy))
        return replace(super().details(scored), curves=curves, list_errors=True)

    def run_arrays(self) -> Arrays:
        return {"epochs": self.epochs, "history": self.history}


@dataclass(frozen=True)
class Logistic(Linear):
    """Logistic regression by full-batch gradient descent, with momentum."""

    learning_rate: float = 0.1
    momentum: float = 0.0
    scale: bool = True
    epochs: int = 300

    takes_many_classes = False

    def describe_learner(self) -> str:
        return f"Logistic regression, by {self.epochs} steps of gradient descent, on"

    def check(self) -> None:
        super().check()
        if not (0 < self.learning_rate <= 1e6 and self.momentum < 1):
            raise SettingError(
                "learning_rate must be above 0 (up to 1e6), and momentum below 1.",
                "learning_rate",
                "momentum",
            )

    def fit(self, training: Training) -> FittedLogistic:
        features, matrix = self.vectorise(training)
        data, is_positive = Scaled.of(matrix, self.scale), training.reviews.labels == POSITIVE
        parameters, velocity = np.zeros((2, matrix.shape[1] + 1))
        shown = np.unique(np.linspace(0, self.epochs, _CURVE_POINTS + 1).astype(int))
        history = [data.unscaled(parameters)]
        for epoch in range(1, self.epochs + 1):
            cancellation.check()
            velocity = self.momentum * velocity + gradient(data, is_positive, parameters)
            parameters -= self.learning_rate * velocity
            if epoch in shown:
                history.append(data.unscaled(parameters))
        weights, bias = from_signed(history[-1][:-1]), from_signed(history[-1][-1])
        return FittedLogistic(features, weights, bias, shown, np.array(history))

    def restore(self, arrays: Arrays, classes: Classes) -> FittedLinear:
        linear = super().restore(arrays, classes)
        if "history" not in arrays:  # a saved model
            return linear
        curves = arrays["epochs"], arrays["history"]
        return FittedLogistic(linear.features, linear.weights, linear.bias, *curves)
