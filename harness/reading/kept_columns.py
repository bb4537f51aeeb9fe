"""The columns of an input that `predict --keep` passes on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from harness.reading.formats.grid import Grid
from harness.reading.inputs import Input
from harness.reading.plan import Format, ReadPlan, TableLayout
from harness.reading.reader import RawReviews


@dataclass(frozen=True)
class KeptColumns:
    """Columns by name, with a value for each text. JSON and Parquet keep their own values."""

    values: dict[str, list[Any]] = field(default_factory=dict)
    types: dict[str, Any] = field(default_factory=dict)  # Arrow's, for those from Parquet

    def __getitem__(self, rows: slice) -> "KeptColumns":
        return KeptColumns({name: own[rows] for name, own in self.values.items()}, self.types)


def kept_columns(files: Input, plan: ReadPlan, reviews: RawReviews) -> KeptColumns:
    """All columns but that of the ids. A text from no table has the one column `text`."""
    by_file, kept = defaultdict(list), KeptColumns()
    for index, name in enumerate(reviews.files):
        by_file[name].append(index)
    for part in plan.parts:
        indices = by_file[plan.name(part.path)]
        if part.table is None or part.form.format is Format.LINES:
            columns = {"text": [reviews.texts[index] for index in indices]}
        else:
            grid = files.grid(part.path, part.form)
            rows = [reviews.rows[index] - grid.number(part.table.start) for index in indices]
            columns = {n: [x[row] for row in rows] for n, x in _columns(grid, part.table).items()}
            kept.types.update(grid.types)
        for name, values in columns.items():
            column = kept.values.get(name) or kept.values.setdefault(name, [None] * len(reviews))
            for index, value in zip(indices, values):
                column[index] = value
    return kept


def _columns(grid: Grid, table: TableLayout) -> dict[str, Sequence[Any]]:
    if grid.values:
        ids = None if table.id is None else table.name(table.id)
        return {name: values for name, values in grid.values.items() if name != ids}
    columns: dict[str, Sequence[Any]] = {}
    for number in range(table.width):
        if number != table.id:
            name = table.name(number)
            if not name or name in columns:
                name = f"{name or 'column'}_{number + 1}"
            columns[name] = grid.column(number, table.start)
    return columns
