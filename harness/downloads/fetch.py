"""Fetches a pinned download from a mirror, its URL or conda-forge, and verifies its hash."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from harness import arrays
from harness.arrays import Arrays
from harness.downloads.pins import NLTK_PINS, Pin
from harness.downloads.transfer import download
from harness.errors import HarnessError
from harness.storage.archives import list_files
from harness.storage.cache import Cache, CacheError, cache_folder, using_shared_cache
from harness.storage.hashing import digest

_CONDA_PACKAGE = "nltk_data=2022.05.27"

log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()


def fetch(pin: Pin) -> dict[str, bytes]:
    """The pinned files, by name."""
    with _one_at_a_time:
        packed = _store().remember(_key(pin), lambda: _find(pin))
    data, bounds = packed["data"].tobytes(), packed["bounds"].tolist()
    names = arrays.to_words(packed["names"])
    return {name: data[start:end] for name, (start, end) in zip(names, pairwise(bounds))}


def used_files(pin: Pin, path: Path) -> dict[str, bytes]:
    """The files of a folder or an archive that a pin covers, by name."""
    used = re.compile(rf"(?:^|/)({pin.used})$")
    matches = ((used.search(name), file) for name, file in list_files(path).items())
    return dict(sorted((match[1], file.read()) for match, file in matches if match))


def files_digest(files: dict[str, bytes]) -> str:
    """The digest that a pin has for these files."""
    return digest(*files, *files.values())


def _store() -> Cache:
    return Cache(cache_folder() / "downloads")


def _key(pin: Pin) -> str:
    return f"{pin.name}-{pin.digest[:16]}"


def _find(pin: Pin) -> Arrays:
    failures = []
    # Unlike `Path.exists`, this passes over a folder that may not be read, such as another's home.
    for path in filter(os.path.exists, _local_copies(pin)):
        try:
            return _checked(pin, path)
        except (HarnessError, OSError) as error:
            failures.append(f"{path}: {error}")
    for route, get in ((pin.url, _download), ("conda-forge", _from_conda)):
        with _scratch_folder() as folder:
            try:
                return _checked(pin, get(pin, Path(folder)))
            except CacheError:
                raise
            except (HarnessError, OSError) as error:
                failures.append(f"{route}: {error}")
    raise HarnessError(
        f"Could not get {pin.name}:\n"
        + "".join(f"  {failure}\n" for failure in failures)
        + f"Download {pin.url} elsewhere and save it as {cache_folder() / pin.file_name}, "
        "or put it in a folder that HARNESS_MIRROR names."
    )


def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    with using_shared_cache():
        cache_folder().mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(dir=cache_folder(), prefix="partial-")


def _local_copies(pin: Pin) -> Iterator[Path]:
    mirrors = [Path(folder) for folder in [os.environ.get("HARNESS_MIRROR")] if folder]
    folders = [*mirrors, cache_folder()]
    if pin.nltk_folder:
        chosen = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
        systems = (sys.prefix, "/usr", "/usr/local")
        usual = [Path(s, sub, "nltk_data") for s in systems for sub in ("", "share", "lib")]
        roots = [*map(Path, chosen), Path("~/nltk_data"), *usual]
        folders += [root / pin.nltk_folder for root in roots]
    names = dict.fromkeys([pin.file_name, f"{pin.name}.tar.gz", pin.name])
    return (Path(os.path.expanduser(folder), name) for folder in folders for name in names)


def _checked(pin: Pin, path: Path) -> Arrays:
    files = used_files(pin, path)
    if files_digest(files) != pin.digest and not _is_pinned_archive(pin, path):
        raise HarnessError("its content is not the pinned one")
    return {
        "names": arrays.from_words(files),
        "bounds": arrays.offsets([len(data) for data in files.values()]),
        "data": arrays.from_bytes(b"".join(files.values())),
    }


def _is_pinned_archive(pin: Pin, path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == pin.archive_sha256


def _download(pin: Pin, folder: Path) -> Path:
    target = folder / pin.file_name
    with using_shared_cache():
        download(pin.url, target)
    return target


def _from_conda(pin: Pin, folder: Path) -> Path:
    if not pin.nltk_folder:
        raise HarnessError("does not carry it")
    client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if client is None:
        raise HarnessError("none of micromamba, mamba and conda is on PATH")
    log.info("Fetching conda-forge's nltk_data instead (500 MB, once; it takes a few minutes)")
    command = [client, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(folder / "env")]
    done = subprocess.run(
        [*command, "--override-channels", "--channel", "conda-forge", _CONDA_PACKAGE],
        env=os.environ | {"CONDA_PKGS_DIRS": str(folder / "packages")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise HarnessError((done.stderr or done.stdout).strip()[-300:])
    data = folder / "env" / "lib" / "nltk_data"
    for other in NLTK_PINS:  # so that the package is never needed again
        with suppress(HarnessError):
            _store().put(_key(other), _checked(other, data / other.nltk_folder / other.name))
    return data / pin.nltk_folder / pin.name
