"""Turns the arguments of the Python API into the options that the command line would give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from os import PathLike
from typing import Any, cast

import numpy as np
import pandas as pd

from harness.errors import UsageError
from harness.pipeline.options import Options, PlainOptions, workspace_root
from harness.store import digest, write_atomically
from harness.workspace import FRAMES

_PATH = (str, PathLike), "a path"
_NUMBER = (Integral,), "a whole number"
_SWITCH = (bool, np.bool_), "True or False"
_COLUMN = (str, Integral), "a column's name or number"
_LABELS = (str, Real, np.bool_), "a label, or a list of labels"
_KINDS: dict[str, tuple[tuple[Any, ...], str]] = {
    **dict.fromkeys(["corpus", "test"], (_PATH[0], "a path, a name or a DataFrame")),
    **dict.fromkeys(["seed", "jobs"], _NUMBER),
    **dict.fromkeys(["replace", "header", "hide_test"], _SWITCH),
    **dict.fromkeys(["text_column", "label_column", "id_column", "split_column"], _COLUMN),
    **dict.fromkeys(["positive", "negative"], _LABELS),
    **dict.fromkeys(
        ["encoding", "separator", "quoting", "scheduler", "metric"], ((str,), "a string")
    ),
    "split": ((str,), 'three shares, as (80, 10, 10) or "80/10/10"'),
    "workspace": _PATH,
    "progress": ((Callable,), "a function"),
}


class Keywords(PlainOptions, total=False):
    """The keywords of the API's functions. Each has the name of its flag."""

    corpus: str | PathLike[str] | pd.DataFrame | None
    test: str | PathLike[str] | pd.DataFrame | None
    split: str | Sequence[float] | None
    positive: str | float | Sequence[str | float] | None
    negative: str | float | Sequence[str | float] | None
    show_test: bool


def as_options(arguments: Mapping[str, Any]) -> Options:
    """Checked options. A DataFrame is saved in the workspace, which then remembers it as a file."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if given.pop("show_test", False):
        given["hide_test"] = False
    for name in given.keys() & {"positive", "negative"}:
        if _is_list_of(given[name], _LABELS[0]):
            given[name] = ",".join(map(str, given[name]))
    if _is_list_of(given.get("split"), (Real,)):
        scale = 100 if sum(given["split"]) < 2 else 1  # as (0.8, 0.1, 0.1)
        given["split"] = "/".join(f"{scale * share:g}" for share in given["split"])
    frames = {n: given.pop(n) for n in ("corpus", "test") if isinstance(given.get(n), pd.DataFrame)}
    for name, value in given.items():
        kinds, wanted = _KINDS.get(name, ((object,), ""))
        if not isinstance(value, kinds):
            raise UsageError(f"{name} must be {wanted}, not {type(value).__name__}.")
        if (kinds, wanted) in (_NUMBER, _SWITCH):  # numpy's kinds cannot be saved as JSON
            given[name] = int(value) if wanted == _NUMBER[1] else bool(value)
    options = cast(Options, given)
    for name, frame in frames.items():
        data = _as_json(frame)
        given[name] = path = workspace_root(options) / FRAMES / f"{name}-{digest(data)[:12]}.json"
        write_atomically(path, data)
    return options


def as_names(classifiers: object) -> list[str]:
    """One classifier's name, or several, as a list."""
    if isinstance(classifiers, str):
        return [classifiers]
    names: list[Any] = list(classifiers) if isinstance(classifiers, Iterable) else [classifiers]
    if isinstance(classifiers, pd.DataFrame) or not all(isinstance(name, str) for name in names):
        raise UsageError("classifiers must be a name or a list of names. Give reviews as corpus=.")
    return names


def as_count(name: str, value: object) -> int:
    """A whole number."""
    if not isinstance(value, Integral):
        raise UsageError(f"{name} must be a whole number, not {type(value).__name__}.")
    return int(value)


def _is_list_of(value: Any, kinds: tuple[Any, ...]) -> bool:
    is_list = isinstance(value, list | tuple | range | np.ndarray | pd.Series)
    return is_list and len(value) > 0 and all(isinstance(item, kinds) for item in value)


def _as_json(frame: pd.DataFrame) -> bytes:
    """The columns, with a named index among them, in a form that the reader takes."""
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    if not frame.columns.is_unique:
        raise UsageError("The DataFrame has two columns of the same name.")
    if isinstance(frame.columns, pd.RangeIndex):  # numbers are no names
        return frame.to_json(orient="values", default_handler=str).encode()
    return frame.to_json(orient="split", index=False, default_handler=str).encode()
