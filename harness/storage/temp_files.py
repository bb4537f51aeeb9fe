"""Temporary files, in which large data passes from one step to the next."""

import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np

from harness.arrays import Sparse
from harness.storage.hashing import file_digest


class TempFile:
    """A temporary file that never changes. It is deleted when nothing refers to it any more."""

    def __init__(self, pieces: Iterable[bytes] = (), folder: Path | None = None) -> None:
        self.path = Path(folder or tempfile.gettempdir(), f"harness-{uuid.uuid4().hex}")
        weakref.finalize(self, _delete, self.path, os.getpid())
        self._is_private = folder is None  # all users share the system's temporary folder
        opener = partial(os.open, mode=0o600 if self._is_private else 0o666)
        with open(self.path, "xb", 2**20, opener=opener) as file:
            file.writelines(pieces)

    @classmethod
    def moved(cls, path: Path, folder: Path | None) -> Self:
        """Rename a file inside `folder` to a new temporary file."""
        temporary = cls(folder=folder)
        temporary.path.unlink()  # ext4 writes a file out to the disk before it replaces another
        path.rename(temporary.path)
        if temporary._is_private:
            temporary.path.chmod(0o600)
        return temporary

    @classmethod
    def linked(cls, path: Path, folder: Path) -> Self:
        """A new temporary file in `folder` with the content of another file."""
        temporary = cls(folder=folder)
        temporary.path.unlink()
        _link_or_copy(path, temporary.path)
        return temporary

    @property
    def size(self) -> int:
        """The file's length in bytes."""
        return self.path.stat().st_size

    def open(self) -> BinaryIO:
        """The file, for reading."""
        return self.path.open("rb", buffering=2**20)

    def read(self) -> bytes:
        """The whole content."""
        return self.path.read_bytes()

    def link_to(self, path: Path) -> None:
        """Hard-link the file at another path, or copy it there if it cannot be linked."""
        if self._is_private:  # a link would share the private permissions
            shutil.copyfile(self.path, path)
        else:
            _link_or_copy(self.path, path)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the file's content."""
        return file_digest(self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        return TempFile, ([self.read()],)


def _delete(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked child's exit must leave its parent's files
        path.unlink(missing_ok=True)


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without links
        shutil.copyfile(source, target)


def move_to_disk(matrix: Sparse, folder: Path | None) -> None:
    """Move a matrix's arrays to nameless files, so that they take no memory until they are read."""
    if not matrix.nnz:  # an empty file cannot be mapped
        return
    for name in ("data", "indices"):
        array = getattr(matrix, name)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(array.data)
            file.flush()
            setattr(matrix, name, np.asarray(np.memmap(file, array.dtype, mode="c")))
