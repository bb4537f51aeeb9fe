"""Decides what an input's labels mean: a known pair, those that flags name, or its own classes."""

from collections.abc import Iterable
from itertools import islice

from harness import limits
from harness.classes import POLARITY
from harness.errors import HarnessError, UsageError
from harness.reading import labels
from harness.reading.inputs import Input
from harness.reading.options import ReadOptions
from harness.reading.own_classes import are_own_classes, own_classes
from harness.reading.reader import label_cells, read_part
from harness.reading.record import Meanings, Part, Reading


def settle_labels(
    source: Input, reading: Reading, options: ReadOptions, corpus: Reading | None
) -> None:
    """Enter the classes, and each label's meaning, in the reading of a corpus or a test set."""
    others, test = _first_places(source, reading)
    given = labels.given_meanings(options)
    if corpus:
        reading.classes, reading.meanings, test = corpus.classes, corpus.meanings, others | test
    else:
        others = others or test
        if reading.holds_vectors and "0" in others and not given:
            raise HarnessError(
                f"{others['0']}: to SVMlight the label 0 means unknown, not negative. Write -1, or "
                "give --positive 1 with --negative 0, or with --negative -1 to leave those out."
            )
        if not given and (are_own_classes(others) or len(others) > limits.CLASSES):
            reading.classes, reading.meanings = own_classes(_spellings(source, reading, others))
        else:
            reading.meanings = labels.find_meanings(others, given, {})
    unknown: Meanings = {"0": 0} if reading.holds_vectors else {}
    if reading.classes == POLARITY:
        reading.test_meanings = labels.find_meanings(test, given, unknown | reading.meanings)
    elif given:
        raise UsageError("--positive and --negative do not apply: training has classes of its own.")
    else:
        reading.test_meanings = labels.find_own_meanings(test, unknown | reading.meanings)


def _spellings(source: Input, reading: Reading, wanted: Iterable[str]) -> dict[str, str]:
    """How the user first spells each of these labels."""
    typed: dict[str, str] = {}
    for part in reading.parts:
        for cell in dict.fromkeys([*label_cells(source, part), part.label]):
            typed.setdefault(labels.spelling(cell), labels.as_typed(cell))
    return {label: typed[label] for label in wanted}


def _first_places(source: Input, reading: Reading) -> tuple[dict[str, str], dict[str, str]]:
    """Where each label first stands: outside the test split, and in it."""
    others: dict[str, str] = {}
    test: dict[str, str] = {}
    for part in reading.parts:
        for label, split, place in _firsts(source, reading, part):
            if label:
                (test if split == "test" else others).setdefault(label, place)
    return others, test


def _firsts(source: Input, reading: Reading, part: Part) -> Iterable[tuple[str, str, str]]:
    if part.table is None:
        return [(labels.spelling(part.label), part.split, reading.name(part.path))]
    reviews = read_part(source, reading, part)
    kinds = list(zip(reviews.labels, reviews.splits))
    return [
        (*kind, reviews.place(kinds.index(kind))) for kind in islice(dict.fromkeys(kinds), 1000)
    ]
