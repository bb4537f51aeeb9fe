"""The plan for reading an input, and the notes that describe it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from harness.errors import abbreviate, plural
from harness.labels.classes import POLARITY, UNLABELLED, Classes, LabelMap
from harness.labels.spelling import spelling
from harness.reading.notes import Note, Notes

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "a space"}
_QUOTINGS = {"backslash": 'with \\" for quotes', "none": "with quotes as plain characters"}


class Format(StrEnum):
    """The ways in which a file can hold reviews."""

    ONE_REVIEW = "one review"
    LINES = "one text a line"
    SEPARATED = "a table"
    LABEL_FIRST = "a label and then a text on each line"
    LABEL_LAST = "a text and then a label on each line"
    FASTTEXT = "labelled lines in fastText's format"
    JSON = "JSON"
    WORKBOOK = "a workbook"
    PARQUET = "Parquet"
    VECTORS = "vectors in SVMlight's format"


@dataclass(frozen=True)
class Form:
    """How a file is cut into rows and cells."""

    format: Format
    encoding: str = ""
    separator: str = ""  # empty in a table of one column
    quoting: str = "double"
    list_paths: tuple[str, ...] = ()  # columns to pick from nested lists, such as `tags.0`


class Condition(NamedTuple):
    """What `--where` asks of one column."""

    column: int
    values: tuple[str, ...]  # those to keep, as `spelling` gives them


@dataclass(frozen=True)
class TableLayout:
    """Where a table's rows begin, and what its columns hold. Columns are counted from 0."""

    start: int  # the index of the first row of data
    width: int
    header: tuple[str, ...] = ()
    texts: tuple[int, ...] = (0,)  # joined as lines, in this order
    label: int | None = None
    id: int | None = None
    split: int | None = None
    has_escapes: bool = False  # such as \n for a line break
    metadata: tuple[tuple[str, int], ...] = ()  # further columns, each with its name
    conditions: tuple[Condition, ...] = ()
    unused_texts: tuple[int, ...] = ()  # other columns that hold text
    class_names: tuple[str, ...] = ()  # if the file's metadata names its numbered labels

    @property
    def used(self) -> set[int]:
        """The columns that are read."""
        roles = {number for number in (self.label, self.id, self.split) if number is not None}
        filters = {condition.column for condition in self.conditions}
        return {*self.texts, *roles, *dict(self.metadata).values(), *filters}

    def name(self, number: int) -> str:
        """A column's heading. It is empty if there is none."""
        return self.header[number] if self.header else ""

    def find(self, name: str) -> list[int]:
        """The columns with this heading, in any case."""
        wanted = name.strip().casefold()
        return [n for n, heading in enumerate(self.header) if heading.casefold() == wanted]

    def column(self, number: int) -> str:
        """A column as a message names it."""
        return f"column {self.name(number)!r}" if self.name(number) else f"column {number + 1}"

    def columns(self, numbers: Iterable[int]) -> str:
        """Several columns as a message names them."""
        return " and ".join(map(self.column, numbers))

    def argument(self, number: int) -> str:
        """A column as a flag names it: by its heading if that is unique, or else by number."""
        name = self.name(number)
        return name if name and self.find(name) == [number] else str(number + 1)


class FilePlan(NamedTuple):
    """One file of an input. Its place in its folder may give its reviews a label and a split."""

    path: str
    form: Form
    table: TableLayout | None = None
    label: str = ""
    split: str = ""
    labels_file: "FilePlan | None" = None  # a parallel file, with a label on each line
    remarks: tuple[Note, ...] = ()  # on columns that are unused or missing


@dataclass(frozen=True)
class CorpusFormat:
    """How the training corpus was read. Test sets, `predict` and reports rely on it."""

    classes: Classes = POLARITY
    label_map: LabelMap = field(default_factory=dict)
    form: Form | None = None  # of its first table, if it had one
    table: TableLayout | None = None

    def __post_init__(self) -> None:
        # Stored results have the spellings of the version that wrote them.
        respelled = {spelling(label): index for label, index in self.label_map.items()}
        object.__setattr__(self, "label_map", respelled)

    @property
    def holds_vectors(self) -> bool:
        """Whether the corpus is in SVMlight's format, and so has no texts."""
        return self.form is not None and self.form.format is Format.VECTORS

    @property
    def class_numbers(self) -> LabelMap:
        """The class that each number stands for, if the corpus's metadata numbered its labels."""
        names = map(spelling, self.table.class_names if self.table else ())
        return {str(n): self.label_map[x] for n, x in enumerate(names) if x in self.label_map}


@dataclass
class ReadPlan:
    """How one input is read: its files, and what their labels mean."""

    root: str  # the folder that ids are relative to
    parts: list[FilePlan]
    left_out: dict[str, list[str]]  # files, by reason
    label_map: LabelMap = field(default_factory=dict)
    test_label_map: LabelMap = field(default_factory=dict)
    classes: Classes = POLARITY

    @property
    def format(self) -> CorpusFormat:
        """The classes, and the layout of the first table."""
        for part in self.parts:
            if part.table:
                return CorpusFormat(self.classes, self.label_map, part.form, part.table)
        return CorpusFormat(self.classes, self.label_map)

    def name(self, path: str) -> str:
        """A file's name in ids and messages."""
        return path.removeprefix(f"{self.root}/")

    def notes(self) -> Notes:
        """Describe the plan in sentences."""
        notes, by_description = Notes(), defaultdict(list)
        singles = Counter(part.form.encoding for part in self.parts if not part.table)
        if singles:
            encodings = ", ".join(sorted(singles))
            notes.tell(f"{plural(singles.total(), 'file')} of one review each, in {encodings}.")
        for part in self.parts:
            if part.table:
                by_description[self._describe(part, part.table)].append(self.name(part.path))
        for description, names in by_description.items():
            notes.tell(f"{abbreviate(names, 10)}: {description}.")
        notes += dict.fromkeys(remark for part in self.parts for remark in part.remarks)
        for reason, paths in self.left_out.items():
            if paths:
                notes.warn(
                    f"Left out {plural(len(paths), 'file')} ({reason}): {abbreviate(paths, 3)}."
                )
        if self.classes != POLARITY:
            notes.tell(_describe_own(self.classes))
            if merged := _merged_labels(self.label_map):
                notes.tell(f"Merged labels: {_describe_labels(merged, self.classes)}.")
        elif self.label_map:
            notes.tell(f"Labels: {_describe_labels(self.label_map, self.classes)}.")
        if not self.test_label_map.items() <= self.label_map.items():
            notes.tell(
                f"Labels in the test set: {_describe_labels(self.test_label_map, self.classes)}."
            )
        return notes

    def _describe(self, part: FilePlan, table: TableLayout) -> str:
        form, words = part.form, [str(part.form.format)]
        if form.separator:
            words.append(f"separated by {_SEPARATORS.get(form.separator, repr(form.separator))}")
        if form.format is Format.SEPARATED and form.quoting in _QUOTINGS:
            words.append(_QUOTINGS[form.quoting])
        if form.encoding:
            words.append(f"in {form.encoding}")
        if table.has_escapes:
            words.append("with backslash escapes")
        if part.labels_file:
            words.append(f"with its labels in {self.name(part.labels_file.path)}")
        if form.format in (Format.LINES, Format.VECTORS, Format.FASTTEXT):
            return ", ".join(words)
        words.append("with a header" if table.header else "with no header")
        if table.class_names:
            words.append("with class names from its metadata")
        roles = {"labels": table.label, "ids": table.id, "splits": table.split}
        roles |= dict(table.metadata)
        columns = [f"texts in {table.columns(table.texts)}"]
        columns += [f"{role} in {table.column(n)}" for role, n in roles.items() if n is not None]
        if table.id is None:
            columns.append("row numbers as ids")
        return f"{', '.join(words)}; {', '.join(columns)}"


def _describe_own(classes: Classes) -> str:
    names = list(map(repr, classes.names))
    if len(classes) == 2:
        return f"Labels: neither is known as positive. {names[1]} scores above 0, {names[0]} below."
    if classes.ratings:
        return f"Labels: {len(classes)} classes, in the order {' < '.join(names)}."
    return f"Labels: {len(classes)} classes, in no order: {', '.join(names)}."


def _merged_labels(labels: LabelMap) -> LabelMap:
    sizes = Counter(labels.values())
    return {x: index for x, index in labels.items() if index is not None and sizes[index] > 1}


def _describe_labels(labels: LabelMap, classes: Classes) -> str:
    words: dict[int | None, str] = dict(reversed([*enumerate(classes.in_words)]))
    words |= {UNLABELLED: "no label", None: "left out"}
    meanings = []
    for side, word in words.items():
        if alike := sorted(label for label, meant in labels.items() if meant == side):
            verb = "is" if len(alike) == 1 else "are"
            meanings.append(f"{abbreviate(map(repr, alike), 10)} {verb} {word}")
    return "; ".join(meanings)
