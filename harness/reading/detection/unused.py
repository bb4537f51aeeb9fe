"""Looks at the columns that a table's plan does not use, and says what they could change.

The word lists are model-chosen.
"""

import re
from collections.abc import Iterator

from harness.errors import HarnessError, abbreviate, plural
from harness.labels.spelling import spelling
from harness.reading.advice import repeated_flag
from harness.reading.detection.contents import Content
from harness.reading.detection.names import names_fold, names_group, plain_name
from harness.reading.formats.grid import Grid
from harness.reading.inputs import Purpose, ReadContext
from harness.reading.notes import Note
from harness.reading.plan import TableLayout

_ACCEPTED = re.compile(r"accept(ed)?|approved?")
_REJECTED = re.compile(r"reject(ed)?|ignored?|skip(ped)?|discard(ed)?|cancell?ed")
_VERDICT_HEADING = re.compile(
    r"(?:.* )?(accepted|approved|rejected|discarded|skipped|was cancelled)"
)
_TRUE, _FALSE = {"true", "1", "yes"}, {"false", "0", "no"}
_MOST_VERDICTS = 10
_FEWEST_GROUPS = 3  # one for each split
_MOST_DISTINCT = 0.9  # the share of distinct values above which a column is ids, and not groups


def remarks_on_columns(
    grid: Grid, table: TableLayout, path: str, context: ReadContext
) -> tuple[Note, ...]:
    """Notes on a table's unused text, on possible groups, and on a renamed text column."""
    earlier = context.earlier.table
    notes = [*_unused_texts(table, context), *stray_cells(grid, table, path, context)]
    if earlier:
        notes += _renamed_text_column(table, earlier, path, context)
    elif context.purpose is Purpose.CORPUS and not context.options.group_column:
        notes += _possible_groups(grid, table)
    return tuple(notes)


def refuse_rejected_rows(grid: Grid, table: TableLayout, path: str, context: ReadContext) -> None:
    """Stop if an unused column marks some rows as rejected, since their labels may be wrong."""
    first_rows = grid.rows[table.start : table.start + 100]
    for column in sorted(set(range(table.width)) - table.used):
        if len(set(Content.of(first_rows, column).values)) > _MOST_VERDICTS:
            continue
        values = set(map(spelling, set(grid.column(column, table.start))))
        if rejected := _rejected(table.name(column), values):
            raise _rejection(grid, table, column, rejected, path, context)


def _rejected(heading: str, values: set[str]) -> list[str]:
    """The values that mark a row as rejected, if there are other values too."""
    rejected = []
    if any(map(_ACCEPTED.fullmatch, values)) or values & {"reject", "rejected"}:
        rejected = list(filter(_REJECTED.fullmatch, values))
    elif named := _VERDICT_HEADING.fullmatch(plain_name(heading)):
        marks = _FALSE if _ACCEPTED.fullmatch(named[1]) else _TRUE
        rejected = [value for value in values if value in marks]
    return sorted(rejected) if len(rejected) < len(values) else []


def _rejection(
    grid: Grid,
    table: TableLayout,
    column: int,
    rejected: list[str],
    path: str,
    context: ReadContext,
) -> HarnessError:
    cells = list(map(spelling, grid.column(column, table.start)))
    rows = [grid.number(n) for n, cell in enumerate(cells, table.start) if cell in rejected]
    kept = [value for value in dict.fromkeys(cells) if value not in rejected]
    conditions = [f"{table.argument(column)}={value}" for value in [*kept, *rejected]]
    message = (
        f"{path}: {table.column(column)} marks {plural(len(rows), 'row')} as "
        f"{abbreviate(map(repr, rejected))}, first row {rows[0]}, so their labels may be wrong.\n"
        f"To leave them out, give {repeated_flag('--where', conditions[: len(kept)])}\n"
        f"To keep them, give {repeated_flag('--where', conditions)}"
    )
    earlier = context.earlier.table
    if earlier and not earlier.find(table.name(column)):
        message += "\nThe corpus has no such column, so only `evaluate` can take these flags."
    return HarnessError(message)


def _unused_texts(table: TableLayout, context: ReadContext) -> Iterator[Note]:
    earlier = context.earlier.table
    unused = table.unused_texts
    if earlier and context.purpose is not Purpose.NEW_TEXT:  # the corpus's own note names the rest
        unused = tuple(n for n in unused if table.header and not earlier.find(table.name(n)))
    if unused:
        yield Note(
            f"The text in {table.columns(unused)} is not used."
            + _how_to_add(table, unused, context)
        )


def stray_cells(grid: Grid, table: TableLayout, path: str, context: ReadContext) -> Iterator[Note]:
    """A note on the cells to the right of the last heading, where a text may have spilled over."""
    last_named = max((n for n, name in enumerate(table.header) if name), default=table.width)
    noted = {*table.used, *table.unused_texts}
    columns = tuple(n for n in range(last_named + 1, table.width) if n not in noted)
    cells = zip(*(grid.column(column, table.start) for column in columns))
    rows = [grid.number(n) for n, row in enumerate(cells, table.start) if "".join(row).strip()]
    if rows:
        yield Note(
            f"{path}: ignored the cells without a heading in {plural(len(rows), 'row')} "
            f"({abbreviate(rows)})." + _how_to_add(table, columns, context),
            is_warning=True,
        )


def _how_to_add(table: TableLayout, columns: tuple[int, ...], context: ReadContext) -> str:
    if context.earlier.table or context.purpose is Purpose.NEW_TEXT:
        return ""
    arguments = list(map(table.argument, sorted([*table.texts, *columns])))
    return f" To add that text, give {repeated_flag('--text-column', arguments)}"


def _renamed_text_column(
    table: TableLayout, earlier: TableLayout, path: str, context: ReadContext
) -> Iterator[Note]:
    is_renamed = earlier.header and table.header and not table.find(earlier.name(earlier.texts[0]))
    if is_renamed and context.purpose is Purpose.NEW_TEXT and not context.options.text_column:
        yield Note(
            f"The training texts were in {earlier.columns(earlier.texts)}. {path} has no such "
            f"column, so {table.columns(table.texts)} is used.",
            is_warning=True,
        )


def _possible_groups(grid: Grid, table: TableLayout) -> Iterator[Note]:
    for column in sorted(set(range(table.width)) - (table.used - {table.id})):
        name = table.name(column)
        if not (names_group(name) or names_fold(name)):
            continue
        cells = list(filter(None, grid.column(column, table.start)))
        count = len(set(cells))
        if not _FEWEST_GROUPS <= count <= _MOST_DISTINCT * len(cells):
            continue
        noun = "fold" if names_fold(name) else "group"
        yield Note(
            f"The rows may form {plural(count, noun)}, by {table.column(column)}. To keep each "
            f"{noun} in one split, give {repeated_flag('--group-column', [table.argument(column)])}"
        )
