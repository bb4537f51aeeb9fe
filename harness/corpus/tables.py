"""Reads a table of reviews: finds where it starts, and whether it has a header."""

import re
from collections import Counter
from typing import Literal

from harness.corpus import labels
from harness.corpus.columns import LABEL, TEXT, Columns, cell_at, plain_name
from harness.corpus.grids import Grid, Row, find_separator, one_column, read_grid
from harness.corpus.markup import is_in_columns
from harness.corpus.notes import Notes
from harness.corpus.reviews import ReadOptions, Review, decode, split_lines
from harness.corpus.splits import split_named
from harness.errors import plural

Labels = Literal["needed", "optional", "ignored"]

_HEADER_WITHIN_ROWS, _SAMPLE_ROWS = 20, 2000
_QUALIFIER = re.compile(r"^(review|tweet|movie|film|user|customer|full|raw|clean|cleaned) ")


def looks_like_a_table(text: str) -> bool:
    """For text whose file name does not say: it needs a header, or labels beside the texts."""
    if text.lstrip().startswith('{"'):
        return True
    if is_in_columns(text):
        return False
    separator = find_separator(text)
    rows = [line.split(separator) for line in split_lines(text[:100_000])[:50] if line.strip()]
    wide = [[cell.strip(' "') for cell in row] for row in rows if len(row) > 1]
    if len(wide) < max(2, 0.6 * len(rows)):
        return False
    labelled = sum(labels.is_known(row[0]) or labels.is_known(row[-1]) for row in wide)
    is_even = separator == "\t" and len({*map(len, rows)}) == 1 and all(row[0] for row in wide)
    return _is_header(wide[0]) or is_even or labelled >= 0.9 * len(wide) >= 5


def read_table(
    data: bytes, name: str, options: ReadOptions, notes: Notes, wanted: Labels
) -> list[Review]:
    """A review for each row of a table."""
    grid = read_grid(data, name, options.encoding)
    if wanted != "needed" and _is_one_column(grid, options):
        grid = one_column(decode(data, name, options.encoding))
    table = _find_header(grid, name, options, notes)
    if not table.rows:
        return []
    text, label = table.text_column(options.text_column), None
    if wanted != "ignored":
        label = table.label_column(options.label_column, text, wanted == "needed")
    identity = table.id_column(options.id_column, {text, label}, echoes=wanted == "ignored")
    split = table.split_column()
    chosen = {"text": text, "labels": label, "ids": identity, "splits": split}
    described = [f"{what} in {table.describe(c)}" for what, c in chosen.items() if c is not None]
    notes.tell(f"{name}: {', '.join(described)}.")
    table.refuse_wide_rows()
    return [
        Review(
            cell_at(cells, identity).strip() or str(count),
            cell_at(cells, text),
            cell_at(cells, label),
            split_named(cell_at(cells, split)),
            name,
            number,
            cell_at(table.header, label),
        )
        for count, (number, cells) in enumerate(table.rows, 1)
    ]


def _is_header(cells: list[str], options: ReadOptions | None = None) -> bool:
    """Strict, since a short text such as "great review, no" must not pass for one."""
    names = [plain_name(cell) for cell in cells]
    given = [options.text_column, options.label_column] if options else []
    if any(name and not name.isdigit() and plain_name(name) in names for name in given):
        return True
    if any(labels.is_known(cell) or cell.strip().isdigit() for cell in cells):
        return False
    words = [word for name in names if " " not in (word := _QUALIFIER.sub("", name))]
    is_named = any(TEXT.fullmatch(w) or LABEL.fullmatch(w) or w == "id" for w in words)
    return is_named and all(name.count(" ") < 5 for name in names)


def _is_one_column(grid: Grid, options: ReadOptions) -> bool:
    """A list of texts has no separator: any that was found lies within them."""
    if not grid.rows or not grid.separator:
        return False
    start = (cells for _, cells in grid.rows[:_HEADER_WITHIN_ROWS])
    if header := next((cells for cells in start if _is_header(cells, options)), None):
        return len(header) == 1 and not any(len(c) > 1 and _is_header(c, options) for c in start)
    if grid.separator == "\t":
        return all(len(cells) == 1 for _, cells in grid.rows)
    has_key = all(" " not in c[0].strip() or labels.is_known(c[-1]) for _, c in grid.rows)
    return len({len(cells) for _, cells in grid.rows}) > 1 or not has_key


def _find_header(grid: Grid, name: str, options: ReadOptions, notes: Notes) -> Columns:
    rows = grid.rows
    if grid.has_header:
        return Columns(name, rows[0][1], rows[1:])
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:_SAMPLE_ROWS]]
    usual = Counter(filled).most_common(1)[0][0] if rows else 0
    first_full = next((n for n, count in enumerate(filled) if count >= min(2, max(filled))), 0)
    start, has_header = first_full, False
    for n, (_, cells) in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        if n >= first_full and any(map(labels.is_known, cells)):
            break
        if n > first_full and usual == 1:  # a list of texts has no title
            break
        if n >= first_full and filled[n] >= usual - 1 and _is_header(cells, options):
            start, has_header = n, True
            if filled[n] >= usual:
                break
    if start:
        title = rows[0][1][0].strip()[:40]
        notes.warn(f"{name}: left out {plural(start, 'row')} above the table ({title!r}).")
    rows = rows[start:]
    if has_header or _differs_from_the_rest(rows):
        return Columns(name, [cell.strip() for cell in rows[0][1]], rows[1:])
    return Columns(name, [], rows)


def _differs_from_the_rest(rows: list[Row]) -> bool:
    """A header in other words: short cells, one of them alone in a column of few values."""
    if len(rows) < 3 or len(rows[0][1]) < 2:
        return False
    if any(len(c.split()) > 3 or labels.is_known(c) or c.lower() == "neutral" for c in rows[0][1]):
        return False
    for column, cell in enumerate(rows[0][1]):
        below = {labels.spelling(cell_at(cells, column)) for _, cells in rows[1:]}
        if len(below) <= min(10, len(rows) / 2) and labels.spelling(cell) not in below:
            return True
    return False
