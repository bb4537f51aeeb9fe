"""Cuts texts at white space into chunks, and numbers the distinct ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.arrays import Array, offsets, spread
from harness.parallel.threads import map_in_order
from harness.text.batches import batches_of
from harness.text.markup import as_tagged, plain

LINE_END = "\0"  # a chunk of its own, after each line

_CHARACTERS_AT_ONCE = 2**22
# What `str.split` takes for white space, and Arrow's quick ASCII kernel does not.
_UNICODE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_SEPARATORS_AS_SPACES = bytes.maketrans(b"\x1c\x1d\x1e\x1f", b"    ")


class Chunks(NamedTuple):
    """The chunks of some texts, one text after another. A text's first chunk may be empty."""

    ids: Array  # indices into `plain + tagged`
    bounds: Array  # the offset of each text's first chunk, and of the end
    plain: list[str]  # the distinct chunks of texts without tags, in lower case
    tagged: list[str]  # those of texts with tags, as `word/TAG`


def cut_into_chunks(texts: Sequence[str], threads: int = 1) -> Chunks:
    """Normalise and cut some texts."""
    batches = [batch for _, batch in batches_of(texts, _CHARACTERS_AT_ONCE)] or [[]]
    masks, plain_batches, tagged_batches = zip(*map_in_order(_cut_batch, batches, threads))
    has_tags = np.concatenate(masks)
    ids, sizes, plain_chunks = _joined(plain_batches)
    if not has_tags.any():
        return Chunks(ids, offsets(sizes), plain_chunks, [])
    tagged_ids, tagged_sizes, tagged_chunks = _joined(list(filter(None, tagged_batches)))
    bounds = offsets(_interleaved(has_tags, tagged_sizes, sizes))
    ids = _interleaved(spread(has_tags, bounds), tagged_ids + len(plain_chunks), ids)
    return Chunks(ids, bounds, plain_chunks, tagged_chunks)


class _Batch(NamedTuple):
    """Some texts' chunks, numbered among themselves."""

    chunks: pa.DictionaryArray
    sizes: Array  # each text's number of chunks


def _cut_batch(texts: Sequence[str]) -> tuple[Array, _Batch, _Batch | None]:
    """A mask of the texts that have tags, the chunks of the others, and the chunks of those."""
    texts = list(map(plain, texts))
    tagged = list(map(as_tagged, texts))
    others = [text.lower() for text, own in zip(texts, tagged) if not own]
    with_tags = list(filter(None, tagged))
    return (
        np.fromiter(map(bool, tagged), bool),
        _cut(others),
        _cut(with_tags) if with_tags else None,
    )


def _cut(texts: list[str]) -> _Batch:
    spaced = (text if text.isascii() else _UNICODE_SPACE.sub(" ", text) for text in texts)
    encoded = [text.replace("\n", f" {LINE_END} ").encode() for text in spaced]
    end = f" {LINE_END}".encode()
    data = end.join([*encoded, b""]).translate(_SEPARATORS_AS_SPACES)
    bounds = offsets(np.fromiter(map(len, encoded), int) + len(end))
    # From buffers, since `pa.array` would import pandas.
    buffers = None, pa.py_buffer(bounds), pa.py_buffer(data)
    split = pc.ascii_split_whitespace(pa.Array.from_buffers(pa.large_string(), len(texts), buffers))
    return _Batch(split.values.dictionary_encode(), np.diff(np.from_dlpack(split.offsets)))


def _joined(batches: Sequence[_Batch]) -> tuple[Array, Array, list[str]]:
    """Each chunk's number among all batches, each text's number of chunks, and the chunks."""
    whole = pa.chunked_array([batch.chunks for batch in batches]).unify_dictionaries()
    ids = np.concatenate([np.from_dlpack(part.indices) for part in whole.chunks])
    sizes = np.concatenate([batch.sizes for batch in batches])
    return ids, sizes, whole.chunk(0).dictionary.to_pylist()


def _interleaved(mask: Array, where_true: Array, where_false: Array) -> Array:
    merged = np.empty(len(mask), where_true.dtype)
    merged[mask], merged[~mask] = where_true, where_false
    return merged
