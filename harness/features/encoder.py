"""The encoder set: the optimized features, and what a pretrained model makes of each review."""

import logging
import re
import threading
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from harness import cancellation
from harness.arrays import Array, Arrays, Sparse, from_json, to_json
from harness.corpus.documents import Collection, Documents, Labelled
from harness.downloads.pins import SUBJECTIVITY, Pin
from harness.errors import HarnessError
from harness.features.blocks import Block
from harness.features.optimized import Optimized
from harness.features.subjectivity import subjectivity
from harness.store import Store, cache_folder, digest

DEFAULT_MODEL = "google/flan-t5-base"
_PINNED = {DEFAULT_MODEL: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"}
_EMBEDDING_LENGTH = 3  # times that of a single verdict
_SECONDS_BETWEEN_NEWS = 30

log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # the model uses every core


@dataclass(frozen=True)
class Encoder(Optimized):
    """The optimized set, and one more block for a pretrained model's outputs."""

    model: str = DEFAULT_MODEL  # a name on Hugging Face, or a folder
    revision: str | None = None
    pretrained: float = 0.2  # the length of the model's block
    pieces: int = 600  # the most word pieces of a review that the model reads

    @property
    def files(self) -> list[Path]:
        folder = _folder(self.model)
        return super().files + ([folder] if folder else [])

    @property
    def is_pretrained(self) -> bool:
        return True

    @property
    def model_revision(self) -> str:
        return _version(self.model, self.revision)

    def blocks(self) -> list[Block]:
        block = PretrainedBlock(self.model, self.revision, self.pretrained, self.pieces)
        return [block, *super().blocks()]


@dataclass(frozen=True)
class PretrainedBlock:
    """The model's outputs, standardised over the training reviews. The model sees no label."""

    model: str
    revision: str | None
    length: float
    pieces: int

    @property
    def downloads(self) -> list[Pin]:
        return [SUBJECTIVITY]

    def fit(self, training: Labelled, cutoff_documents: Documents) -> "StandardisedOutputs":
        version = _version(self.model, self.revision)
        outputs = self.outputs(version, training.documents)
        width, deviation = outputs.shape[1], outputs.std(axis=0)
        length = self.length * (_EMBEDDING_LENGTH / np.sqrt(width) if width > 1 else 1)
        scale = length / np.where(deviation > 1e-6, deviation, np.inf)
        totals = np.full(width, len(training), np.int32)
        return StandardisedOutputs(self, version, outputs.mean(axis=0), scale, totals)

    def restore(self, arrays: Arrays) -> "StandardisedOutputs":
        version = to_json(arrays["version"])
        return StandardisedOutputs(self, version, arrays["mean"], arrays["scale"], arrays["totals"])

    def outputs(self, version: str, documents: Documents) -> Array:
        """A row for each document. Each is stored at once, so an interrupted pass resumes."""
        store = Store(cache_folder() / "encoder")
        code = Path(__file__).with_name("pretrained.py").read_bytes()
        reader = digest(version, self.pieces, code)
        texts = [_sentences(documents.collection, row) for row in documents.rows.tolist()]
        keys = [digest(reader, sentences, scores.round(6).tolist()) for sentences, scores in texts]
        with _one_at_a_time:
            outputs, unread = {}, {}
            for key, text in zip(keys, texts):
                if stored := store.get(key):
                    outputs[key] = stored["output"]
                else:
                    unread[key] = text
            if unread:
                outputs |= self._read(version, unread, store)
        return np.array([outputs[key] for key in keys], float)

    def _read(
        self, version: str, texts: dict[str, tuple[list[str], Array]], store: Store
    ) -> Arrays:
        from harness.features import acceleration, pretrained

        folder = _folder(self.model)
        if folder and _version(self.model, None) != version:
            raise HarnessError(f"The folder {self.model} has changed since this model was trained.")
        reader = pretrained.load(str(folder or self.model), version, folder is not None)

        def read(key: str) -> Array:
            output = reader.read(*texts[key], self.pieces)
            store.put(key, {"output": output})
            return output

        outputs, last_news = {}, time.monotonic()
        with acceleration.readers() as pool:
            for key, output in zip(texts, pool.map(read, texts)):
                cancellation.check()
                outputs[key] = output
                if time.monotonic() - last_news > _SECONDS_BETWEEN_NEWS:
                    log.info("%s has read %d of %d reviews", self.model, len(outputs), len(texts))
                    last_news = time.monotonic()
        return outputs


@dataclass(frozen=True)
class StandardisedOutputs:
    """A pretrained block, with the mean and the scale of its outputs in training."""

    block: PretrainedBlock
    version: str  # of the model
    mean: Array
    scale: Array
    totals: Array

    def transform(self, documents: Documents) -> Sparse:
        outputs = self.block.outputs(self.version, documents)
        return csr_array(((outputs - self.mean) * self.scale).astype(np.float32))

    def names(self, columns: Array) -> list[str]:
        if len(self.mean) == 1:
            return ["model: verdict"] * len(columns)
        return [f"model: dimension {n + 1}" for n in columns]

    def to_arrays(self) -> Arrays:
        version = from_json(self.version)
        return {"version": version, "mean": self.mean, "scale": self.scale, "totals": self.totals}


def _sentences(collection: Collection, row: int) -> tuple[list[str], Array]:
    """A review's sentences, with punctuation joined on again, and how subjective each is."""
    tokens = collection.tokens
    first, last = np.searchsorted(tokens.sentences, tokens.documents[row : row + 2])
    lines = (re.sub(r" ([.,;:?!)])", r"\1", " ".join(words)) for words in tokens.lines(row))
    sentences = [re.sub(r'" (.*?) "', r'"\1"', line.replace("( ", "(")) for line in lines]
    return sentences, subjectivity(collection)[first:last]


def _folder(model: str) -> Path | None:
    return folder if (folder := Path(model).expanduser()).is_dir() else None


def _version(model: str, revision: str | None) -> str:
    """What pins a model: its commit on the hub, or a digest of its folder's files."""
    if folder := _folder(model):
        files = sorted(path for path in folder.iterdir() if path.is_file())
        return _files_digest(tuple((path, path.stat().st_mtime_ns) for path in files))
    if revision is None and model in _PINNED:
        return _PINNED[model]
    from harness.features import pretrained

    return pretrained.commit(model, revision)


@cache
def _files_digest(files: tuple[tuple[Path, int], ...]) -> str:
    return digest(*((path.name, digest(path.read_bytes())) for path, _ in files))
