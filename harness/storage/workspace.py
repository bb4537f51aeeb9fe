"""The folder that a run writes in: one run at a time, and all of a run's files or none.

Files are staged in a scratch folder. `commit` writes the moves to a journal and then makes them; if
it is interrupted, the next command finishes them. Each output folder has a manifest with the hashes
of the files that the harness wrote there, which distinguishes them from a user's files and edits.
"""

import json
import logging
import shutil
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from harness.errors import HarnessError
from harness.storage.atomic import write_atomically
from harness.storage.hashing import PACKAGE, file_digest
from harness.storage.temp_files import TempFile

MANIFEST = ".written.json"
FRAMES = ".harness/frames"  # where DataFrames that were given as corpora are kept
_IN_PACKAGE = "<harness>/"

log = logging.getLogger(__name__)


class Move(NamedTuple):
    """One step of a commit."""

    staged: str | None  # the new file's name in the scratch folder; None removes the old one
    replaces: str | None  # the digest of what the harness last wrote at that path


class Workspace:
    """A workspace's files. Get one from `open` to write in it, or from `read` to look at it."""

    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().absolute()
        self.hidden = hidden = self.root / ".harness"
        self.scratch = hidden / "scratch"
        self._journal = hidden / "journal.json"
        self._run_lock, self._commit_lock = hidden / "lock", hidden / "commit.lock"
        self._manifests: dict[str, dict[str, str]] = {}
        self._moves: dict[str, Move] = {}
        self._inputs: set[str] = set()
        self._lock = threading.RLock()

    @classmethod
    @contextmanager
    def open(cls, root: Path) -> Iterator["Workspace"]:
        """Lock the workspace for one run, and finish any commit that was interrupted."""
        workspace = cls(root)
        workspace.scratch.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                stack.enter_context(_locked(workspace._run_lock, waits=False))
            except BlockingIOError:
                raise HarnessError(
                    f"The workspace {workspace.root} is busy with another run. "
                    "Wait for it to end, or choose another --workspace."
                ) from None
            with _locked(workspace._commit_lock):
                workspace._finish_moves()
            try:
                yield workspace
            finally:
                if not workspace._journal.exists():
                    shutil.rmtree(workspace.scratch, ignore_errors=True)

    @classmethod
    @contextmanager
    def read(cls, root: Path) -> Iterator["Workspace"]:
        """Open the workspace for reading. A run may continue meanwhile, but waits to commit."""
        workspace = cls(root)
        is_unfinished = workspace._journal.exists()
        with ExitStack() as stack:
            if is_unfinished or workspace._commit_lock.exists():
                stack.enter_context(_locked(workspace._commit_lock, is_shared=not is_unfinished))
                workspace._finish_moves()
            yield workspace

    def relative(self, path: Path) -> str:
        """A path in a form that stays valid when the workspace or the package is moved."""
        path, root = path.resolve(), self.root.resolve()
        if path.is_relative_to(PACKAGE):
            return _IN_PACKAGE + path.relative_to(PACKAGE).as_posix()
        return str(path.relative_to(root) if path.is_relative_to(root) else path)

    def locate(self, relative: str) -> Path:
        """Where a path that `relative` gave is now."""
        if relative.startswith(_IN_PACKAGE):
            return PACKAGE / relative.removeprefix(_IN_PACKAGE)
        return self.root.resolve() / relative

    def stage(self, path: str, content: bytes | str | TempFile) -> None:
        """Have `commit` put this file at a path relative to the workspace."""
        if not isinstance(content, TempFile):
            content = TempFile(
                [content.encode() if isinstance(content, str) else content], self.scratch
            )
        new, found = content.digest, self._digest_on_disk(path)
        written = self._manifest(path).get(path) or self._moves.get(path, Move(None, None)).replaces
        if written is None and found not in (None, new):
            raise HarnessError(
                f"{self.root / path} is in the way, and the harness did not write it. "
                "Move it, or choose another --workspace."
            )
        if found == new:
            self._moves.pop(path, None)
        else:
            self._moves[path] = Move(self._put_in_scratch(content), written)
        self._manifest(path)[path] = new

    def discard(self, path: str) -> None:
        """Have `commit` remove a file, if the harness wrote it."""
        if written := self._manifest(path).pop(path, None):
            self._moves[path] = Move(None, written)

    def discard_all(self, paths: Iterable[str]) -> None:
        """Discard several files."""
        for path in paths:
            self.discard(path)

    def written(self, folder: str) -> list[str]:
        """The paths of the files that the harness has written in a folder, at any depth."""
        with self._lock:
            return [path for path in list(self._manifest(folder)) if path.startswith(f"{folder}/")]

    def is_intact(self, path: str) -> bool:
        """Whether a file is there, as the harness wrote it."""
        return self._manifest(path).get(path, "") == self._digest_on_disk(path)

    def is_altered(self, path: str) -> bool:
        """Whether a file is missing, or known to differ from what the harness wrote."""
        found = self._digest_on_disk(path)
        return found is None or found != self._manifest(path).get(path, found)

    def protect(self, inputs: Iterable[Path]) -> None:
        """Never let this run remove or replace these files and folders, which it reads."""
        self._inputs.update(map(self.relative, inputs))

    def check_inputs_are_kept(self) -> None:
        """Raise if `commit` would remove or replace a protected file."""
        for path in self._moves:
            if any(Path(path).is_relative_to(kept) for kept in self._inputs - {"."}):
                raise HarnessError(
                    f"{path} is an input of this run, and also an output of this workspace that "
                    "the run would replace. Copy it elsewhere, or choose another --workspace."
                )

    def commit(self) -> None:
        """Put all staged files in place, and remove the discarded ones."""
        self.check_inputs_are_kept()
        for folder, manifest in self._manifests.items():
            path = f"{folder}/{MANIFEST}"
            if manifest or (self.root / path).exists():
                listed = json.dumps(dict(sorted(manifest.items()))).encode()
                staged = self._put_in_scratch(TempFile([listed], self.scratch))
                self._moves[path] = Move(staged, self._digest_on_disk(path))
        with _locked(self._commit_lock):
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
                for folder in takewhile(_is_empty, target.parents):
                    folder.rmdir()
        self._journal.unlink()

    def _set_aside(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem}.edited-{n}") for n in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        log.warning("%s was edited, so it is kept as %s.", path.relative_to(self.root), kept.name)

    def _put_in_scratch(self, content: TempFile) -> str:
        name = uuid.uuid4().hex
        content.link_to(self.scratch / name)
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
            return file_digest(self.root / path)
        except FileNotFoundError:
            return None


@contextmanager
def _locked(path: Path, is_shared: bool = False, waits: bool = True) -> Iterator[None]:
    import fcntl  # not at the top: labelling new text with a model file needs no POSIX system

    kind = fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX
    with path.open("r" if is_shared else "w") as file:
        fcntl.flock(file, kind if waits else kind | fcntl.LOCK_NB)
        yield


def _is_empty(folder: Path) -> bool:
    return not any(folder.iterdir())


def read_json(path: Path) -> dict[str, Any]:
    """Read one of the harness's own JSON files."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise HarnessError(f"{path} is damaged ({error}). Delete it and run again.") from error
