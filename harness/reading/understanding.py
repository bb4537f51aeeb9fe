"""The one step that looks at an input, and returns the record of how it is to be read."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from harness.archives import check_size
from harness.errors import HarnessError
from harness.reading import labels
from harness.reading.columns import NoSuchColumn, find_columns
from harness.reading.escapes import are_escaped
from harness.reading.forms import TABLE_SUFFIXES, find_form
from harness.reading.grids import filled
from harness.reading.headers import find_header
from harness.reading.inputs import Brief, Input, Purpose
from harness.reading.layout import Member
from harness.reading.meanings import settle_labels
from harness.reading.members import corpus_members, new_text_members
from harness.reading.options import ReadOptions
from harness.reading.reader import Reviews, read_part
from harness.reading.record import Form, Format, Part, Reading, Table


def understand_corpus(
    source: Input, options: ReadOptions, corpus: Reading | None = None
) -> Reading:
    """How to read a corpus or, given that, a test set for it."""
    brief = _brief(options, Purpose.TEST if corpus else Purpose.CORPUS, corpus)
    root, members, layout = corpus_members(
        source, brief, lambda m: _holds_reviews(source, m, brief)
    )
    reading = Reading(root, _parts(source, members, brief), layout.left_out)
    _leave_out_copies(source, reading)
    _refuse_a_mixture(reading, (corpus or reading).holds_vectors)
    settle_labels(source, reading, options, corpus)
    return reading


def understand_new_texts(
    source: Input,
    options: ReadOptions,
    corpus: Reading | None,
    by_line: bool,
    is_piped: bool,
    wants_vectors: bool = False,
) -> Reading:
    """How to read texts that are to be labelled. What is piped in is a text a line, or a table."""
    members, layout = new_text_members(source, by_line)
    brief = _brief(options, Purpose.NEW_TEXT, corpus)
    plain = Format.LINES if is_piped else Format.ONE_REVIEW
    if options.text_column or options.id_column or options.header:
        plain = Format.SEPARATED
    reading = Reading("", _parts(source, members, brief, plain), layout.left_out)
    _refuse_a_mixture(reading, wants_vectors)
    return reading


def _refuse_a_mixture(reading: Reading, wants_vectors: bool) -> None:
    for part in reading.parts:
        if part.form.format is Format.VECTORS and not wants_vectors:
            raise HarnessError(f"{part.path} is in SVMlight's format: it holds vectors, not texts.")
        if part.form.format is not Format.VECTORS and wants_vectors:
            raise HarnessError(f"{part.path} is not in SVMlight's format, as training was.")


def _brief(options: ReadOptions, purpose: Purpose, corpus: Reading | None) -> Brief:
    if corpus is None:
        return Brief(options, purpose)
    return Brief(options, purpose, corpus.first_table, corpus.meanings)


def _parts(
    source: Input, members: list[Member], brief: Brief, plain: Format = Format.LINES
) -> list[Part]:
    check_size("The input", sum(source.files[member.path].size for member in members))
    singles = [member.path for member in members if member.kind == "review"]
    given = brief.options.encoding
    encodings = dict.fromkeys(singles, given) if given else source.encodings(singles)
    forms = {encoding: Form(Format.ONE_REVIEW, encoding) for encoding in set(encodings.values())}
    has_splits = len({member.split for member in members}) > 1
    parts = []
    for member in members:
        if member.kind == "review":
            form = forms[encodings[member.path]]
            parts.append(Part(member.path, form, None, member.label, member.split))
            continue
        needs_no_labels = member.label or (member.split == "test" and has_splits)
        own_brief = replace(brief, purpose=Purpose.TEST) if needs_no_labels else brief
        parts.append(_table_part(source, member, own_brief, plain))
        if brief.earlier is None and brief.purpose is not Purpose.NEW_TEXT:
            brief = replace(brief, earlier=parts[-1])
    return parts


def _table_part(source: Input, member: Member, brief: Brief, plain: Format) -> Part:
    """The record for one file that holds, or may hold, many reviews."""
    path = member.path
    if member.labels_path:
        return _parallel_part(source, member, brief)
    if member.kind == "lines":
        form = find_form(source, path, brief, Format.LINES, is_settled=True)
    else:
        plain = Format.SEPARATED if brief.purpose is Purpose.CORPUS else plain
        form = find_form(source, path, brief, plain, is_settled=False)
    table = None if form.format is Format.ONE_REVIEW else _table(source, path, form, brief)
    return Part(path, form, table, member.label, member.split)


def _table(source: Input, path: str, form: Form, brief: Brief) -> Table:
    grid = source.grid(path, form)
    if form.format is Format.VECTORS:
        return Table(0, 2, text=1, label=0)
    if form.format is Format.LINES:
        start = int(bool(brief.options.header))
        return Table(start, 1, has_escapes=are_escaped(grid.column(0, start)))
    is_one_column = form.format is Format.SEPARATED and not form.separator
    if is_one_column and brief.purpose is Purpose.CORPUS and grid.sample():
        raise NoSuchColumn(
            f"{path} has no labelled reviews: nothing sets a label apart on its lines. If "
            "something does, give --separator. Labels can also come from folders named pos and neg."
        )
    table = find_header(grid, path, brief)
    if form.format in (Format.LABEL_FIRST, Format.LABEL_LAST):
        text = int(form.format is Format.LABEL_FIRST)
        texts = grid.column(text, table.start)
        _refuse_several_labels(texts, table.start, path)
        return replace(table, width=2, text=text, label=1 - text, has_escapes=are_escaped(texts))
    return find_columns(grid, table, path, brief)


def _refuse_several_labels(texts: list[str], start: int, path: str) -> None:
    for number, text in enumerate(texts, start + 1):
        if labels.FASTTEXT_PREFIX in text:
            raise HarnessError(f"{path}, row {number} has more than one label.")


def _parallel_part(source: Input, member: Member, brief: Brief) -> Part:
    """Two files whose rows go together: one of texts, and one of labels."""
    alone = member._replace(labels_path="")
    if member.path.lower().endswith(TABLE_SUFFIXES):
        alone = alone._replace(kind="table")
    texts = _table_part(source, alone, Brief(brief.options, Purpose.NEW_TEXT), Format.LINES)
    path = member.labels_path
    of_labels = Brief(ReadOptions(encoding=brief.options.encoding), Purpose.NEW_TEXT)
    form = find_form(source, path, of_labels, Format.LINES, is_settled=False)
    table = find_header(source.grid(path, form), path, of_labels)
    if table.width > 1:
        raise HarnessError(f"{path} should have one label a row. Or join it to {member.path}.")
    counts = [_row_count(source, texts), _row_count(source, Part(path, form, table))]
    if counts[0] != counts[1]:
        raise HarnessError(
            f"{member.path} has {counts[0]:,} rows, but {path} has {counts[1]:,} labels, "
            "so they cannot be matched."
        )
    return texts._replace(labels_file=Part(path, form, table))


def _row_count(source: Input, part: Part) -> int:
    """The rows of data, up to the last that is not blank."""
    rows = source.grid(part.path, part.form).rows[part.table.start if part.table else 0 :]
    return next((n for n in range(len(rows), 0, -1) if filled(rows[n - 1])), 0)


def _holds_reviews(source: Input, member: Member, brief: Brief) -> bool:
    try:
        part = _table_part(source, member, replace(brief, purpose=Purpose.CORPUS), Format.LINES)
    except NoSuchColumn:
        return False
    except HarnessError:  # it may well hold reviews, so it is for the user to choose
        return True
    return bool(part.table and part.table.label is not None)


def _leave_out_copies(source: Input, reading: Reading) -> None:
    """Leave out a file that copies another of its split. Stop at one that nearly does."""
    by_split = defaultdict(list)
    for part in sorted(reading.parts, key=lambda part: len(part.path)):
        if part.table:
            by_split[part.split].append(part)
    for parts in by_split.values():
        if len(parts) == 1:
            continue
        rows = {part: _pairs(read_part(source, reading, part)) for part in parts}
        for first, second in combinations(parts, 2):
            if first not in reading.parts or second not in reading.parts:
                continue
            if rows[first] == rows[second]:
                reading.parts.remove(second)
                reading.left_out[f"a copy of {first.path}"].append(second.path)
            elif 2 * len(rows[first] & rows[second]) > min(len(rows[first]), len(rows[second])):
                raise HarnessError(
                    f"{first.path} and {second.path} hold mostly the same reviews, as a stray copy "
                    "would. Move one of them away."
                )


def _pairs(reviews: Reviews) -> set[tuple[str, str]]:
    return set(zip(map(str.strip, reviews.texts), reviews.labels))
