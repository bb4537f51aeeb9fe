"""A workspace's finished jobs, so that a run which is repeated or resumed skips them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.arrays import from_json, to_json
from harness.classifiers.base import Fitted, Stored
from harness.execution.job import Job, JobResult
from harness.storage.atomic import atomic_path
from harness.storage.cache import Cache
from harness.storage.hashing import digest
from harness.storage.temp_files import TempFile


class JobCache:
    """The scores of all jobs, and the final models of the hold-out study."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._scratch = scratch
        self._models, self._scores = Cache(folder / "fits"), Cache(folder / "scores")

    def run(self, job: Job, run_job: Callable[[Job], JobResult]) -> JobResult:
        """A job's result. `run_job` does only what is not in the cache."""
        needs_model = job.returns_model and not job.is_trial
        cached_model = self._model(job) if needs_model else None
        job = replace(job, fitted=cached_model or job.fitted)
        is_kept = job.returns_model or job.fitted is not None  # the others may get a warm start
        key = digest(job.fit_key, job.scored.digest, job.is_trial, is_kept)
        cached = self._scores.get(key)
        if cached and (job.fitted or not needs_model):
            model = job.fitted if needs_model else None
            result = JobResult(cached["scores"], int(cached["features"]), model)
        else:
            result = run_job(job)
            self._scores.put(key, {"scores": result.scores, "features": np.array(result.features)})
        if needs_model and result.fitted and not cached_model:
            self._put_model(job.fit_key, result.fitted.stored())
        return result

    def keep_models(self, fit_keys: Collection[str]) -> None:
        """Delete all cached models but these."""
        self._models.keep_only(fit_keys)

    def _put_model(self, key: str, stored: Stored) -> None:
        """Its files are hard links to those in results/, and so take no more of the disk."""
        for name, file in stored.files.items():
            with atomic_path(self._models.folder / f"{key}.{name}") as partial:
                file.link_to(partial)
        digests = {name: file.digest for name, file in stored.files.items()}
        self._models.put(key, stored.arrays | {"file_digests": from_json(digests)})

    def _model(self, job: Job) -> Fitted | None:
        if not (arrays := self._models.get(job.fit_key)):
            return None
        files = {}
        for name, expected in to_json(arrays["file_digests"]).items():
            path = self._models.folder / f"{job.fit_key}.{name}"
            if not path.exists():
                return None
            files[name] = TempFile.linked(path, self._scratch)
            if files[name].digest != expected:  # the user has edited it
                return None
        return job.classifier.resume(Stored(arrays, files), job.training.classes)
