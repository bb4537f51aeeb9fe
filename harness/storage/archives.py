"""Lists the files of a folder or an archive alike. Nothing is ever unpacked onto the disk."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from harness import limits
from harness.errors import HarnessError, UsageError
from harness.storage.hashing import digest, file_digest

_COMPRESSIONS: dict[str, Callable[[BinaryIO], io.BufferedIOBase]] = {
    ".gz": lambda stream: gzip.GzipFile(fileobj=stream),
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
}
_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, RuntimeError),  # cut short, oddly packed, or encrypted
)


class File(NamedTuple):
    """A readable file, on disk or inside an archive."""

    size: int
    read: Callable[[], bytes]


Files = dict[str, File]  # by relative path, with forward slashes


def in_memory(data: bytes) -> File:
    """A file with this content."""
    return File(len(data), lambda: data)


def read_stream(stream: BinaryIO) -> bytes:
    """Read a stream to its end, or to the limit on a corpus's size."""
    data = bytearray()
    while block := stream.read(2**24):
        data += block
        check_size("The input", len(data))
    return bytes(data)


def list_files(path: Path) -> Files:
    """The files at a path, which may continue inside an archive: `reviews.zip/Data/kNN`."""
    outer = _existing_part(path)
    if outer == path and path.is_dir():
        return _collect(path, ((name, _on_disk(entry)) for name, entry in _walk(str(path))))
    if outer.is_file() and outer.name.lower().endswith(_ARCHIVES):
        files = _list_archive(outer)
        if outer == path:
            return files
        inner = path.relative_to(outer).as_posix()
        if inner in files:
            return {path.name: files[inner]}
        start = f"{inner}/"
        if inside := {n.removeprefix(start): f for n, f in files.items() if n.startswith(start)}:
            return inside
    elif outer == path:
        check_size(path, path.stat().st_size)
        if path.is_file():
            return {path.name: in_memory(path.read_bytes())}
        with path.open("rb") as stream:  # at once, since a pipe can be read only once
            return {path.name: in_memory(read_stream(stream))}
    raise UsageError(f"There is no file or folder {path}.")


def content_digest(path: Path) -> str:
    """A digest of the file at a path, or of the files in a folder."""
    files = list_files(path)
    return digest(*(digest(files[name].read()) for name in sorted(files)))


def stamp(path: Path) -> str | None:
    """A quick hash that changes when the files at a path do. None if the path does not exist.

    For a folder it hashes sizes and times, so it can change although the content has not.
    """
    outer = _existing_part(path)
    if outer.is_file():
        return digest(file_digest(outer), str(path.relative_to(outer)))
    if not path.is_dir():
        return None
    return digest(sorted(_size_and_time(*member) for member in _walk(str(path))))


def is_in_archive(path: Path) -> bool:
    """Whether a path continues inside an archive, judging by its suffixes."""
    return any(part.lower().endswith(_ARCHIVES) for part in path.parts[:-1])


def is_archive(name: str) -> bool:
    """Whether a name is that of an archive of several files."""
    return name.lower().endswith(_ARCHIVES)


@contextmanager
def open_file(path: Path) -> Iterator[tuple[str, BinaryIO]]:
    """Open a file that may be compressed. Yields the name and the stream of its content."""
    with path.open("rb") as file:
        if not is_compressed(path.name):
            yield path.name, file
            return
        unpacking = _Unpacking(path, _COMPRESSIONS[path.suffix.lower()](file))
        yield path.stem, io.BufferedReader(unpacking)


class _Unpacking(io.RawIOBase):
    """The content of a compressed file, within the limit on its expansion."""

    def __init__(self, path: Path, content: io.BufferedIOBase) -> None:
        self._path, self._content, self._packed = path, content, path.stat().st_size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._content.readinto(buffer)
        except (*_DAMAGE, OSError) as error:
            raise HarnessError(
                f"{self._path.name} cannot be read as an archive: {error}"
            ) from error
        check_expansion(self._path.name, self._packed, self._content.tell())
        return size


def is_compressed(name: str) -> bool:
    """Whether a name is that of one compressed file, such as `reviews.csv.gz`."""
    return name.lower().endswith(tuple(_COMPRESSIONS)) and not name.lower().endswith(_ARCHIVES)


def uncompressed(name: str, file: File) -> tuple[str, File]:
    """The name and the content of the file inside a compressed one. It is unpacked when read."""
    inner, suffix = posixpath.splitext(name)

    def read() -> bytes:
        most = min(_most_expanded(file.size), limits.CORPUS_BYTES)
        try:
            data = _COMPRESSIONS[suffix.lower()](io.BytesIO(file.read())).read(most + 1)
        except (*_DAMAGE, OSError) as error:
            raise HarnessError(f"{name} cannot be read as an archive: {error}") from error
        check_expansion(name, file.size, len(data))
        return data

    return inner, File(file.size, read)


def _existing_part(path: Path) -> Path:
    return next(part for part in (path, *path.parents) if part.exists())


def _list_archive(path: Path) -> Files:
    members = _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path)
    try:
        return _collect(path, members)
    except _DAMAGE as error:
        raise HarnessError(f"{path} cannot be read as an archive: {error}") from error


def check_size(name: object, size: int) -> None:
    """Raise if this many bytes are past the limit on a corpus."""
    if size > limits.CORPUS_BYTES:
        raise HarnessError(f"{name} holds more than the limit of {limits.CORPUS_BYTES >> 30} GiB.")


def check_expansion(name: object, packed: int, size: int) -> None:
    """Raise if an archive unpacks to too much, in all or for its size."""
    check_size(name, size)
    if size > _most_expanded(packed):
        raise HarnessError(
            f"{name} expands to more than {limits.EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it yourself."
        )


def _most_expanded(packed: int) -> int:
    return max(limits.EXPANSION_APPLIES_FROM_BYTES, limits.EXPANSION * packed)


def _collect(path: Path, members: Iterator[tuple[str, File]]) -> Files:
    files: Files = {}
    for name, file in members:
        if name in files:
            raise HarnessError(f"{path} holds two files named {name}.")
        if len(files) >= limits.CORPUS_FILES:
            raise HarnessError(f"{path} has more than the limit of {limits.CORPUS_FILES:,} files.")
        files[name] = file
    return files


def _walk(
    folder: str, prefix: str = "", above: frozenset[str] = frozenset()
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All that is no folder, at any depth, with its relative path. Hidden folders are skipped."""
    real = os.path.realpath(folder)
    if real in above:  # a link back to a parent
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield prefix + entry.name, entry
            elif not entry.name.startswith("."):
                yield from _walk(entry.path, f"{prefix}{entry.name}/", above | {real})


def _on_disk(entry: os.DirEntry[str]) -> File:
    if entry.is_file():
        return File(entry.stat().st_size, partial(_read, entry.path))
    return _not_a_file(entry.path)


def _size_and_time(name: str, entry: os.DirEntry[str]) -> tuple[str, int, int]:
    if not entry.is_file():
        return name, 0, 0
    status = entry.stat()
    return name, status.st_size, status.st_ctime_ns


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def _not_a_file(name: str) -> File:
    def refuse() -> bytes:
        raise HarnessError(f"{name} is a link that leads nowhere, or no ordinary file.")

    return File(0, refuse)


def _member_name(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def _zip_members(path: Path) -> Iterator[tuple[str, File]]:
    with zipfile.ZipFile(path) as archive:
        check_expansion(path, path.stat().st_size, sum(m.file_size for m in archive.infolist()))
        for member in archive.infolist():
            if not member.filename.endswith(("/", "\\")):
                with archive.open(member) as file:
                    data = file.read(member.file_size + 1)  # never more than was declared
                yield _member_name(member.filename), in_memory(data)


def _tar_members(path: Path) -> Iterator[tuple[str, File]]:
    packed, size = path.stat().st_size, 0
    files: Files = {}
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isdir():
                continue
            name = _member_name(member.name)
            size += member.size
            check_expansion(path, packed, max(size, member.offset))
            if member.isfile() and (content := archive.extractfile(member)):
                files[name] = in_memory(content.read())
            elif member.islnk() and _member_name(member.linkname) in files:  # a hard link
                files[name] = files[_member_name(member.linkname)]
                size += files[name].size
            else:
                files[name] = _not_a_file(f"{path}/{name}")
            yield name, files[name]
        # tarfile takes a damaged header for the end; a true end has only zeros after it.
        archive.fileobj.seek(archive.offset)
        rest = archive.fileobj.read(2**24)
        if not rest or rest.strip(b"\0"):
            raise tarfile.ReadError("it is damaged or cut short")
