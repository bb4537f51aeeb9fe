"""SVMlight's example files: `+1 3:1 17:0.25 # comment`, one example a line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, Sparse, distinct
from harness.errors import HarnessError
from harness.sparse import row_batches, row_ranges

HIGHEST_ID = 99_999_999
# SVMlight squares values in single precision, and silently goes wrong where that overflows.
LARGEST_VALUE = 1e15

OTHER_FIELDS = ("qid:", "sid:", "cost:")  # a line may have these beside its features

_STEPS = 10**5  # in one unit


class Example(NamedTuple):
    """One line of an example file."""

    label: float
    ids: list[int]
    values: list[float]
    comment: str


def canonical(matrix: Sparse) -> Sparse:
    """The matrix as SVMlight holds it: single precision, with ids in order and once each."""
    if matrix.shape[1] > HIGHEST_ID:
        raise HarnessError(f"SVMlight takes at most {HIGHEST_ID:,} features.")
    if matrix.nnz and not max(matrix.data.max(), -matrix.data.min()) <= LARGEST_VALUE:
        raise HarnessError(f"Feature values must be finite and within ±{LARGEST_VALUE:g}.")
    if matrix.dtype != np.float32 or not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.astype(np.float32)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def format_examples(
    matrix: Sparse, labels: Array, comments: Sequence[str], costs: Array | None = None
) -> Iterator[bytes]:
    """An example file in pieces, with a line for each row. A label of 0 means unknown."""
    matrix = canonical(matrix)
    if any("\n" in comment or "\0" in comment for comment in comments):
        raise HarnessError("A comment in an SVMlight file cannot hold a line break.")
    # Each id and each distinct value is spelled once; lines are gathered from those spellings,
    # whose padding is then deleted.
    values, places = _distinct_values(matrix)
    spelled_values = np.array([f":{v}".removesuffix(".0") for v in map(str, values)], "S")
    spelled_ids = _spell_ids(matrix.shape[1])
    cell = np.dtype([("id", spelled_ids.dtype), ("value", spelled_values.dtype)])
    starts = _spell_labels(labels)
    if costs is not None:
        starts = [b"%s cost:%r" % pair for pair in zip(starts, costs.tolist())]
    for first, last in row_ranges(matrix.indptr):
        start, end = matrix.indptr[first], matrix.indptr[last]
        cells = np.empty(end - start, cell)
        cells["id"] = spelled_ids.take(matrix.indices[start:end])
        cells["value"] = spelled_values.take(places(matrix.data[start:end]))
        padded = cells.tobytes()
        bounds = (matrix.indptr[first : last + 1].astype(int) - start) * cell.itemsize
        rows = zip(starts[first:last], pairwise(bounds.tolist()), comments[first:last])
        lines = [
            b"%s%s # %s\n" % (label, padded[a:b], comment.encode())
            for label, (a, b), comment in rows
        ]
        yield b"".join(lines).translate(None, b"\0")


def relabelled(lines: Iterable[bytes], labels: Array) -> Iterator[bytes]:
    """Replace the labels in an example file's lines, which is much faster than formatting again."""
    for label, line in zip(_spell_labels(labels), lines, strict=True):
        yield label + line[line.index(b" ") :]


def parse_example(line: str) -> Example:
    """Parse one line. Raises ValueError if it is not in the format."""
    data, _, comment = line.partition("#")
    label, *cells = data.split()
    pairs = [cell.split(":") for cell in cells if not cell.startswith(OTHER_FIELDS)]
    ids, values = [int(i) for i, _ in pairs], [float(value) for _, value in pairs]
    return Example(float(label), ids, values, comment.strip())


def _distinct_values(matrix: Sparse) -> tuple[Array, Callable[[Array], Array]]:
    """The distinct values, and a function that gives the places of values among them."""
    values = distinct(np.concatenate([distinct(batch.data) for batch in row_batches(matrix)]))

    def steps(some: Array) -> Array:
        return np.asarray(np.rint((some - values[0]) * _STEPS).astype(np.intp))

    # Values with few decimals can be looked up in a table, which is far quicker than a search.
    if len(values) > 1 and values[-1] - values[0] < 10 and np.diff(steps(values)).all():
        table = np.zeros(steps(values[-1]) + 1, np.int32)
        table[steps(values)] = np.arange(len(values))
        return values, lambda some: table.take(steps(some))
    return values, lambda some: np.searchsorted(values, some)


def _spell_labels(labels: Array) -> list[bytes]:
    spelled = {label: b"%+.12g" % label if label else b"0" for label in set(labels.tolist())}
    return list(map(spelled.__getitem__, labels.tolist()))


def _spell_ids(count: int) -> Array:
    """` 1`, ` 2` and so on, with zero bytes for leading zeros."""
    ids, width = np.arange(1, count + 1, dtype=np.int32), len(str(count))
    characters = np.full((count, width + 1), ord(" "), np.uint8)
    for place in range(width):
        characters[:, width - place] = (ids % 10 + ord("0")) * (ids > 0)
        ids //= 10
    return characters.view(f"S{width + 1}").ravel()
