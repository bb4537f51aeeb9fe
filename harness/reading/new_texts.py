"""Reads the texts for `predict` in batches, so that a large table never has to fit in memory.

A large file or a pipe is planned by its beginning, and the rest is checked as it comes.
"""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from harness.errors import HarnessError, plural
from harness.options import ReadOptions
from harness.reading.detection.columns import refuse_wide_rows
from harness.reading.detection.quoting import refuse_swallowed_rows
from harness.reading.detection.unused import stray_cells
from harness.reading.formats.decoding import find_encoding, printable
from harness.reading.formats.escapes import EscapeEvidence, unescape
from harness.reading.formats.grid import Grid
from harness.reading.formats.json_tables import is_json_lines
from harness.reading.formats.parquet import is_parquet, parquet_grids, parquet_head
from harness.reading.formats.streams import Block, read_blocks, read_grids, read_lines
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.kept_columns import KeptColumns, kept_columns
from harness.reading.notes import Notes
from harness.reading.plan import CorpusFormat, FilePlan, Format, ReadPlan, TableLayout
from harness.reading.planner import plan_new_texts
from harness.reading.reader import RawReviews, read
from harness.storage.archives import in_memory, is_archive, list_files, open_file, read_stream
from harness.text.batches import batches_of

_STANDARD_INPUT = "stdin"
_HEAD_BYTES = 2**23  # a smaller input is read whole
_NOT_BY_LINE = (Format.ONE_REVIEW, Format.WORKBOOK, Format.PARQUET, Format.VECTORS)
_MOST_NOTES = 10  # on later batches

log = logging.getLogger(__name__)


class TextBatch(NamedTuple):
    """Some texts to label."""

    ids: list[str]
    texts: list[str]
    kept: KeptColumns
    is_before_pause: bool = False  # no more had arrived, so its answers should not wait


@dataclass(frozen=True)
class NewTexts:
    """The input of `predict`, and how it is to be read."""

    source: Path | BinaryIO
    flags: ReadOptions
    corpus: CorpusFormat
    by_line: bool = False
    wants_vectors: bool = False
    keeps_columns: bool = False

    @property
    def is_live(self) -> bool:
        """Whether each line is answered as it arrives."""
        return self.by_line and not isinstance(self.source, Path) and not self.wants_vectors

    def batches(self) -> Iterator[TextBatch]:
        """The texts in their order. It logs how they are read, and raises if there are none."""
        source = self.source
        with ExitStack() as stack:
            if not isinstance(source, Path):
                yield from self._from_stream(_STANDARD_INPUT, source)
            elif not source.is_file() or is_archive(source.name):
                yield from self._whole(Input(str(source), list_files(source)))
            elif is_parquet(source):
                yield from self._from_parquet(source)
            else:
                yield from self._from_stream(*stack.enter_context(open_file(source)))

    def _whole(self, files: Input) -> Iterator[TextBatch]:
        plan = self._plan(files, self.flags)
        notes = plan.notes()
        reviews = read(files, plan, notes)
        if not reviews:
            raise _no_text(notes)
        log.info("Read %s from %s:", plural(len(reviews), "text"), files.name)
        notes.log()
        kept = self._kept(files, plan, reviews)
        del files  # its bytes and cells
        for first, texts in batches_of(reviews.texts):
            own = slice(first, first + len(texts))
            yield TextBatch(reviews.ids[own], texts, kept[own])

    def _from_stream(self, name: str, stream: BinaryIO) -> Iterator[TextBatch]:
        name, blocks = printable(name), read_blocks(stream, self.is_live)
        head = _first_blocks(blocks, self.is_live)
        plan = None
        if self.is_live:
            plan = self._plan_head(name, head)
        elif not head[-1].is_last:
            with suppress(HarnessError):  # the whole may make sense where its beginning does not
                plan = self._plan_head(name, head)
        if plan is None:
            data = b"".join(
                [*(block.data for block in head), b"" if head[-1].is_last else read_stream(stream)]
            )
            yield from self._whole(Input(self._title, {name: in_memory(data)}))
            return
        lines = read_lines(chain(head, blocks), name, plan.parts[0].form.encoding)
        grids = read_grids(lines, name, plan.parts[0].form)
        yield from self._from_grids(plan, ((grid, block.is_before_pause) for grid, block in grids))

    def _from_parquet(self, path: Path) -> Iterator[TextBatch]:
        head = parquet_head(path, _HEAD_BYTES)
        if head is None:
            yield from self._whole(Input(str(path), list_files(path)))
            return
        plan = self._plan(Input(str(path), {path.name: in_memory(head)}), self.flags)
        grids = parquet_grids(path, plan.parts[0].form.list_paths)
        yield from self._from_grids(plan, ((grid, False) for grid in grids))

    def _plan_head(self, name: str, head: list[Block]) -> ReadPlan | None:
        """The plan for a stream that begins so, if its format can be read a line at a time."""
        data = b"".join(block.data for block in head)
        encoding = self.flags.encoding or _encoding_of_head(name, data)
        lines = [line for batch in read_lines(head, name, encoding) for line in batch.lines]
        lines = lines if self.by_line else _without_open_quote(lines)
        files = Input(self._title, {name: in_memory("\n".join([*lines, ""]).encode())})
        plan = self._plan(files, replace(self.flags, encoding="utf-8"))
        [part] = plan.parts
        is_one_value = part.form.format is Format.JSON and not is_json_lines(lines)
        if part.form.format in _NOT_BY_LINE or is_one_value:
            return None
        return replace(plan, parts=[part._replace(form=replace(part.form, encoding=encoding))])

    def _from_grids(
        self, plan: ReadPlan, grids: Iterator[tuple[Grid, bool]]
    ) -> Iterator[TextBatch]:
        log.info("Reading %s in batches:", self._title)
        plan.notes().log()
        table = _GrowingTable(plan.parts[0], ReadContext(self.flags, Purpose.NEW_TEXT, self.corpus))
        has_text = False
        for grid, is_before_pause in grids:
            files, own_plan, reviews = table.read(grid, self.is_live)
            has_text |= bool(reviews)
            kept = self._kept(files, own_plan, reviews)
            yield TextBatch(reviews.ids, reviews.texts, kept, is_before_pause)
        if not has_text:
            raise _no_text(Notes())
        if len(table.notes) > _MOST_NOTES:
            log.warning(
                "  There were %s like those.", plural(len(table.notes) - _MOST_NOTES, "more note")
            )

    def _plan(self, files: Input, flags: ReadOptions) -> ReadPlan:
        is_piped = not isinstance(self.source, Path)
        return plan_new_texts(files, flags, self.corpus, self.by_line, is_piped, self.wants_vectors)

    def _kept(self, files: Input, plan: ReadPlan, reviews: RawReviews) -> KeptColumns:
        return kept_columns(files, plan, reviews) if self.keeps_columns else KeptColumns()

    @property
    def _title(self) -> str:
        return str(self.source) if isinstance(self.source, Path) else "standard input"


class _GrowingTable:
    """Reads each batch of a table's rows as its plan says, with the checks of a whole table."""

    def __init__(self, part: FilePlan, context: ReadContext) -> None:
        assert part.table
        self._part, self._table, self._context = part, part.table, context
        self._escapes, self.notes = EscapeEvidence(), Notes()
        self._first_row = 0  # the number of the first row of data

    def read(self, grid: Grid, is_live: bool) -> tuple[Input, ReadPlan, RawReviews]:
        """The rows as an input of their own, with its plan and its texts."""
        path, notes = self._part.path, Notes()
        grid, table = self._placed(grid)
        if table.width > 1 or self._part.form.separator:
            refuse_wide_rows(grid, table, path, self._context)
        if grid.spans_lines and self._part.form.separator and not self._context.options.quoting:
            refuse_swallowed_rows(grid, path, self._part.form.separator)
        notes += (
            note
            for note in stray_cells(grid, table, path, self._context)
            if note not in self._part.remarks
        )
        plan = ReadPlan("", [self._part._replace(table=replace(table, has_escapes=False))], {})
        files = Input.of_grid(path, self._part.form, grid)
        reviews = read(files, plan, notes)
        if table.id is None:
            reviews.ids = [str(row - self._first_row + 1) for row in reviews.rows]
        # Each text is judged with those before it, so the result does not depend on the batches.
        for number, text in enumerate(reviews.texts):
            if "\\" in text and (
                self._escapes.add([text]) or (self._table.has_escapes and not is_live)
            ):
                reviews.texts[number] = unescape(text)
        Notes(notes[: max(_MOST_NOTES - len(self.notes), 0)]).log()
        self.notes += notes
        return files, plan, reviews

    def _placed(self, grid: Grid) -> tuple[Grid, TableLayout]:
        """A batch under the table's header, and the layout that goes with that."""
        table = self._table
        if grid.has_field_names:
            self._first_row = 1
            return grid.with_fields(table.header), table
        if not grid.rows_before:
            self._first_row = grid.number(table.start)
            return grid, table
        rows = [table.header, *grid.rows] if table.header else grid.rows
        start = len(rows) - len(grid.rows)
        return replace(grid, rows=rows, rows_before=grid.rows_before - start), replace(
            table, start=start
        )


def _first_blocks(blocks: Iterator[Block], is_live: bool) -> list[Block]:
    """Enough of a stream to plan by. Of a live one, that is its first line."""
    head, size = [], 0
    for block in blocks:
        head.append(block)
        size += len(block.data)
        if size >= _HEAD_BYTES or (is_live and b"\n" in block.data):
            break
    return head


def _encoding_of_head(name: str, data: bytes) -> str:
    """A beginning in ASCII says nothing of what follows. Only UTF-8 fails loudly if it is wrong."""
    whole_lines = data[: data.rfind(b"\n") + 1] or data
    encoding = find_encoding({name: whole_lines})
    return "utf-8" if whole_lines.isascii() and not encoding.startswith("utf") else encoding


def _without_open_quote(lines: list[str]) -> list[str]:
    """The lines up to the last at which no quoted cell is open, judging by the count of quotes."""
    counts = [line.count('"') - line.count('\\"') for line in lines]
    total = sum(counts)
    for end in range(len(lines), len(lines) // 2, -1):
        if total % 2 == 0:
            return lines[:end]
        total -= counts[end - 1]
    return lines


def _no_text(notes: Notes) -> HarnessError:
    warnings = [note.text for note in notes if note.is_warning]
    return HarnessError(" ".join(["There is no text to label.", *warnings]))
