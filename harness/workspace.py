"""The folder that a run writes in: one run at a time, and all of a run's files or none.

Files are staged out of sight. `commit` then writes down the moves and makes them; if it is cut
short, the next command finishes them. Each output folder lists the digests of the files that the
harness wrote there, which tells them from a user's own files and edits.
"""

import hashlib
import itertools
import json
import logging
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness.errors import HarnessError
from harness.store import Store, write_atomically

MANIFEST = ".written.json"

log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.scratch = root / ".harness" / "scratch"
        self.fits = Store(root / ".harness" / "fits")
        self.scores = Store(root / ".harness" / "scores")
        self._journal = root / ".harness" / "journal.json"
        self._manifests: dict[str, dict[str, str]] = {}
        # By path: the staged file's name (None to remove), and the digest that it replaces.
        self._moves: dict[str, tuple[str | None, str | None]] = {}
        self._lock = threading.RLock()

    @classmethod
    @contextmanager
    def open(cls, root: Path) -> Iterator["Workspace"]:
        import fcntl  # not at the top: labelling new text needs no POSIX system

        workspace = cls(root.expanduser().absolute())
        workspace.scratch.mkdir(parents=True, exist_ok=True)
        with (workspace.scratch.parent / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise HarnessError(
                    f"The workspace {workspace.root} is busy with another run. "
                    "Wait for it to end, or choose another --workspace."
                ) from None
            workspace._finish_moves()
            try:
                yield workspace
            finally:
                if not workspace._journal.exists():
                    shutil.rmtree(workspace.scratch, ignore_errors=True)

    def stage(self, path: str, content: bytes | str) -> None:
        """Have `commit` put this file at a path relative to the workspace."""
        data = content.encode() if isinstance(content, str) else content
        new, found = hashlib.sha256(data).hexdigest(), self._digest_on_disk(path)
        written = self._manifest(path).get(path) or self._moves.get(path, (None, None))[1]
        if written is None and found not in (None, new):
            raise HarnessError(
                f"{self.root / path} is in the way, and the harness did not write it. "
                "Move it, or choose another --workspace."
            )
        if found == new:
            self._moves.pop(path, None)
        else:
            self._moves[path] = (self._put_in_scratch(data), written)
        self._manifest(path)[path] = new

    def discard(self, path: str) -> None:
        """Have `commit` remove a file, if the harness wrote it."""
        if written := self._manifest(path).pop(path, None):
            self._moves[path] = (None, written)

    def written(self, folder: str) -> list[str]:
        with self._lock:
            return [path for path in list(self._manifest(folder)) if path.startswith(f"{folder}/")]

    def is_intact(self, path: str) -> bool:
        return self._manifest(path).get(path, "") == self._digest_on_disk(path)

    def commit(self) -> None:
        for folder, manifest in self._manifests.items():
            path = f"{folder}/{MANIFEST}"
            if manifest or (self.root / path).exists():
                staged = self._put_in_scratch(json.dumps(dict(sorted(manifest.items()))).encode())
                self._moves[path] = (staged, self._digest_on_disk(path))
        write_atomically(self._journal, json.dumps(self._moves).encode())
        self._moves = {}
        self._finish_moves()

    def _finish_moves(self) -> None:
        if not self._journal.exists():
            return
        for path, (staged, replaces) in json.loads(self._journal.read_bytes()).items():
            if staged and not (self.scratch / staged).exists():
                continue
            target = self.root / path
            if self._digest_on_disk(path) not in (None, replaces):
                self._set_aside(target)
            if staged:
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self.scratch / staged, target)
            elif target.exists():
                target.unlink()
                if not any(target.parent.iterdir()):
                    target.parent.rmdir()
        self._journal.unlink()

    def _set_aside(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem}.edited-{n}") for n in itertools.count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        log.warning("%s was edited, so it is kept as %s.", path.relative_to(self.root), kept.name)

    def _put_in_scratch(self, data: bytes) -> str:
        name = uuid.uuid4().hex
        (self.scratch / name).write_bytes(data)
        return name

    def _manifest(self, path: str) -> dict[str, str]:
        folder = path.partition("/")[0]
        with self._lock:
            if folder not in self._manifests:
                file = self.root / folder / MANIFEST
                self._manifests[folder] = read_json(file) if file.exists() else {}
            return self._manifests[folder]

    def _digest_on_disk(self, path: str) -> str | None:
        try:
            with (self.root / path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            return None


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise HarnessError(f"{path} is damaged ({error}). Delete it and run again.") from error
