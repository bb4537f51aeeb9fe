"""Reads an outside system's answers: a table of reviews' ids, with a label for each."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harness.errors import HarnessError, abbreviate
from harness.labels.classes import UNLABELLED, LabelMap
from harness.labels.resolver import resolve_test_labels
from harness.labels.spelling import MISSING, spelling
from harness.options import ReadOptions
from harness.reading.detection.forms import find_form
from harness.reading.detection.headers import find_header
from harness.reading.detection.names import Role, likely_role, plain_name, split_named
from harness.reading.formats.grid import Row, filled
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.plan import CorpusFormat, Format, TableLayout
from harness.storage.archives import list_files
from harness.storage.spreadsheets import unguard

_ANSWER = re.compile(r"(.* )?(predicted|predictions?|pred|answers?)( (label|class|sentiment))?")


class Answer(NamedTuple):
    """One row of the table."""

    id: str
    label: int  # the index of the class that the system gave
    split: str  # empty if the table has no such column


def read_answers(path: Path, corpus: CorpusFormat) -> list[Answer]:
    """Read a table of answers, which may be spelled as the corpus's labels or as its classes."""
    source = Input(str(path), list_files(path))
    context, name = ReadContext(ReadOptions(), Purpose.CORPUS, takes_flags=False), path.name
    file = next(iter(source.files))
    grid = source.grid(file, find_form(source, file, context, Format.SEPARATED, is_settled=False))
    table = find_header(grid, name, context)
    rows = [n for n in range(table.start, len(grid.rows)) if filled(grid.rows[n])]
    ids, labels, splits = (
        [_cell(grid.rows[n], column) for n in rows] for column in _columns(table, name)
    )
    labels = list(map(spelling, labels))
    first_places = {x: f"{name}, row {grid.number(n)}" for n, x in zip(rows[::-1], labels[::-1])}
    classes = _class_indices(dict(reversed(first_places.items())), corpus)
    return [Answer(i, classes[x], split_named(split)) for i, x, split in zip(ids, labels, splits)]


def _cell(row: Row, column: int | None) -> str:
    return unguard(row[column].strip()) if column is not None and column < len(row) else ""


def _columns(table: TableLayout, name: str) -> tuple[int, int, int | None]:
    """The columns of the ids, of the answers and of the splits."""
    roles = list(map(likely_role, table.header))
    ids, labels, splits = (
        [n for n, own in enumerate(roles) if own is role]
        for role in (Role.ID, Role.LABEL, Role.SPLIT)
    )
    answers = [n for n, cell in enumerate(table.header) if _ANSWER.fullmatch(plain_name(cell))]
    answers = answers or labels  # beside `predicted`, `label` holds the true classes
    if table.width == 2:
        ids = [0 if answers != [0] and ids != [1] else 1]
        answers = [1 - ids[0]]
    if len(ids) != 1 or len(answers) != 1:
        raise HarnessError(
            f"Cannot tell which columns of {name} hold the ids and the answers. Name one `id` and "
            f"one `predicted`. Its header is: {abbreviate(table.header, 10) or 'none'}."
        )
    return ids[0], answers[0], splits[0] if splits else None


def _class_indices(first_places: dict[str, str], corpus: CorpusFormat) -> dict[str, int]:
    names = {spelling(name): index for index, name in enumerate(corpus.classes.names)}
    known: LabelMap = corpus.class_numbers | corpus.label_map | names
    if not first_places.keys() & MISSING:
        with suppress(HarnessError):  # as 1 and 0, where the corpus has pos and neg
            known = resolve_test_labels(first_places, {}, corpus.classes, known) | known
    indices = {label: x for label, x in known.items() if x is not None and x != UNLABELLED}
    for label, place in first_places.items():
        if label not in indices:
            raise HarnessError(
                f"{place} has {f'the answer {label!r}' if label else 'no answer'}, and the classes "
                f"are {abbreviate(corpus.classes.names, 10)}. Give each review one of those."
            )
    return indices
