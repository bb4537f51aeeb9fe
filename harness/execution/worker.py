"""A Dask worker's side of a run: the corpus that it holds, and the jobs that it does on it."""

import io
import pickle

from distributed import WorkerPlugin, get_worker

from harness.arrays import Array
from harness.classifiers.base import Stored
from harness.errors import HarnessError
from harness.execution.job import Job
from harness.storage.hashing import code_version
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import running_svmlight
from harness.text.documents import Collection


class CorpusPlugin(WorkerPlugin):  # type: ignore[misc]
    """Holds a run's collection on each worker, so that jobs need not carry it."""

    def __init__(self, name: str, collection: Collection) -> None:
        self.name, self._collection = name, collection

    def pack(self, job: Job) -> bytes:
        """Pickle a job, with a reference in place of the collection."""
        collection = self._collection

        class Packer(pickle.Pickler):
            def persistent_id(self, value: object) -> str | None:
                return "collection" if value is collection else None

        buffer = io.BytesIO()
        Packer(buffer).dump(job)
        return buffer.getvalue()

    def unpack(self, packed: bytes) -> Job:
        """Unpickle a job, with this worker's copy of the collection."""
        collection = self._collection

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, name: str) -> object:
                return collection

        job: Job = Unpacker(io.BytesIO(packed)).load()
        return job


def do_job(plugin: str, packed: bytes, version: str) -> tuple[Array, int, Stored | None]:
    """Do a job here. Returns its scores, its number of features, and any new model as arrays."""
    if version != code_version():
        raise HarnessError("A worker has another version of the harness. Install the same on all.")
    job = get_worker().plugins[plugin].unpack(packed)
    with running_svmlight(RunLocation(), 1) as svmlight:
        scores, features, fitted, _ = job.run(svmlight)
    return scores, features, fitted.stored() if fitted and not job.fitted else None
