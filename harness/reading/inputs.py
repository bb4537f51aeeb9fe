"""The files of one input, and what is known before they are looked at."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TypeVar, cast

from harness.labels.resolver import given_labels
from harness.options import ReadOptions
from harness.reading.formats.decoding import find_encoding, printable
from harness.reading.formats.grids import Grid, read_grid
from harness.reading.plan import CorpusFormat, Form
from harness.storage.archives import Files, check_size, is_compressed, uncompressed

T = TypeVar("T")


class Purpose(Enum):
    """What an input is for, which says whether it needs labels."""

    CORPUS = auto()
    TEST = auto()  # or another table whose labels may be missing
    NEW_TEXT = auto()


@dataclass(frozen=True)
class ReadContext:
    """What is known before a file is read: the flags, its purpose, and how earlier ones were."""

    options: ReadOptions
    purpose: Purpose
    earlier: CorpusFormat = field(default_factory=CorpusFormat)

    @cached_property
    def labels(self) -> set[str]:
        """The labels that flags or training have made known."""
        return {*given_labels(self.options), *self.earlier.label_map}


class Input:
    """Some files. Each is read once, and cut into cells once for each form that is tried."""

    def __init__(self, name: str, files: Files) -> None:
        self.name = name
        self.files: Files = {}
        for path, file in files.items():
            if is_compressed(path) and path.rpartition(".")[0] not in files:
                path, file = uncompressed(path, file)
            self.files[printable(path)] = file
        self._data: dict[str, bytes] = {}
        self._known: dict[Hashable, object] = {}
        self._size = 0

    def data(self, path: str) -> bytes:
        """A file's bytes."""
        if path not in self._data:
            self._data[path] = self.files[path].read()
            self._size += len(self._data[path])
            check_size("The input", self._size)
        return self._data[path]

    def grid(self, path: str, form: Form) -> Grid:
        """A file's rows, in this form."""
        return self.cached((path, form), lambda: read_grid(self.data(path), path, form))

    def cached(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` returns. It runs once for each key."""
        if key not in self._known:
            self._known[key] = work()
        return cast(T, self._known[key])

    def encodings(self, paths: Sequence[str]) -> dict[str, str]:
        """The encoding of each of many small files.

        Those of a kind are judged together, which is quick, and surer than on a few letters each.
        """
        kinds = defaultdict(list)
        for path in paths:
            kinds[_kind(self.data(path))].append(path)
        found: dict[str, str] = {}
        for alike in kinds.values():
            found |= dict.fromkeys(alike, find_encoding(b"".join(map(self.data, alike))))
        return found


def _kind(data: bytes) -> tuple[bool, bytes]:
    """What files from different programs differ in: being UTF-8, or having UTF-16's mark."""
    is_utf8 = data.isascii() or data.decode(errors="ignore").encode() == data
    return is_utf8, data[:2] if data.startswith((b"\xff\xfe", b"\xfe\xff")) else b""
