"""Cuts a file into rows of text cells, as its form says."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from harness import limits
from harness.errors import HarnessError, abbreviate
from harness.labels.spelling import FASTTEXT_PREFIX
from harness.reading.formats.cells import cell_text
from harness.reading.formats.decoding import decode, line_stream, split_lines
from harness.reading.formats.grid import SAMPLE_ROWS, Grid, Row, filled
from harness.reading.formats.json_tables import json_grid
from harness.reading.formats.parquet import parquet_grid
from harness.reading.plan import Form, Format
from harness.storage.archives import check_expansion
from harness.svmlight.foreign import read_foreign

_FASTTEXT_LABEL = re.compile(rf"({FASTTEXT_PREFIX}\S+)\s*")
_INEXACT_FROM = 1e15  # a spreadsheet keeps 15 digits of a number

# The limit is the csv module's own, and global; a review's limit is checked with a better message.
csv.field_size_limit(max(csv.field_size_limit(), limits.CORPUS_BYTES - 1))


class BrokenQuotes(HarnessError):
    """A quotation mark opens a cell, but does not close it."""


def read_grid(data: bytes, name: str, form: Form) -> Grid:
    """The rows of a file in this form."""
    if form.format is Format.WORKBOOK:
        return _workbook_grid(data, name)
    if form.format is Format.PARQUET:
        return parquet_grid(data, name, form.list_paths)
    if form.format is Format.VECTORS:
        return _vector_grid(data, name)
    if form.format is Format.SEPARATED and form.quoting != "none":
        return _quoted_grid(data, name, form)
    text = decode(data, name, form.encoding)
    if form.format is Format.JSON:
        return json_grid(text, name, form.list_paths)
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
    grid, is_whole, _ = quoted_rows(line_stream(data, name, form.encoding), form)
    if not is_whole:
        raise broken_quotes(name, len(grid.rows) + 1)
    return grid


def quoted_rows(lines: Iterable[str], form: Form) -> tuple[Grid, bool, int]:
    """The rows before any broken quote, whether those are all, and how many lines were read."""
    separator, has_escapes = form.separator or "\0", form.quoting == "backslash"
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
    is_whole = False
    with suppress(csv.Error):
        rows.extend(reader)
        is_whole = True
    return Grid(rows, spans_lines=len(rows) < reader.line_num), is_whole, reader.line_num


def broken_quotes(name: str, row: int) -> BrokenQuotes:
    """The error for a row whose quotes are broken."""
    return BrokenQuotes(
        f'{name}, row {row}: a quotation mark (") opens a cell but does not enclose '
        'it. Enclose the whole cell in quotes, and double the ones inside it (""). If quotes '
        "never enclose cells in this file, give --quoting none."
    )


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
    for number, row in enumerate(rows[:SAMPLE_ROWS], 1):
        if any(isinstance(value, float) and abs(value) >= _INEXACT_FROM for value in row):
            return [
                f"{name}, row {number} has a number of over 15 digits, which a spreadsheet rounds. "
                "If it is an id, save that column as text."
            ]
    return []


def _has_columns(rows: list[Row]) -> bool:
    return sum(filled(row) > 1 for row in rows[:SAMPLE_ROWS]) > 1
