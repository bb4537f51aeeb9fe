"""The unit of work and of reuse: one classifier, fitted on some reviews, scoring others."""

import numpy as np

from harness.arrays import Arrays
from harness.classifiers.base import Training
from harness.classifiers.spec import Candidate
from harness.corpus.documents import Documents
from harness.errors import HarnessError, TooLittleData
from harness.store import digest
from harness.workspace import Workspace


class Job:
    """One fit, made only if scores that are not yet stored need it."""

    def __init__(
        self, workspace: Workspace, candidate: Candidate, training: Training, stores_fit: bool
    ) -> None:
        self._workspace, self._classifier = workspace, candidate.classifier
        self._training, self._stores_fit = training, stores_fit
        self._learned: Arrays | None = None
        counted = training.counted and training.counted.digest
        self.key = digest(candidate.key, training.reviews.digest, counted, training.seed)

    @property
    def learned(self) -> Arrays:
        if self._learned is None:
            fits = self._workspace.fits
            self._learned = fits.remember(self.key, self._fit) if self._stores_fit else self._fit()
        return self._learned

    def scored(self, documents: Documents) -> Arrays:
        key = digest(self.key, documents.digest)
        return self._workspace.scores.remember(key, lambda: self._score(documents))

    def _fit(self) -> Arrays:
        if self._classifier.needs_training and len(set(self._training.reviews.labels)) < 2:
            raise TooLittleData("it needs training reviews of both classes")
        return self._classifier.fit(self._training)

    def _score(self, documents: Documents) -> Arrays:
        learned, scores = self.learned, np.empty(0)
        if documents:
            scores = self._classifier.score_in_run(learned, documents, self._training.svmlight)
        if not np.isfinite(scores).all():
            raise HarnessError("Training diverged: its scores are not finite. Lower learning_rate.")
        return {"scores": scores, "features": np.array(len(learned["order"]))}
