"""A user's Python file. It is looked at without being run, and run only to train or to label."""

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

from harness.archives import content_digest
from harness.errors import HarnessError, UsageError, abbreviate

_one_at_a_time = threading.Lock()  # it changes sys.path and sys.stdout


@dataclass(frozen=True)
class UserFunction:
    """A function in a file of the workspace, with the digests of that file and those it imports."""

    file: str
    name: str
    digests: tuple[tuple[str, str], ...]  # by path in the workspace
    root: Path = field(repr=False, compare=False)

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

    def check(self) -> None:
        """Raise unless its files are there, as they were."""
        for path, (relative, expected) in zip(self.paths, self.digests):
            needed = f"The feature {self.name} needs {relative} (digest {expected[:12]})"
            if not path.is_file():
                raise HarnessError(f"{needed}, which is missing from {self.root}.")
            if content_digest(path) != expected:
                raise HarnessError(
                    f"{needed}, which has changed since. Train again, or restore it."
                )

    @contextmanager
    def loaded(self) -> Iterator[Callable[[Any], Any]]:
        """Run the file, and give the function. What it prints goes to standard error."""
        self.check()
        path, *helpers = self.paths
        module = ModuleType(f"user_{path.stem}")
        module.__file__ = str(path)
        with _one_at_a_time, redirect_stdout(sys.stderr), _importable(module, path.parent, helpers):
            try:
                exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
                function = getattr(module, self.name)
            except (Exception, SystemExit) as error:
                raise self.failure(error, "while it was loaded") from error
            yield function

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
    """A file and, at any remove, the files beside it that it imports."""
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
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_none
        sys.path.remove(str(folder))
        del sys.modules[module.__name__]
