"""A pretrained model's outputs for reviews. Each is computed once, and cached on disk."""

import logging
import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from harness.arrays import Array, Arrays
from harness.defaults import ENGLISH_MODEL, MULTILINGUAL_MODEL
from harness.errors import HarnessError
from harness.features.resources.subjectivity import subjectivity
from harness.parallel import cancellation
from harness.parallel.pace import Pace
from harness.storage.cache import Cache, cache_folder
from harness.storage.hashing import digest
from harness.text.documents import Collection, Documents
from harness.text.markup import as_tagged, plain

if TYPE_CHECKING:
    from harness.features.encoder.pretrained import Reader

Output = Literal["verdict", "state", "layers"]
Sentences = tuple[list[str], Array]  # with how subjective each is

_PINNED = {
    ENGLISH_MODEL: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    MULTILINGUAL_MODEL: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
}
_PIECES_IN_A_BATCH = 512

log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # the model uses every core


@dataclass(frozen=True)
class ModelOutputs:
    """A pretrained model's embedding or verdict for each review. The model sees no label."""

    model: str
    version: str
    output: Output
    pieces: int

    def of(self, documents: Documents) -> Array:
        """A row for each document."""
        known: dict[int, Array] = documents.collection.cached(self, dict)
        rows = documents.rows.tolist()
        with _one_at_a_time:
            new = [row for row in rows if row not in known]
            known.update(zip(new, self._stored([self._text(documents.collection, n) for n in new])))
        return np.array([known[row] for row in rows], float)

    def _text(self, collection: Collection, row: int) -> Sentences:
        """The model's input: the text as it was written, or else sentences to choose from."""
        text = plain(collection.texts[row])
        is_tagged = bool(as_tagged(text))
        if self.output == "layers":  # it serves any language, and the choice is made for English
            lines = collection.tokens.lines(row) if is_tagged else [text.split()]
            return [" ".join(chain.from_iterable(lines))], np.zeros(1)
        if self.output == "state" and len(text) <= 2 * self.pieces and not is_tagged:
            return [" ".join(text.split())], np.zeros(1)
        return _sentences(collection, row)

    def _stored(self, texts: list[Sentences]) -> list[Array]:
        """Each output is stored at once, so an interrupted pass resumes."""
        store = Cache(cache_folder() / "encoder")
        code = Path(__file__).with_name("pretrained.py").read_bytes()
        reader = digest(self.version, self.output, self.pieces, code)
        keys = [digest(reader, sentences, scores.round(6).tolist()) for sentences, scores in texts]
        outputs, unread = {}, {}
        for key, text in zip(keys, texts):
            if stored := store.get(key):
                outputs[key] = stored["output"]
            else:
                unread[key] = text
        if unread:
            outputs |= self._read(unread, store)
        return [outputs[key] for key in keys]

    def reader(self) -> "Reader":
        """The model, in the version that was trained with."""
        from harness.features.encoder import pretrained

        folder = model_folder(self.model)
        if folder and model_version(self.model, None) != self.version:
            raise HarnessError(f"The folder {self.model} has changed since this model was trained.")
        return pretrained.load(str(folder or self.model), self.version, folder is not None)

    def _read(self, texts: dict[str, Sentences], store: Cache) -> Arrays:
        from harness.features.encoder import acceleration

        reader = self.reader()
        inputs = {key: reader.word_pieces(*texts[key], self.pieces, self.output) for key in texts}

        def read(keys: list[str]) -> Arrays:
            outputs = dict(zip(keys, reader.read([inputs[key] for key in keys], self.output)))
            for key, output in outputs.items():
                store.put(key, {"output": output})
            return outputs

        outputs: Arrays = {}
        pace = Pace(f"{self.model} reading {len(texts):,} reviews")
        with acceleration.readers() as pool:
            for batch in pool.map(read, _batches(inputs)):
                cancellation.check()
                outputs |= batch
                pace.report(len(outputs) / len(texts))
        return outputs


def _batches(inputs: dict[str, list[int]]) -> Iterator[list[str]]:
    """The inputs' keys, in groups of the same length."""
    by_length = defaultdict(list)
    for key, pieces in inputs.items():
        by_length[len(pieces)].append(key)
    for length, keys in by_length.items():
        size = max(_PIECES_IN_A_BATCH // length, 1)
        for start in range(0, len(keys), size):
            yield keys[start : start + size]


def _sentences(collection: Collection, row: int) -> Sentences:
    """A review's sentences, with punctuation joined on again, and how subjective each is."""
    tokens = collection.tokens
    first, last = np.searchsorted(tokens.sentences, tokens.documents[row : row + 2])
    lines = (re.sub(r" ([.,;:?!)])", r"\1", " ".join(words)) for words in tokens.lines(row))
    sentences = [re.sub(r'" (.*?) "', r'"\1"', line.replace("( ", "(")) for line in lines]
    return sentences, subjectivity(collection)[first:last]


def model_folder(model: str) -> Path | None:
    """The folder that a model's name stands for, if it is no name on the hub."""
    return folder if (folder := Path(model).expanduser()).is_dir() else None


def model_version(model: str, revision: str | None) -> str:
    """A model's version: its commit on the hub, or a hash of its folder's files."""
    if folder := model_folder(model):
        files = sorted(path for path in folder.iterdir() if path.is_file())
        return _files_digest(tuple((path, path.stat().st_mtime_ns) for path in files))
    if revision is None and model in _PINNED:
        return _PINNED[model]
    from harness.features.encoder import pretrained

    return pretrained.commit(model, revision)


@cache
def _files_digest(files: tuple[tuple[Path, int], ...]) -> str:
    return digest(*((path.name, digest(path.read_bytes())) for path, _ in files))
