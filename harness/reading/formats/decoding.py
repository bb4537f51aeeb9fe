"""Turns bytes into text."""

import codecs
import io
from collections.abc import Iterable

from harness.errors import HarnessError

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949", "koi8-r", "mac-roman"),
)


def find_encoding(data: bytes) -> str:
    """The encoding that all of these bytes are in, among Unicode's and the common code pages."""
    import chardet  # slow to import, and a report decodes nothing

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file."""
    encoding = encoding or find_encoding(data)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise _undecodable(name, encoding, error) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise HarnessError(
            f"{name} is not plain text: line {line} has a NUL byte. If it is UTF-16 without a byte "
            "order mark, give --encoding utf-16-le."
        )
    return text


def line_stream(data: bytes, name: str, encoding: str) -> Iterable[str]:
    """A file's lines, each with a line feed. For a large file, this is quicker than `decode`."""
    if b"\0" in data or b"\r\r" in data or data.startswith(codecs.BOM_UTF8):
        yield from io.StringIO("\n".join(split_lines(decode(data, name, encoding))), newline="\n")
        return
    try:
        yield from io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeError as error:
        raise _undecodable(name, encoding, error) from None


def split_lines(text: str) -> list[str]:
    """A text's lines. Unlike `str.splitlines`, this does not end one at U+0085 or U+2028."""
    if "\r" in text:  # a CSV writer on Windows may double it
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def printable(text: str) -> str:
    """The text without lone surrogates, which JSON and file names can hold but no file can."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _undecodable(name: str, encoding: str, error: UnicodeError) -> HarnessError:
    return HarnessError(f"{name} is not {encoding} text ({error}). Give the right --encoding.")
