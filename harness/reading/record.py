"""The record of how an input is read, and the sentences in which a run states it."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from harness.classes import POLARITY, Classes
from harness.errors import abbreviate, plural
from harness.reading.notes import Notes

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "a space"}
_QUOTINGS = {"backslash": 'with \\" for quotes', "none": "with quotes as plain characters"}


class Format(StrEnum):
    """The ways in which a file can hold reviews."""

    ONE_REVIEW = "one review"
    LINES = "one text a line"
    SEPARATED = "a table"
    LABEL_FIRST = "a label and then a text on each line"
    LABEL_LAST = "a text and then a label on each line"
    JSON = "JSON"
    WORKBOOK = "a workbook"
    PARQUET = "Parquet"
    VECTORS = "vectors in SVMlight's format"


class Form(NamedTuple):
    """All that is needed to cut a file into rows and cells."""

    format: Format
    encoding: str = ""
    separator: str = ""  # nothing in a table of one column
    quoting: str = "double"


@dataclass(frozen=True)
class Table:
    """Where a table's rows begin, and what its columns hold. Columns are counted from 0."""

    start: int  # the index of the first row of data
    width: int
    header: tuple[str, ...] = ()
    text: int = 0
    label: int | None = None
    id: int | None = None
    split: int | None = None
    has_escapes: bool = False  # as \n for a line break

    def column(self, number: int) -> str:
        """A column as a message names it."""
        name = self.header[number] if self.header else ""
        return f"column {name!r}" if name else f"column {number + 1}"


class Part(NamedTuple):
    """One file of an input. Its place in its folder may give its reviews a label and a split."""

    path: str
    form: Form
    table: Table | None = None
    label: str = ""
    split: str = ""
    labels_file: "Part | None" = None  # a parallel file, with a label on each line


Meanings = dict[str, int | None]  # each label's class code, 0 for "unknown", or None to leave out


@dataclass
class Reading:
    """How one input is read: its files, and what their labels mean."""

    root: str  # the folder that ids are relative to
    parts: list[Part]
    left_out: dict[str, list[str]]  # files, by reason
    meanings: Meanings = field(default_factory=dict)
    test_meanings: Meanings = field(default_factory=dict)
    classes: Classes = POLARITY

    @property
    def first_table(self) -> Part | None:
        """The table whose columns a test set and new texts are expected to have."""
        return next((part for part in self.parts if part.table), None)

    @property
    def holds_vectors(self) -> bool:
        """Whether its "texts" are the lines of SVMlight's example files."""
        first = self.first_table
        return first is not None and first.form.format is Format.VECTORS

    def name(self, path: str) -> str:
        """A file's name in ids and messages."""
        return path.removeprefix(f"{self.root}/")

    def notes(self) -> Notes:
        """The record in sentences."""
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
        for reason, paths in self.left_out.items():
            if paths:
                notes.warn(
                    f"Left out {plural(len(paths), 'file')} ({reason}): {abbreviate(paths, 3)}."
                )
        if self.classes != POLARITY:
            notes.tell(_describe_own(self.classes))
        elif self.meanings:
            notes.tell(f"Labels: {_meanings(self.meanings, self.classes)}.")
        if not self.test_meanings.items() <= self.meanings.items():
            notes.tell(f"Labels in the test set: {_meanings(self.test_meanings, self.classes)}.")
        return notes

    def to_json(self) -> dict[str, Any]:
        """What a workspace keeps of it: the first table's record, and the classes."""
        kept: dict[str, Any] = {"classes": self.meanings}
        if self.classes != POLARITY:
            kept["own_classes"] = asdict(self.classes)
        if (first := self.first_table) and first.table:
            kept |= {"form": first.form._asdict(), "table": asdict(first.table)}
        return kept

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "Reading":
        """As much of a reading as `to_json` kept."""
        parts = []
        if "table" in kept:
            form = Form(**kept["form"] | {"format": Format(kept["form"]["format"])})
            table = Table(**kept["table"] | {"header": tuple(kept["table"]["header"])})
            parts.append(Part("", form, table))
        classes = Classes.from_json(kept.get("own_classes"))
        return cls("", parts, {}, kept.get("classes", {}), classes=classes)

    def _describe(self, part: Part, table: Table) -> str:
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
        if form.format in (Format.LINES, Format.VECTORS):
            return ", ".join(words)
        words.append("with a header" if table.header else "with no header")
        roles = {"texts": table.text, "labels": table.label, "ids": table.id, "splits": table.split}
        columns = [f"{role} in {table.column(n)}" for role, n in roles.items() if n is not None]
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


def _meanings(labels: Meanings, classes: Classes) -> str:
    words: dict[int | None, str] = dict(zip(classes.codes.tolist()[::-1], classes.in_words[::-1]))
    words |= {0: "no label", None: "left out"}
    meanings = []
    for side, word in words.items():
        if alike := sorted(label for label, meant in labels.items() if meant == side):
            verb = "is" if len(alike) == 1 else "are"
            meanings.append(f"{abbreviate(map(repr, alike), 10)} {verb} {word}")
    return "; ".join(meanings)
