"""Large files that are handed from one step to the next on the disk, and not in memory."""

import hashlib
import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO, Self


class Blob:
    """A temporary file that never changes. It is deleted when nothing refers to it any more."""

    def __init__(self, pieces: Iterable[bytes] = (), folder: Path | None = None) -> None:
        self.path = Path(folder or tempfile.gettempdir(), f"harness-{uuid.uuid4().hex}")
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        self._is_private = folder is None  # as all users share that one
        opener = partial(os.open, mode=0o600 if self._is_private else 0o666)
        with open(self.path, "xb", opener=opener) as file:
            file.writelines(pieces)

    @classmethod
    def moved(cls, path: Path, folder: Path | None) -> Self:
        """Take over a file that lies within that folder."""
        blob = cls(folder=folder)
        os.replace(path, blob.path)
        if blob._is_private:
            blob.path.chmod(0o600)
        return blob

    @property
    def size(self) -> int:
        """Its length in bytes."""
        return self.path.stat().st_size

    def open(self) -> BinaryIO:
        """The file, for reading."""
        return self.path.open("rb", buffering=2**20)

    def read(self) -> bytes:
        """All of its content."""
        return self.path.read_bytes()

    def lend(self, path: Path) -> None:
        """Have it stand at another path too."""
        if not self._is_private:  # or else the other would be private too
            with suppress(OSError):  # a file system without links
                return os.link(self.path, path)
        shutil.copyfile(self.path, path)
        return None

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of its content."""
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return Blob, ([self.read()],)
