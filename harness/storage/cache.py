"""Caches on disk: arrays that are stored under a hash of all that they depend on."""

import os
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.arrays import Arrays, read_npz
from harness.errors import HarnessError
from harness.storage.atomic import atomic_path

_REMEDY = "Set HARNESS_CACHE to a folder that you can write to."


class CacheError(HarnessError, OSError):
    """The shared cache cannot be used. As an `OSError`, it ends a run and not one classifier."""


def cache_folder() -> Path:
    """Where downloads, builds and encoder outputs are shared between workspaces."""
    if chosen := os.environ.get("HARNESS_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    try:
        return platformdirs.user_cache_path("svmlight-sentiment-harness")
    except RuntimeError:
        raise CacheError(f"There is no home folder to hold the cache. {_REMEDY}") from None


@contextmanager
def using_shared_cache() -> Iterator[None]:
    """Turn a failure to read or write the shared cache into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise _unusable(error) from error


def _unusable(error: OSError) -> CacheError:
    reason = error.strerror or error
    return CacheError(f"The cache {cache_folder()} cannot be used: {reason}. {_REMEDY}")


@dataclass(frozen=True)
class Cache:
    """A folder with one file of named arrays for each key."""

    folder: Path

    def get(self, key: str) -> Arrays | None:
        """The arrays under a key, if there are any."""
        # A damaged entry fails its zip checksum, and counts as missing.
        missing = suppress(FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError)
        with self._plain_errors(), missing:
            return read_npz(self.folder / f"{key}.npz")
        return None

    def put(self, key: str, arrays: Arrays) -> None:
        """Store arrays under a key."""
        path = self.folder / f"{key}.npz"
        with self._plain_errors(), atomic_path(path) as partial, partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    def remember(self, key: str, work: Callable[[], Arrays]) -> Arrays:
        """The cached arrays for a key. If there are none, call `work` and cache its result."""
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

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self.folder.parent != cache_folder():  # a workspace has caches of its own
                raise
            raise _unusable(error) from error
