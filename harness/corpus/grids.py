"""Reads CSV, TSV, JSON Lines and xlsx files as rows of text cells."""

import csv
import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from harness import limits
from harness.archives import check_expansion
from harness.corpus import labels
from harness.corpus.reviews import decode, printable, split_lines
from harness.errors import HarnessError, abbreviate

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *JSON_SUFFIXES)
_SEPARATORS = "\t;,|"
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 3 * limits.REVIEW_CHARACTERS

# The limit is the csv module's own, and global; a review's limit is checked with a better message.
csv.field_size_limit(max(csv.field_size_limit(), limits.CORPUS_BYTES - 1))

Row = tuple[int, list[str]]  # its number in the file, and its cells without the empty last ones


class Grid(NamedTuple):
    """Rows."""

    rows: list[Row]
    separator: str = ""
    has_header: bool = False  # known for certain, as in JSON


def read_grid(data: bytes, name: str, encoding: str | None) -> Grid:
    """Read."""
    if name.lower().endswith(".xlsx"):
        return Grid(_workbook_rows(data, name))
    text = decode(data, name, encoding)
    if name.lower().endswith(JSON_SUFFIXES) or text.lstrip().startswith('{"'):
        return Grid(_json_rows(text, name), has_header=True)
    separator = find_separator(text)
    return Grid(_separated_rows(text, separator, name), separator)


def one_column(text: str) -> Grid:
    """Quoted as a spreadsheet would, or else a text a line."""
    for separator in ",;":
        rows, problem = _quoted_rows(text, separator)
        if problem is None and all(len(cells) == 1 for _, cells in rows):
            return Grid(rows)
    return Grid([(n, [line]) for n, line in enumerate(split_lines(text), 1) if line.strip()])


def find_separator(text: str) -> str:
    """The one that sets a label apart in most rows, or else gives the most even rows."""
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")

    def merit(separator: str) -> tuple[float, ...]:
        merits = [(0.0, 0.0)]
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
            lines.seek(0)
            reader = csv.reader(lines, delimiter=separator, quoting=quoting)
            rows = [row for row in islice(reader, _SAMPLE_ROWS) if "".join(row).strip()]
            if wide := [row for row in rows if len(row) > 1]:
                labelled = sum(any(map(labels.is_known, row)) for row in wide) / len(rows)
                even = max(Counter(map(len, wide)).values()) / len(rows)
                merits.append((round(labelled, 1), even))
        return max(merits)

    return max(_SEPARATORS, key=merit)


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _separated_rows(text: str, separator: str, name: str) -> list[Row]:
    """Quotes enclose cells, unless every line is a whole row as it stands and they would not."""
    rows, problem = _quoted_rows(text, separator)
    if problem is None and not any("\n" in cell for _, cells in rows for cell in cells):
        return rows
    lines = [(n, line.split(separator)) for n, line in enumerate(split_lines(text), 1)]
    if len({len(cells) for _, cells in lines} - {1}) == 1 and (
        problem or all(len(cells) > 1 for _, cells in lines if "".join(cells).strip())
    ):
        return [(n, cells) for n, cells in lines if _trimmed(cells)]
    if problem:
        raise HarnessError(
            f'{name}, row {problem}: a quotation mark (") opens a cell but does not enclose it. '
            'Enclose the whole cell in quotes, and double the ones inside it ("").'
        )
    return rows


def _quoted_rows(text: str, separator: str) -> tuple[list[Row], int | None]:
    """Also returns the row at which the quoting is broken, if it is."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    rows: list[Row] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if _swallows_a_row(cells, separator):
                return rows, number
            if _trimmed(cells):
                rows.append((number, cells))
    except csv.Error:
        return rows, number + 1
    return rows, None


def _swallows_a_row(cells: list[str], separator: str) -> bool:
    """A stray quote runs on to the next one, and takes a label between them into its cell."""
    for column, cell in enumerate(cells):
        if "\n" in cell:
            first, second, *_ = (line.split(separator) for line in cell.split("\n", 2))
            # Were these two rows, the first would end here, and the second would start here.
            after, before = len(cells) - column - 1, column
            if len(first) > after and len(second) > before:
                beside = first[len(first) - after :] + second[:before]
                if any(labels.is_known(word) and word == word.strip() for word in beside):
                    return True
    return False


def _json_rows(text: str, name: str) -> list[Row]:
    records = list(_json_records(text, name))
    columns = list({key: None for _, record in records for key in record})
    rows = [(n, _trimmed([_cell(record.get(key)) for key in columns])) for n, record in records]
    return [(0, columns), *rows]


def _json_records(text: str, name: str) -> Iterator[tuple[int, dict[str, object]]]:
    is_one_list = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_one_list else split_lines(text), 1):
        if not line.strip():
            continue
        try:
            parsed = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            raise HarnessError(f"{name}, row {number} is not JSON: {error}") from None
        for row, record in enumerate(parsed, 1) if is_one_list else [(number, parsed)]:
            if not isinstance(record, dict):
                raise HarnessError(f"{name}, row {row} is not a JSON object with named fields.")
            yield row, record


def _workbook_rows(data: bytes, name: str) -> list[Row]:
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_expansion(name, len(data), sum(member.file_size for member in members))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers state them wrongly
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            sheets[sheet.title] = [(n, c) for n, row in rows if (c := _trimmed([*map(_cell, row)]))]
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError, OSError) as error:
        raise HarnessError(f"{name} cannot be read as a workbook: {error}") from error
    tables = {t: rows for t, rows in sheets.items() if sum(len(c) > 1 for _, c in rows) > 1}
    if len(tables) > 1:
        raise HarnessError(
            f"{name} has tables on several sheets ({abbreviate(tables)}). Save the one that "
            "you want as a file of its own."
        )
    return max((tables or sheets).values(), key=len, default=[])


def _cell(value: object) -> str:
    return "" if value is None or value != value else printable(str(value))  # NaN is not itself
