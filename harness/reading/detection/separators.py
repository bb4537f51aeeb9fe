"""Detects how a line is cut into cells: at a separator, beside a label, or not at all."""

import csv
import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from harness.errors import HarnessError, abbreviate
from harness.labels.pairs import KNOWN_LABELS, SENTIMENT_WORDS
from harness.labels.spelling import FASTTEXT_PREFIX
from harness.options import parse_separator
from harness.reading.detection.contents import Content, is_short
from harness.reading.detection.headers import HEADER_WITHIN_ROWS, count_names
from harness.reading.detection.quoting import refuse_single_quotes, with_quoting
from harness.reading.formats.grid import Row, filled
from harness.reading.formats.grids import cut_lines
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.plan import Form, Format

_SEPARATORS = "\t;,|"
_LABELLED_LINES = {"@": (Format.LABEL_LAST,), " ": (Format.LABEL_FIRST, Format.LABEL_LAST)}
_FEWEST_LABELLED_LINES = 4
# A label at either end of a line, with white space and no other separator beside it.
_FASTTEXT_LINE = re.compile(
    rf"^\s*{FASTTEXT_PREFIX}[^\s,;|]+\s|[^\s,;|]\s+{FASTTEXT_PREFIX}[^\s,;|]+\s*$"
)


class _Evidence(NamedTuple):
    """The evidence for a separator, strongest first."""

    has_header: bool
    has_key: bool  # a column of labels, numbers or codes
    evenness: float  # the share of rows that have the usual number of cells


def find_separated_form(
    source: Input, path: str, lines: list[str], plain: Form, context: ReadContext
) -> Form:
    """The form of a text file that begins with these lines; `plain` if nothing separates cells."""
    lines = [line for line in lines if line.strip()]
    if context.options.separator is not None:
        separator = parse_separator(context.options.separator)
    elif not lines:
        return plain
    elif _are_fasttext_lines(lines):
        separator = " "
    elif _mostly_have_fasttext_labels(lines):
        separator = _find_separator(path, lines, context, is_table=False) or " "
    else:
        is_table = plain.format is Format.SEPARATED
        separator = _find_separator(path, lines, context, is_table)
        separator = separator or _find_label_separator(path, lines, context)
        if not separator and not is_table:
            return plain
        if not separator and context.purpose is not Purpose.CORPUS:
            _refuse_a_likely_header(path, lines, context)
    if separator == " " and _mostly_have_fasttext_labels(lines):
        return Form(Format.FASTTEXT, plain.encoding)
    if separator in _LABELLED_LINES:
        return replace(_labelled_lines(lines, separator), encoding=plain.encoding)
    if separator and not context.options.quoting:
        refuse_single_quotes(path, lines, separator)
    form = Form(Format.SEPARATED, plain.encoding, separator)
    return with_quoting(source, path, form, context.options.quoting)


def _mostly_have_fasttext_labels(lines: list[str]) -> bool:
    return 2 * sum(FASTTEXT_PREFIX in line for line in lines) > len(lines)


def _are_fasttext_lines(lines: list[str]) -> bool:
    """Whether these are fastText's lines, and not a table with its labels in one column."""
    if not _mostly_have_fasttext_labels(lines) or all("\t" in line for line in lines):
        return False
    return 2 * sum(bool(_FASTTEXT_LINE.search(line)) for line in lines) > len(lines)


def _find_separator(path: str, lines: list[str], context: ReadContext, is_table: bool) -> str:
    """The separator with the best evidence, if any has enough."""
    weighed = {s: _weigh(lines, s, context, is_table) for s in _SEPARATORS}
    found = {separator: evidence for separator, evidence in weighed.items() if evidence}
    best = [separator for separator, evidence in found.items() if evidence == max(found.values())]
    is_tie = len(best) > 1 and "\t" not in best  # prose has no tabs, but has all the others
    # What looks like a header over uneven rows may be a row of a table that is perfectly even.
    even = [s for s, evidence in found.items() if evidence.has_key and evidence.evenness == 1]
    has_a_rival = bool(even) and found[best[0]].evenness < 0.9
    if is_tie or has_a_rival:
        best = list(dict.fromkeys([*best, *even]))
        readings = "".join(f"\n  {s!r}  {_rows(lines, s)[0][:4]!r:.150}" for s in best)
        raise HarnessError(
            f"Cannot tell what separates the cells of {path}. Its first row would be:{readings}\n"
            "Name the separator with --separator."
        )
    if not best:
        return ""
    may_be_one_column = best[0] not in lines[0] and context.purpose is not Purpose.CORPUS
    if may_be_one_column and (count_names(lines[:1], context) or not found[best[0]].has_header):
        raise _table_or_list(path, best[0], "under a title")
    return best[0]


def _refuse_a_likely_header(path: str, lines: list[str], context: ReadContext) -> None:
    """Stop at `Feedback, Customer` over rows of two cells, which could also be a list of texts."""
    for separator in _SEPARATORS:
        rows = _rows(lines, separator)
        is_cut = bool(rows) and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows)
        if is_cut and all(map(is_short, rows[0])):
            raise _table_or_list(path, separator, f"with the columns {abbreviate(rows[0])}")


def _table_or_list(path: str, separator: str, description: str) -> HarnessError:
    typed = "tab" if separator == "\t" else f"'{separator}'"
    return HarnessError(
        f"Cannot tell whether {path} is a table {description}, or has one text a line. "
        f"Give --separator {typed}, or --separator none."
    )


def _weigh(
    lines: list[str], separator: str, context: ReadContext, is_table: bool
) -> _Evidence | None:
    """The evidence for a separator, or None if it could as well be the texts' own punctuation."""
    rows = _rows(lines, separator)
    cut = [row for row in rows if len(row) > 1]
    if not cut or (len(rows) < 2 and not is_table):
        return None
    [(width, count)] = Counter(map(len, cut)).most_common(1)
    evenness, is_mostly_cut = count / len(rows), len(cut) >= 0.6 * len(rows)
    is_spaced = 2 * sum(row[1].startswith(" ") for row in cut) > len(cut)  # as in prose

    has_header = False
    for row in cut[:HEADER_WITHIN_ROWS]:
        names = count_names(row, context)
        is_full = is_mostly_cut and len(row) == width and not is_spaced
        has_header |= names > 1 or (names == 1 and is_full)

    body = cut[1:] if len(cut) > 2 else cut  # without what may be a header
    columns = range(width) if evenness >= 0.9 else (0, -1)
    keys = [content for n in columns if (content := Content.of(body, n)).is_key]
    if is_spaced and context.purpose is not Purpose.CORPUS:
        keys = [
            key for key in keys if key.is_numeric or key.shape or _are_evident_labels(key, context)
        ]
    has_key = is_mostly_cut and bool(keys)

    is_deliberate = evenness >= 0.9 and not is_spaced and (is_table or separator == "\t")
    if has_header or has_key or is_deliberate:
        return _Evidence(has_header, has_key, evenness)
    return None


def _rows(lines: list[str], separator: str) -> list[Row]:
    """The lines as rows: with quoted cells, unless they are more even without."""
    tight = (line.replace(f'{separator} "', f'{separator}"') for line in lines)  # 1, "a, b"
    quoted = list(filter(filled, csv.reader(tight, delimiter=separator)))
    verbatim = list(filter(filled, (line.split(separator) for line in lines)))
    return list(max(quoted, verbatim, key=_evenness))


def _evenness(rows: list[list[str]]) -> float:
    return max(Counter(map(len, rows)).values(), default=0) / max(len(rows), 2)


def _find_label_separator(path: str, lines: list[str], context: ReadContext) -> str:
    """A space or `@`, if it sets a label apart on every line."""
    for separator in _LABELLED_LINES:
        form = _labelled_lines(lines, separator)
        content = _label_content(lines, form)
        if len(lines) < _FEWEST_LABELLED_LINES or content.labels.total() < 0.75 * len(lines):
            continue
        if context.purpose is Purpose.CORPUS:  # texts may well begin or end with the same few words
            is_named = bool(content.labels.keys() & context.labels)
            if separator == "@" or content.is_numeric or is_named or _are_known(content):
                return separator
        elif _are_evident_labels(content, context):
            is_as_before = context.earlier.form and context.earlier.form.format is form.format
            if is_as_before or context.purpose is Purpose.TEST:
                return separator
            raise HarnessError(
                f"Cannot tell whether each line of {path} has a label ({content.examples()}), or "
                f"is all text. Give --separator {separator.strip() or 'space'}, or --lines."
            )
    return ""


def _labelled_lines(lines: list[str], separator: str) -> Form:
    """The form that has the label at that end of the lines where it is likelier."""
    forms = [Form(end, separator=separator) for end in _LABELLED_LINES[separator]]

    def likelihood(form: Form) -> int:
        content = _label_content(lines, form)
        return bool(content.labels) + (content.is_numeric or _are_known(content))

    return max(forms, key=likelihood)


def _label_content(lines: list[str], form: Form) -> Content:
    cut = [row for row in cut_lines(lines, form) if len(row) > 1]
    return Content.of(cut, 0 if form.format is Format.LABEL_FIRST else -1)


def _are_known(content: Content) -> bool:
    known = sum(count for label, count in content.labels.items() if label in KNOWN_LABELS)
    return 2 * known > len(content.values)


def _are_evident_labels(content: Content, context: ReadContext) -> bool:
    """Whether these are labels that texts would not begin or end with, as they do with `good`."""
    evident = {*SENTIMENT_WORDS, "neutral", "1", "0", "-1", *context.labels}
    return bool(content.labels) and content.labels.keys() <= evident
