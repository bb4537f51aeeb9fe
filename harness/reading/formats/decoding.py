"""Turns bytes into text."""

import codecs
import io
from collections.abc import Iterable, Mapping

from harness.errors import HarnessError

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp866", "cp874", "iso8859-2", "koi8-r", "mac-roman"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_ADVICE = "Correct that line. If the file is in another encoding, name it with --encoding."
_ASCII_BYTES = bytes(range(128))
_NEARLY_ALL = 0.8  # by chance, under half of a code page's non-ASCII bytes are valid UTF-8


def find_encoding(files: Mapping[str, bytes]) -> str:
    """The encoding of these files, by name, among Unicode's and the common code pages."""
    import chardet  # slow to import, and a report decodes nothing

    data = b"".join(files.values())
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    encoding = found["encoding"] or "utf-8"
    if not encoding.startswith(("utf", "ascii")) and _is_nearly_utf8(data):
        _refuse_damaged_utf8(files)
    return encoding


def _is_nearly_utf8(data: bytes) -> bool:
    non_ascii = len(data.translate(None, _ASCII_BYTES))
    invalid = len(data) - len(data.decode(errors="ignore").encode())
    return non_ascii - invalid >= _NEARLY_ALL * non_ascii


def _refuse_damaged_utf8(files: Mapping[str, bytes]) -> None:
    """Stop at the first damaged character. A code page would garble all the others."""
    for name, data in files.items():
        try:
            data.decode()
        except UnicodeDecodeError as error:
            raise HarnessError(
                f"{name} is UTF-8, but line {_line_of(error, 'utf-8')} has a damaged character. "
                + _ADVICE
            ) from None


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file."""
    encoding = encoding or find_encoding({name: data})
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise wrong_encoding(error, name, encoding) from None
    if "\0" in text:
        raise not_plain_text(text, name)
    return text


def wrong_encoding(
    error: UnicodeDecodeError, name: str, encoding: str, lines_before: int = 0
) -> HarnessError:
    """The error for bytes that cannot be decoded."""
    line = lines_before + _line_of(error, encoding)
    return HarnessError(f"{name}, line {line} is not {encoding} text. {_ADVICE}")


def not_plain_text(text: str, name: str, lines_before: int = 0) -> HarnessError:
    """The error for a text that has a NUL character."""
    line = lines_before + text.count("\n", 0, text.index("\0")) + 1
    return HarnessError(
        f"{name} is not plain text: line {line} has a NUL byte. If it is UTF-16 without a byte "
        "order mark, give --encoding utf-16-le."
    )


def line_stream(data: bytes, name: str, encoding: str) -> Iterable[str]:
    """A file's lines, each with a line feed. For a large file, this is quicker than `decode`."""
    if b"\0" in data or b"\r\r" in data or data.startswith(codecs.BOM_UTF8):
        yield from io.StringIO("\n".join(split_lines(decode(data, name, encoding))), newline="\n")
        return
    try:
        yield from io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeError as error:
        decode(data, name, encoding)  # raises with the line; a stream knows only its last chunk
        raise HarnessError(f"{name} is not {encoding} text: {error}.") from None


def split_lines(text: str) -> list[str]:
    """A text's lines. Unlike `str.splitlines`, this does not end one at U+0085 or U+2028."""
    if "\r" in text:  # a CSV writer on Windows may double it
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def printable(text: str) -> str:
    """The text without lone surrogates. JSON and file names can hold them, but UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _line_of(error: UnicodeDecodeError, encoding: str) -> int:
    before = error.object[: error.start].decode(encoding, "replace")
    return len(split_lines(before))
