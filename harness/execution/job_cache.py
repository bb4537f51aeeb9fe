"""A workspace's finished jobs, so that a run which is repeated or resumed skips them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.classifiers.base import Fitted
from harness.execution.job import Job, JobResult
from harness.storage.cache import Cache
from harness.storage.hashing import digest


class JobCache:
    """The scores of all jobs, and the final models of the hold-out study."""

    def __init__(self, folder: Path) -> None:
        self._models, self._scores = Cache(folder / "fits"), Cache(folder / "scores")

    def run(self, job: Job, run_job: Callable[[Job], JobResult]) -> JobResult:
        """A job's result. `run_job` does only what is not in the cache."""
        needs_model = job.returns_model and not job.is_trial
        cached_model = self._model(job) if needs_model else None
        job = replace(job, fitted=cached_model or job.fitted)
        key = digest(job.fit_key, job.scored.digest, job.is_trial)
        cached = self._scores.get(key)
        if cached and (job.fitted or not needs_model):
            model = job.fitted if needs_model else None
            result = JobResult(cached["scores"], int(cached["features"]), model)
        else:
            result = run_job(job)
            self._scores.put(key, {"scores": result.scores, "features": np.array(result.features)})
        if needs_model and result.fitted and not cached_model:
            self._models.put(job.fit_key, result.fitted.to_arrays() | result.fitted.run_arrays())
        return result

    def keep_models(self, fit_keys: Collection[str]) -> None:
        """Delete all cached models but these."""
        self._models.keep_only(fit_keys)

    def _model(self, job: Job) -> Fitted | None:
        arrays = self._models.get(job.fit_key)
        return job.classifier.restore(arrays, job.training.classes) if arrays else None
