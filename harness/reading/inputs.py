"""The files of one input, and the context in which they are read."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TypeVar, cast

from harness.labels.selection import LabelSelection
from harness.options import ReadOptions
from harness.reading.formats.decoding import find_encoding, printable
from harness.reading.formats.grid import Grid
from harness.reading.formats.grids import read_grid
from harness.reading.plan import CorpusFormat, Form
from harness.storage.archives import Files, check_size, is_compressed, uncompressed

T = TypeVar("T")


class Purpose(Enum):
    """What an input is for. Only a corpus must have labels."""

    CORPUS = auto()
    TEST = auto()  # or another table whose labels may be missing
    NEW_TEXT = auto()


@dataclass(frozen=True)
class ReadContext:
    """The flags, a file's purpose, and how the training corpus or an earlier file was read."""

    options: ReadOptions
    purpose: Purpose
    earlier: CorpusFormat = field(default_factory=CorpusFormat)
    takes_flags: bool = True  # False for a side file, such as a sample submission

    @cached_property
    def selection(self) -> LabelSelection:
        """What the flags say about labels."""
        return LabelSelection.of(self.options)

    @cached_property
    def labels(self) -> set[str]:
        """The labels that flags name or that training had."""
        return {*self.selection.labels, *self.earlier.label_map}

    @property
    def list_paths(self) -> tuple[str, ...]:
        """The columns with a list index that flags name or that training used."""
        table = self.earlier.table
        names = [*self.options.named_columns, *(map(table.name, table.used) if table else ())]
        return tuple(sorted({x.strip().casefold() for x in names if re.search(r"\.\d", x)}))


class Input:
    """The files of one input, with a cache of their bytes and their cells."""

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

    @classmethod
    def of_grid(cls, path: str, form: Form, grid: Grid) -> "Input":
        """An input of one file, whose rows are known."""
        source = cls(path, {})
        source.cached((path, form), lambda: grid)
        return source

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

        Similar files are joined for detection, which is faster and more reliable than one by one.
        """
        kinds = defaultdict(list)
        for path in paths:
            kinds[_kind(self.data(path))].append(path)
        found: dict[str, str] = {}
        for alike in kinds.values():
            found |= dict.fromkeys(alike, find_encoding({path: self.data(path) for path in alike}))
        return found


def _kind(data: bytes) -> tuple[bool, bytes]:
    """Whether a file is valid UTF-8, and its UTF-16 byte order mark if it has one."""
    is_utf8 = data.isascii() or data.decode(errors="ignore").encode() == data
    return is_utf8, data[:2] if data.startswith((b"\xff\xfe", b"\xfe\xff")) else b""
