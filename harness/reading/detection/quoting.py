"""Decides what quotation marks mean in a file, and notices a stray one that swallows rows."""

import csv
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile

from harness.errors import HarnessError
from harness.reading.advice import dataframe_route
from harness.reading.detection.contents import Content
from harness.reading.formats.grid import Grid, Row, filled
from harness.reading.formats.grids import BrokenQuotes
from harness.reading.inputs import Input
from harness.reading.plan import Form


def with_quoting(source: Input, path: str, form: Form, given: str | None) -> Form:
    """The form with its quoting: CSV's own where that works, or else one that gives even rows."""
    if given:
        return replace(form, quoting=given)
    if not form.separator:
        return replace(form, quoting=_quoting_of_one_column(source, path, form))
    try:
        grid = source.grid(path, form)
    except BrokenQuotes:
        if other := _even_form(source, path, form, ("backslash", "none")):
            return other
        raise
    if not _is_even(grid) and (other := _even_form(source, path, form, ("backslash",))):
        return other
    if grid.spans_lines:
        refuse_swallowed_rows(grid, path, form.separator)
    return form


def refuse_single_quotes(path: str, lines: list[str], separator: str) -> None:
    """Stop at a table whose cells are enclosed in `'`, which would be cut inside its texts."""
    try:
        reader = csv.reader(lines, delimiter=separator, quotechar="'", escapechar="\\", strict=True)
        widths = set(map(len, reader))
    except csv.Error:
        return
    rows = list(csv.reader(lines, delimiter=separator))
    opened = [row for row in rows if any(cell.startswith("'") for cell in row)]
    if len(widths) != 1 or widths == {1} or not opened:
        return
    are_all_enclosed = all(cell.startswith("'") and cell.endswith("'") for cell in rows[0])
    if are_all_enclosed or any(len(row) not in widths for row in opened):
        raise HarnessError(
            f"{path} encloses its cells in single quotes ('), which the harness does not read. If "
            "they are part of the texts, give --quoting double. Otherwise: "
            + dataframe_route(f'pd.read_csv({path!r}, sep={separator!r}, quotechar="\'")')
        )


def _quoting_of_one_column(source: Input, path: str, form: Form) -> str:
    """Double if every text with a separator is quoted, as by a spreadsheet. Otherwise none."""
    rarer = [separator for separator in "\t|" if separator.encode() in source.data(path)]
    for separator in [",", ";", *rarer]:
        with suppress(BrokenQuotes):
            if source.grid(path, replace(form, separator=separator)).lengths <= {1}:
                return "double"
    with suppress(BrokenQuotes):
        if source.grid(path, form).spans_lines:
            raise HarnessError(
                f'In {path}, quotation marks (") enclose several lines. If those are one text, '
                "give --quoting double. If each line is a text, give --quoting none."
            )
        if b'""' in source.data(path):  # only a CSV writer doubles quotes
            return "double"
    return "none"


def _even_form(source: Input, path: str, form: Form, quotings: tuple[str, ...]) -> Form | None:
    for quoting in quotings:
        other = replace(form, quoting=quoting)
        with suppress(BrokenQuotes):
            grid = source.grid(path, other)
            if _is_even(grid):
                if grid.spans_lines:
                    refuse_swallowed_rows(grid, path, form.separator)
                return other
    return None


def _is_even(grid: Grid) -> bool:
    """Whether all rows below any title have the same number of cells, ignoring blank rows."""
    if len(grid.lengths) == 1:
        return True
    rows = dropwhile(lambda row: len(row) < 2, grid.rows)
    return len({len(row) for row in rows if len(row) > 1 or filled(row)}) == 1


def refuse_swallowed_rows(grid: Grid, path: str, separator: str) -> None:
    """Stop where a stray quote may have merged several rows into one cell."""
    sample = grid.sample(1)
    contents = [Content.of(sample, n) for n in range(max(map(len, sample), default=0))]
    for index, row in enumerate(grid.rows):
        for column, cell in enumerate(row):
            if "\n" in cell and _could_be_rows(row, column, separator, contents):
                raise HarnessError(
                    f'{path}, row {grid.number(index)}: a quotation mark (") encloses lines that '
                    "look like rows of their own. If it is a stray one, remove it or give "
                    "--quoting none. If they are one text, give --quoting double."
                )


def _could_be_rows(row: Row, column: int, separator: str, contents: list[Content]) -> bool:
    """Whether a cell's first line could end a row of this table, and its next could begin one."""
    first, *rest = row[column].split("\n")
    ending = first.split(separator)
    beginning = next((line for line in rest if line.strip()), "").split(separator)
    after = len(row) - column - 1
    if len(ending) <= after or len(beginning) <= column:
        return False
    cells = [*beginning[:column], "", *ending[len(ending) - after :]]
    verdicts = [
        content.has_like(cell) and cell == cell.strip()  # prose has a space after a comma
        for cell, content in zip(cells, contents)
        if cell and content.is_key
    ]
    return bool(verdicts) and all(verdicts)
