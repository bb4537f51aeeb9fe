"""What a name stands for: a catalogue entry, sets joined by `+`, or a table of experiments.toml.

Nothing here runs a user's code, or needs numpy.
"""

import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from harness.classifier_id import ClassifierId, is_file_name, parse_settings
from harness.classifiers.config.catalogue import CLASSIFIERS, FEATURE_SETS
from harness.errors import UsageError
from harness.reading.formats.decoding import decode

EXPERIMENTS_FILE = "experiments.toml"

TypedSettings = dict[str, str | list[str]]  # settings as texts; a TOML list stays a list


class SetReference(NamedTuple):
    """One feature set of a classifier: a built-in name or `mine.py:function`, and its settings."""

    name: str
    settings: dict[str, Any]

    @property
    def is_function(self) -> bool:
        """Whether it is a user's function."""
        return ".py:" in self.name


@dataclass(frozen=True)
class Definition:
    """A classifier as its name or its table in experiments.toml defines it."""

    name: str
    kind: str  # its entry in the catalogue
    parts: tuple[SetReference, ...] = ()  # in place of that entry's own features
    settings: TypedSettings = field(default_factory=dict)
    table: dict[str, Any] | None = None  # from experiments.toml


@dataclass(frozen=True)
class Experiments:
    """The tables of a workspace's experiments.toml. There are none where there is no such file."""

    root: Path = Path()
    tables: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, root: Path) -> Self:
        """Read the file. A table's own mistakes are found when it is used."""
        file = root / EXPERIMENTS_FILE
        if not file.exists():
            return cls(root)
        try:
            return cls(root, tomllib.loads(decode(file.read_bytes(), EXPERIMENTS_FILE)))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{EXPERIMENTS_FILE} is not valid TOML: {error}") from None

    def table_for(self, name: str) -> Any:
        """The table that defines a classifier, whose name may have settings after it."""
        return self.tables.get(ClassifierId.parse(name).base)

    def define(self, name: str) -> Definition:
        """What a name stands for, with any settings after its colon."""
        name = name.strip().removesuffix(":")
        if is_file_name(name):
            raise UsageError(
                f"{name} is a file, so it cannot be trained. A saved model or a table of answers "
                "stands in for a classifier only in train, run-all and evaluate."
            )
        if function := re.search(r"[\w./-]+\.py:\w+", name):
            sets = [*filter(None, name[: function.start()].split("+")), function[0]]
            raise UsageError(
                f"A function is named in {EXPERIMENTS_FILE}, in the workspace. Put this there, and "
                f"then use the name mine:\n  [mine]\n  features = {json.dumps(sets)}"
            )
        parsed = ClassifierId.parse(name)
        if parsed.left_out:
            raise UsageError(
                f"There is no setting 'without'. `ablate {parsed.whole}` leaves parts out."
            )
        base, settings = parsed.base, TypedSettings(parsed.settings)
        if base in self.tables:
            kind, parts, own = _parse_table(base, self.tables[base])
            return Definition(name, kind, parts, own | settings, self.tables[base])
        if base in CLASSIFIERS:
            return Definition(name, base, (), settings)
        if "+" in base:
            return Definition(name, "svm", joined_parts(base), settings)
        known = ", ".join(dict.fromkeys([*CLASSIFIERS, *self.tables]))
        raise UsageError(
            f"There is no classifier {base!r}. There are: {known}. "
            f"Name your own in {EXPERIMENTS_FILE}."
        )


def table_error(name: str, key: str, problem: object) -> UsageError:
    """An error that names a table and a key of experiments.toml."""
    return UsageError(f"{EXPERIMENTS_FILE}, [{ClassifierId.parse(name).base}], {key}: {problem}")


def joined_parts(text: str) -> tuple[SetReference, ...]:
    """The sets of `unigrams+adjectives`."""
    return tuple(_built_in(name.strip()) for name in text.split("+"))


def _parse_table(name: str, table: object) -> tuple[str, tuple[SetReference, ...], TypedSettings]:
    """The kind, the parts and the settings that one table gives."""
    if not isinstance(table, dict):
        raise UsageError(f"{EXPERIMENTS_FILE}: {name} stands in no table. Put [a_name] above it.")
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise UsageError(f"{EXPERIMENTS_FILE}, [{name}]: a name has only letters, digits, _ and -.")
    is_variant = name in CLASSIFIERS and (
        "features" not in table or CLASSIFIERS[name].takes_features
    )
    kind = table.get("learner", name if is_variant else "svm")
    if not isinstance(kind, str) or kind not in CLASSIFIERS:
        learners = [learner for learner in CLASSIFIERS if learner not in FEATURE_SETS]
        raise table_error(name, "learner", f"{kind!r} is not one of {', '.join(learners)}.")
    parts: tuple[SetReference, ...] = ()
    if "features" in table:
        if not CLASSIFIERS[kind].takes_features:
            raise table_error(name, "features", f"the learner {kind} has features of its own.")
        try:
            parts = _parts(table["features"])
        except UsageError as error:
            raise table_error(name, "features", error) from None
    settings: TypedSettings = {}
    for key, value in table.items():
        if key not in ("learner", "features"):
            values = value if isinstance(value, list) else [value]
            if not values or not all(isinstance(v, str | int | float) for v in values):
                raise table_error(
                    name, key, "give a number, a word, true or false, or a list of them."
                )
            texts = [str(v).lower() if isinstance(v, bool) else str(v) for v in values]
            settings[key] = texts if isinstance(value, list) else texts[0]
    return kind, parts, settings


def _parts(listed: object) -> tuple[SetReference, ...]:
    texts = [listed] if isinstance(listed, str) else listed
    if not (isinstance(texts, list) and texts and all(isinstance(text, str) for text in texts)):
        raise UsageError('give a list such as ["unigrams", "mine.py:after_but"].')
    if len(set(texts)) < len(texts):
        raise UsageError("it has the same set twice.")
    parts: list[SetReference] = []
    for text in map(str.strip, texts):
        name, _, typed = text.partition(":")
        if name.endswith(".py"):
            function, _, typed = typed.partition(":")
            parts.append(SetReference(f"{name}:{function}", parse_settings(typed)))
        else:
            parts += [part._replace(settings=parse_settings(typed)) for part in joined_parts(name)]
    return tuple(parts)


def _built_in(name: str) -> SetReference:
    if name not in FEATURE_SETS:
        raise UsageError(
            f"There is no feature set {name!r}. There are: {', '.join(FEATURE_SETS)}; and in "
            f"{EXPERIMENTS_FILE}, your own functions, as mine.py:after_but."
        )
    return SetReference(name, {})
