"""Reuse: finished work is kept, atomically, under a digest of all that it depends on."""

import hashlib
import os
import uuid
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from harness.arrays import Arrays, read_npz


def digest(*parts: object) -> str:
    """A SHA-256 of bytes, and of anything else by its `repr`."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hashed.update(b"%d:" % len(data))
        hashed.update(data)
    return hashed.hexdigest()


@cache
def code_version() -> str:
    """A digest of the package's code, so that edited code never meets old jobs."""
    return digest(*(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


def cache_folder() -> Path:
    """Where downloads, builds and encoder outputs are shared between workspaces."""
    if chosen := os.environ.get("HARNESS_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("svmlight-sentiment-harness")


def write_atomically(path: Path, data: bytes, mode: int | None = None) -> None:
    """Write a file so that it appears whole or not at all."""
    with _appearing_whole(path) as partial:
        partial.write_bytes(data)
        if mode is not None:
            partial.chmod(mode)


@contextmanager
def _appearing_whole(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class Store:
    """A folder of finished work: named arrays, by key."""

    folder: Path

    def get(self, key: str) -> Arrays | None:
        """The arrays under a key, if there are any."""
        # A damaged entry fails its zip checksum, and counts as missing.
        with suppress(FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError):
            return read_npz(self.folder / f"{key}.npz")
        return None

    def put(self, key: str, arrays: Arrays) -> None:
        """Keep arrays under a key."""
        with _appearing_whole(self.folder / f"{key}.npz") as partial, partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    def remember(self, key: str, work: Callable[[], Arrays]) -> Arrays:
        """The arrays under a key, made by `work` if they are not there."""
        arrays = self.get(key)
        if arrays is None:
            arrays = work()
            self.put(key, arrays)
        return arrays

    def keep_only(self, keys: Collection[str]) -> None:
        """Delete the entries under all other keys."""
        for path in self.folder.glob("*"):
            if path.stem not in keys:
                path.unlink()
