"""The linear learners that come from scikit-learn: naive Bayes, maximum entropy, perceptron."""

from dataclasses import dataclass
from typing import Any

from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB

from harness.classifiers.base import Training
from harness.classifiers.learners.linear import FittedLinear, Linear
from harness.errors import HarnessError, SettingError
from harness.features.base import FittedFeatures
from harness.labels.scores import from_signed


class NaiveBayes(Linear):
    """Multinomial naive Bayes, with add-one smoothing."""

    libraries = ("scikit-learn",)
    takes_weights = True

    def describe_learner(self) -> str:
        return "Multinomial naive Bayes on"

    def fit(self, training: Training) -> FittedLinear:
        features, matrix = self.vectorise(training)
        if (matrix.data < 0).any():
            [name] = features.names(matrix.indices[matrix.data < 0][:1])
            raise HarnessError(f"Naive Bayes takes no values below 0, and {name!r} has one.")
        model = MultinomialNB(alpha=1).fit(
            matrix.astype(float), training.reviews.labels, sample_weight=training.reviews.weights
        )
        logs, priors = model.feature_log_prob_, model.class_log_prior_
        if len(priors) == 2:
            return FittedLinear(
                features, from_signed(logs[1] - logs[0]), from_signed(priors[1] - priors[0])
            )
        return FittedLinear(features, (logs - logs.mean(axis=0)).T, priors - priors.mean())


@dataclass(frozen=True)
class MaximumEntropy(Linear):
    """Logistic regression with a Gaussian prior."""

    c: float = 0.1

    libraries = ("scikit-learn",)
    takes_weights = True

    def describe_learner(self) -> str:
        return f"Maximum entropy (logistic regression, C = {self.c:g}) on"

    def check(self) -> None:
        super().check()
        if not self.c:
            raise SettingError("c must be above 0.", "c")

    def fit(self, training: Training) -> FittedLinear:
        features, matrix = self.vectorise(training)
        model = LogisticRegression(C=self.c, max_iter=2000)
        model.fit(
            matrix.astype(float), training.reviews.labels, sample_weight=training.reviews.weights
        )
        return _as_linear(features, model)


@dataclass(frozen=True)
class Perceptron(Linear):
    """The perceptron, plain or averaged."""

    averaged: bool = True
    epochs: int = 10

    libraries = ("scikit-learn",)
    takes_weights = True

    def describe_learner(self) -> str:
        return f"{'An averaged' if self.averaged else 'A'} perceptron on"

    def fit(self, training: Training) -> FittedLinear:
        features, matrix = self.vectorise(training)
        model = SGDClassifier(
            loss="perceptron",
            penalty=None,
            learning_rate="constant",
            eta0=1,
            max_iter=self.epochs,
            tol=None,
            average=self.averaged,
            random_state=training.seed,
        ).fit(matrix.astype(float), training.reviews.labels, sample_weight=training.reviews.weights)
        return _as_linear(features, model)


def _as_linear(features: FittedFeatures, model: Any) -> FittedLinear:
    if len(model.classes_) == 2:
        return FittedLinear(features, from_signed(model.coef_[0]), from_signed(model.intercept_[0]))
    return FittedLinear(features, model.coef_.T, model.intercept_)
