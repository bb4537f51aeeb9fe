"""Converts the arguments of the Python API to the options that the command line would give."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from os import PathLike
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from harness.arrays import Array
from harness.errors import UsageError
from harness.options import Declaration, Kind, Options, declarations, quote_label
from harness.parallel.processes import cores
from harness.storage.atomic import write_atomically
from harness.storage.hashing import digest
from harness.storage.workspace import FRAMES


class _Accepted(NamedTuple):
    """The Python types that one kind of option takes, and how it converts them."""

    types: tuple[Any, ...]
    in_words: str
    convert: Callable[[Any], Any]


_LABEL = (str, Real, np.bool_)
_LISTS = (list, tuple, range, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
_COLUMN = _Accepted((str, Integral), "a column's name or number", str)
_ACCEPTED = {
    Kind.TEXT: _Accepted((str,), "a string", str),
    Kind.NUMBER: _Accepted((Integral,), "a whole number", int),
    Kind.SWITCH: _Accepted((bool, np.bool_), "True or False", bool),
    Kind.FOLDER: _Accepted((str, PathLike), "a path", lambda path: path),
    Kind.CORPUS: _Accepted((str, PathLike), "a path, a name or a DataFrame", lambda path: path),
    Kind.SHARES: _Accepted((str,), 'three shares, as (80, 10, 10) or "80/10/10"', str),
    Kind.LABELS: _Accepted(_LABEL, "a label, or a list of labels", str),
    Kind.CLASSES: _Accepted((str,), "a list of labels, or a dict of each class's labels", str),
    Kind.CONDITION: _Accepted((str,), 'a dict of columns and values, or "COLUMN=VALUE"', str),
    Kind.COLUMN: _COLUMN,
    Kind.METADATA_COLUMN: _COLUMN,
    Kind.CALLBACK: _Accepted((Callable,), "a function", lambda function: function),
}


def as_options(keywords: Mapping[str, Any]) -> Options:
    """Checked options. A DataFrame is saved in the workspace, which then remembers it as a file."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if given.pop("show_test", False):
        given["hide_test"] = False
    if "jobs" in given:
        given["jobs"] = as_jobs(given["jobs"])
    frames = {}
    for name, declared in declarations().items():
        if declared.kind is Kind.CORPUS and isinstance(given.get(name), pd.DataFrame):
            frames[name] = _as_json(given.pop(name))
        elif name in given:
            given[name] = _option_value(name, declared, given[name])
    options, paths = Options.of(given), {}
    for name, data in frames.items():
        path = options.run.workspace / FRAMES / f"{name}-{digest(data)[:12]}.json"
        write_atomically(path, data)
        paths[name] = str(path.resolve())
    return replace(options, data={**options.data, **paths})


def as_names(classifiers: object) -> list[str]:
    """One classifier's name, or several, as a list."""
    if isinstance(classifiers, str):
        return [classifiers]
    given = list(classifiers) if isinstance(classifiers, Iterable) else [classifiers]
    names: list[Any] = [os.fspath(name) if isinstance(name, PathLike) else name for name in given]
    for name in names:
        refuse_function(name)
    if isinstance(classifiers, pd.DataFrame) or not all(isinstance(name, str) for name in names):
        raise UsageError("classifiers must be a name or a list of names. Give reviews as corpus=.")
    return names


def refuse_function(name: object) -> None:
    """Raise if a feature function is given in place of a classifier's name."""
    if inspect.isfunction(name):
        raise UsageError(
            f"The function {name.__name__} must be in a file, so that results can be reproduced. "
            "In a notebook, begin its cell with `%%writefile mine.py`. Put this in another cell, "
            'and then give the name "mine":\n  %%writefile experiments.toml\n  [mine]\n'
            f'  features = ["unigrams", "mine.py:{name.__name__}"]'
        )


def as_count(name: str, value: object) -> int:
    """An argument that must be a whole number."""
    return int(_converted(name, Kind.NUMBER, value))


def as_jobs(value: object) -> int | None:
    """A number of jobs. As in scikit-learn, -1 is one for each core, and -2 is one fewer."""
    if value is None:
        return None
    if not (jobs := as_count("jobs", value)):
        raise UsageError("jobs must be at least 1, or -1 for one for each core.")
    return jobs if jobs > 0 else max(cores() + 1 + jobs, 1)


def as_weights(sample_weight: Any, rows: int) -> Array:
    """A checked `sample_weight`. It raises `ValueError`, as scikit-learn expects."""
    weights = np.asarray(sample_weight, float)
    if weights.shape != (rows,) or not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError(f"sample_weight must be {rows} finite numbers, none of them below 0.")
    if not weights.any():
        raise ValueError("sample_weight must have a weight that is not zero.")
    return weights


def _option_value(name: str, declared: Declaration, value: Any) -> Any:
    if declared.kind is Kind.CONDITION and isinstance(value, Mapping):
        value = [f"{column}={one}" for column, kept in value.items() for one in _as_list(kept)]
    if declared.repeats and _is_list_of(value, (object,)):
        return [_converted(name, declared.kind, one) for one in value]
    return _converted(name, declared.kind, value)


def _converted(name: str, kind: Kind, value: Any) -> Any:
    if kind is Kind.CLASSES and _is_list_of(value, _LABEL):
        return ",".join(f'"{label}"' if "," in str(label) else str(label) for label in value)
    if kind is Kind.CLASSES and isinstance(value, Mapping):
        classes = [map(str, [first, *_as_list(others)]) for first, others in value.items()]
        return ",".join("=".join(map(quote_label, labels)) for labels in classes)
    if kind is Kind.LABELS and _is_list_of(value, _LABEL):
        return ",".join(map(str, value))
    if kind is Kind.SHARES and _is_list_of(value, (Real,)):
        scale = 100 if sum(value) < 2 else 1  # as (0.8, 0.1, 0.1)
        return "/".join(f"{scale * share:g}" for share in value)
    accepted = _ACCEPTED[kind]
    if not isinstance(value, accepted.types):
        raise UsageError(f"{name} must be {accepted.in_words}, not {type(value).__name__}.")
    return accepted.convert(value)


def _is_list_of(value: Any, kinds: tuple[Any, ...]) -> bool:
    is_list = isinstance(value, _LISTS)
    return is_list and len(value) > 0 and all(isinstance(item, kinds) for item in value)


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, _LISTS) else [value]


def _as_json(frame: pd.DataFrame) -> bytes:
    """A DataFrame as JSON that the reader takes. A named index becomes a column."""
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    if not frame.columns.is_unique:
        raise UsageError("The DataFrame has two columns of the same name.")
    has_header = not isinstance(frame.columns, pd.RangeIndex)  # default numbers are not names
    orient: Literal["split", "values"] = "split" if has_header else "values"
    return frame.to_json(
        orient=orient, index=False, date_format="iso", default_handler=str
    ).encode()
