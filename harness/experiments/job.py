"""The unit of work, wherever it runs: one classifier, fitted on some reviews, scoring others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from harness.arrays import Array
from harness.classifiers.base import Classifier, Fitted, Training
from harness.corpus.documents import Documents, Labelled
from harness.errors import HarnessError, TooLittleData
from harness.svmlight.runner import SVMLight


class Scored(NamedTuple):
    """A score for each document, and the number of features behind them."""

    scores: Array
    features: int


@dataclass(frozen=True)
class Job:
    """Features, training and scores. It is all data, so it can travel to a worker."""

    classifier: Classifier
    reviews: Labelled
    seed: int
    cutoff_documents: Documents | None
    scored: Documents
    is_trial: bool  # whose scores only choose, and so need not come from `svm_classify`
    fitted: Fitted | None = None  # if it was trained before

    def run(self, svmlight: SVMLight, on_fit: Callable[[Fitted], None] | None) -> Scored:
        """Do the job. `on_fit` is handed the trained classifier before that scores."""
        if self.is_trial and not on_fit:
            svmlight = replace(svmlight, models_are_kept=False)
        fitted = self.fitted or self._fit(svmlight)
        if on_fit:
            on_fit(fitted)
        if not self.scored:
            scores = np.empty(0)
        elif self.is_trial:
            scores = fitted.score(self.scored)
        else:
            scores = fitted.score_in_run(self.scored, svmlight)
        if not np.isfinite(scores).all():
            raise HarnessError("Training diverged: its scores are not finite. Lower learning_rate.")
        return Scored(scores, len(fitted.features))

    def _fit(self, svmlight: SVMLight) -> Fitted:
        if reason := self.classifier.why_unsuited(self.reviews):
            raise TooLittleData(reason)
        training = Training(self.reviews, self.seed, svmlight, self.cutoff_documents)
        return self.classifier.fit(training)
