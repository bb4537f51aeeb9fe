"""A file's rows of text cells, whatever its format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from harness.reading.formats.cells import Columns

Row = Sequence[str]

SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Grid:
    """A file's rows, including the blank ones."""

    rows: list[Row]
    has_field_names: bool = False  # the first row holds them, and is not a row of the file
    spans_lines: bool = False  # a quoted cell holds a line break
    warnings: Sequence[str] = ()
    class_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column
    values: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # its fields, not as text
    types: Mapping[str, Any] = field(default_factory=dict)  # Arrow's types of those, from Parquet
    rows_before: int = 0  # in its file, if it is a batch of that
    _columns: dict[tuple[int, int], list[str]] = field(default_factory=dict, init=False)

    @classmethod
    def of_fields(
        cls, values: Mapping[str, Sequence[Any]], columns: Columns, **rest: Any
    ) -> "Grid":
        """The grid of named fields, given as they are and as flat columns of text."""
        rows: list[Row] = [[name for name, _ in columns], *zip(*(cells for _, cells in columns))]
        return cls(rows, has_field_names=True, values=values, **rest)

    def with_fields(self, names: Row) -> "Grid":
        """The grid with these fields in this order. One that it lacks is blank."""
        if tuple(self.rows[0]) == tuple(names):
            return self
        own = list(self.rows[0])
        columns = [self.column(own.index(name) if name in own else len(own), 1) for name in names]
        return replace(self, rows=[names, *zip(*columns)])

    @property
    def lines_used(self) -> int:
        """How many lines of a separated file its rows take."""
        return len(self.rows) + sum(cell.count("\n") for row in self.rows for cell in row)

    def number(self, index: int) -> int:
        """The row number that messages give for an index."""
        return self.rows_before + (index if self.has_field_names else index + 1)

    def sample(self, start: int = 0) -> list[Row]:
        """Some rows that are not blank, from all parts of a file that may be sorted."""
        step = (len(self.rows) - start) // SAMPLE_ROWS + 1
        return [row for row in self.rows[start :: step | 1] if filled(row)]

    def column(self, number: int, start: int) -> list[str]:
        """A column's cells from a row on. A row that is too short has a blank one."""
        if (number, start) not in self._columns:
            rows = self.rows[start:]
            self._columns[number, start] = [r[number] if number < len(r) else "" for r in rows]
        return self._columns[number, start]

    @cached_property
    def lengths(self) -> set[int]:
        """The distinct lengths of the rows, ignoring empty lines."""
        return set(map(len, self.rows)) - {0}


def filled(row: Row) -> int:
    """How many of a row's cells are not blank."""
    return sum(map(bool, map(str.strip, row)))
