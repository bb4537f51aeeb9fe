"""Caches on disk: arrays that are stored under a hash of all that they depend on."""

import os
import zipfile
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.arrays import Arrays, read_npz
from harness.storage.atomic import atomic_path


def cache_folder() -> Path:
    """Where downloads, builds and encoder outputs are shared between workspaces."""
    if chosen := os.environ.get("HARNESS_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("svmlight-sentiment-harness")


@dataclass(frozen=True)
class Cache:
    """A folder with one file of named arrays for each key."""

    folder: Path

    def get(self, key: str) -> Arrays | None:
        """The arrays under a key, if there are any."""
        # A damaged entry fails its zip checksum, and counts as missing.
        with suppress(FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError):
            return read_npz(self.folder / f"{key}.npz")
        return None

    def put(self, key: str, arrays: Arrays) -> None:
        """Store arrays under a key."""
        with atomic_path(self.folder / f"{key}.npz") as partial, partial.open("wb") as file:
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
