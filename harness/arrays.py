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

AT_ONCE = 2**17  # array items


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
    bounds = np.zeros(len(lengths) + 1, np.int64)
    bounds[1:] = lengths
    return bounds.cumsum(out=bounds)


def spread(values: Array, bounds: Array) -> Array:
    """Repeat `values[n]` for each position from `bounds[n]` up to `bounds[n + 1]`."""
    return values.repeat(bounds[1:] - bounds[:-1])


def run_starts(values: Array) -> Array:
    """The positions at which a new run of equal values begins."""
    changes = np.empty(len(values), bool)
    changes[:1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes.nonzero()[0]


def distinct(values: Array) -> Array:
    """The sorted distinct values. Sorting is many times faster than `np.unique`, which hashes."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def blocks_of(length: int) -> list[slice]:
    """Slices of a long array. Work on one stays in the processor's cache, and takes no memory."""
    return [slice(start, start + AT_ONCE) for start in range(0, length, AT_ONCE)]


def look_up(table: Array, indices: Array) -> Array:
    """`table[indices]`, without the copy in which numpy widens 32-bit indices."""
    found = np.empty(len(indices), table.dtype)
    for block in blocks_of(len(indices)):
        found[block] = table.take(indices[block])
    return found


def count_before(mask: Array, positions: Array) -> Array:
    """For each of some ascending positions, the number of true values before it."""
    counts, total = np.empty(len(positions), int), 0
    for block in blocks_of(len(mask) + 1):
        own = slice(*positions.searchsorted((block.start, block.stop)).tolist())
        [trues] = mask[block].nonzero()
        counts[own] = total + trues.searchsorted(positions[own] - block.start)
        total += len(trues)
    return counts


def number_pairs(firsts: Array, seconds: Array, base: int) -> tuple[Array, Array]:
    """The distinct values of `firsts * base + seconds` in order, and each pair's index there."""
    bits = len(firsts).bit_length()
    if (int(firsts.max(initial=0)) + 1) * base << bits >= 2**64:
        keys, indices = np.unique(firsts * np.int64(base) + seconds, return_inverse=True)
        return keys, indices.astype(np.int32)
    # Sorting with each pair's position in its low bits is ten times as fast as `argsort`.
    packed = np.empty(len(firsts), np.int64)
    for block in blocks_of(len(packed)):
        keys = firsts[block] * np.int64(base) + seconds[block]
        packed[block] = keys << bits | np.arange(block.start, block.start + len(keys))
    ordered = packed.view(np.uint64)
    ordered.sort()
    indices, found, count, last = np.empty(len(packed), np.int32), [packed[:0]], 0, -1
    for block in blocks_of(len(packed)):
        keys = (ordered[block] >> bits).view(np.int64)
        is_new = keys != np.concatenate([[last], keys[:-1]])
        indices[packed[block] & (2**bits - 1)] = is_new.cumsum(dtype=np.int32) + (count - 1)
        found.append(keys.compress(is_new))
        count, last = count + len(found[-1]), keys[-1]
    return np.concatenate(found), indices


def largest_first(counts: Array) -> Array:
    """The order of some counts from the largest down. Equal ones keep their order."""
    packed = -counts.astype(np.int64) << 32 | np.arange(len(counts))
    packed.sort()
    return packed & (2**32 - 1)
