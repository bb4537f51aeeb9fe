"""Detects a file's format. A format that is not supported is refused by its name."""

import io
import re
from itertools import islice
from pathlib import PurePosixPath

from harness.errors import HarnessError
from harness.reading.advice import dataframe_route
from harness.reading.detection.separators import find_separated_form
from harness.reading.formats.decoding import find_encoding
from harness.reading.inputs import Input, ReadContext
from harness.reading.plan import Form, Format
from harness.svmlight.foreign import looks_like_examples
from harness.text.markup import is_in_columns

_SEPARATED_SUFFIXES = (".csv", ".tsv", ".tab")
_SUFFIXES = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], Format.WORKBOOK),
    **dict.fromkeys([".parquet", ".pq"], Format.PARQUET),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], Format.JSON),
}
TABLE_SUFFIXES = (*_SEPARATED_SUFFIXES, *_SUFFIXES)

_SIGNATURES = {b"PAR1": Format.PARQUET, b"PK\x03\x04": Format.WORKBOOK}
_UNREAD_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"SQLite format 3": "an SQLite database",
    b"ARROW1": "an Arrow file",
    b"\x80\x04\x95": "a pickle",
    b"\x80\x05\x95": "a pickle",
    b"{\\rtf": "RTF",
}
_INLINE_TAG = r"(?:p|br|b|i|u|a|em|div|span|strong|user|link|url)\b"
_UNREAD_TEXTS = {
    "Weka's ARFF": re.compile(r"(?:\s*%.*\n)*\s*@relation\s", re.IGNORECASE),
    "the form of parse trees": re.compile(r"\s*\(\S* ?\(\S+ .*\)\) *(\n|$)"),
    "markup (XML or HTML)": re.compile(
        rf"\s*<(?:\?xml|!doctype|(?!{_INLINE_TAG})([\w:-]+)[\s>].*?</)", re.IGNORECASE | re.DOTALL
    ),
}
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*\{)')
_SAMPLE_LINES = 400


def find_form(
    source: Input, path: str, context: ReadContext, plain: Format, is_settled: bool
) -> Form:
    """A file's form.

    A text file with no sign of a table gets the format `plain`. With `is_settled`, any does.
    """
    data, suffix = source.data(path), PurePosixPath(path).suffix.lower()
    named = _SIGNATURES.get(data[:4]) or _SUFFIXES.get(suffix)
    if named in (Format.WORKBOOK, Format.PARQUET):
        return Form(named, list_paths=context.list_paths)
    for signature, kind in _UNREAD_SIGNATURES.items():
        if data.startswith(signature):
            raise _refusal(path, kind)
    encoding = context.options.encoding or find_encoding({path: data})
    lines = _first_lines(data, encoding)
    start = "\n".join(lines)
    for kind, pattern in _UNREAD_TEXTS.items():
        if pattern.match(start):
            raise _refusal(path, f"in {kind}")
    if looks_like_examples(lines) and context.options.separator is None and not named:
        return Form(Format.VECTORS, encoding)
    if is_settled:
        return Form(plain, encoding)
    if context.options.separator is None:
        if named or _JSON_START.match(start):
            return Form(Format.JSON, encoding, list_paths=context.list_paths)
        if plain is Format.ONE_REVIEW and is_in_columns(start):
            return Form(plain, encoding)
    if suffix in _SEPARATED_SUFFIXES:
        plain = Format.SEPARATED
    return find_separated_form(source, path, lines, Form(plain, encoding), context)


def _first_lines(data: bytes, encoding: str) -> list[str]:
    """A sample of lines for detection. Invalid bytes are reported when the file is read."""
    with io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace") as text:
        return [line.rstrip("\n").lstrip("\ufeff") for line in islice(text, _SAMPLE_LINES)]


def _refusal(path: str, kind: str) -> HarnessError:
    return HarnessError(f"{path} is {kind}, which the harness does not read. {dataframe_route()}")
