"""The unit of work and of reuse: one classifier, fitted on some reviews, scoring others."""

from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Arrays
from harness.classifiers.base import Fitted, Training
from harness.classifiers.candidates import Candidate
from harness.corpus.documents import Documents
from harness.errors import HarnessError, TooLittleData
from harness.store import Store, digest


class Scored(NamedTuple):
    """A score for each document, and the number of features behind them."""

    scores: Array
    features: int


class Job:
    """One fit, made only if scores that are not yet stored need it. `fits` keeps it."""

    def __init__(
        self, candidate: Candidate, training: Training, scores: Store, fits: Store | None
    ) -> None:
        self._classifier, self._training = candidate.classifier, training
        self._scores, self._fits = scores, fits
        self._fitted: Fitted | None = None
        cutoffs = training.cutoff_documents.digest if training.cutoff_documents else None
        self.key = digest(candidate.key, training.reviews.digest, cutoffs, training.seed)

    @property
    def fitted(self) -> Fitted:
        """The trained classifier, from the store if it is there."""
        if self._fitted is None:
            stored = self._fits.get(self.key) if self._fits else None
            self._fitted = self._classifier.restore(stored) if stored else self._fit()
        return self._fitted

    def score(self, documents: Documents) -> Scored:
        """The documents' scores, from the store if they are there."""
        key = digest(self.key, documents.digest)
        stored = self._scores.remember(key, lambda: self._score(documents))
        return Scored(stored["scores"], int(stored["features"]))

    def _fit(self) -> Fitted:
        if self._classifier.needs_training and len(set(self._training.reviews.labels)) < 2:
            raise TooLittleData("it needs training reviews of both classes")
        fitted = self._classifier.fit(self._training)
        if self._fits:
            self._fits.put(self.key, fitted.to_arrays() | fitted.run_arrays())
        return fitted

    def _score(self, documents: Documents) -> Arrays:
        fitted, scores = self.fitted, np.empty(0)
        if documents:
            scores = fitted.score_in_run(documents, self._training.svmlight)
        if not np.isfinite(scores).all():
            raise HarnessError("Training diverged: its scores are not finite. Lower learning_rate.")
        return {"scores": scores, "features": np.array(len(fitted.features))}
