"""Runs whole jobs on a Dask cluster. The corpus goes to each worker once; a job is row numbers."""

import logging
import sys
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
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

_MORE_MEMORY = "Give the workers a higher --memory-limit or fewer --nthreads"
_CERTIFICATES = (
    "Name the authority's certificate, and your own with its key, in Dask's configuration: "
    "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
    "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
)


class ClusterError(HarnessError, ConnectionError):
    """The cluster has failed, and not just one classifier."""


def can_travel(classifier: Classifier) -> bool:
    """Whether to run on a worker. Word lists are too quick, and PyTorch varies by machine."""
    return classifier.needs_training and not classifier.uses_pytorch


@contextmanager
def connect(
    address: str, collection: Collection, classifiers: Iterable[Classifier]
) -> Iterator["Cluster"]:
    """The cluster at an address, with the corpus on every worker.

    When the connection ends, for whatever reason, the cluster stops its jobs and frees the corpus.
    """
    require_extra("cluster")
    from distributed.utils import silence_logging_cmgr

    # Users' functions run only here, where their files are. Workers get the results.
    for classifier in classifiers:
        with suppress(HarnessError):  # raised again, as that classifier's failure
            classifier.features.data_files(collection)
    warnings.filterwarnings("ignore", "Sending large graph")  # a stored fit may go with its job
    # Dask logs a traceback for each failure that it also raises.
    with silence_logging_cmgr(logging.CRITICAL + 1), _client(address) as client:
        yield Cluster(client, address, collection)


def _client(address: str) -> Any:
    from distributed import Client, Security

    is_secure = address.startswith("tls://")
    try:
        if is_secure and not Security().get_connection_args("client")["ssl_context"]:
            raise HarnessError(f"{address} needs TLS certificates. {_CERTIFICATES}")
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        reason = str(error.__cause__ or error).rstrip(".")
        if is_secure:
            raise HarnessError(
                f"No TLS connection to {address} could be made: {reason}. "
                f"Check the address and the certificates. {_CERTIFICATES}"
            ) from error
        raise HarnessError(f"No Dask scheduler answers at {address}: {error}") from error


class Cluster:
    """A connection to Dask, which retries a job whose worker dies. Other failures are raised."""

    def __init__(self, client: Any, address: str, collection: Collection) -> None:
        from harness.execution.worker import CleanupPlugin, CorpusPlugin

        self._client, self._address, self._collection = client, address, collection
        with self._plain_errors():
            self._wait_for_a_worker()
            self._check_python()
            client.register_plugin(CleanupPlugin(client.id))
            # Workers that join later get the corpus too.
            client.register_plugin(CorpusPlugin(collection, code_version()), client.id)
            self.threads: int = sum(client.nthreads().values())
        self._last_had_workers = time.monotonic()

    def run(self, job: Job) -> JobResult:
        """Have a worker do a job, and wait for it."""
        from harness.execution.worker import as_task

        task = as_task(self._client.id, job, self._collection)
        with self._plain_errors():
            future = self._client.submit(task, key=f"harness-job-{uuid4().hex}")
            scores, features, stored = self._wait(future)
        fitted = job.fitted if job.returns_model else None
        if stored:
            fitted = job.classifier.resume(stored, job.training.classes)
        return JobResult(scores, features, fitted)

    def _wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise HarnessError(f"The scheduler at {self._address} has no workers.") from None

    def _check_python(self) -> None:
        """The plugins travel as bytecode, which only the same version of Python can run."""
        versions, ours = self._client.get_versions(), "{}.{}".format(*sys.version_info)
        for name, found in {self._address: versions["scheduler"], **versions["workers"]}.items():
            theirs = ".".join(found["host"]["python"].split(".")[:2])
            if theirs != ours:
                raise HarnessError(
                    f"{name} runs Python {theirs}, and this machine {ours}. Use the same on all."
                )

    def _wait(self, future: Any) -> Any:
        finished = threading.Event()
        future.add_done_callback(lambda _: finished.set())
        while not finished.wait(_POLL_SECONDS):
            cancellation.check()
            self._check_for_workers()
        return future.result()

    def _check_for_workers(self) -> None:
        from harness.execution.worker import count_workers

        present, able = self._client.run_on_scheduler(count_workers)
        if able:
            self._last_had_workers = time.monotonic()
        elif time.monotonic() - self._last_had_workers > _WORKERLESS_SECONDS:
            if present:
                raise _stopped("Every worker has paused, as it is short of memory", _MORE_MEMORY)
            raise _stopped("The cluster has lost its last worker", "Start one")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (HarnessError, cancellation.Cancelled):
            raise
        except Exception as error:
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> HarnessError:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        if isinstance(error, KilledWorker):
            cause = "A job killed each worker that tried it, most likely by running out of memory"
            return _stopped(cause, _MORE_MEMORY)
        if isinstance(error, MemoryError):
            return _stopped("A worker ran out of memory", _MORE_MEMORY)
        if isinstance(error, ImportError):
            return _stopped(
                f"A worker is not set up ({error})", "Install the same harness on every worker"
            )
        if self._client.status != "running" or isinstance(error, CommClosedError):
            return _stopped(f"The scheduler at {self._address} was lost", "Check that it is up")
        if isinstance(error, CancelledError):
            return _stopped("The cluster cancelled a job", "See the scheduler's log")
        return HarnessError(f"The cluster could not run a job: {error!r}")


def _stopped(cause: str, remedy: str) -> ClusterError:
    return ClusterError(f"{cause}. {remedy}, and run again: the jobs that had finished are kept.")
