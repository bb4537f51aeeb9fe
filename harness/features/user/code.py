"""A user's Python file. It is parsed to be checked, and executed only to train or to predict."""

import ast
import importlib.util
import symtable
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from harness.errors import HarnessError, UsageError, abbreviate
from harness.features.user.data_files import OpenedFiles, recording
from harness.storage.archives import content_digest

_CHANGED = "has changed since. Train again, or restore it."

_one_at_a_time = threading.Lock()  # it changes sys.path and sys.stdout


@dataclass(frozen=True)
class UserFunction:
    """A function in a file of the workspace, with the digests of that file and those it imports."""

    file: str
    name: str
    digests: tuple[tuple[str, str], ...]  # by path in the workspace
    root: Path = field(repr=False, compare=False)
    data_digests: tuple[tuple[str, str], ...] = ()  # in a saved model: the files read in training

    @classmethod
    def find(cls, reference: str, root: Path) -> Self:
        """The function that `mine.py:after_but` names, as its file is now."""
        file, _, name = reference.partition(":")
        path = _inside(root, file)
        if not path.is_file():
            raise UsageError(f"There is no file {file} in the workspace.")
        try:
            symbols = symtable.symtable(
                importlib.util.decode_source(path.read_bytes()), file, "exec"
            )
            files = _with_imports(path)
        except (SyntaxError, ValueError) as error:
            raise UsageError(f"{file} is not valid Python: {error}") from None
        if name not in symbols.get_identifiers():
            defined = (s.get_name() for s in symbols.get_symbols() if s.is_namespace())
            raise UsageError(f"{file} has no function {name!r}. It has: {abbreviate(defined, 20)}.")
        digests = {found.relative_to(root).as_posix(): content_digest(found) for found in files}
        return cls(file, name, tuple(digests.items()), root)

    @property
    def paths(self) -> list[Path]:
        """Its file, and the files beside it that this imports."""
        return [_inside(self.root, path) for path, _ in self.digests]

    @property
    def summary(self) -> str:
        """The first line of its docstring, which is read without running the file."""
        for node in ast.parse(self.paths[0].read_bytes()).body:
            if isinstance(node, ast.FunctionDef) and node.name == self.name:
                return (ast.get_docstring(node) or "").partition("\n")[0][:200]
        return ""

    def relative_paths(self, files: dict[Path, str]) -> dict[str, str]:
        """Files' hashes by their paths from the workspace. Paths outside it stay absolute."""
        root = self.root.resolve()
        return {
            str(path.relative_to(root) if path.is_relative_to(root) else path): content
            for path, content in files.items()
        }

    def check(self) -> None:
        """Raise unless its code and its data files in the workspace exist and are unchanged."""
        in_workspace = [pair for pair in self.data_digests if not Path(pair[0]).is_absolute()]
        for relative, expected in (*self.digests, *in_workspace):
            path = _inside(self.root, relative)
            if not path.is_file():
                raise self._needs(relative, expected, f"is missing from {self.root}.")
            if content_digest(path) != expected:
                raise self._needs(relative, expected, _CHANGED)

    @contextmanager
    def loaded(self) -> Iterator[tuple[Callable[[Any], Any], dict[Path, str]]]:
        """Run the file, with what it prints sent to standard error.

        Yields the function, and a dictionary that afterwards holds the data files that it read.
        """
        self.check()
        path, *helpers = self.paths
        module, source = ModuleType(f"user_{path.stem}"), path.read_bytes()
        module.__file__ = str(path)
        opened, data_files = OpenedFiles(self.root), dict[Path, str]()
        with (
            _one_at_a_time,
            redirect_stdout(sys.stderr),
            _importable(module, path.parent, helpers),
            recording(opened),
        ):
            try:
                exec(compile(source, str(path), "exec"), vars(module))
                function = getattr(module, self.name)
            except (Exception, SystemExit) as error:
                raise self.failure(error, "while it was loaded") from error
            yield function, data_files
        code = {file.resolve() for file in self.paths}
        data_files |= {file: content for file, content in opened.inputs.items() if file not in code}
        self._check_opened(data_files)

    def _check_opened(self, data_files: dict[Path, str]) -> None:
        """A relative path may lead to another file than in training, so names are compared."""
        in_training = {content for _, content in self.data_digests}
        other_names = {path.name for path, x in data_files.items() if x not in in_training}
        for recorded, expected in self.data_digests:
            if Path(recorded).name in other_names:
                raise self._needs(recorded, expected, _CHANGED)

    def _needs(self, path: str, expected: str, problem: str) -> HarnessError:
        return HarnessError(
            f"The feature {self.name} needs {path} (digest {expected[:12]}), which {problem}"
        )

    def failure(self, error: BaseException, when: str) -> HarnessError:
        """An error that shows the user's own line, and not the harness's."""
        names = {str(path): relative for path, (relative, _) in zip(self.paths, self.digests)}
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in names]
        message = f"raised {type(error).__name__} {when}: {error}"
        if not frames:
            return HarnessError(f"{self.file}:{self.name} {message}")
        last = frames[-1]
        return HarnessError(
            f"{names[last.filename]}, line {last.lineno} {message}\n    {last.line}"
        )


def _inside(root: Path, relative: str) -> Path:
    if Path(relative).is_absolute() or ".." in Path(relative).parts:
        raise UsageError(f"{relative} must be a path within the workspace.")
    return root / relative


def _with_imports(path: Path) -> list[Path]:
    """A file, and the files beside it that it imports directly or indirectly."""
    files = [path]
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes(), file.name)):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names = [node.module]
            beside = (path.with_name(f"{name}.py") for name in names)
            files += [found for found in beside if found.is_file() and found not in files]
    return files


@contextmanager
def _importable(module: ModuleType, folder: Path, helpers: list[Path]) -> Iterator[None]:
    """Let the module import its helpers, afresh each time, as they may have been edited."""
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    sys.modules[module.__name__] = module  # dataclasses look it up
    for helper in helpers:
        sys.modules.pop(helper.stem, None)
    importlib.invalidate_caches()
    imported_before = set(sys.modules)
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_none
        sys.path.remove(str(folder))
        del sys.modules[module.__name__]
        for name in sys.modules.keys() - imported_before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if (
                name.partition(".")[0] != "harness"
                and file.is_relative_to(folder)
                and file.parts[len(folder.parts)] in _own_names(name)
            ):
                del sys.modules[name]


def _own_names(module: str) -> tuple[str, str]:
    """The file or the folder that a module comes from if it lies beside the user's file."""
    top = module.partition(".")[0]
    return top, f"{top}.py"
