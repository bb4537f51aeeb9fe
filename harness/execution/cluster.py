"""Runs whole jobs on a Dask cluster. The corpus goes to each worker once; a job is row numbers."""

import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from harness.classifiers.base import Classifier
from harness.errors import HarnessError, require_extra
from harness.execution.job import Job, JobResult
from harness.parallel import cancellation
from harness.storage.hashing import code_version
from harness.text.documents import Collection

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 10, 60
_WORKERLESS_SECONDS = 30  # long enough for a nanny to start a worker again
_POLL_SECONDS = 1


def can_travel(classifier: Classifier) -> bool:
    """Whether to run on a worker. Word lists are too quick, and PyTorch varies by machine."""
    return classifier.needs_training and not classifier.uses_pytorch


@contextmanager
def connect(
    address: str, collection: Collection, classifiers: Iterable[Classifier]
) -> Iterator["Cluster"]:
    """The cluster at an address, with the corpus on every worker."""
    require_extra("cluster")
    from distributed import Client

    from harness.execution.worker import CorpusPlugin

    # Users' functions run only here, where their files are. Workers get the results.
    for classifier in classifiers:
        with suppress(HarnessError):  # raised again, as that classifier's failure
            classifier.features.data_files(collection)
    warnings.filterwarnings("ignore", "Sending large graph")  # a stored fit may go with its job
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HarnessError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise HarnessError(f"The scheduler at {address} has no workers.") from None
        plugin = CorpusPlugin(f"harness-{uuid4().hex}", collection)
        try:
            with _plain_errors():
                client.register_plugin(plugin)  # workers that join later get it too
            yield Cluster(client, plugin)
        finally:
            with suppress(Exception):
                client.unregister_worker_plugin(plugin.name)


class Cluster:
    """A connection to Dask, which retries a job whose worker dies. Other failures are raised."""

    def __init__(self, client: Any, plugin: Any) -> None:
        self._client, self._plugin = client, plugin
        self.threads: int = sum(client.nthreads().values())
        self._last_had_workers = time.monotonic()

    def run(self, job: Job) -> JobResult:
        """Have a worker do a job, and wait for it."""
        from harness.execution.worker import do_job

        work = partial(do_job, self._plugin.name, self._plugin.pack(job), code_version())
        with _plain_errors():
            future = self._client.submit(work, key=f"harness-job-{uuid4().hex}")
        scores, features, stored = self._wait(future)
        fitted = job.fitted if job.returns_model else None
        if stored:
            fitted = job.classifier.resume(stored, job.training.classes)
        return JobResult(scores, features, fitted)

    def _wait(self, future: Any) -> Any:
        finished = threading.Event()
        future.add_done_callback(lambda _: finished.set())
        while not finished.wait(_POLL_SECONDS):
            cancellation.check()
            self._check_for_workers()
        with _plain_errors():
            return future.result()

    def _check_for_workers(self) -> None:
        with _plain_errors():
            has_workers = bool(self._client.nthreads())
        if has_workers:
            self._last_had_workers = time.monotonic()
        elif time.monotonic() - self._last_had_workers > _WORKERLESS_SECONDS:
            raise ClusterError(
                "The cluster has lost its last worker. Start one and run again: the jobs that "
                "had finished are kept."
            )


class ClusterError(HarnessError, ConnectionError):
    """The cluster has failed, and not just one classifier."""


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except HarnessError:
        raise
    except Exception as error:
        raise HarnessError(f"The cluster could not run a job: {error!r}") from error
