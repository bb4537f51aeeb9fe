"""Collects the labels in an input's files, and has them resolved to classes."""

from collections.abc import Iterable
from itertools import islice

from harness.errors import HarnessError
from harness.labels.classes import UNLABELLED, LabelMap
from harness.labels.resolver import given_labels, resolve_test_labels, resolve_training_labels
from harness.labels.spelling import as_typed, spelling
from harness.options import ReadOptions
from harness.reading.inputs import Input
from harness.reading.plan import CorpusFormat, FilePlan, ReadPlan
from harness.reading.reader import label_cells, read_part


def settle_labels(
    source: Input, plan: ReadPlan, options: ReadOptions, corpus: CorpusFormat | None
) -> None:
    """Enter the classes and the label maps in the plan for a corpus, or for its test set."""
    others, test = _first_places(source, plan)
    given, holds_vectors = given_labels(options), plan.format.holds_vectors
    if corpus:
        plan.classes, plan.label_map, test = corpus.classes, corpus.label_map, others | test
    else:
        others = others or test
        if holds_vectors and "0" in others and not given:
            raise HarnessError(
                f"{others['0']}: to SVMlight the label 0 means unknown, not negative. Write -1, or "
                "give --positive 1 with --negative 0, or with --negative -1 to leave those out."
            )
        spellings = _first_spellings(source, plan)
        plan.classes, plan.label_map = resolve_training_labels(others, given, spellings)
    unknown: LabelMap = {"0": UNLABELLED} if holds_vectors else {}
    plan.test_label_map = resolve_test_labels(test, given, plan.classes, unknown | plan.label_map)


def _first_spellings(source: Input, plan: ReadPlan) -> dict[str, str]:
    """How the user first typed each label."""
    cells: dict[str, None] = {}
    for part in plan.parts:
        cells |= dict.fromkeys([*label_cells(source, part), part.label])
    return {spelling(cell): as_typed(cell) for cell in reversed(cells)}


def _first_places(source: Input, plan: ReadPlan) -> tuple[dict[str, str], dict[str, str]]:
    """Where each label first stands: outside the test split, and in it."""
    others: dict[str, str] = {}
    test: dict[str, str] = {}
    for part in plan.parts:
        for label, split, place in _firsts(source, plan, part):
            if label:
                (test if split == "test" else others).setdefault(label, place)
    return others, test


def _firsts(source: Input, plan: ReadPlan, part: FilePlan) -> Iterable[tuple[str, str, str]]:
    if part.table is None:
        return [(spelling(part.label), part.split, plan.name(part.path))]
    reviews = read_part(source, plan, part)
    kinds = list(zip(reviews.labels, reviews.splits))
    return [
        (*kind, reviews.place(kinds.index(kind))) for kind in islice(dict.fromkeys(kinds), 1000)
    ]
