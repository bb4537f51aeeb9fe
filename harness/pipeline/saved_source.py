"""The corpus, split and seed that a workspace remembers from one command to the next."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from harness.corpus.source import Source
from harness.defaults import DEFAULT_CLASSIFIERS
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError
from harness.pipeline.options import OPPOSITE_FLAGS, Options
from harness.reading.options import ReadOptions
from harness.results import (
    ABLATION,
    CROSS_VALIDATION,
    CURVE,
    MAIN,
    REPLICATION,
    Results,
    whole_and_part,
)
from harness.workspace import Workspace, read_json

SOURCE_FILE = f"{MAIN}/workspace.json"
PATH_OPTIONS = ("corpus", "test")


def asked_for(options: Options) -> dict[str, Any]:
    """The options that choose the data, as far as they were given."""
    given: dict[str, Any] = dict(options)
    asked = {f.name: given[f.name] for f in fields(Source) if given.get(f.name) is not None}
    for name, value in asked.items():
        if name in PATH_OPTIONS and (value not in CORPORA or Path(value).exists()):
            asked[name] = str(Path(value).expanduser().resolve())
        elif name not in ("seed", "header", "hide_test"):
            asked[name] = str(value)
    return asked


def load_source(workspace: Workspace) -> Source | None:
    """What the workspace remembers, if it has been run."""
    file = workspace.root / SOURCE_FILE
    if not file.exists():
        return None
    try:
        return from_saved(read_json(file), workspace)
    except TypeError as error:
        raise HarnessError(f"{file} is damaged. Delete it and run again.") from error


def save_source(workspace: Workspace, source: Source) -> None:
    """Have the workspace remember this source, from its next commit."""
    workspace.stage(SOURCE_FILE, json.dumps(to_saved(source, workspace), indent=2) + "\n")


def wanted_source(saved: Source | None, options: Options) -> Source:
    """The remembered source with the given options. A corpus that replaces it starts afresh."""
    asked = asked_for(options)
    if saved is None or (
        options.get("replace") and asked.get("corpus") not in (None, saved.corpus)
    ):
        is_hidden = saved and saved.hide_test
        return replace(Source(hide_test=is_hidden or None), **asked)
    return replace(saved, **asked)


def to_saved(source: Source, workspace: Workspace) -> dict[str, Any]:
    """A source as JSON. Paths within the workspace are relative, so that it can be moved."""
    saved = asdict(source)
    for name in PATH_OPTIONS:
        if saved[name] and saved[name] not in CORPORA:
            relative = workspace.relative(Path(saved[name]))
            saved[name] = f"./{relative}" if relative in CORPORA else relative
    return saved


def from_saved(saved: Mapping[str, Any], workspace: Workspace) -> Source:
    """The source that `to_saved` was given."""
    located = dict(saved)
    for name in PATH_OPTIONS:
        if located.get(name) and located[name] not in CORPORA:
            located[name] = str(workspace.locate(located[name]))
    return Source(**located)


def flag(name: str) -> str:
    """The flag for one of a source's fields."""
    return f"--{name.replace('_', '-')}"


def flags(saved: Mapping[str, Any]) -> list[str]:
    """The arguments that ask for a saved source."""
    usual, arguments = asdict(Source()), []
    for name, value in saved.items():
        if isinstance(value, bool):
            arguments.append(flag(name) if value else OPPOSITE_FLAGS[name])
        elif value != usual[name]:
            arguments += [flag(name), str(value)]
    return arguments


def command_line(results: Results) -> str:
    """The command that makes a folder's results again."""
    names, source = list(results.records), results.source
    if results.folder == REPLICATION:
        command = ["replicate"]
    elif results.folder == CROSS_VALIDATION:
        folds = results.corpus.get("folds", len(results.split_digests))
        command = ["cv", *names, "--folds", str(folds), *_design(results, "repeats")]
    elif results.folder == CURVE:
        command = ["curve", *names, *_design(results, "seeds")]
    elif results.folder == ABLATION:
        wholes = dict.fromkeys(whole_and_part(name)[0] for name in names)
        command = ["ablate", *wholes, *_design(results, "folds")]
    elif results.is_evaluation:
        command = ["evaluate", source["test"], *names]
        source = {field.name: source[field.name] for field in fields(ReadOptions)}
    else:
        command = ["run-all", *([] if tuple(names) == DEFAULT_CLASSIFIERS else names)]
    return shlex.join(["python", "-m", "harness", *command, *flags(source)])


def _design(results: Results, name: str) -> list[str]:
    return [flag(name), str(results.corpus[name])] if name in results.corpus else []
