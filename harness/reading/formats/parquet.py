"""Parquet as a table, with class numbers replaced by the names that its metadata gives them."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from harness.errors import HarnessError
from harness.reading.formats.cells import flat_columns
from harness.storage.archives import check_expansion, check_size

ClassNames = dict[str, tuple[str, ...]]  # by column


def parquet_rows(
    data: bytes, name: str, list_paths: Collection[str]
) -> tuple[list[Sequence[str]], ClassNames]:
    """The rows, with the names of the columns first, and the class names that were applied."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pyarrow.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_expansion(name, len(data), sum(group.total_byte_size for group in groups))
        table = file.read()
    except (pyarrow.ArrowException, OSError) as error:
        raise HarnessError(f"{name} cannot be read as Parquet: {error}") from error
    check_size(name, table.nbytes)
    class_names = _class_names(_features(table.schema.metadata or {}, name))
    columns = []
    for heading, column in zip(table.column_names, table.columns):
        columns += flat_columns(heading, column.to_pylist(), list_paths)
    applied = {}
    for heading, cells in columns:
        field = ".".join(step for step in heading.split(".") if not step.isdecimal())
        if names := class_names.get(heading) or class_names.get(field):
            cells[:] = _named(cells, names)
            applied[heading] = names
    return [[heading for heading, _ in columns], *zip(*(cells for _, cells in columns))], applied


def _features(metadata: dict[bytes, bytes], name: str) -> Any:
    """The description of the columns that Hugging Face's libraries save with a table."""
    try:
        return json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features")
    except (ValueError, AttributeError) as error:
        raise HarnessError(f"The Hugging Face metadata of {name} is damaged: {error}") from None


def _class_names(feature: Any, path: str = "") -> ClassNames:
    """The names of every `ClassLabel` in a description, by its path without list indices."""
    if isinstance(feature, list) and feature:
        return _class_names(feature[0], path)
    if not isinstance(feature, dict):
        return {}
    if feature.get("_type") == "ClassLabel":
        return {path: tuple(map(str, feature.get("names") or ()))}
    if "_type" in feature:  # a plain value, or a list with the description of its items
        return _class_names(feature.get("feature"), path)
    found: ClassNames = {}
    for key, inner in feature.items():
        found |= _class_names(inner, f"{path}.{key}" if path else key)
    return found


def _named(cells: list[str], names: tuple[str, ...]) -> list[str]:
    """Cells with each class number replaced by its name. The number -1 means "no label"."""
    by_number = {str(number): name for number, name in enumerate(names)} | {"-1": ""}
    texts = {}
    for cell in set(cells):
        numbers = cell.split()
        are_known = all(number in by_number for number in numbers)
        texts[cell] = ", ".join(map(by_number.__getitem__, numbers)) if are_known else cell
    return list(map(texts.__getitem__, cells))
