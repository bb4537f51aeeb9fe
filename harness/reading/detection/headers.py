"""Decides where a table begins, and whether its first row is a header."""

from collections import Counter
from itertools import islice

from harness.errors import HarnessError, abbreviate
from harness.reading.detection.contents import Content
from harness.reading.detection.names import Role, exact_role, plain_name
from harness.reading.formats.grid import Grid, Row, filled
from harness.reading.inputs import ReadContext
from harness.reading.plan import TableLayout

HEADER_WITHIN_ROWS = 20


def find_header(grid: Grid, path: str, context: ReadContext) -> TableLayout:
    """A table's start, width and header. Rows above the header are its title."""
    if grid.has_field_names:
        return TableLayout(1, len(grid.rows[0]), tuple(grid.rows[0]))
    top = list(islice((n for n, row in enumerate(grid.rows) if filled(row)), HEADER_WITHIN_ROWS))
    if not top:
        return TableLayout(0, 1)
    sample = grid.sample()
    [(usually_filled, _)] = Counter(map(filled, sample or [grid.rows[top[0]]])).most_common(1)
    full = [n for n in top if filled(grid.rows[n]) >= min(2, usually_filled)] or top

    first, has_header = full[0], context.options.header
    if has_header is not False:
        named = _named_row(grid, full, context)
        if named is not None and named != first and filled(grid.rows[named]) == 1:
            first = named  # in a list, the rows above may be a title, or texts like any others
        elif named is not None:
            first, has_header = named, True
        elif has_header is None:
            has_header = _judge(grid, first, context)
    if has_header is None:
        raise _question(grid, first, path, context)
    if has_header:
        return _under_header(grid, first, context.earlier.table)
    titles = [n for n in top if n < full[0] and _judge(grid, n, context)]
    [(width, _)] = Counter(map(len, sample or [grid.rows[top[0]]])).most_common(1)
    return TableLayout(full[0] if titles else 0, width)


def count_names(row: Row, context: ReadContext) -> int:
    """How many of a row's cells are column names: usual ones, or those of flags or training."""
    earlier = context.earlier.table
    given = [*context.options.named_columns, *(earlier.header if earlier else ())]
    expected = set(map(plain_name, given))
    expected = {name for name in expected if name and not name.isdigit()}
    cells = [cell.strip() for cell in row if len(cell) <= 100]
    return sum(
        plain_name(cell) in expected or (bool(exact_role(cell)) and not cell.endswith((".", "!")))
        for cell in cells
    )


def _named_row(grid: Grid, candidates: list[int], context: ReadContext) -> int | None:
    """The row with the most column names. A row with only one must also look like a header."""
    index = max(candidates, key=lambda n: count_names(grid.rows[n], context))
    names = count_names(grid.rows[index], context)
    if names != 1:
        return index if names else None
    above = [n for n in candidates if n < index and filled(grid.rows[n]) > 1]
    is_below_data = any(_judge(grid, n, context) is False for n in above)
    return index if not is_below_data and _judge(grid, index, context) else None


def _judge(grid: Grid, index: int, context: ReadContext) -> bool | None:
    """Whether a row is a header, judged by the rows below it. None if its cells disagree."""
    row, below = grid.rows[index], grid.sample(index + 1)
    numbered = [cell.strip() for cell in row if cell.strip()]
    if len(numbered) > 1 and numbered == [str(n) for n in range(len(numbered))]:  # as pandas does
        return True
    are_like = {Content.of(below or [row], n).has_like(cell) for n, cell in enumerate(row)}
    verdicts = {not is_like for is_like in are_like if is_like is not None}
    if count_names(row, context):
        verdicts = verdicts | {True} if below else {True}
    return verdicts.pop() if len(verdicts) == 1 else None


def _under_header(grid: Grid, index: int, earlier: TableLayout | None) -> TableLayout:
    """The table below a header, without empty columns at its end that the corpus did not have."""
    names, start = [cell.strip() for cell in grid.rows[index]], index + 1
    if _has_row_names(grid, index):
        names.insert(0, "")
    while not names[-1] and not filled(grid.column(len(names) - 1, start)):
        if earlier and earlier.header == tuple(names):
            break
        names.pop()
    return TableLayout(start, len(names), tuple(names))


def _has_row_names(grid: Grid, index: int) -> bool:
    """Whether every row begins with a name that has no heading, as R writes tables."""
    header = grid.rows[index]
    if filled(header) < 2 or len(header) + 1 not in grid.lengths:
        return False
    rows = list(filter(filled, grid.rows[index + 1 :]))
    if len(rows) < 3 or any(len(row) != len(header) + 1 for row in rows):
        return False
    first, second, last = (Content.of(rows, column) for column in (0, 1, filled(header)))
    are_names = len(set(first.values)) == len(rows) and first.is_key
    is_cut_text = exact_role(header[0]) is Role.ID and second.has_phrases  # id,text: 1,Good, too
    return are_names and bool(last.values) and not is_cut_text


def _question(grid: Grid, index: int, path: str, context: ReadContext) -> HarnessError:
    rows = [grid.rows[index], *grid.sample(index + 1)[:2]]
    shown = "".join(f"\n  {abbreviate(repr(cell[:40]) for cell in row)}" for row in rows)
    advice = "Give --header or --no-header."
    if not context.takes_flags:
        advice = "Give the file a header in which the column of labels is named label."
    return HarnessError(
        f"Cannot tell whether row {grid.number(index)} of {path} is a header. The table begins:"
        f"{shown}\n{advice}"
    )
