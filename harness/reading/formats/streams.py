"""Reads a file or a pipe a block at a time, as lines and then as grids of rows."""

import codecs
import io
import select
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from harness.errors import HarnessError
from harness.reading.formats.decoding import not_plain_text, split_lines, wrong_encoding
from harness.reading.formats.grid import Grid
from harness.reading.formats.grids import broken_quotes, cut_lines, quoted_rows
from harness.reading.formats.json_tables import json_lines_grid
from harness.reading.plan import Form, Format
from harness.text.batches import BATCH_CHARACTERS

_LONGEST_ROW = 2**25  # characters
_TYPED_BYTES, _LONGEST_WAIT_SECONDS = 2**12, 0.1


class Block(NamedTuple):
    """Some bytes of a stream."""

    data: bytes
    is_last: bool
    is_before_pause: bool = False  # no more had arrived


class Lines(NamedTuple):
    """The lines that a block completes, without their line ends."""

    lines: list[str]
    block: Block


def read_blocks(stream: BinaryIO, is_live: bool = False) -> Iterator[Block]:
    """A stream in blocks of one size. With `is_live`, a block ends where the stream pauses."""
    is_flowing = False
    while True:
        data, deadline = bytearray(), time.monotonic() + _LONGEST_WAIT_SECONDS
        while len(data) < BATCH_CHARACTERS:
            # A few lines are answered at once. A flood is worth waiting for, to fill a batch.
            seconds = deadline - time.monotonic() if is_flowing or len(data) > _TYPED_BYTES else 0
            if is_live and (data or is_flowing) and not _has_input(stream, max(seconds, 0)):
                break
            if not (arrived := stream.read1(BATCH_CHARACTERS - len(data))):  # type: ignore[attr-defined]
                yield Block(bytes(data), is_last=True)
                return
            if not data:
                deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
            data += arrived
        is_flowing = len(data) >= BATCH_CHARACTERS
        yield Block(bytes(data), is_last=False, is_before_pause=not is_flowing)


def _has_input(stream: BinaryIO, seconds: float) -> bool:
    try:
        return bool(select.select([stream], [], [], seconds)[0])
    except io.UnsupportedOperation:  # it is in memory
        return True


def read_lines(blocks: Iterable[Block], name: str, encoding: str) -> Iterator[Lines]:
    """The lines of some blocks, as `decode` and `split_lines` would give them for all at once."""
    decoder, unfinished, count = codecs.getincrementaldecoder(encoding)(), "", 0
    for block in blocks:
        try:
            text = unfinished + decoder.decode(block.data, block.is_last)
        except UnicodeDecodeError as error:
            raise wrong_encoding(error, name, encoding, count) from None
        except UnicodeError as error:
            raise HarnessError(f"{name} is not {encoding} text: {error}.") from None
        if "\0" in text:
            raise not_plain_text(text, name, count)
        # Carriage returns at the very end may be the first half of a line end.
        whole = text if block.is_last else text.rstrip("\r")
        *lines, last = split_lines(whole if count else whole.removeprefix("\ufeff"))
        unfinished = last + text[len(whole) :]
        if block.is_last and last:
            lines.append(last)
        count += len(lines)
        if len(unfinished) > _LONGEST_ROW:
            raise HarnessError(f"{name}, line {count + 1} has over {_LONGEST_ROW:,} characters.")
        yield Lines(lines, block)


def read_grids(batches: Iterable[Lines], name: str, form: Form) -> Iterator[tuple[Grid, Block]]:
    """The rows that each batch of lines completes."""
    count = 0
    unfinished: list[str] = []  # the lines of a quoted cell that goes on in the next batch
    for lines, block in batches:
        if form.format is Format.JSON:
            grid = json_lines_grid(lines, name, form.list_paths, count)
        elif form.format is Format.SEPARATED and form.quoting != "none":
            lines = unfinished + lines
            grid, is_whole, lines_read = quoted_rows((f"{line}\n" for line in lines), form)
            unfinished = [] if is_whole else lines[grid.lines_used :]
            is_open = lines_read == len(lines) and sum(map(len, unfinished)) < _LONGEST_ROW
            if unfinished and (block.is_last or not is_open):
                raise broken_quotes(name, count + len(grid.rows) + 1)
        else:
            grid = Grid(cut_lines(lines, form))
        yield replace(grid, rows_before=count), block
        count += len(grid.rows) - grid.has_field_names
