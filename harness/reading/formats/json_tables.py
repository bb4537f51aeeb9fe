"""JSON as a table: JSON Lines, a list of records, and each of the layouts that pandas writes."""

import json
from collections.abc import Sequence
from typing import Any

from harness.errors import HarnessError
from harness.reading.detection.names import exact_role
from harness.reading.formats.decoding import printable, split_lines

Rows = list[Sequence[str]]

_parse = json.JSONDecoder(strict=False).decode


def json_rows(text: str, name: str) -> tuple[Rows, bool]:
    """The rows, and whether the first holds the names of fields."""
    try:
        value = _parse(text)
    except (ValueError, RecursionError) as error:
        value = _records_by_line(text, name, error)
    if isinstance(value, dict):
        value = _as_records(value)
    if not isinstance(value, list):
        raise HarnessError(f"{name} is JSON, but holds no list of reviews.")
    if not any(isinstance(item, dict) for item in value):
        return [_cells(item) for item in value], False
    records = []
    for number, record in enumerate(value, 1):
        if not isinstance(record, dict):
            raise HarnessError(f"{name}, row {number} is not a JSON object with named fields.")
        records.append(_flat(record) if dict in map(type, record.values()) else record)
    names = list({key: None for record in records for key in record})
    columns = [[cell_text(record.get(key)) for record in records] for key in names]
    return [list(map(printable, names)), *zip(*columns)], True


def cell_text(value: object) -> str:
    """A typed value as the text that a CSV file would have for it."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")  # NaN is not itself
    if isinstance(value, list):  # of tokens, as a rule
        return " ".join(map(cell_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else printable(str(value))


def _records_by_line(text: str, name: str, as_a_whole: Exception) -> list[Any]:
    records: list[Any] = []
    for number, line in enumerate(split_lines(text.rstrip()), 1):
        try:
            records.append(_parse(line) if line.strip() else {})
        except (ValueError, RecursionError) as error:
            if not any(records):
                raise HarnessError(f"{name} is not JSON: {as_a_whole}") from None
            raise HarnessError(f"{name}, row {number} is not JSON: {error}") from None
    return records


def _as_records(value: dict[str, Any]) -> list[Any]:
    """The records of an object that holds a whole table; any other object is one record."""
    members = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), _cells(row))) for row in value["data"]]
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
    """From `{column: {index: cell}}`, as pandas writes by default, or `{index: {column: cell}}`."""
    inner_keys = list({key: None for inner in value.values() for key in inner})
    is_by_index = all(key.isdigit() for key in value) or any(map(exact_role, inner_keys[:50]))
    if is_by_index and not all(key.isdigit() for key in inner_keys):
        return [{"": index} | record for index, record in value.items()]
    return [
        {"": key} | {name: cells.get(key) for name, cells in value.items()} for key in inner_keys
    ]


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _cells(item: object) -> list[str]:
    return list(map(cell_text, item)) if isinstance(item, list) else [cell_text(item)]
