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

from harness import arrays, cancellation
from harness.arrays import Array, Arrays, Sparse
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
    model: str = DEFAULT_MODEL  # a name on Hugging Face, or a folder
    revision: str | None = None
    pretrained: float = 0.2  # the length of the model's block
    pieces: int = 600  # the most word pieces of a review that the model reads

    def outside_inputs(self) -> str:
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

    def fit(self, training: Labelled, counted: Documents) -> Arrays:
        version = _version(self.model, self.revision)
        outputs = self._outputs(version, training.documents)
        width, deviation = outputs.shape[1], outputs.std(axis=0)
        length = self.length * (_EMBEDDING_LENGTH / np.sqrt(width) if width > 1 else 1)
        return {
            "version": arrays.from_json(version),
            "mean": outputs.mean(axis=0),
            "scale": length / np.where(deviation > 1e-6, deviation, np.inf),
            "totals": np.full(width, len(training), np.int32),
        }

    def transform(self, learned: Arrays, documents: Documents) -> Sparse:
        outputs = self._outputs(arrays.to_json(learned["version"]), documents)
        return csr_array(((outputs - learned["mean"]) * learned["scale"]).astype(np.float32))

    def names(self, learned: Arrays, columns: Array) -> list[str]:
        is_verdict = len(learned["mean"]) == 1
        return ["model: verdict" if is_verdict else f"model: dimension {n + 1}" for n in columns]

    def _outputs(self, version: str, documents: Documents) -> Array:
        """Each text is read by itself and stored at once, so an interrupted pass resumes."""
        store = Store(cache_folder() / "encoder")
        code = Path(__file__).with_name("pretrained.py").read_bytes()
        reader = digest(version, self.pieces, code)
        texts = [_sentences(documents.collection, row) for row in documents.rows.tolist()]
        keys = [digest(reader, sentences, scores.round(6).tolist()) for sentences, scores in texts]
        with _one_at_a_time:
            outputs = {key: stored["output"] for key in keys if (stored := store.get(key))}
            if unread := {key: text for key, text in zip(keys, texts) if key not in outputs}:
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
            store.put(key, {"output": (output := reader.read(*texts[key], self.pieces))})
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
