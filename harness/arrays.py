"""Helpers for numpy arrays. All that is learned is saved as named arrays, without pickle."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import scipy  # loads `scipy.sparse` on first use, which spares `report` its slow import
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = dict[str, Array]
Sparse: TypeAlias = Any  # a scipy.sparse.csr_array; scipy ships no types


def from_bytes(data: bytes) -> Array:
    """Bytes as an array."""
    return np.frombuffer(data, np.uint8)


def from_words(words: Iterable[str]) -> Array:
    """Strings without line breaks, as an array of bytes."""
    return from_bytes("".join(word + "\n" for word in words).encode())


def to_words(array: Array) -> list[str]:
    """The strings that `from_words` was given."""
    return array.tobytes().decode().split("\n")[:-1]


def from_json(value: object) -> Array:
    """A JSON value as an array of bytes."""
    return from_bytes(json.dumps(value).encode())


def to_json(array: Array) -> Any:
    """The value that `from_json` was given."""
    return json.loads(array.tobytes())


def from_sparse(matrix: Sparse) -> Arrays:
    """A sparse matrix as three arrays."""
    return {"values": matrix.data, "columns": matrix.indices, "row_starts": matrix.indptr}


def to_sparse(arrays: Arrays, width: int) -> Sparse:
    """The matrix that `from_sparse` was given."""
    parts = arrays["values"], arrays["columns"], arrays["row_starts"]
    matrix = scipy.sparse.csr_array(parts, (len(parts[2]) - 1, width))
    matrix.check_format()  # a damaged file must not lead scipy out of bounds
    return matrix


def nest(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays, with a prefix before each name."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays that have this prefix, without it."""
    start = f"{prefix}."
    return {name.removeprefix(start): a for name, a in arrays.items() if name.startswith(start)}


def to_npz(arrays: Arrays) -> bytes:
    """The content of an `.npz` file with these arrays."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def read_npz(path: Path) -> Arrays:
    """Read all arrays of an `.npz` file."""
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        return dict(archive)


def offsets(lengths: Array | list[int]) -> Array:
    """The start of each of some consecutive runs with these lengths, and the end of the last."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spread(values: Array, bounds: Array) -> Array:
    """Repeat `values[n]` for each position from `bounds[n]` up to `bounds[n + 1]`."""
    return np.repeat(values, np.diff(bounds))


def run_starts(values: Array) -> Array:
    """The positions at which a new run of equal values begins."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def distinct(values: Array) -> Array:
    """The sorted distinct values. Sorting is many times faster than `np.unique`, which hashes."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def unique(values: Array) -> tuple[Array, Array]:
    """The sorted distinct values of some whole numbers from 0, and each number's index there."""
    bits = len(values).bit_length()
    if int(values.max(initial=0)).bit_length() + bits > 64:
        found, indices = np.unique(values, return_inverse=True)
        return found, indices.astype(np.int32)
    ordered, places = _sorted_with_places(values, bits)
    starts, indices = run_starts(ordered), np.empty(len(values), np.int32)
    runs = np.arange(len(starts), dtype=np.int32)
    indices[places] = np.repeat(runs, np.diff(starts, append=len(values)))
    return ordered[starts].view(np.int64), indices


def largest_first(counts: Array) -> Array:
    """The order of some counts from the largest to the smallest. Equal ones keep their order."""
    return _sorted_with_places(counts.max(initial=0) - counts, len(counts).bit_length())[1]


def _sorted_with_places(values: Array, bits: int) -> tuple[Array, Array]:
    """Sort with each value's place in its low bits, which is ten times as fast as `argsort`."""
    packed = values.astype(np.uint64)
    packed <<= bits
    packed |= np.arange(len(values), dtype=np.uint32)
    packed.sort()
    places = packed.astype(np.uint32)
    places &= 2**bits - 1
    packed >>= bits
    return packed, places
