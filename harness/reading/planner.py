"""The one step that looks at an input, and returns the plan for reading it."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from harness.errors import HarnessError
from harness.labels.spelling import FASTTEXT_PREFIX
from harness.options import ReadOptions
from harness.reading.detection.columns import NoSuchColumn, find_columns
from harness.reading.detection.forms import TABLE_SUFFIXES, find_form
from harness.reading.detection.headers import find_header
from harness.reading.formats.escapes import are_escaped
from harness.reading.formats.grids import filled
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.labels import settle_labels
from harness.reading.layout import Member
from harness.reading.members import corpus_members, new_text_members
from harness.reading.plan import CorpusFormat, FilePlan, Form, Format, ReadPlan, TableLayout
from harness.reading.reader import RawReviews, read_part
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
    _leave_out_copies(source, plan)
    _refuse_a_mixture(plan, (corpus or plan.format).holds_vectors)
    settle_labels(source, plan, options, corpus)
    return plan


def plan_new_texts(
    source: Input,
    options: ReadOptions,
    corpus: CorpusFormat | None,
    by_line: bool,
    is_piped: bool,
    wants_vectors: bool = False,
) -> ReadPlan:
    """How to read texts that are to be labelled. What is piped in is a text a line, or a table."""
    members, layout = new_text_members(source, by_line)
    context = ReadContext(options, Purpose.NEW_TEXT, corpus or CorpusFormat())
    plain = Format.LINES if is_piped else Format.ONE_REVIEW
    if options.text_column or options.id_column or options.header:
        plain = Format.SEPARATED
    plan = ReadPlan("", _parts(source, members, context, plain), layout.left_out)
    _refuse_a_mixture(plan, wants_vectors)
    return plan


def _refuse_a_mixture(plan: ReadPlan, wants_vectors: bool) -> None:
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
    table = None if form.format is Format.ONE_REVIEW else _table(source, path, form, context)
    return FilePlan(path, form, table, member.label, member.split)


def _table(source: Input, path: str, form: Form, context: ReadContext) -> TableLayout:
    grid = source.grid(path, form)
    if form.format is Format.VECTORS:
        return TableLayout(0, 2, text=1, label=0)
    if form.format is Format.LINES:
        start = int(bool(context.options.header))
        return TableLayout(start, 1, has_escapes=are_escaped(grid.column(0, start)))
    is_one_column = form.format is Format.SEPARATED and not form.separator
    if is_one_column and context.purpose is Purpose.CORPUS and grid.sample():
        raise NoSuchColumn(
            f"{path} has no labelled reviews: nothing sets a label apart on its lines. If "
            "something does, give --separator. Labels can also come from folders named pos and neg."
        )
    table = find_header(grid, path, context)
    if form.format in (Format.LABEL_FIRST, Format.LABEL_LAST):
        text = int(form.format is Format.LABEL_FIRST)
        texts = grid.column(text, table.start)
        _refuse_several_labels(texts, table.start, path)
        return replace(table, width=2, text=text, label=1 - text, has_escapes=are_escaped(texts))
    return find_columns(grid, table, path, context)


def _refuse_several_labels(texts: list[str], start: int, path: str) -> None:
    for number, text in enumerate(texts, start + 1):
        if FASTTEXT_PREFIX in text:
            raise HarnessError(f"{path}, row {number} has more than one label.")


def _parallel_part(source: Input, member: Member, context: ReadContext) -> FilePlan:
    """Two files whose rows go together: one of texts, and one of labels."""
    alone = member._replace(labels_path="")
    if member.path.lower().endswith(TABLE_SUFFIXES):
        alone = alone._replace(kind="table")
    texts = _table_part(source, alone, ReadContext(context.options, Purpose.NEW_TEXT), Format.LINES)
    path = member.labels_path
    of_labels = ReadContext(ReadOptions(encoding=context.options.encoding), Purpose.NEW_TEXT)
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
    except HarnessError:  # it may well hold reviews, so it is for the user to choose
        return True
    return bool(part.table and part.table.label is not None)


def _leave_out_copies(source: Input, plan: ReadPlan) -> None:
    """Leave out a file that copies another of its split. Stop at one that nearly does."""
    by_split = defaultdict(list)
    for part in sorted(plan.parts, key=lambda part: len(part.path)):
        if part.table:
            by_split[part.split].append(part)
    for parts in by_split.values():
        if len(parts) == 1:
            continue
        rows = {part: _pairs(read_part(source, plan, part)) for part in parts}
        for first, second in combinations(parts, 2):
            if first not in plan.parts or second not in plan.parts:
                continue
            if rows[first] == rows[second]:
                plan.parts.remove(second)
                plan.left_out[f"a copy of {first.path}"].append(second.path)
            elif 2 * len(rows[first] & rows[second]) > min(len(rows[first]), len(rows[second])):
                raise HarnessError(
                    f"{first.path} and {second.path} hold mostly the same reviews, as a stray copy "
                    "would. Move one of them away."
                )


def _pairs(reviews: RawReviews) -> set[tuple[str, str]]:
    return set(zip(map(str.strip, reviews.texts), reviews.labels))
