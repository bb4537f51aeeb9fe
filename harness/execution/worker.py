"""The code that runs on a Dask cluster's scheduler and workers.

Dask sends this module by value, so the scheduler needs no harness. For the same reason, the rest
of the harness is imported only inside a job, where a failure harms nothing but that job.
"""

import gc
import io
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
from distributed import Reschedule, SchedulerPlugin, WorkerPlugin, get_worker

cloudpickle.register_pickle_by_value(sys.modules[__name__])


class CorpusPlugin(WorkerPlugin):  # type: ignore[misc]
    """Holds a run's collection on each worker, so that jobs need not carry it.

    Removing the plugin cancels the run's jobs.
    """

    def __init__(self, collection: object, version: str) -> None:
        self._pickled, self._version = pickle.dumps(collection), version
        self._collection = None

    def setup(self, worker: Any) -> None:
        self._address, self._ended, self._lock = worker.address, threading.Event(), threading.Lock()

    def teardown(self, worker: Any) -> None:
        self._ended.set()
        # Reference cycles hold the corpus once the jobs have stopped, and an idle worker would
        # not collect them.
        for seconds in (0.5, 5, 60):
            worker.loop.call_later(seconds, gc.collect)

    def do_job(self, packed: bytes) -> tuple[Any, int, Any]:
        """Return a job's scores, its number of features, and any new model as it is stored."""
        self._check_version()
        from harness.parallel.cancellation import cancelled_by
        from harness.svmlight.process import RunLocation
        from harness.svmlight.runner import running_svmlight

        job = self._unpack(packed)
        try:
            with cancelled_by(self._ended), running_svmlight(RunLocation(), 1) as svmlight:
                scores, features, fitted, _ = job.run(svmlight)
        except Exception:
            if self._ended.is_set():  # if only this worker is closing, another does the job
                raise Reschedule from None
            raise
        return scores, features, fitted.stored() if fitted and not job.fitted else None

    def _check_version(self) -> None:
        try:
            from harness.storage.hashing import code_version
        except ImportError as error:
            raise ImportError(f"{self._address} cannot import the harness: {error}") from None
        if code_version() != self._version:
            raise ImportError(f"{self._address} has another version of the harness")

    def _unpack(self, packed: bytes) -> Any:
        with self._lock:
            if self._pickled:
                self._collection, self._pickled = pickle.loads(self._pickled), b""
        return _Unpacker(packed, self._collection).load()


class CleanupPlugin(SchedulerPlugin):  # type: ignore[misc]
    """Removes a client's `CorpusPlugin` when the client leaves, even if it was killed.

    Both plugins are registered under the client's id.
    """

    def __init__(self, client: str) -> None:
        self.name = client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.name:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def as_task(client: str, job: object, collection: object) -> Callable[[], Any]:
    """A function that does a job on a worker, with that worker's copy of the collection."""
    buffer = io.BytesIO()
    _Packer(buffer, collection).dump(job)
    packed = buffer.getvalue()
    # Dask would pickle a named function by reference, which the scheduler could not load.
    return lambda: get_worker().plugins[client].do_job(packed)


def count_workers(dask_scheduler: Any) -> tuple[int, int]:
    """How many workers there are, and how many of them are at work or would take a job."""
    workers = dask_scheduler.workers.values()
    return len(workers), sum(bool(w in dask_scheduler.running or w.executing) for w in workers)


class _Packer(pickle.Pickler):
    """Pickles a reference in place of the collection."""

    def __init__(self, file: io.BytesIO, collection: object) -> None:
        super().__init__(file)
        self._collection = collection

    def persistent_id(self, value: object) -> str | None:
        return "collection" if value is self._collection else None


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, collection: object) -> None:
        super().__init__(io.BytesIO(packed))
        self._collection = collection

    def persistent_load(self, name: str) -> object:
        return self._collection
