"""The data options that a workspace remembers from one command to the next."""

from dataclasses import replace
from pathlib import Path

from harness.downloads.pins import CORPORA
from harness.options import DataOptions, Options
from harness.results.files import from_json, to_json
from harness.results.schema import RESULTS
from harness.storage.workspace import Workspace, read_json

_FILE = f"{RESULTS}/workspace.json"


def remembered_options(workspace: Workspace) -> DataOptions | None:
    """The options of the workspace's last run, if it has had one."""
    file = workspace.root / _FILE
    if not file.exists():
        return None
    return with_absolute_paths(from_json(read_json(file), DataOptions, file), workspace)


def remember_options(workspace: Workspace, options: DataOptions) -> None:
    """Have the workspace remember these options from its next commit."""
    workspace.stage(_FILE, to_json(with_relative_paths(options, workspace)))


def wanted_options(remembered: DataOptions | None, given: Options) -> DataOptions:
    """The remembered options with the given ones applied. A new corpus starts from the defaults."""
    if remembered is None:
        return DataOptions(**given.data)
    if given.run.replace and given.data.get("corpus") not in (None, remembered.corpus):
        remembered = DataOptions(solver=remembered.solver, hide_test=remembered.hide_test or None)
    return replace(remembered, **given.data)


def with_relative_paths(options: DataOptions, workspace: Workspace) -> DataOptions:
    """Options as they are saved. Paths in the workspace are relative, so that it can be moved."""

    def relative(path: str) -> str:
        saved = workspace.relative(Path(path))
        return f"./{saved}" if saved in CORPORA else saved

    return options.with_paths(relative)


def with_absolute_paths(options: DataOptions, workspace: Workspace) -> DataOptions:
    """The options that `with_relative_paths` was given."""
    return options.with_paths(lambda path: str(workspace.locate(path)))
