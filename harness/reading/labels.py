"""Collects the labels in an input's files, and resolves them to classes."""

from dataclasses import dataclass, field

from harness.errors import HarnessError, UsageError, abbreviate
from harness.labels.classes import UNLABELLED, LabelMap
from harness.labels.doubts import label_lists, refuse_label_lists, refuse_two_spellings
from harness.labels.resolver import resolve_test_labels, resolve_training_labels
from harness.labels.selection import LabelSelection
from harness.labels.spelling import MISSING, as_typed, spelling
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.plan import FilePlan, ReadPlan
from harness.reading.reader import label_spellings, read_part


@dataclass
class _FoundLabels:
    """The labels of one input, as `spelling` gives them."""

    training: dict[str, str] = field(default_factory=dict)  # first places outside the test split
    test: dict[str, str] = field(default_factory=dict)  # first places in the test split
    typed: dict[str, str] = field(default_factory=dict)  # how the user first typed each
    lists: set[str] = field(default_factory=set)  # those that hold several labels


def resolve_labels(source: Input, plan: ReadPlan, context: ReadContext) -> None:
    """Fill in a plan's classes and label maps, for a corpus or for its test set."""
    found = _find_labels(source, plan, MISSING - context.labels)
    selection, test = context.selection, found.test
    if context.purpose is Purpose.CORPUS:
        _resolve_training(plan, found, selection)
        training = plan.format
    else:
        training, test = context.earlier, found.training | found.test
        plan.classes, plan.label_map = training.classes, training.label_map
    known: LabelMap = {"0": UNLABELLED} if plan.format.holds_vectors else {}
    known |= training.class_numbers | plan.label_map
    if not selection.select(test):  # the test set has other labels, such as a placeholder
        selection = LabelSelection(sides=selection.sides)
    selected = resolve_test_labels(selection.select(test), selection.sides, plan.classes, known)
    plan.test_label_map = selection.expand(selected, test)


def _resolve_training(plan: ReadPlan, found: _FoundLabels, selection: LabelSelection) -> None:
    places = found.training or found.test
    if plan.format.holds_vectors and "0" in places and not selection.labels:
        raise HarnessError(
            f"{places['0']}: to SVMlight the label 0 means unknown, not negative. Write -1, or "
            "give --positive 1 with --negative 0, or with --negative -1 to leave those out."
        )
    if not selection.is_complete:
        refuse_label_lists(found.lists, places, found.typed)
    if not selection.labels:
        refuse_two_spellings(places, found.typed)
    selected = selection.select(places)
    if places and selection.counts_as and len(selected) < 2:
        raise UsageError(
            "--classes must keep at least two classes. The labels are "
            f"{abbreviate((found.typed[label] for label in places), 20)}."
        )
    names = selection.class_names | found.typed
    plan.classes, label_map = resolve_training_labels(selected, selection.sides, names)
    plan.label_map = selection.expand(label_map, places)


def _find_labels(source: Input, plan: ReadPlan, missing: frozenset[str]) -> _FoundLabels:
    found = _FoundLabels()
    for part in plan.parts:
        for label, split, place in _first_places(source, plan, part):
            if label not in missing:
                (found.test if split == "test" else found.training).setdefault(label, place)
        if part.table:
            spellings = label_spellings(source, part)
            found.lists.update(spellings[cell] for cell in label_lists(spellings))
            for cell, label in spellings.items():
                found.typed.setdefault(label, as_typed(cell))
        found.typed.setdefault(spelling(part.label), as_typed(part.label))
    return found


def _first_places(source: Input, plan: ReadPlan, part: FilePlan) -> list[tuple[str, str, str]]:
    """Each pair of a label and a split in one file, with the place where it first occurs."""
    if part.table is None:
        return [(spelling(part.label), part.split, plan.name(part.path))]
    reviews = read_part(source, plan, part)
    pairs = list(zip(reviews.labels, reviews.splits))
    places, index = [], 0
    for pair in dict.fromkeys(pairs):
        index = pairs.index(pair, index)
        places.append((*pair, reviews.place(index)))
    return places
