"""Reads what users type: `unigrams:c=0.1,min_count=2`, or `knn:k=1/3/5` for a search."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from harness import limits
from harness.archives import content_digest
from harness.classifiers.base import Classifier
from harness.classifiers.catalogue import FEATURE_SETS, entry_for
from harness.classifiers.settings import configured, parse_settings, settings_of
from harness.errors import UsageError, require_extra
from harness.store import code_version, digest


@dataclass(frozen=True)
class Candidate:
    """A classifier with one value for each setting."""

    classifier: Classifier
    chosen: dict[str, str]  # its settings that are not the classifier's own, as typed

    @cached_property
    def file_digests(self) -> dict[Path, str]:
        """A digest of each file that it is made from, such as a word list."""
        return {path: content_digest(path) for path in self.classifier.features.files}

    @cached_property
    def key(self) -> str:
        """A digest of all that its results depend on, but for the reviews and the seed."""
        features = self.classifier.features
        outside = [*self.file_digests.values(), features.model_revision]
        return digest(self.classifier, type(features), outside, code_version())


@dataclass(frozen=True)
class Spec:
    """A named classifier: one candidate, or several for a search to choose from."""

    name: str  # with its settings
    kind: str  # without them
    candidates: list[Candidate]

    @cached_property
    def key(self) -> str:
        """A digest of all its candidates."""
        return digest(*(candidate.key for candidate in self.candidates))

    @cached_property
    def searched(self) -> list[str]:
        """The settings in which the candidates differ."""
        names = {name: None for candidate in self.candidates for name in candidate.chosen}
        return [n for n in names if len({c.chosen.get(n) for c in self.candidates}) > 1]


def parse_specs(texts: Sequence[str]) -> list[Spec]:
    """Parse several classifiers' names. A repeated one counts once."""
    return [parse_spec(text) for text in dict.fromkeys(text.strip() for text in texts)]


def parse_spec(text: str) -> Spec:
    """Parse a classifier's name and settings into its candidates."""
    kind, _, typed = text.partition(":")
    given = parse_settings(typed)
    candidates: dict[Classifier, Candidate] = {}
    for defaults in entry_for(kind).search:
        values = parse_settings(defaults) | given
        names = values["features"].split("/") if "features" in values else [None]
        for features in names:
            for candidate in _candidates(kind, features, values):
                candidates.setdefault(candidate.classifier, candidate)
    return Spec(text.removesuffix(":"), kind, list(candidates.values()))


def build(kind: str, features: str | None) -> Classifier:
    """The classifier with its own settings, on another feature set if it takes one."""
    entry = entry_for(kind)
    if entry.extra:
        require_extra(entry.extra)
    plain = _imported("classifiers", entry.learner)(_imported("features", entry.features)())
    classifier: Classifier = configured(plain, entry.settings)
    if features is None or "features" in classifier.fixed:
        return classifier
    if features not in FEATURE_SETS:
        raise UsageError(f"features must be one of {', '.join(FEATURE_SETS)}, not {features!r}.")
    return replace(classifier, features=_imported("features", FEATURE_SETS[features])())


def _imported(package: str, path: str) -> Any:
    module, name = path.split(".")
    return getattr(import_module(f"harness.{package}.{module}"), name)


def _candidates(kind: str, features: str | None, values: dict[str, str]) -> list[Candidate]:
    base = build(kind, features)
    settings = settings_of(base)
    offered = [name for name in ("features", *settings) if name not in base.fixed]
    if unknown := [name for name in values if name not in offered]:
        raise UsageError(f"{kind} has no setting {unknown[0]!r}. It has: {', '.join(offered)}.")
    choices = {
        name: [text] if settings[name].is_verbatim else text.split("/")
        for name, text in values.items()
        if name != "features"
    }
    if math.prod(map(len, choices.values())) > limits.SEARCH_CANDIDATES:
        raise UsageError(f"A search can have at most {limits.SEARCH_CANDIDATES:,} candidates.")
    candidates = []
    for texts in itertools.product(*choices.values()):
        chosen = dict(zip(choices, texts))
        classifier = configured(base, {n: settings[n].parse(n, t) for n, t in chosen.items()})
        classifier.check()
        candidates.append(
            Candidate(classifier, ({"features": features} if features else {}) | chosen)
        )
    return candidates
