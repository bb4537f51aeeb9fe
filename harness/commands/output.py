"""Where `predict` writes its rows, a batch at a time: as CSV, JSON Lines or Parquet."""

import json
import logging
import re
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import msgspec

from harness.commands.submission import Sample
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.plain_text import has_controls, without_controls
from harness.reading.formats.cells import cell_text
from harness.reading.formats.decoding import printable
from harness.reading.kept_columns import KeptColumns
from harness.results.details import Reasons
from harness.results.predictions import format_score
from harness.storage.atomic import atomic_path
from harness.storage.spreadsheets import guard, write_csv

_PLAIN_ID = re.compile(r"[\w@.-]+")

log = logging.getLogger(__name__)


class Rows(NamedTuple):
    """The answers for a batch of texts. An empty text has None for its label and its numbers."""

    ids: list[str]
    predicted: list[str | None]
    numbers: dict[str, list[float | None]]  # the score, and any probabilities
    terms: list[Any] | None  # as the writer's `encode_terms` gives them
    kept: KeptColumns = KeptColumns()

    def columns(self) -> dict[str, Sequence[Any]]:
        """All columns in their order. A kept one gives way to one of the same name."""
        columns: dict[str, Sequence[Any]] = {"id": self.ids, "predicted": self.predicted}
        columns |= self.numbers | ({} if self.terms is None else {"terms": self.terms})
        return columns | {self.name_of_kept(name): x for name, x in self.kept.values.items()}

    def name_of_kept(self, name: str) -> str:
        """The name of a kept column in the output."""
        own = {"id", "predicted", *self.numbers, *(() if self.terms is None else ["terms"])}
        if name in own:
            while name in own or name in self.kept.values:
                name = f"input_{name}"
        return name


class Writer(ABC):
    """Writes batches of rows to a file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._names: list[str] = []

    @abstractmethod
    def write(self, rows: Rows) -> None:
        """Add some rows."""

    def finish(self) -> None:  # noqa: B027
        """End the output, after the last row."""

    def abandon(self) -> None:  # noqa: B027
        """Let go of the file, whose content will be thrown away."""

    @staticmethod
    def encode_terms(reasons: Reasons) -> object:
        """The value of the column `terms`."""
        return [{"term": term, "contribution": amount} for term, amount in reasons]

    def _as_first(self, columns: Mapping[str, Sequence[Any]]) -> dict[str, Sequence[Any]]:
        """The columns that the first batch had. A later batch of JSON may have others."""
        self._names = self._names or list(columns)
        if new := columns.keys() - self._names:
            raise HarnessError(
                f"The field {abbreviate(sorted(new))} first appears late in the input, so --keep "
                "has no column for it. Give --output a name that ends in .jsonl."
            )
        return {name: columns.get(name) or [None] * len(columns["id"]) for name in self._names}


class CsvWriter(Writer):
    """Writes CSV that is safe to show in a terminal and to open in a spreadsheet."""

    def __init__(self, file: BinaryIO, separator: str = ",") -> None:
        super().__init__(file)
        self._separator, self._guarded = separator, 0

    def write(self, rows: Rows) -> None:
        is_first, columns = not self._names, self._as_first(rows.columns())
        cells = [
            _spelled(values) if name in rows.numbers else self._safe(values)
            for name, values in columns.items()
        ]
        self._write_rows([self._safe(list(columns))] if is_first else [], cells)

    def finish(self) -> None:
        if self._guarded:
            log.warning(
                "%s got a leading apostrophe, so that no spreadsheet takes it for a formula. "
                "With --output, JSON Lines and Parquet hold exact values.",
                plural(self._guarded, "cell"),
            )

    @staticmethod
    def encode_terms(reasons: Reasons) -> object:
        return "; ".join(f"{term} ({amount:+.3f})" for term, amount in reasons)

    def _safe(
        self, values: Sequence[Any], is_exempt: Callable[[str], object] = lambda _: False
    ) -> list[Any]:
        cells = [value if type(value) is str else _as_text(value) for value in values]
        if has_controls("".join(cells)):
            cells = list(map(without_controls, cells))
        safe = [cell if guard(cell) is cell or is_exempt(cell) else guard(cell) for cell in cells]
        self._guarded += sum(map(str.__ne__, cells, safe))
        return safe

    def _write_rows(self, headers: list[list[str]], columns: list[list[str]]) -> None:
        self._file.write(write_csv([*headers, *zip(*columns)], self._separator).encode())
        self._file.flush()


class SubmissionWriter(CsvWriter):
    """Writes in the form of a sample. A plain id, such as `-Xk3fA9`, stays as it came."""

    def __init__(self, file: BinaryIO, sample: Sample) -> None:
        super().__init__(file, sample.separator)
        self._sample, self._has_begun = sample, False
        self._first_ids: list[str] = []  # enough to tell whether they are the sample's

    def write(self, rows: Rows) -> None:
        sample = self._sample
        self._first_ids += rows.ids[: len(sample.ids) + 1 - len(self._first_ids)]
        columns = [
            self._safe(rows.ids, _PLAIN_ID.fullmatch),
            self._safe(sample.labels(rows.predicted)),
        ]
        headers = [self._safe(sample.header)] if sample.header and not self._has_begun else []
        self._write_rows(headers, columns[::-1] if sample.labels_lead else columns)
        self._has_begun = True

    def finish(self) -> None:
        super().finish()
        self._sample.warn_of_other_ids(self._first_ids)


class JsonLinesWriter(Writer):
    """Writes an object a line."""

    def write(self, rows: Rows) -> None:
        columns = rows.columns()
        records = [dict(zip(columns, row)) for row in zip(*columns.values())]
        try:
            self._file.write(msgspec.json.Encoder(enc_hook=str).encode_lines(records))
        except UnicodeEncodeError:
            raise HarnessError(
                "A kept field has half of a surrogate pair, so it is no text."
            ) from None


class ParquetWriter(Writer):
    """Writes a row group a batch. A kept column is text, unless it came from Parquet."""

    _writer: Any = None

    def write(self, rows: Rows) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq  # slow to import

        types = {
            rows.name_of_kept(name): kind
            for name, kind in rows.kept.types.items()
            if name in rows.kept.values
        }
        types |= dict.fromkeys(rows.numbers, pa.float64())
        if rows.terms is not None:
            types["terms"] = pa.list_(
                pa.struct({"term": pa.string(), "contribution": pa.float64()})
            )
        arrays = {
            name: pa.array(values, types[name])
            if name in types
            else pa.array(_as_texts(values), pa.string())
            for name, values in self._as_first(rows.columns()).items()
        }
        table = pa.table(arrays)
        self._writer = self._writer or pq.ParquetWriter(self._file, table.schema)
        self._writer.write_table(table)

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        if self._writer:
            self._writer.close()


_BY_SUFFIX: dict[str, Callable[[BinaryIO], Writer]] = {
    ".csv": CsvWriter,
    ".tsv": lambda file: CsvWriter(file, "\t"),
    ".jsonl": JsonLinesWriter,
    ".ndjson": JsonLinesWriter,
    ".parquet": ParquetWriter,
}


def check_output(path: Path, has_sample: bool, inputs: Sequence[Path]) -> None:
    """Raise if the output cannot or must not be written at a path."""
    suffixes = (".csv", ".tsv", ".txt") if has_sample else _BY_SUFFIX
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"--output must end in one of {', '.join(suffixes)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"--output needs a file's path in a folder that exists, not {path}.")
    if any(path.resolve() == other.resolve() for other in inputs):
        raise UsageError(f"{path} is an input of this command, so --output will not replace it.")


@contextmanager
def writing(
    path: Path | None, stdout: BinaryIO, sample: Sample | None, is_live: bool
) -> Iterator[Writer]:
    """A writer whose output appears whole or not at all, unless it answers a live input."""
    with _destination(path, stdout, is_live) as file:
        plain = _BY_SUFFIX.get(path.suffix.lower() if path else "", CsvWriter)
        writer = SubmissionWriter(file, sample) if sample else plain(file)
        try:
            yield writer
        except BaseException:
            writer.abandon()
            raise
        writer.finish()


@contextmanager
def _destination(path: Path | None, stdout: BinaryIO, is_live: bool) -> Iterator[BinaryIO]:
    if path:
        with atomic_path(path) as partial, partial.open("wb") as file:
            yield file
    elif is_live:
        yield stdout
    else:
        with tempfile.SpooledTemporaryFile(2**24) as spool:
            yield cast(BinaryIO, spool)
            spool.seek(0)
            shutil.copyfileobj(spool, stdout)
            stdout.flush()


def _spelled(numbers: Sequence[float | None]) -> list[str]:
    return ["" if number is None else format_score(number) for number in numbers]


def _as_text(value: object) -> str:
    if isinstance(value, dict | list):
        return printable(json.dumps(value, ensure_ascii=False, default=str))
    return cell_text(value)


def _as_texts(values: Sequence[object]) -> list[str | None]:
    return [None if value is None else _as_text(value) for value in values]
