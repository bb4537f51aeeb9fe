"""Turns the typed and nested values of JSON, Parquet and workbooks into columns of text."""

import math
from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from harness.reading.formats.decoding import printable

Columns = list[tuple[str, list[str]]]  # each with its name

# Of a list of objects, this many become columns unasked. Two show that there is a choice.
_LISTED_ITEMS = 3


def cell_text(value: object) -> str:
    """A typed value as the text that a CSV file would have for it."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, list):  # usually of tokens
        return " ".join(map(cell_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else printable(str(value))


def flat_columns(name: str, values: Sequence[Any], list_paths: Collection[str]) -> Columns:
    """One column of nested values as flat columns, named by their paths: `a.b`, `a.0.c`.

    `list_paths` are paths with list indices that must become columns, in lower case.
    """
    if not {dict, list} & set(map(type, values)):
        return [(printable(name), list(map(cell_text, values)))]
    inner: Columns = []
    for key in {key: None for value in values if isinstance(value, dict) for key in value}:
        fields = [value.get(key) if isinstance(value, dict) else None for value in values]
        inner += flat_columns(f"{name}.{key}", fields, list_paths)
    for index in _indices(name, values, list_paths):
        items = [_item(value, index) for value in values]
        inner += flat_columns(f"{name}.{index}", items, list_paths)
    own = ["" if _holds_objects(value) else cell_text(value) for value in values]
    return [(printable(name), own), *inner] if any(own) or not inner else inner


def _number_text(value: float) -> str:
    if math.isnan(value):
        return ""
    if abs(value) >= 1e16:  # such as a long id, which `repr` writes with an exponent
        return f"{Decimal(repr(value)):f}"
    return repr(value).removesuffix(".0")


def _indices(name: str, values: Sequence[Any], list_paths: Collection[str]) -> list[int]:
    """The positions in a column's lists that become columns."""
    lists = [value for value in values if isinstance(value, list)]
    indices = set(range(_LISTED_ITEMS)) if any(map(_holds_objects, lists)) else set()
    prefix = f"{name.casefold()}."
    for path in list_paths:
        step = path.removeprefix(prefix).partition(".")[0]
        if path.startswith(prefix) and step.isdecimal():
            indices.add(int(step))
    longest = max(map(len, lists), default=0)
    return sorted(index for index in indices if index < longest)


def _item(value: object, index: int) -> object:
    return value[index] if isinstance(value, list) and index < len(value) else None


def _holds_objects(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and _holds_objects(value[0])
    return isinstance(value, dict)
