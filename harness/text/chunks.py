"""Cuts texts at white space into chunks, and numbers the distinct ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.arrays import Array, offsets, spread
from harness.text.markup import as_tagged, plain

LINE_END = "\0"  # a chunk of its own, after each line

_TEXTS_AT_ONCE = 1024
# What `str.split` takes for white space, and Arrow's quick ASCII kernel does not.
_UNICODE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_SEPARATORS_AS_SPACES = bytes.maketrans(b"\x1c\x1d\x1e\x1f", b"    ")


class Chunks(NamedTuple):
    """The chunks of some texts, one text after another."""

    ids: Array  # indices into `plain + tagged`
    bounds: Array  # the offset of each text's first chunk, and of the end
    plain: list[str]  # the distinct chunks of texts without tags, in lower case
    tagged: list[str]  # those of texts with tags, as `word/TAG`


def cut_into_chunks(texts: Sequence[str]) -> Chunks:
    """Normalise and cut some texts."""
    plain_batches, tagged_batches, has_tags = [], [], []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        batch = list(map(plain, texts[start : start + _TEXTS_AT_ONCE]))
        tagged = list(map(as_tagged, batch))
        has_tags += map(bool, tagged)
        plain_batches.append(_split([t.lower() for t, own in zip(batch, tagged) if not own]))
        tagged_batches.append(_split(list(filter(None, tagged))))
    ids, sizes, plain_chunks = _numbered(plain_batches)
    if not any(has_tags):
        return Chunks(ids, offsets(sizes), plain_chunks, [])
    tagged_ids, tagged_sizes, tagged_chunks = _numbered(tagged_batches)
    bounds = offsets(_interleaved(np.array(has_tags), tagged_sizes, sizes))
    ids = _interleaved(spread(np.array(has_tags), bounds), tagged_ids + len(plain_chunks), ids)
    return Chunks(ids, bounds, plain_chunks, tagged_chunks)


def _split(texts: list[str]) -> pa.ListArray:
    """Each text's chunks."""
    spaced = (text if text.isascii() else _UNICODE_SPACE.sub(" ", text) for text in texts)
    encoded = [f"{text}\n".replace("\n", f" {LINE_END} ").encode() for text in spaced]
    encoded = [text.translate(_SEPARATORS_AS_SPACES).strip() for text in encoded]
    # From buffers, since `pa.array` would import pandas.
    buffers = None, pa.py_buffer(offsets(list(map(len, encoded)))), pa.py_buffer(b"".join(encoded))
    return pc.ascii_split_whitespace(pa.Array.from_buffers(pa.large_string(), len(texts), buffers))


def _numbered(batches: list[pa.ListArray]) -> tuple[Array, Array, list[str]]:
    """Each chunk's number, each text's number of chunks, and the distinct chunks."""
    numbered = pa.chunked_array([batch.values for batch in batches], pa.large_string())
    parts = numbered.dictionary_encode().chunks
    ids = [np.empty(0, np.int32), *(np.from_dlpack(part.indices) for part in parts)]
    sizes = [np.empty(0, int), *(np.diff(np.from_dlpack(batch.offsets)) for batch in batches)]
    distinct = parts[0].dictionary.to_pylist() if parts else []
    return np.concatenate(ids), np.concatenate(sizes), distinct


def _interleaved(mask: Array, where_true: Array, where_false: Array) -> Array:
    merged = np.empty(len(mask), where_true.dtype)
    merged[mask], merged[~mask] = where_true, where_false
    return merged
