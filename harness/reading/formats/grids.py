"""Cuts a file into rows of text cells, as its form says."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from harness import limits
from harness.errors import HarnessError, abbreviate
from harness.labels.spelling import FASTTEXT_PREFIX
from harness.reading.formats.cells import cell_text
from harness.reading.formats.decoding import decode, line_stream, split_lines
from harness.reading.formats.json_tables import json_rows
from harness.reading.formats.parquet import parquet_rows
from harness.reading.plan import Form, Format
from harness.storage.archives import check_expansion
from harness.svmlight.foreign import read_foreign

Row = Sequence[str]

_SAMPLE_ROWS = 2000
_FASTTEXT_LABEL = re.compile(rf"({FASTTEXT_PREFIX}\S+)\s*")
_INEXACT_FROM = 1e15  # a spreadsheet keeps 15 digits of a number

# The limit is the csv module's own, and global; a review's limit is checked with a better message.
csv.field_size_limit(max(csv.field_size_limit(), limits.CORPUS_BYTES - 1))


class BrokenQuotes(HarnessError):
    """A quotation mark opens a cell, but does not close it."""


@dataclass(frozen=True)
class Grid:
    """A file's rows, including the blank ones."""

    rows: list[Row]
    has_field_names: bool = False  # the first row holds them, and is not a row of the file
    spans_lines: bool = False  # a quoted cell holds a line break
    warnings: Sequence[str] = ()
    class_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column
    _columns: dict[tuple[int, int], list[str]] = field(default_factory=dict)

    def number(self, index: int) -> int:
        """The row number that messages give for an index."""
        return index if self.has_field_names else index + 1

    def sample(self, start: int = 0) -> list[Row]:
        """Some rows that are not blank, from all parts of a file that may be sorted."""
        step = (len(self.rows) - start) // _SAMPLE_ROWS + 1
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


def read_grid(data: bytes, name: str, form: Form) -> Grid:
    """The rows of a file in this form."""
    if form.format is Format.WORKBOOK:
        return _workbook_grid(data, name)
    if form.format is Format.PARQUET:
        rows, class_names = parquet_rows(data, name, form.list_paths)
        return Grid(rows, has_field_names=True, class_names=class_names)
    if form.format is Format.VECTORS:
        return _vector_grid(data, name)
    if form.format is Format.SEPARATED and form.quoting != "none":
        return _quoted_grid(data, name, form)
    text = decode(data, name, form.encoding)
    if form.format is Format.JSON:
        rows, has_field_names = json_rows(text, name, form.list_paths)
        return Grid(rows, has_field_names)
    return Grid(cut_lines(split_lines(text.rstrip("\r\n")), form))


def cut_lines(lines: Iterable[str], form: Form) -> list[Row]:
    """A row for each line. Quotes are plain characters."""
    if form.format is Format.FASTTEXT:
        return list(map(_fasttext_row, lines))
    separator = None if form.separator == " " else form.separator  # any white space
    if form.format is Format.LABEL_FIRST:
        return [line.split(separator, 1) for line in lines]
    if form.format is Format.LABEL_LAST:
        return [line.rsplit(separator, 1) for line in lines]
    if form.separator:
        return [line.split(form.separator) for line in lines]
    return list(zip(lines))


def _fasttext_row(line: str) -> Row:
    """A line's labels, of which there may be none or several, and its text."""
    pieces = _FASTTEXT_LABEL.split(line)
    labels, text = " ".join(pieces[1::2]), "".join(pieces[::2])
    return labels, text.rstrip() if pieces[0].strip() else text.lstrip()


def _quoted_grid(data: bytes, name: str, form: Form) -> Grid:
    separator, has_escapes = form.separator or "\0", form.quoting == "backslash"
    lines = line_stream(data, name, form.encoding)
    if has_escapes:  # csv would drop the backslash of a \n too
        others = re.compile(rf'\\\\|\\(?![\n"{re.escape(separator)}])')
        lines = (others.sub(r"\\\\", line) for line in lines)
    reader = csv.reader(
        lines,
        delimiter=separator,
        escapechar="\\" if has_escapes else None,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = []
    try:
        rows.extend(reader)
    except csv.Error:
        raise BrokenQuotes(
            f'{name}, row {len(rows) + 1}: a quotation mark (") opens a cell but does not enclose '
            'it. Enclose the whole cell in quotes, and double the ones inside it (""). If quotes '
            "never enclose cells in this file, give --quoting none."
        ) from None
    return Grid(rows, spans_lines=len(rows) < reader.line_num)


def _vector_grid(data: bytes, name: str) -> Grid:
    """A row of label and vector for each line. A vector with no features is `#`, and not blank."""
    file = read_foreign(data, name)
    rows: list[Row] = [()] * file.lines[-1].number
    for line in file.lines:
        if line.has_cost:
            raise HarnessError(
                f"{name}, line {line.number} has a cost:, which a run would ignore. Remove it, "
                "or give the weights to SVMLightClassifier as sample_weight."
            )
        rows[line.number - 1] = line.label, " ".join(line.vector.split()) or "#"
    return Grid(rows, warnings=file.warnings)


def _workbook_grid(data: bytes, name: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_expansion(name, len(data), sum(member.file_size for member in members))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        values: dict[str, list[list[Any]]] = {}
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            values[title] = sheet.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise HarnessError(f"{name} cannot be read as a workbook: {error}") from error
    sheets: dict[str, list[Row]] = {
        title: [list(map(cell_text, row)) for row in rows] for title, rows in values.items()
    }
    tables = [title for title, rows in sheets.items() if _has_columns(rows)]
    if len(tables) > 1:
        raise HarnessError(
            f"{name} has tables on several sheets ({abbreviate(tables)}). Save the one that you "
            "want as a file of its own."
        )
    if not sheets:
        return Grid([])
    title = tables[0] if tables else max(sheets, key=lambda title: len(sheets[title]))
    return Grid(sheets[title], warnings=_inexact_numbers(values[title], name))


def _inexact_numbers(rows: list[list[Any]], name: str) -> list[str]:
    for number, row in enumerate(rows[:_SAMPLE_ROWS], 1):
        if any(isinstance(value, float) and abs(value) >= _INEXACT_FROM for value in row):
            return [
                f"{name}, row {number} has a number of over 15 digits, which a spreadsheet rounds. "
                "If it is an id, save that column as text."
            ]
    return []


def _has_columns(rows: list[Row]) -> bool:
    return sum(filled(row) > 1 for row in rows[:_SAMPLE_ROWS]) > 1
