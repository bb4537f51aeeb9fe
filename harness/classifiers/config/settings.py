"""A classifier's settings are the fields of its dataclass and of those nested in it."""

import math
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from harness.errors import UsageError
from harness.features.resources.word_lists import Words
from harness.svmlight.options import Signed

T = TypeVar("T")

_BOOLEANS = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}
_LARGEST = 10**9
_NUMBERS = {
    int: (int, 1, "a whole number from 1"),
    float: (float, 0, "a number from 0"),
    Signed: (float, -_LARGEST, "a number"),
}


class Setting(NamedTuple):
    """One setting's type and its present value."""

    kind: Any
    value: Any

    @property
    def is_verbatim(self) -> bool:
        """Whether the value is a path or a name, in which slashes do not separate search values."""
        return bool({str, Path, Words} & {self.kind, *get_args(self.kind)})

    @property
    def takes_words(self) -> bool:
        """Whether a list is a single value of words, and not several values to search."""
        return Words in get_args(self.kind)

    def parse(self, name: str, text: str, folder: Path = Path()) -> Any:
        """The value that a user's text stands for. A file's path starts from `folder`."""
        choices = get_args(self.kind)
        kind = choices[0] if type(None) in choices else self.kind
        word = text.strip().lower()
        if self.is_verbatim and text:
            path = folder / Path(text).expanduser()
            if kind is Words:
                return Words.read(path)
            return path if kind is Path else text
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
        elif kind in _NUMBERS:
            convert, least, wanted = _NUMBERS[kind]
            if least <= (number := _number(word, convert)) <= _LARGEST:
                return number
        else:
            wanted = "a name"
        raise UsageError(f"{name} must be {wanted}, not {text!r}.")


def _number(word: str, kind: Any) -> Any:
    try:
        return kind(word)
    except ValueError:
        return math.nan


def settings_of(owner: Any) -> dict[str, Setting]:
    """All settings of a dataclass and of those nested in it, by name."""
    found: dict[str, Setting] = {}
    for field in _tunable(owner):
        value = getattr(owner, field.name)
        if is_dataclass(value):
            found |= settings_of(value)
        else:
            found[field.name] = Setting(_kinds(owner.__class__)[field.name], value)
    return found


def configured(owner: T, values: Mapping[str, Any]) -> T:
    """A copy of a dataclass with these values for its settings, at any depth."""
    subject: Any = owner
    changes: dict[str, Any] = {}
    for field in _tunable(subject):
        if is_dataclass(value := getattr(subject, field.name)):
            changes[field.name] = configured(value, values)
        elif field.name in values:
            given = values[field.name]
            changes[field.name] = Words(given) if isinstance(given, list) else given
    result: T = replace(subject, **changes)
    return result


def saved_settings(owner: Any) -> dict[str, Any]:
    """All settings as JSON, so that a saved model outlives a change of defaults."""
    saved = {}
    for name, (_, value) in settings_of(owner).items():
        saved[name] = value.name if isinstance(value, Path) else value
    return saved


def _tunable(owner: Any) -> list[Field[Any]]:
    return [field for field in fields(owner) if field.metadata.get("is_setting", True)]


_kinds = cache(get_type_hints)
