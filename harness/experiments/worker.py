"""A cluster worker's side of a run: the corpus that it holds, and the jobs that it does on it."""

import io
import pickle
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker

from harness.arrays import Arrays
from harness.classifiers.base import Classifier, Fitted
from harness.corpus.documents import Collection
from harness.errors import HarnessError
from harness.experiments.job import Job, Scored
from harness.store import code_version, write_atomically
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import running_svmlight


class Parcel(WorkerPlugin):  # type: ignore[misc]
    """What all jobs of a run share: the texts, and the files of the user's functions."""

    def __init__(
        self, name: str, collection: Collection, classifiers: Iterable[Classifier]
    ) -> None:
        self.name, self._collection = name, collection
        self._root: Path | None = None  # the folder of those files
        self._files: dict[str, bytes] = {}
        for function in {f for classifier in classifiers for f in classifier.features.functions}:
            self._root = function.root
            for path, (relative, _) in zip(function.paths, function.digests):
                self._files[relative] = path.read_bytes()

    def setup(self, worker: Any) -> None:
        """On a worker, put the files in a folder of their own."""
        self._root = Path(tempfile.mkdtemp(dir=worker.local_directory))
        for relative, content in self._files.items():
            write_atomically(self._root / relative, content)

    def teardown(self, worker: Any) -> None:
        """Take them away again."""
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)

    def pack(self, job: Job) -> bytes:
        """A job with only names for what the parcel holds."""
        collection, root = self._collection, self._root

        class Packer(pickle.Pickler):
            def persistent_id(self, value: object) -> str | None:
                if value is collection:
                    return "collection"
                return "root" if isinstance(value, Path) and value == root else None

        buffer = io.BytesIO()
        Packer(buffer).dump(job)
        return buffer.getvalue()

    def unpack(self, packed: bytes) -> Job:
        """The job that `pack` was given, with this worker's own texts and folder."""
        shared = {"collection": self._collection, "root": self._root}

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, name: str) -> object:
                return shared[name]

        job: Job = Unpacker(io.BytesIO(packed)).load()
        return job


def do_job(parcel: str, packed: bytes, returns_fit: bool, version: str) -> tuple[Scored, Arrays]:
    """Do a job on this worker. Returns its scores, and its fit if that is wanted and new."""
    if version != code_version():
        raise HarnessError("A worker has another version of the harness. Install the same on all.")
    job, arrays = get_worker().plugins[parcel].unpack(packed), {}

    def keep(fitted: Fitted) -> None:
        arrays.update(fitted.to_arrays() | fitted.run_arrays())

    with running_svmlight(RunLocation(), 1) as svmlight:
        return job.run(svmlight, keep if returns_fit and not job.fitted else None), arrays
