"""Expands a definition's settings into a grid. Each combination is one candidate."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from harness import limits
from harness.classifier_id import ClassifierId
from harness.classifiers.base import Classifier
from harness.classifiers.config.assembly import NamedSet, assemble, built_in_set
from harness.classifiers.config.catalogue import CLASSIFIERS, CorpusCondition
from harness.classifiers.config.definitions import (
    Definition,
    SetReference,
    TypedSettings,
    table_error,
)
from harness.classifiers.config.settings import Setting, configured, settings_of
from harness.errors import HarnessError, SettingError, UsageError
from harness.features.base import FeatureSet
from harness.features.resources.word_lists import Words
from harness.features.sets.combined import OF_THE_WHOLE
from harness.features.user.code import UserFunction
from harness.features.user.functions import FunctionSet
from harness.storage.archives import content_digest, list_files
from harness.storage.hashing import code_version, digest


@dataclass(frozen=True)
class Candidate:
    """A classifier with one value for each setting."""

    classifier: Classifier
    chosen: dict[str, str]  # its settings that are not the classifier's own, as typed
    sets: tuple[NamedSet, ...] = ()  # if its features are not its kind's own
    conditions: tuple[CorpusCondition, ...] = ()  # the kinds of corpus on which its search tries it

    @cached_property
    def file_digests(self) -> dict[Path, str]:
        """A digest of each file that it is made from, such as a word list."""
        return {path: content_digest(path) for path in self.classifier.features.files}

    @cached_property
    def key(self) -> str:
        """A hash of all that its results depend on, except the reviews and the seed."""
        features = self.classifier.features
        outside = [*self.file_digests.values(), features.model_revision]
        return digest(self.classifier, type(features), outside, code_version())


class _Axis(NamedTuple):
    """One setting of the whole classifier, or of one part, with the values to try."""

    part: int | None
    name: str
    label: str  # in the table of trials
    values: dict[str, Any]  # by their texts


class SettingsGrid:
    """All combinations of the values that a definition gives."""

    def __init__(
        self,
        definition: Definition,
        parts: Sequence[SetReference],
        settings: TypedSettings,
        root: Path,
    ) -> None:
        self._definition, self._root = definition, root
        self._axes: list[_Axis] = []
        with self._blaming("features"):
            self._sets = [(part.name, self._plain_set(part)) for part in parts]
            for number, part in enumerate(parts):
                offered = _offered(self._sets[number][1])
                for name, text in part.settings.items():
                    label = f"{part.name.rpartition(':')[2]}.{name}"
                    if any(axis.label == label for axis in self._axes):
                        label += f" {number + 1}"
                    values = self._values(part.name, offered, name, text, root)
                    self._axes.append(_Axis(number, name, label, values))
        offered = self._offered_for_the_whole()
        for name, typed in settings.items():
            # The file's paths start from the workspace, and the command line's from its folder.
            folder = root if self._is_from_file(name) else Path()
            with self._blaming(name):
                values = self._values(definition.kind, offered, name, typed, folder)
            self._axes.append(_Axis(None, name, name, values))

    def candidates(self, chosen_before: dict[str, str]) -> Iterator[Candidate]:
        """Each combination as a classifier, with `chosen_before` among its choices."""
        if math.prod(len(axis.values) for axis in self._axes) > limits.SEARCH_CANDIDATES:
            raise UsageError(f"A search can have at most {limits.SEARCH_CANDIDATES:,} candidates.")
        for texts in itertools.product(*(axis.values for axis in self._axes)):
            values: dict[int | None, dict[str, Any]] = defaultdict(dict)
            for axis, text in zip(self._axes, texts):
                values[axis.part][axis.name] = axis.values[text]
            sets = tuple(self._configured_sets(values))
            classifier = assemble(self._definition.kind, sets, values[None])
            self._check(classifier)
            essential, given = classifier.essential(), settings_of(classifier)
            idle = {n for n, s in settings_of(essential).items() if s != given[n]}
            chosen = {a.label: text for a, text in zip(self._axes, texts) if a.label not in idle}
            yield Candidate(essential, chosen_before | chosen, sets)

    def _configured_sets(self, values: dict[int | None, dict[str, Any]]) -> Iterator[NamedSet]:
        """Apply the classifier's settings to each feature set, and then that set's own."""
        for number, (name, features) in enumerate(self._sets):
            inherited = _offered(features).keys() & values[None].keys()
            if len(self._sets) > 1:
                inherited -= set(OF_THE_WHOLE)
            settings = {setting: values[None][setting] for setting in inherited} | values[number]
            yield name, configured(features, settings)

    def _plain_set(self, part: SetReference) -> FeatureSet:
        if part.is_function:
            return FunctionSet(function=UserFunction.find(part.name, self._root))
        return built_in_set(part.name)

    def _offered_for_the_whole(self) -> dict[str, Setting]:
        classifier = assemble(self._definition.kind, self._sets, {})
        of_features = settings_of(classifier.features)
        offered: dict[str, Setting] = {}
        for features in [features for _, features in self._sets] or [classifier.features]:
            offered |= _offered(features)
        offered |= {n: s for n, s in settings_of(classifier).items() if n not in of_features}
        return {name: setting for name, setting in offered.items() if name not in classifier.fixed}

    def _values(
        self,
        owner: str,
        offered: dict[str, Setting],
        name: str,
        typed: str | list[str],
        folder: Path,
    ) -> dict[str, Any]:
        if name not in offered:
            takes_features = owner in CLASSIFIERS and CLASSIFIERS[owner].takes_features
            names = ["features", *offered] if takes_features else list(offered)
            raise UsageError(f"{owner} has no setting {name!r}. It has: {', '.join(names)}.")
        setting = offered[name]
        if isinstance(typed, list) and setting.takes_words:
            return {"": Words.of(typed)}
        if isinstance(typed, str):
            typed = [typed] if setting.is_verbatim else typed.split("/")
        if self._is_from_file(name) and any(text.startswith(("/", "~")) for text in typed):
            raise UsageError("give a path from the workspace, so that a bundle works elsewhere.")
        values = {text: setting.parse(name, text, folder) for text in typed}
        for value in values.values():
            if isinstance(value, Path) and self._is_from_file(name):
                list_files(value)  # so that a missing file is named with its key
        return values

    def _check(self, classifier: Classifier) -> None:
        try:
            classifier.check()
        except SettingError as error:
            table = self._definition.table
            if table is None:
                raise
            key = next((name for name in error.settings if name in table), "features")
            raise table_error(self._definition.name, key, error) from None

    def _is_from_file(self, key: str) -> bool:
        on_the_command_line = ClassifierId.parse(self._definition.name).settings
        return self._definition.table is not None and key not in on_the_command_line

    @contextmanager
    def _blaming(self, key: str) -> Iterator[None]:
        """Add the table and the key to an error about a setting from experiments.toml."""
        try:
            yield
        except HarnessError as error:
            if self._is_from_file(key):
                raise table_error(self._definition.name, key, error) from None
            raise


def _offered(features: FeatureSet) -> dict[str, Setting]:
    return {n: setting for n, setting in settings_of(features).items() if n not in features.fixed}
