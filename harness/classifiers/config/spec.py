"""From a classifier's definition to its candidates: one, or several for a search."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.classifier_id import parse_settings
from harness.classifiers.base import Classifier
from harness.classifiers.config.assembly import VECTORS
from harness.classifiers.config.candidates import Candidate, SettingsGrid
from harness.classifiers.config.catalogue import CLASSIFIERS, CorpusCondition
from harness.classifiers.config.definitions import (
    Definition,
    Experiments,
    SetReference,
    TypedSettings,
    joined_parts,
    table_error,
)
from harness.classifiers.config.settings import configured, settings_of
from harness.corpus.reviews import Reviews
from harness.errors import UsageError
from harness.features.traits import Traits, traits_of
from harness.storage.hashing import digest
from harness.svmlight.options import KERNEL_SETTINGS

_MOST_FOR_REGRESSION = 2_500  # reviews; it takes no starting point, so its time is quadratic


@dataclass(frozen=True)
class Spec:
    """A named classifier: one candidate, or several for a search to choose from."""

    name: str  # with its settings
    kind: str  # its entry in the catalogue
    candidates: list[Candidate]
    table: dict[str, Any] | None = None  # its definition in experiments.toml

    @property
    def classifier(self) -> Classifier:
        """The first candidate, for what all candidates have in common."""
        return self.candidates[0].classifier

    @property
    def file_digests(self) -> dict[Path, str]:
        """A hash of each file that any candidate is made from."""
        return {path: x for c in self.candidates for path, x in c.file_digests.items()}

    @cached_property
    def key(self) -> str:
        """A digest of all its candidates."""
        return digest(*(candidate.key for candidate in self.candidates))

    @cached_property
    def searched(self) -> list[str]:
        """The settings in which the candidates differ."""
        names = {name: None for candidate in self.candidates for name in candidate.chosen}
        return [n for n in names if len({c.chosen.get(n) for c in self.candidates}) > 1]

    def suited_to(self, training: Reviews) -> "Spec":
        """Keep the candidates that suit these reviews. For ratings, add multiclass strategies."""
        candidates = self.candidates
        if not all(CorpusCondition() in candidate.conditions for candidate in candidates):
            traits, classes = traits_of(training.documents), len(training.classes)
            candidates = [
                c for c in candidates if any(_fits(s, traits, classes) for s in c.conditions)
            ]
        settings = CLASSIFIERS[self.kind].not_english
        if settings and not candidates[0].sets and not traits_of(training.documents).is_english:
            candidates = [_with_defaults(candidate, settings) for candidate in candidates]
        if training.classes.ratings:
            candidates = [new for c in candidates for new in _with_strategies(c, len(training))]
        return replace(self, candidates=candidates)


def _fits(condition: CorpusCondition, traits: Traits, classes: int) -> bool:
    return (
        condition.is_english in (None, traits.is_english)
        and condition.has_spaces in (None, traits.has_spaces)
        and traits.tokens in condition.tokens
        and traits.reviews in condition.reviews
        and classes in condition.classes
    )


def _with_defaults(candidate: Candidate, settings: Mapping[str, Any]) -> Candidate:
    unset = {name: value for name, value in settings.items() if name not in candidate.chosen}
    return replace(candidate, classifier=configured(candidate.classifier, unset))


def _with_strategies(candidate: Candidate, reviews: int) -> Iterator[Candidate]:
    """A candidate for each multiclass strategy. Numbers need not be ordered, so one-vs-rest too."""
    if "multiclass" in candidate.chosen or "multiclass" not in settings_of(candidate.classifier):
        yield candidate
        return
    strategies = ["thresholds", "rest"]
    if reviews <= _MOST_FOR_REGRESSION:
        strategies.append("regression")
    for strategy in strategies:
        setting = {"multiclass": strategy}
        classifier = configured(candidate.classifier, setting)
        yield replace(candidate, classifier=classifier, chosen=candidate.chosen | setting)


def parse_specs(
    names: Sequence[str], experiments: Experiments | None = None, on_vectors: bool = False
) -> list[Spec]:
    """Parse several classifiers' names. A repeated one counts once."""
    distinct = dict.fromkeys(name.strip() for name in names)
    return [parse_spec(name, experiments, on_vectors) for name in distinct]


def parse_spec(name: str, experiments: Experiments | None = None, on_vectors: bool = False) -> Spec:
    """Parse a name and its settings. `on_vectors` gives a learner the corpus's own features."""
    experiments = experiments or Experiments()
    definition = experiments.define(name)
    entry = CLASSIFIERS[definition.kind]
    candidates: dict[Classifier, Candidate] = {}
    for defaults, condition in entry.search:
        settings: TypedSettings = {**parse_settings(defaults), **definition.settings}
        typed_sets = str(settings.pop("features", "")) if entry.takes_features else ""
        for sets in typed_sets.split("/"):
            parts = joined_parts(sets) if sets else definition.parts
            if on_vectors and entry.takes_features and not parts:
                parts = (SetReference(VECTORS, {}),)
            grid = SettingsGrid(definition, parts, settings, experiments.root)
            for candidate in grid.candidates({"features": sets} if sets else {}):
                known = candidates.get(candidate.classifier, candidate)
                candidates[candidate.classifier] = replace(
                    known, conditions=(*known.conditions, condition)
                )
    spec = Spec(definition.name, definition.kind, list(candidates.values()), definition.table)
    _refuse_idle_settings(spec, definition)
    return spec


def _refuse_idle_settings(spec: Spec, definition: Definition) -> None:
    """Refuse a setting that has no effect, such as `gamma` with a linear kernel."""
    effective = {name for candidate in spec.candidates for name in candidate.chosen}
    for name in KERNEL_SETTINGS:
        if name in definition.settings and name not in effective:
            problem = f"{name} has no effect with this kernel. Set kernel too."
            raise table_error(spec.name, name, problem) if definition.table else UsageError(problem)
