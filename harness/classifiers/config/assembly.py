"""Puts a classifier together from its learner and its feature sets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from harness.classifiers.base import Classifier
from harness.classifiers.config.catalogue import CLASSIFIERS, FEATURE_SETS, GIVEN
from harness.classifiers.config.settings import configured
from harness.errors import require_extra
from harness.features.base import FeatureSet
from harness.features.sets.combined import OF_THE_WHOLE, Combined, SetBlock

VECTORS = "vectors"  # the name of the given vectors, as a set

NamedSet = tuple[str, FeatureSet]

_SELF_EXPLAINING = ("unigrams", "bigrams")  # whose terms need no prefix


def built_in_set(name: str) -> FeatureSet:
    """One of the named sets, with its defaults."""
    if name in CLASSIFIERS and CLASSIFIERS[name].extra:
        require_extra(CLASSIFIERS[name].extra)
    features: FeatureSet = _imported("features", GIVEN if name == VECTORS else FEATURE_SETS[name])()
    return features


def assemble(kind: str, sets: Sequence[NamedSet], values: Mapping[str, Any]) -> Classifier:
    """Build a catalogue entry with these settings. Any `sets` replace its default features."""
    entry = CLASSIFIERS[kind]
    if entry.extra:
        require_extra(entry.extra)
    plain = _imported("classifiers.learners", entry.learner)(
        _imported("features", entry.features)()
    )
    classifier: Classifier = configured(configured(plain, entry.settings), values)
    if len(sets) == 1:
        return replace(classifier, features=sets[0][1])
    if sets:
        of_the_whole = {name: values[name] for name in OF_THE_WHOLE if name in values}
        return replace(classifier, features=Combined(parts=_blocks(sets), **of_the_whole))
    return classifier


def _blocks(sets: Sequence[NamedSet]) -> tuple[SetBlock, ...]:
    blocks, seen = [], Counter[str]()
    for name, features in sets:
        short = name.rpartition(":")[2]
        seen[short] += 1
        if seen[short] > 1:
            name, prefix = f"{name} {seen[short]}", f"{short} {seen[short]}: "
        else:  # a function's features have its name already
            prefix = "" if name in _SELF_EXPLAINING or short != name else f"{name}: "
        blocks.append(SetBlock(features, name, prefix))
    return tuple(blocks)


def _imported(package: str, path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"harness.{package}.{module}"), name)
