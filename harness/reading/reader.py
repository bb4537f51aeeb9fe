"""Reads the reviews that a plan describes, and notes the rows that it skips."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from harness.errors import HarnessError, abbreviate, plural
from harness.labels.doubts import label_lists
from harness.labels.spelling import spelling
from harness.reading.detection.names import split_named
from harness.reading.formats.decoding import decode
from harness.reading.formats.escapes import unescape
from harness.reading.formats.grid import Grid, filled
from harness.reading.inputs import Input
from harness.reading.notes import Notes
from harness.reading.plan import Condition, FilePlan, ReadPlan, TableLayout


@dataclass
class RawReviews:
    """Texts as they were read, in columns. A label or a split is empty where there is none."""

    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # as `spelling` gives them
    splits: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # 0 for a file that is one review
    metadata: dict[str, list[str]] = field(default_factory=dict)  # further columns, by name

    def __len__(self) -> int:
        return len(self.ids)

    def extend(self, other: "RawReviews") -> None:
        """Append other reviews. Metadata that only one side has is blank for the other."""
        for name in {*self.metadata, *other.metadata}:
            values = self.metadata.setdefault(name, [])
            values += [""] * (len(self) - len(values))
            values += other.metadata.get(name, [""] * len(other))
        for column, more in zip(self._columns(), other._columns()):
            column += more

    def without(self, indices: set[int]) -> "RawReviews":
        """All reviews but those at these indices."""
        if not indices:
            return self
        is_kept = [True] * len(self)
        for index in indices:
            is_kept[index] = False
        ids, texts, labels, splits, files, rows = (
            list(compress(column, is_kept)) for column in self._columns()
        )
        metadata = {name: list(compress(own, is_kept)) for name, own in self.metadata.items()}
        return RawReviews(ids, texts, labels, splits, files, rows, metadata)

    def without_text(self) -> list[int]:
        """The indices of the reviews whose text is blank."""
        if all(self.texts) and not any(map(str.isspace, self.texts)):
            return []
        return [index for index, text in enumerate(self.texts) if not text.strip()]

    def place(self, index: int) -> str:
        """A review's file and row, for a message."""
        file, row = self.files[index], self.rows[index]
        return f"{file}, row {row}" if row else file

    def listed(self, indices: Sequence[int]) -> tuple[str, str]:
        """A count of these reviews, such as `2 rows` or `1 file`, and the first few places."""
        noun = "row" if self.rows[indices[0]] else "file"
        return plural(len(indices), noun), abbreviate(map(self.place, indices), 3)

    def _columns(self) -> list[list[Any]]:
        return [self.ids, self.texts, self.labels, self.splits, self.files, self.rows]


def read(source: Input, plan: ReadPlan, notes: Notes) -> RawReviews:
    """All reviews of an input, in the order of its plan."""
    sharing_a_split = Counter(part.split for part in plan.parts)
    reviews = RawReviews()
    for part in plan.parts:
        name = plan.name(part.path)
        if part.table is None:
            text = decode(source.data(part.path), name, part.form.encoding)
            reviews.extend(
                RawReviews([name], [text], [spelling(part.label)], [part.split], [name], [0])
            )
            continue
        rows = read_part(source, plan, part)
        _note_skipped_rows(source.grid(part.path, part.form), part.table, rows, name, notes)
        if sharing_a_split[part.split] > 1:
            rows = replace(rows, ids=[f"{name}:{own}" for own in rows.ids])
        reviews.extend(rows)
    return reviews


def read_part(source: Input, plan: ReadPlan, part: FilePlan) -> RawReviews:
    """A review for each row of one table that is not blank."""
    return source.cached(part, lambda: _read_table(source, part, plan.name(part.path)))


def _read_table(source: Input, part: FilePlan, name: str) -> RawReviews:
    grid, table = source.grid(part.path, part.form), part.table or TableLayout(0, 1)
    texts = _texts(grid, table)
    count, first_row = len(texts), grid.number(table.start)
    if table.has_escapes:
        texts = list(map(unescape, texts))
    if table.id is None:  # blank rows count too, so that an id leads back to its row
        ids = list(map(str, range(1, count + 1)))
    else:
        ids = list(map(str.strip, grid.column(table.id, table.start)))
    labels, rows = _labels(source, part, count), list(range(first_row, first_row + count))
    reviews = RawReviews(ids, texts, labels, [part.split] * count, [name] * count, rows)
    for key, column in table.metadata:
        reviews.metadata[key] = list(map(str.strip, grid.column(column, table.start)))

    blank = {n for n in reviews.without_text() if not filled(grid.rows[table.start + n])}
    if part.labels_file:  # a blank line that has a label is a review without a text
        blank = {n for n in blank if not labels[n]}
    skipped = blank.union(*(_failing(grid, table, condition) for condition in table.conditions))
    if table.split is not None:
        reviews.splits = _splits(grid.column(table.split, table.start), skipped, reviews)
    return reviews.without(skipped)


def _texts(grid: Grid, table: TableLayout) -> list[str]:
    """Each row's text. The cells of several text columns are joined as lines."""
    columns = [grid.column(column, table.start) for column in table.texts]
    if len(columns) == 1:
        return columns[0]
    return ["\n".join(filter(str.strip, cells)) for cells in zip(*columns)]


def _failing(grid: Grid, table: TableLayout, condition: Condition) -> set[int]:
    """The rows that a condition leaves out, counted from the first row of data."""
    cells = grid.column(condition.column, table.start)
    unwanted = {cell for cell in set(cells) if spelling(cell) not in condition.values}
    rows = grid.rows[table.start :]
    return {n for n, cell in enumerate(cells) if cell in unwanted and (cell or filled(rows[n]))}


def label_spellings(source: Input, part: FilePlan) -> dict[str, str]:
    """The label that each distinct cell of a file's label column stands for."""

    def spell() -> dict[str, str]:
        cells = dict.fromkeys(_label_cells(source, part))
        # In a column of label lists, `1,0` is two labels and not the number 1.
        numeric_lists = {
            cell: cell.strip() for cell in label_lists(cells) if cell.strip()[0].isdigit()
        }
        return {cell: spelling(cell) for cell in cells} | numeric_lists

    return source.cached(("labels", part), spell)


def _label_cells(source: Input, part: FilePlan) -> list[str]:
    """The cells that hold a file's labels, if it has any."""
    if (file := part.labels_file) and file.table:
        return source.grid(file.path, file.form).column(0, file.table.start)
    if part.table and part.table.label is not None:
        return source.grid(part.path, part.form).column(part.table.label, part.table.start)
    return []


def _labels(source: Input, part: FilePlan, count: int) -> list[str]:
    cells = _label_cells(source, part)[:count]
    cells += [""] * (count - len(cells))
    own = {"": ""} | label_spellings(source, part)
    spellings = {cell: label or spelling(part.label) for cell, label in own.items()}
    return list(map(spellings.__getitem__, cells))


def _splits(cells: list[str], skipped: set[int], reviews: RawReviews) -> list[str]:
    splits = list(map(split_named, cells))
    for n, split in enumerate(splits):
        if not split and n not in skipped:
            advice = "Correct that cell, or give --split-column none to ignore the column."
            if not any(splits):
                advice = "Give --split-column none to ignore the column, or name it with "
                advice += "--group-column if it holds folds."
            raise HarnessError(
                f"{reviews.place(n)} has {cells[n]!r} for its split, not train, validation or "
                f"test. {advice}"
            )
    return splits


def _note_skipped_rows(
    grid: Grid, table: TableLayout, reviews: RawReviews, name: str, notes: Notes
) -> None:
    for warning in grid.warnings:
        notes.warn(warning)
    above = grid.rows[: table.start - bool(table.header)]
    if titles := [str(grid.number(n)) for n, row in enumerate(above) if filled(row)]:
        rows = "row" if len(titles) == 1 else "rows"
        notes.warn(f"{name}: left out {rows} {abbreviate(titles)}, above the table.")
    if min(grid.lengths, default=table.width) < table.width:
        rows_of_data = enumerate(grid.rows[table.start :], table.start)
        if short := [grid.number(n) for n, r in rows_of_data if len(r) < table.width and filled(r)]:
            count = plural(len(short), "row")
            notes.warn(f"{name}: {count} with fewer cells than the others ({abbreviate(short)}).")
    first_row = grid.number(table.start)
    filtered: set[int] = set()
    for condition in table.conditions:
        if failing := _failing(grid, table, condition) - filtered:
            cells = grid.column(condition.column, table.start)
            values = abbreviate(map(repr, dict.fromkeys(cells[n][:40] for n in sorted(failing))))
            notes.warn(
                f"{name}: --where left out {plural(len(failing), 'row')}, with {values} in "
                f"{table.column(condition.column)}."
            )
            filtered |= failing
    if reviews and reviews.rows[-1] - first_row >= len(reviews):
        others = set(range(first_row, reviews.rows[-1])) - set(reviews.rows)
        if blank := sorted(row for row in others if row - first_row not in filtered):
            notes.tell(f"{name}: skipped {plural(len(blank), 'empty row')} ({abbreviate(blank)}).")
