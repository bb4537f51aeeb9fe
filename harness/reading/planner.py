"""Inspects an input, and returns the plan for reading it."""

from dataclasses import replace

from harness.errors import HarnessError, UsageError, abbreviate
from harness.options import ReadOptions
from harness.reading.advice import dataframe_route
from harness.reading.copies import leave_out_copies
from harness.reading.detection.columns import NoSuchColumn, find_columns
from harness.reading.detection.forms import TABLE_SUFFIXES, find_form
from harness.reading.detection.headers import find_header
from harness.reading.detection.unused import refuse_rejected_rows, remarks_on_columns
from harness.reading.formats.escapes import are_escaped
from harness.reading.formats.grid import Grid, filled
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.labels import resolve_labels
from harness.reading.layout import Member
from harness.reading.members import corpus_members, new_text_members
from harness.reading.notes import Note
from harness.reading.plan import CorpusFormat, FilePlan, Form, Format, ReadPlan, TableLayout
from harness.storage.archives import check_size


def plan_corpus(
    source: Input, options: ReadOptions, corpus: CorpusFormat | None = None
) -> ReadPlan:
    """Plan how to read a corpus or, if `corpus` is given, a test set for it."""
    context = ReadContext(
        options, Purpose.TEST if corpus else Purpose.CORPUS, corpus or CorpusFormat()
    )
    root, members, layout = corpus_members(
        source, context, lambda m: _holds_reviews(source, m, context)
    )
    plan = ReadPlan(root, _parts(source, members, context), layout.left_out)
    _check_conditions(plan, context)
    leave_out_copies(source, plan)
    _check_vectors(plan, (corpus or plan.format).holds_vectors)
    resolve_labels(source, plan, context)
    return plan


def plan_new_texts(
    source: Input,
    options: ReadOptions,
    corpus: CorpusFormat | None,
    by_line: bool,
    is_piped: bool,
    wants_vectors: bool = False,
) -> ReadPlan:
    """Plan how to read texts for `predict`. Standard input is a table, or has one text a line."""
    members, layout = new_text_members(source, by_line)
    context = ReadContext(options, Purpose.NEW_TEXT, corpus or CorpusFormat())
    plain = Format.LINES if is_piped else Format.ONE_REVIEW
    if options.text_column or options.id_column or options.where or options.header:
        plain = Format.SEPARATED
    plan = ReadPlan("", _parts(source, members, context, plain), layout.left_out)
    _check_conditions(plan, context)
    _check_vectors(plan, wants_vectors)
    return plan


def _check_conditions(plan: ReadPlan, context: ReadContext) -> None:
    """Stop if `--where` has no table to filter, and name the files that lack one of its columns."""
    columns = {column.casefold() for column in context.options.conditions}
    counts = [len(part.table.conditions) if part.table else 0 for part in plan.parts]
    if columns and not any(counts) and context.purpose is not Purpose.TEST:
        raise UsageError("--where needs a table with rows and columns, and this input has none.")
    if lacking := [part for part, count in zip(plan.parts, counts) if count < len(columns)]:
        files = abbreviate(plan.name(part.path) for part in lacking)
        note = Note(f"Ignored --where for the columns that are missing from {files}.", True)
        first = lacking[0]
        plan.parts[plan.parts.index(first)] = first._replace(remarks=(*first.remarks, note))


def _check_vectors(plan: ReadPlan, wants_vectors: bool) -> None:
    """Stop if a file holds vectors where texts are wanted, or the reverse."""
    for part in plan.parts:
        if part.form.format is Format.VECTORS and not wants_vectors:
            raise HarnessError(f"{part.path} is in SVMlight's format: it holds vectors, not texts.")
        if part.form.format is not Format.VECTORS and wants_vectors:
            raise HarnessError(f"{part.path} is not in SVMlight's format, as training was.")


def _parts(
    source: Input, members: list[Member], context: ReadContext, plain: Format = Format.LINES
) -> list[FilePlan]:
    check_size("The input", sum(source.files[member.path].size for member in members))
    singles = [member.path for member in members if member.kind == "review"]
    given = context.options.encoding
    encodings = dict.fromkeys(singles, given) if given else source.encodings(singles)
    forms = {encoding: Form(Format.ONE_REVIEW, encoding) for encoding in set(encodings.values())}
    has_splits = len({member.split for member in members}) > 1
    parts = []
    for member in members:
        if member.kind == "review":
            form = forms[encodings[member.path]]
            parts.append(FilePlan(member.path, form, None, member.label, member.split))
            continue
        needs_no_labels = member.label or (member.split == "test" and has_splits)
        own_context = replace(context, purpose=Purpose.TEST) if needs_no_labels else context
        parts.append(_table_part(source, member, own_context, plain))
        if context.earlier.form is None and context.purpose is not Purpose.NEW_TEXT:
            earlier = replace(context.earlier, form=parts[-1].form, table=parts[-1].table)
            context = replace(context, earlier=earlier)
    return parts


def _table_part(source: Input, member: Member, context: ReadContext, plain: Format) -> FilePlan:
    """The plan for one file that holds, or may hold, many reviews."""
    path = member.path
    if member.labels_path:
        return _parallel_part(source, member, context)
    if member.kind == "lines":
        form = find_form(source, path, context, Format.LINES, is_settled=True)
    else:
        plain = Format.SEPARATED if context.purpose is Purpose.CORPUS else plain
        form = find_form(source, path, context, plain, is_settled=False)
    if form.format is Format.ONE_REVIEW:
        return FilePlan(path, form, None, member.label, member.split)
    grid = source.grid(path, form)
    table = _table(grid, path, form, context)
    if context.purpose is not Purpose.NEW_TEXT and (member.label or table.label is not None):
        refuse_rejected_rows(grid, table, path, context)
    remarks = remarks_on_columns(grid, table, path, context)
    return FilePlan(path, form, table, member.label, member.split, remarks=remarks)


def _table(grid: Grid, path: str, form: Form, context: ReadContext) -> TableLayout:
    start = int(bool(context.options.header))
    if form.format is Format.VECTORS:
        return TableLayout(0, 2, texts=(1,), label=0)
    if form.format is Format.LINES:
        return TableLayout(start, 1, has_escapes=are_escaped(grid.column(0, start)))
    if form.format is Format.FASTTEXT:
        return _labelled_lines(grid, TableLayout(start, 2), text=1)
    is_one_column = form.format is Format.SEPARATED and not form.separator
    if is_one_column and context.purpose is Purpose.CORPUS and (sample := grid.sample()):
        raise NoSuchColumn(
            f"{path} has no labelled reviews: no separator was found in lines such as "
            f"{sample[-1][0][:80]!r}. If one character sets the label apart, name it with "
            f"--separator. Otherwise: {dataframe_route()}"
        )
    table = find_header(grid, path, context)
    if form.format in (Format.LABEL_FIRST, Format.LABEL_LAST):
        return _labelled_lines(grid, table, text=int(form.format is Format.LABEL_FIRST))
    return find_columns(grid, table, path, context)


def _labelled_lines(grid: Grid, table: TableLayout, text: int) -> TableLayout:
    """The layout of two columns, of which one is the text and the other the label."""
    has_escapes = are_escaped(grid.column(text, table.start))
    return replace(table, width=2, texts=(text,), label=1 - text, has_escapes=has_escapes)


def _parallel_part(source: Input, member: Member, context: ReadContext) -> FilePlan:
    """The plan for a file of texts whose labels are in another file, row for row."""
    alone = member._replace(labels_path="")
    if member.path.lower().endswith(TABLE_SUFFIXES):
        alone = alone._replace(kind="table")
    texts = _table_part(source, alone, ReadContext(context.options, Purpose.NEW_TEXT), Format.LINES)
    path = member.labels_path
    only_encoding = ReadOptions(encoding=context.options.encoding)
    of_labels = ReadContext(only_encoding, Purpose.NEW_TEXT, takes_flags=False)
    form = find_form(source, path, of_labels, Format.LINES, is_settled=False)
    table = find_header(source.grid(path, form), path, of_labels)
    if table.width > 1:
        raise HarnessError(f"{path} should have one label a row. Or join it to {member.path}.")
    counts = [_row_count(source, texts), _row_count(source, FilePlan(path, form, table))]
    if counts[0] != counts[1]:
        raise HarnessError(
            f"{member.path} has {counts[0]:,} rows, but {path} has {counts[1]:,} labels, "
            "so they cannot be matched."
        )
    return texts._replace(labels_file=FilePlan(path, form, table))


def _row_count(source: Input, part: FilePlan) -> int:
    """The rows of data, up to the last that is not blank."""
    rows = source.grid(part.path, part.form).rows[part.table.start if part.table else 0 :]
    return next((n for n in range(len(rows), 0, -1) if filled(rows[n - 1])), 0)


def _holds_reviews(source: Input, member: Member, context: ReadContext) -> bool:
    try:
        part = _table_part(source, member, replace(context, purpose=Purpose.CORPUS), Format.LINES)
    except NoSuchColumn:
        return False
    except HarnessError:  # it may hold reviews, so the user must choose
        return True
    return bool(part.table and part.table.label is not None)
