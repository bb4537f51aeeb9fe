"""Records the files that a user's function reads, through Python's audit hook."""

import importlib.util
import os
import site
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from harness.storage.archives import content_digest
from harness.storage.hashing import PACKAGE

_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/usr", "/lib", "/System", "/Library")

_thread = threading.local()


class OpenedFiles:
    """The user's files that were opened, each with its hash when it was first read."""

    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace.resolve()
        self._seen: set[tuple[str, bool]] = set()
        self._read: dict[Path, str] = {}
        self._written: set[Path] = set()

    @property
    def inputs(self) -> dict[Path, str]:
        """The files that were only read. One that is also written is the function's own output."""
        return {path: self._read[path] for path in sorted(self._read.keys() - self._written)}

    def note(self, name: str, is_writing: bool) -> None:
        """Note that a file is about to be opened."""
        if (name, is_writing) in self._seen:
            return
        self._seen.add((name, is_writing))
        with suppress(ValueError):  # an import may read only the compiled copy of a module
            name = importlib.util.source_from_cache(name)
        path = Path(name).resolve()
        if is_writing:
            self._written.add(path)
        elif path.is_file() and self._belongs_to_user(path):
            self._read[path] = content_digest(path)

    def _belongs_to_user(self, path: Path) -> bool:
        """Whether a file is no part of Python, of a library, of a cache or of the system."""
        if path.is_relative_to(PACKAGE) or "site-packages" in path.parts:
            return False
        installed = [folder for folder in _installed_folders() if path.is_relative_to(folder)]
        if path.is_relative_to(self._workspace):  # which may itself lie in such a folder
            return all(self._workspace.is_relative_to(folder) for folder in installed)
        return not installed and not any(part.startswith(".") for part in path.parts)


@contextmanager
def recording(opened: OpenedFiles | None) -> Iterator[None]:
    """Record the files that this thread opens. With None, pause a recording."""
    _install_hook()
    outer, _thread.opened = getattr(_thread, "opened", None), opened
    try:
        yield
    finally:
        _thread.opened = outer


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)  # a hook cannot be removed, so there is only ever this one


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "sqlite3.connect"):
        return
    opened = getattr(_thread, "opened", None)
    if opened is None or isinstance(arguments[0], int):
        return
    is_writing = event == "open" and bool(arguments[2] & (os.O_WRONLY | os.O_CREAT))
    with recording(None), suppress(OSError):  # the function's own call reports a bad path
        opened.note(os.path.abspath(os.fsdecode(arguments[0])), is_writing)


@cache
def _installed_folders() -> list[Path]:
    folders = [sys.prefix, sys.base_prefix, site.getuserbase(), *_SYSTEM_FOLDERS]
    return [Path(folder).resolve() for folder in folders]
