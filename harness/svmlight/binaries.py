"""Finds `svm_learn` and `svm_classify`, and builds them where there are none."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from harness.errors import HarnessError
from harness.storage.atomic import write_atomically
from harness.storage.cache import CacheError, cache_folder, using_shared_cache

PROGRAMS = ("svm_learn", "svm_classify")
FETCH_SCRIPT = Path(__file__).with_name("fetch_svmlight.sh")

log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()


def find_binaries(home: Path | None = None) -> Path:
    """The folder with both programs: SVMLIGHT_BIN, else `home`, else PATH, else a build.

    A build is made once, in the cache, and copied to `home` for those who want to run it by hand.
    """
    if chosen := os.environ.get("SVMLIGHT_BIN"):
        folder = Path(chosen).expanduser().absolute()
        if not is_complete(folder):
            raise HarnessError(
                f"SVMLIGHT_BIN names {folder}, which lacks a runnable svm_learn or svm_classify."
            )
        return folder
    with _one_at_a_time:
        if home and is_complete(home):
            return home
        if (found := shutil.which("svm_learn")) and is_complete(Path(found).parent):
            return Path(found).parent.absolute()
        built = cache_folder() / "bin"
        if not is_complete(built):
            _build(built)
        if home:
            for program in PROGRAMS:
                if not (home / program).exists():
                    _copy(program, built, home)
        return built


def is_complete(folder: Path) -> bool:
    """Whether a folder has both programs, ready to run."""
    return all(os.access(folder / program, os.X_OK) for program in PROGRAMS)


def _copy(program: str, source: Path, target: Path) -> None:
    write_atomically(target / program, (source / program).read_bytes(), mode=0o755)


def _build(folder: Path) -> None:
    """Build elsewhere and then copy, so that a fault of the cache is not taken for the build's."""
    with using_shared_cache():
        folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        _run_script(Path(scratch))
        with using_shared_cache():
            for program in PROGRAMS:
                _copy(program, Path(scratch), folder)
    if not is_complete(folder):
        raise CacheError(
            f"Programs may not run in {folder}, as on a file system that is mounted noexec. "
            "Set HARNESS_CACHE to a folder where they may."
        )


def _run_script(folder: Path) -> None:
    log.info("Fetching and building SVMlight (once)")
    done = subprocess.run(
        ["sh", FETCH_SCRIPT, folder],
        env={"PYTHON": sys.executable} | dict(os.environ),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise HarnessError(f"SVMlight could not be built:\n{done.stderr.strip()}")
    log.warning("%s", " ".join(done.stderr.splitlines()[-2:]))  # its licence
