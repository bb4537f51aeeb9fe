"""Reads example files that other tools wrote, and checks them for SVMlight's pitfalls."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

import numpy as np
import scipy

from harness.arrays import Array, Sparse, offsets
from harness.errors import HarnessError, abbreviate
from harness.svmlight.examples import HIGHEST_ID, LARGEST_VALUE

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PAIR = re.compile(rf"[0-9]+:{_NUMBER}")
_VECTOR = re.compile(rf"\s*(?:(?>{_PAIR.pattern})(?:\s+|\Z))*+", re.ASCII)
_OTHER_FIELD = re.compile(
    rf"(?<!\S)(?:qid:[-+]?[0-9]+|sid:\+?0*[1-9][0-9]*|cost:{_NUMBER})(?!\S)", re.ASCII
)
_CELL = re.compile(r"\S+", re.ASCII)  # SVMlight knows only ASCII's white space
_LOOSE_PAIRS = re.compile(r"\s*\S+(?:\s+(?:-?\d+|qid|sid|cost):\S*)++\s*")


class Line(NamedTuple):
    """One example, with its features still as text."""

    number: int
    label: str
    vector: str
    has_cost: bool


class ForeignFile(NamedTuple):
    """A file's examples, and what SVMlight itself would misread in it."""

    lines: list[Line]
    matrix: Sparse  # whose column 0 is unused, as ids start at 1
    warnings: list[str]


def looks_like_examples(lines: Sequence[str]) -> bool:
    """Whether lines are meant to be in SVMlight's format, with or without mistakes."""
    data = [before for line in lines if (before := line.partition("#")[0]).strip()]
    vectors = [line for line in data if not re.fullmatch(rf"\s*{_NUMBER}\s*", line)]
    return 2 * sum(bool(_LOOSE_PAIRS.fullmatch(line)) for line in vectors) > len(vectors)


def read_foreign(data: bytes, name: str) -> ForeignFile:
    """Read an example file. A mistake that leaves its meaning unclear raises, with its line."""
    text, warnings = data.decode(errors="replace"), []
    if text.startswith("\ufeff"):
        warnings.append("line 1 starts with a byte order mark, which garbles its label")
    *physical, unfinished = text.removeprefix("\ufeff").split("\n")
    if unfinished:
        physical.append(unfinished)
        warnings.append(f"line {len(physical)} has no final newline, so it may be cut in two")
    lines, blank = [], []
    for number, line in enumerate(physical, 1):
        example = line.partition("#")[0]
        first = _CELL.search(example)
        if not first and not line.startswith("#"):
            blank.append(number)
        elif first:
            label, vector = first[0], example[first.end() :]
            if not re.fullmatch(_NUMBER, label):
                _refuse(f"{name}, line {number}", f"the label {label[:20]!r} is no number")
            has_cost = "cost:" in vector
            if has_cost or "id:" in vector:
                vector = _OTHER_FIELD.sub("", vector)
            lines.append(Line(number, label, vector.strip(string.whitespace), has_cost))
    if blank:
        warnings.append(
            f"line {abbreviate(blank)} is blank or an indented comment, which stops training and "
            "repeats a score"
        )
    if not lines:
        raise HarnessError(f"{name} has no examples.")
    places = [f"{name}, line {line.number}" for line in lines]
    matrix = parse_vectors([line.vector for line in lines], places)
    return ForeignFile(lines, matrix, [f"{name}: in SVMlight, {w}." for w in warnings])


def parse_vectors(vectors: Sequence[str], places: Sequence[str]) -> Sparse:
    """A row for each text such as `1:0.5 7:1`, with a column for each id. Mistakes name a place."""
    for vector, place in zip(vectors, places):
        if not _VECTOR.fullmatch(vector):
            odd = next(cell for cell in _CELL.findall(vector) if not _PAIR.fullmatch(cell))
            _refuse(place, f"{odd[:40]!r} {_why_no_pair(odd)}")
    numbers = np.fromstring(" ".join(vectors).replace(":", " ").strip(), sep=" ")
    ids, values = numbers[::2], numbers[1::2]
    bounds = offsets([vector.count(":") for vector in vectors])
    is_unsorted = np.diff(ids, prepend=0) <= 0
    is_unsorted[bounds[bounds < len(ids)]] = False
    mistakes: dict[str, Array] = {
        "feature ids start at 1, not 0": ids == 0,
        f"a feature id is above {HIGHEST_ID:,}": ids > HIGHEST_ID,
        "its feature ids are not in rising order, each once": is_unsorted,
        f"a value is beyond ±{LARGEST_VALUE:g}": np.abs(values) > LARGEST_VALUE,
    }
    for problem, is_wrong in mistakes.items():
        if is_wrong.any():
            _refuse(places[int(np.searchsorted(bounds, is_wrong.argmax(), "right")) - 1], problem)
    shape = len(vectors), int(ids.max(initial=0)) + 1
    return scipy.sparse.csr_array((values.astype(np.float32), ids.astype(np.int32), bounds), shape)


def _why_no_pair(cell: str) -> str:
    if any(map(str.isspace, cell)):
        return "has a no-break space, or another that is not plain"
    if cell.startswith(("qid:", "sid:")):
        return "needs a whole number, and for sid one above 0"
    return "is not id:value, with a finite number such as 0.5"


def training_pitfalls(file: ForeignFile, name: str) -> list[str]:
    """Warnings about what would give a useless model if SVMlight trained on this file."""
    labels = np.array([float(line.label) for line in file.lines])
    pitfalls = []
    if not labels.all():
        line = file.lines[int(np.argmax(labels == 0))].number
        pitfalls.append(f"{name}, line {line}: the label 0 means unknown, not negative.")
    elif len(set(np.sign(labels))) == 1:
        pitfalls.append(f"{name} has examples of one class only: svm_learn goes by the sign.")
    if not file.matrix.data.any():
        pitfalls.append(f"{name} has no features.")
    return pitfalls


def _refuse(place: str, problem: str) -> NoReturn:
    raise HarnessError(f"{place} is not in SVMlight's format: {problem}.")
