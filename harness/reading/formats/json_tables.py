"""JSON as a table: JSON Lines, a list of records, and each of the layouts that pandas writes."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from harness.errors import HarnessError, abbreviate
from harness.reading.advice import dataframe_route
from harness.reading.detection.names import exact_role, split_named
from harness.reading.formats.cells import cell_text, flat_columns
from harness.reading.formats.decoding import printable, split_lines
from harness.reading.formats.grid import Grid

_parse = json.JSONDecoder(strict=False).decode


def json_grid(text: str, name: str, list_paths: Collection[str]) -> Grid:
    """The rows of a file in any layout of JSON."""
    try:
        value = _parse(text)
    except (ValueError, RecursionError) as error:
        value = _records_by_line(text, name, error)
    if isinstance(value, dict):
        _refuse_unnamed_fields(value, name)
        value = _as_records(value)
    if not isinstance(value, list):
        raise HarnessError(f"{name} is JSON, but holds no list of reviews. {dataframe_route()}")
    if not any(isinstance(item, dict) for item in value):
        return Grid([_cells(item) for item in value])
    return _records_grid(value, name, list_paths)


def is_json_lines(lines: Sequence[str]) -> bool:
    """Whether a file that begins with these lines has an object on each."""
    filled = [line.strip() for line in lines if line.strip()]
    return len(filled) > 1 and all(line[0] + line[-1] == "{}" for line in filled)


def json_lines_grid(lines: list[str], name: str, list_paths: Collection[str], before: int) -> Grid:
    """The rows of a batch of JSON Lines, which comes after so many rows."""
    return _records_grid(list(_parse_lines(lines, name, before)), name, list_paths, before)


def _records_grid(
    records: list[Any], name: str, list_paths: Collection[str], before: int = 0
) -> Grid:
    for number, record in enumerate(records, before + 1):
        if not isinstance(record, dict):
            raise HarnessError(f"{name}, row {number} is not a JSON object with named fields.")
    keys = {key: None for record in records for key in record} or {"": None}
    values = {printable(key): [record.get(key) for record in records] for key in keys}
    columns = [flat for key, own in values.items() for flat in flat_columns(key, own, list_paths)]
    return Grid.of_fields(values, columns)


def _records_by_line(text: str, name: str, as_a_whole: Exception) -> list[Any]:
    records: list[Any] = []
    try:
        records.extend(_parse_lines(split_lines(text.rstrip()), name))
    except HarnessError:
        if any(records):
            raise
        raise HarnessError(f"{name} is not JSON: {as_a_whole}") from None
    return records


def _parse_lines(lines: list[str], name: str, before: int = 0) -> Iterator[Any]:
    for number, line in enumerate(lines, before + 1):
        try:
            yield _parse(line) if line.strip() else {}
        except (ValueError, RecursionError) as error:
            raise HarnessError(f"{name}, row {number} is not JSON: {error}") from None


def _refuse_unnamed_fields(value: dict[str, Any], name: str) -> None:
    """Stop at `{"train": [[text, label], ...]}`, and at an object of columns for each split."""
    if "columns" in value or any(map(exact_role, value)):
        return
    keys = abbreviate(map(repr, value))
    has_splits = any(map(split_named, value))
    lists = [member for member in value.values() if isinstance(member, list) and member]
    if lists and all(isinstance(item, list) for member in lists for item in member):
        widths = {len(item) for member in lists for item in member}
        if has_splits or len(widths) == 1:  # lists of tokens would differ in length
            raise HarnessError(
                f"{name} has lists without field names under {keys}, such as {lists[0][0]!r:.60}. "
                + dataframe_route(
                    "pd.DataFrame([(*row, key) for key in data for row in data[key]], "
                    "columns=['text', 'label', 'split'])"
                )
            )
    if has_splits and all(isinstance(member, dict) for member in value.values()):
        raise HarnessError(
            f"{name} has a JSON object, and not a list of reviews, under each of {keys}. "
            + dataframe_route(
                "pd.concat(pd.DataFrame(data[key]).assign(split=key) for key in data)"
            )
        )


def _as_records(value: dict[str, Any]) -> list[Any]:
    """The records of an object that holds a whole table; any other object is one record."""
    members = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, row)) if isinstance(row, list) else row for row in value["data"]]
    lists = [member for member in members if isinstance(member, list)]
    tables = [found for found in lists if found and isinstance(found[0], dict)]
    if len(tables) == 1:  # {"reviews": [...]}
        return tables[0]
    if tables:  # {"train": [...], "test": [...]}, or a list for each class
        keyed = [(key, found) for key, found in value.items() if found in tables]
        return [{"group": key} | r if isinstance(r, dict) else r for key, rs in keyed for r in rs]
    if members and len(lists) == len(members):  # a list for each column
        if len(set(map(len, lists))) > 1 or not any(map(exact_role, value)):
            return [{"group": key, "text": text} for key, found in value.items() for text in found]
        return [dict(zip(value, row)) for row in zip(*lists)]
    if members and all(isinstance(member, dict) for member in members):
        return _nested_records(value)
    return [value]


def _nested_records(value: dict[str, dict[str, Any]]) -> list[Any]:
    """The records of `{column: {index: cell}}`, pandas' default, or `{index: {column: cell}}`."""
    inner_keys = list({key: None for inner in value.values() for key in inner})
    is_by_index = all(key.isdigit() for key in value) or any(map(exact_role, inner_keys[:50]))
    if is_by_index and not all(key.isdigit() for key in inner_keys):
        return [{"": index} | record for index, record in value.items()]
    return [
        {"": key} | {name: cells.get(key) for name, cells in value.items()} for key in inner_keys
    ]


def _cells(item: object) -> list[str]:
    return list(map(cell_text, item)) if isinstance(item, list) else [cell_text(item)]
