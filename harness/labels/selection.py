"""The labels that `--classes`, `--positive` and `--negative` name."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from harness.errors import UsageError, abbreviate
from harness.labels.classes import NEGATIVE, POSITIVE, LabelMap
from harness.labels.spelling import as_typed, spelling
from harness.options import ReadOptions, parse_classes, quote_label


@dataclass(frozen=True)
class LabelSelection:
    """What the flags say about labels. All keys are as `spelling` gives them."""

    counts_as: dict[str, str] = field(default_factory=dict)  # each label's class in `--classes`
    class_names: dict[str, str] = field(default_factory=dict)  # those classes, as typed
    sides: LabelMap = field(default_factory=dict)  # from `--positive` and `--negative`

    @classmethod
    def of(cls, options: ReadOptions) -> Self:
        """Parse the flags, and check that they agree."""
        counts_as: dict[str, str] = {}
        class_names = {}
        for labels in parse_classes(options.classes) if options.classes else []:
            name = spelling(labels[0])
            class_names[name] = as_typed(labels[0])
            for label in labels:
                if counts_as.setdefault(spelling(label), name) != name:
                    raise UsageError(f"--classes puts {label!r} in two classes.")
        positive = _labels_in(options.positive, counts_as)
        negative = _labels_in(options.negative, counts_as)
        if both := set(positive) & set(negative):
            raise UsageError(f"--positive and --negative both name {abbreviate(both)}.")
        sides: LabelMap = {**dict.fromkeys(positive, POSITIVE), **dict.fromkeys(negative, NEGATIVE)}
        return cls(counts_as, class_names, sides)

    @property
    def labels(self) -> set[str]:
        """Every label that a flag names."""
        return {*self.counts_as, *self.sides}

    @property
    def required_labels(self) -> set[str]:
        """The labels that the input must have. In `--classes A=B`, A may be a new name."""
        return self.labels - {name for label, name in self.counts_as.items() if label != name}

    @property
    def is_complete(self) -> bool:
        """Whether the flags name every class, so that any other label is left out."""
        return bool(self.counts_as) or len(set(self.sides.values())) == 2

    def select(self, first_places: Mapping[str, str]) -> dict[str, str]:
        """Apply `--classes`: where each class that it keeps first occurs."""
        if not self.counts_as:
            return dict(first_places)
        places: dict[str, str] = {}
        for label, place in first_places.items():
            if label in self.counts_as:
                places.setdefault(self.counts_as[label], place)
        return places

    def expand(self, selected: LabelMap, labels: Iterable[str]) -> LabelMap:
        """Extend a map of the selected classes to all labels. The unselected are left out."""
        return selected | {x: selected.get(self.counts_as.get(x, x)) for x in labels}


def classes_flag(classes: Iterable[Iterable[str]]) -> str:
    """The flag that keeps these classes, each with its labels, ready to paste into a shell."""
    value = ",".join("=".join(map(quote_label, labels)) for labels in classes)
    return f"--classes {shlex.quote(value)}"


def _labels_in(flag_value: str | None, counts_as: Mapping[str, str]) -> list[str]:
    labels = [spelling(label) for label in flag_value.split(",")] if flag_value else []
    if not counts_as:
        return labels
    if others := [label for label in labels if label not in counts_as]:
        raise UsageError(
            f"--positive or --negative names {abbreviate(others)}, which --classes leaves out."
        )
    return [counts_as[label] for label in labels]
