"""The unit of work, wherever it runs: fit one classifier on some reviews, and score others."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harness.arrays import Array
from harness.classifiers.base import Classifier, Fitted, Training
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError, TooLittleData
from harness.options import SVMLIGHT
from harness.parallel.memo import Memo
from harness.svmlight.runner import SVMLight
from harness.text.documents import Documents


class JobResult(NamedTuple):
    """A job's score matrix, its number of features, and its model if that was asked for."""

    scores: Array
    features: int
    fitted: Fitted | None = None
    memo: Memo | None = None  # a trial's work that the final fit can use


@dataclass(frozen=True)
class Job:
    """One fit and one scoring. A job is only data, so it can be sent to a worker."""

    classifier: Classifier
    training: Reviews
    scored: Documents
    seed: int
    fit_key: str  # a hash of all that the fitted model depends on
    cutoff_documents: Documents | None = None
    solver: str = SVMLIGHT
    is_trial: bool = False  # its scores only choose settings, so `svm_classify` is not needed
    returns_model: bool = False
    fitted: Fitted | None = None  # the model, if it is trained already
    scored_next: Documents | None = None  # by a later job on the same machine
    memo: Memo = field(default_factory=Memo)  # shared by jobs with the same training vectors

    def run(self, svmlight: SVMLight) -> JobResult:
        """Do the job on this machine."""
        fitted = self.fitted or self._fit(svmlight)
        scores = self._score(fitted, svmlight)
        if not np.isfinite(scores).all():
            raise HarnessError("Training diverged: its scores are not finite. Lower learning_rate.")
        is_returned = self.returns_model and not fitted.is_draft
        return JobResult(scores, len(fitted.features), fitted if is_returned else None)

    def _fit(self, svmlight: SVMLight) -> Fitted:
        if reason := self.classifier.why_unsuited(self.training):
            raise TooLittleData(reason)
        training = Training(
            self.training,
            self.seed,
            svmlight,
            self.cutoff_documents,
            self.solver,
            self.is_trial,
            is_kept=self.returns_model,
            to_score=None if self.is_trial else self.scored or self.scored_next,
            memo=self.memo,
        )
        return self.classifier.fit(training)

    def _score(self, fitted: Fitted, svmlight: SVMLight) -> Array:
        if not self.scored:
            return np.empty((0, len(self.training.classes)))
        if self.is_trial:
            return fitted.score(self.scored)
        return fitted.score_in_run(self.scored, svmlight)
