"""Finds the header and the text, label and id columns of a table."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from harness.corpus import labels
from harness.corpus.grids import Grid, Row, find_separator, read_grid
from harness.corpus.markup import is_in_columns
from harness.corpus.reviews import ReadOptions, Review, decode, split_lines
from harness.corpus.splits import split_named
from harness.errors import HarnessError, UsageError, plural, some

_TEXT = re.compile(r"(.* )?(text|review|sentence|tweet|content|body|comment|message|phrase)s?")
_LABEL = re.compile(r"(.* )?(label|sentiment|polarity|class|target)s?|y|category|rating|stars")
_ID = re.compile(r"(.* )?id|(review|tweet|phrase|item)id|idx|index|nr|no|number|file( ?name)?")
_SPLIT = re.compile(r"split|set|subset|partition")
_HEADER_WITHIN_ROWS = 20
_SAMPLE_ROWS = 2000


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
    has_header = any(_TEXT.fullmatch(_plain_name(c)) for c in wide[0]) and _is_header(wide[0])
    labelled = sum(labels.is_known(row[0]) or labels.is_known(row[-1]) for row in wide)
    is_even = separator == "\t" and len({*map(len, rows)}) == 1 and all(row[0] for row in wide)
    return has_header or is_even or labelled >= 0.9 * len(wide)


def read_table(
    data: bytes, name: str, options: ReadOptions, notes: list[str], needs_labels: bool
) -> list[Review]:
    grid = read_grid(data, name, options.encoding)
    if not needs_labels and _is_one_column(grid):
        grid = _as_one_column(grid, decode(data, name, options.encoding))
    table = _find_header(grid, name, options, notes)
    if not table.rows:
        return []
    text = table.text_column(options.text_column)
    label = table.label_column(options.label_column, text, needs_labels)
    identity, split = table.id_column({text, label}), table.split_column()
    chosen = {"text": text, "labels": label, "ids": identity, "splits": split}
    described = [f"{what} in {table.describe(c)}" for what, c in chosen.items() if c is not None]
    notes.append(f"{name}: {', '.join(described)}.")
    table.refuse_wide_rows()
    return [
        Review(
            _at(cells, identity).strip() or str(count),
            _at(cells, text),
            _at(cells, label),
            "" if split is None else split_named(cells[split]),
            name,
            number,
        )
        for count, (number, cells) in enumerate(table.rows, 1)
    ]


def _at(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _plain_name(cell: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:60])
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def _is_header(cells: list[str], given: tuple[str | None, ...] = ()) -> bool:
    names = [_plain_name(cell) for cell in cells]
    if any(name and not name.isdigit() and _plain_name(name) in names for name in given):
        return True
    kinds = (_TEXT, _LABEL, _ID)
    short = [name for name in names if name.count(" ") < 3]
    is_named = any(kind.fullmatch(name) for kind in kinds for name in short)
    if len(cells) == 1:  # "great review" is a text
        return is_named and " " not in cells[0].strip()
    return is_named and not any(labels.is_known(c) or c.strip().isdigit() for c in cells)


def _is_one_column(grid: Grid) -> bool:
    """A list of texts has no separator: any that was found lies within them."""
    if not grid.rows or not grid.separator:
        return False
    first = grid.rows[0][1]
    if any(len(cells) > 1 and _is_header(cells) for _, cells in grid.rows[:_HEADER_WITHIN_ROWS]):
        return False
    widths = Counter(len(cells) for _, cells in grid.rows)
    has_key = all(
        " " not in cells[0].strip() or labels.is_known(cells[-1]) for _, cells in grid.rows
    )
    return len(first) == 1 or not (grid.separator == "\t" or (len(widths) == 1 and has_key))


def _as_one_column(grid: Grid, text: str) -> Grid:
    if all(len(cells) == 1 for _, cells in grid.rows):
        return grid
    return Grid([(n, [line]) for n, line in enumerate(split_lines(text), 1) if line.strip()])


def _find_header(grid: Grid, name: str, options: ReadOptions, notes: list[str]) -> "_Table":
    rows = grid.rows
    if grid.has_header:
        return _Table(name, rows[0][1], rows[1:])
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:_SAMPLE_ROWS]]
    usual = Counter(filled).most_common(1)[0][0] if rows else 0
    given = (options.text_column, options.label_column)
    first_full = next((n for n, count in enumerate(filled) if count >= min(2, max(filled))), 0)
    start, has_header = first_full, False
    for n, (_, cells) in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        if n >= first_full and any(map(labels.is_known, cells)):
            break
        if n >= first_full and filled[n] >= usual - 1 and _is_header(cells, given):
            start, has_header = n, True
            if filled[n] >= usual:
                break
    if start:
        title = rows[0][1][0].strip()[:40]
        notes.append(f"{name}: left out {plural(start, 'row')} above the table ({title!r}).")
    rows = rows[start:]
    if has_header or _differs_from_the_rest(rows):
        return _Table(name, [cell.strip() for cell in rows[0][1]], rows[1:])
    return _Table(name, [], rows)


def _differs_from_the_rest(rows: list[Row]) -> bool:
    """A header in other words: short cells, one of them alone in a column of few values."""
    if len(rows) < 3 or any(len(c.split()) > 3 or labels.is_known(c) for c in rows[0][1]):
        return False
    for column, cell in enumerate(rows[0][1]):
        below = {labels.spelling(_at(cells, column)) for _, cells in rows[1:]}
        if len(below) <= min(10, len(rows) / 2) and labels.spelling(cell) not in below:
            return True
    return False


@dataclass
class _Table:
    name: str
    header: list[str]
    rows: list[Row]

    @cached_property
    def width(self) -> int:
        usual = Counter(len(cells) for _, cells in self.rows).most_common(1)[0][0]
        return len(self.header) or usual

    def values(self, column: int, rows: int | None = _SAMPLE_ROWS) -> list[str]:
        step = len(self.rows) // rows + 1 if rows else 1
        return [_at(cells, column).strip() for _, cells in self.rows[::step]]

    def describe(self, column: int) -> str:
        name = _at(self.header, column)
        return f"column {name!r}" if name else f"column {column + 1}"

    def named(self, pattern: re.Pattern[str]) -> list[int]:
        return [n for n, name in enumerate(self.header) if pattern.fullmatch(_plain_name(name))]

    def given(self, choice: str, flag: str) -> int:
        names = [name.casefold() for name in self.header]
        if choice.strip().casefold() in names:
            return names.index(choice.strip().casefold())
        if choice.isdecimal() and 1 <= int(choice) <= self.width:
            return int(choice) - 1
        columns = some(self.header or range(1, self.width + 1), 20)
        raise UsageError(f"{flag} {choice}: {self.name} has the columns {columns}.")

    def text_column(self, choice: str | None) -> int:
        if choice:
            return self.given(choice, "--text-column")
        prose = {}
        for column in range(self.width):
            values = self.values(column)
            if any(re.search(r"[^\W\d]", v) and not labels.is_known(v) for v in values):
                prose[column] = sum(len(value.split()) for value in values)
        others = {*self.named(_LABEL), *self.named(_ID)} - {*self.named(_TEXT)}
        named = [c for c in self.named(_TEXT) if c in prose]
        if len(named) == 1 and 2 * prose[named[0]] >= max(prose.values()):
            return named[0]
        longest = max((words for c, words in prose.items() if c not in others), default=0)
        long = [c for c, words in prose.items() if c not in others and 2 * words > longest]
        if len(long) > 1:  # one-word texts stand beside their labels
            long = [c for c in long if len(set(self.values(c))) > 10] or long
        return self._only(long, "the text", "--text-column")

    def label_column(self, choice: str | None, text: int, is_needed: bool) -> int | None:
        if choice:
            is_here = choice.strip().casefold() in map(str.casefold, self.header)
            is_here |= choice.isdecimal() and int(choice) <= self.width and int(choice) != text + 1
            return self.given(choice, "--label-column") if is_needed or is_here else None
        spellings = {
            column: [labels.spelling(v) for v in self.values(column) if v]
            for column in range(self.width)
            if column != text and column not in self.named(_ID)
        }
        known = [c for c, found in spellings.items() if _mostly_known(found)]
        named = [c for c in self.named(_LABEL) if c in spellings]
        few = [c for c, found in spellings.items() if 0 < len({*found}) <= min(10, len(found) / 2)]
        if not is_needed:
            known, few = (known if len(self.rows) > 2 and not self.header else []), []
        candidates = [c for c in named if c in known] or named or known or few
        if not is_needed and not candidates:
            return None
        return self._only(candidates, "the labels", "--label-column")

    def id_column(self, taken: set[int | None]) -> int | None:
        named = [column for column in self.named(_ID) if column not in taken]
        for column in named or ([] if 0 in taken else [0]):
            values = self.values(column, None)
            if len(set(values)) == len(values) and (named or not any(" " in v for v in values)):
                return column
        return named[0] if named else None

    def split_column(self) -> int | None:
        columns = self.named(_SPLIT)
        return next((c for c in columns if all(map(split_named, {*self.values(c, None)}))), None)

    def refuse_wide_rows(self) -> None:
        for number, cells in self.rows:
            if len(cells) > self.width:
                raise HarnessError(
                    f"{self.name}, row {number} has {len(cells)} cells, not {self.width}. "
                    'If a text holds the separator, enclose that text in quotes (").'
                )

    def _only(self, columns: list[int], what: str, flag: str) -> int:
        if len(columns) == 1:
            return columns[0]
        self.refuse_wide_rows()
        choices = some(map(self.describe, columns or range(self.width)), 20)
        raise HarnessError(
            f"Cannot tell which column of {self.name} holds {what}: {choices}. Name it with {flag}."
        )


def _mostly_known(spellings: list[str]) -> bool:
    return 2 * sum(label in labels.KNOWN for label in spellings) > len(spellings)
