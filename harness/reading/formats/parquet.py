"""Parquet as a table, with class numbers replaced by the names that its metadata gives them."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from harness.errors import HarnessError
from harness.reading.formats.cells import flat_columns
from harness.reading.formats.grid import Grid
from harness.storage.archives import check_expansion, check_size
from harness.text.batches import BATCH_CHARACTERS, CHARACTERS_FOR_A_TEXT

ClassNames = dict[str, tuple[str, ...]]  # by column


def parquet_grid(data: bytes, name: str, list_paths: Collection[str]) -> Grid:
    """The rows of a whole file."""
    with _opened(pa.BufferReader(data), name) as file:
        check_expansion(name, len(data), _unpacked_size(file))
        table = file.read()
    check_size(name, table.nbytes)
    return _grid(table, name, list_paths)


def is_parquet(path: Path) -> bool:
    """Whether a file begins as Parquet does."""
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def parquet_head(path: Path, size: int) -> bytes | None:
    """A file of about so many bytes of a file's first rows. None if those would be all."""
    from pyarrow.parquet import write_table

    with _opened(path, path.name) as file:
        rows = _rows_in(file, size)
        if rows >= file.metadata.num_rows:
            return None
        head = pa.Table.from_batches([next(file.iter_batches(rows))], file.schema_arrow)
    written = pa.BufferOutputStream()
    write_table(head, written, compression="none")
    return bytes(written.getvalue())


def parquet_grids(path: Path, list_paths: Collection[str]) -> Iterator[Grid]:
    """The rows of a file, in batches."""
    count = 0
    with _opened(path, path.name) as file:
        for batch in file.iter_batches(_rows_in(file, BATCH_CHARACTERS), use_threads=False):
            table = pa.Table.from_batches([batch], file.schema_arrow)
            yield replace(_grid(table, path.name, list_paths), rows_before=count)
            count += len(batch)


@contextmanager
def _opened(source: object, name: str) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile  # slow to import

    try:
        with ParquetFile(source, buffer_size=2**20, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise HarnessError(f"{name} cannot be read as Parquet: {error}") from error


def _unpacked_size(file: Any) -> int:
    return sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))


def _rows_in(file: Any, size: int) -> int:
    """About how many of a file's rows take so many bytes."""
    row_size = _unpacked_size(file) // max(file.metadata.num_rows, 1) + CHARACTERS_FOR_A_TEXT
    return int(size // row_size + 1)


def _grid(table: Any, name: str, list_paths: Collection[str]) -> Grid:
    class_names = _class_names(_features(table.schema.metadata or {}, name))
    fields = [
        (heading, column.to_pylist()) for heading, column in zip(table.column_names, table.columns)
    ]
    columns = [flat for field in fields for flat in flat_columns(*field, list_paths)]
    applied = {}
    for heading, cells in columns:
        field = ".".join(step for step in heading.split(".") if not step.isdecimal())
        if names := class_names.get(heading) or class_names.get(field):
            cells[:] = _named(cells, names)
            applied[heading] = names
    types = dict(zip(table.column_names, table.schema.types))
    return Grid.of_fields(dict(fields), columns, class_names=applied, types=types)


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
