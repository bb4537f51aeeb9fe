"""A classifier's settings are the fields of its dataclass and of those nested in it."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from harness.errors import UsageError

T = TypeVar("T")

_BOOLEANS = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}
_LARGEST = 10**9


class Setting(NamedTuple):
    """One setting's type and its present value."""

    kind: Any
    value: Any

    @property
    def is_verbatim(self) -> bool:
        """Whether it names a file or a model, whose slashes do not list values to search."""
        return bool({str, Path} & {self.kind, *get_args(self.kind)})

    def parse(self, name: str, text: str) -> Any:
        """The value that a user's text stands for."""
        choices = get_args(self.kind)
        kind = choices[0] if type(None) in choices else self.kind
        word = text.strip().lower()
        if self.is_verbatim and text:
            return Path(text).expanduser() if kind is Path else text
        if type(None) in choices and word in ("none", "default"):
            return None
        if get_origin(kind) is Literal:
            spelled = str(_BOOLEANS.get(word, word)).lower()
            if spelled in choices:
                return spelled
            wanted = "one of " + ", ".join(choices)
        elif kind is bool:
            if word in _BOOLEANS:
                return _BOOLEANS[word]
            wanted = "true or false"
        else:
            least = 1 if kind is int else 0
            if kind in (int, float) and least <= (number := _number(word, kind)) <= _LARGEST:
                return number
            wanted = {int: "a whole number from 1", float: "a number from 0"}.get(kind, "a name")
        raise UsageError(f"{name} must be {wanted}, not {text!r}.")


def parse_settings(typed: str) -> dict[str, str]:
    """Split `c=1,min_count=2` into names and the texts of their values."""
    pairs = {}
    for item in re.split(r",\s*(?=\w+\s*=)", typed) if typed else []:
        name, equals, value = item.partition("=")
        if not equals or name.strip() in pairs:
            raise UsageError(f"Write each setting once, as name=value; {item!r} is not that.")
        pairs[name.strip()] = value
    return pairs


def _number(word: str, kind: Any) -> Any:
    try:
        return kind(word)
    except ValueError:
        return math.nan


def settings_of(owner: Any) -> dict[str, Setting]:
    """All settings of a dataclass and of those nested in it, by name."""
    found: dict[str, Setting] = {}
    for field in fields(owner):
        value = getattr(owner, field.name)
        if is_dataclass(value):
            found |= settings_of(value)
        else:
            found[field.name] = Setting(_kinds(owner.__class__)[field.name], value)
    return found


def configured(owner: T, values: Mapping[str, Any]) -> T:
    """A copy of a dataclass with these values for its settings, at any depth."""
    subject: Any = owner
    changes = {}
    for field in fields(subject):
        if is_dataclass(value := getattr(subject, field.name)):
            changes[field.name] = configured(value, values)
        elif field.name in values:
            changes[field.name] = values[field.name]
    result: T = replace(subject, **changes)
    return result


_kinds = cache(get_type_hints)
