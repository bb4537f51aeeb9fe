"""Decides which columns hold the texts, the labels, the ids and the splits.

A flag comes first, then the column that the corpus had, then a column's name, and then its content.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from harness.errors import HarnessError, UsageError, abbreviate
from harness.labels.pairs import KNOWN_LABELS, SENTIMENT_WORDS
from harness.labels.spelling import spelling
from harness.options import NONE, each
from harness.reading.advice import dataframe_route
from harness.reading.detection.contents import Content
from harness.reading.detection.names import Role, exact_role, likely_role, names_further_text
from harness.reading.formats.escapes import are_escaped
from harness.reading.formats.grid import Grid, filled
from harness.reading.inputs import Purpose, ReadContext
from harness.reading.plan import Condition, TableLayout

_HOLDS = {"text": "the texts", "label": "the labels", "id": "the ids", "split": "the splits"}


class NoSuchColumn(HarnessError):
    """No column of a table could hold its texts, or its labels."""


def find_columns(grid: Grid, table: TableLayout, path: str, context: ReadContext) -> TableLayout:
    """The table with its columns' roles filled in."""
    refuse_wide_rows(grid, table, path, context)
    if not grid.sample(table.start):
        return table
    table = _Chooser(grid, table, path, context).choose()
    cells = chain.from_iterable(grid.column(column, table.start) for column in table.texts)
    class_names = () if table.label is None else grid.class_names.get(table.name(table.label), ())
    return replace(table, has_escapes=are_escaped(cells), class_names=class_names)


class _Chooser:
    """Gives each role a column of one table."""

    def __init__(self, grid: Grid, table: TableLayout, path: str, context: ReadContext) -> None:
        self._grid, self._table, self._path, self._context = grid, table, path, context
        self._earlier = context.earlier.table
        sample = grid.sample(table.start)
        self._contents = [Content.of(sample, n) for n in range(table.width)]
        self._names = table.header or ("",) * table.width
        self._roles = [likely_role(name) for name in self._names]
        self._taken: set[int] = set()
        # Mostly empty columns without a heading hold stray cells. Only a flag can pick them.
        self._stray = {
            n
            for n, name in enumerate(table.header)
            if not name and 2 * len(self._contents[n].values) < len(sample)
        }
        self._conditions = self._given_conditions()
        self._metadata = self._given_metadata()

    def choose(self) -> TableLayout:
        """The table with every role that its purpose needs."""
        finders = {"split": self._split, "text": self._text, "label": self._label, "id": self._id}
        if self._context.purpose is not Purpose.CORPUS:
            del finders["split"]
        if self._context.purpose is Purpose.NEW_TEXT:
            del finders["label"]
        roles = [role for role in finders if not self._is_switched_off(role)]
        chosen: dict[str, list[int]] = {}
        for find in (self._given, self._as_before, lambda role: finders[role]()):
            for role in roles:
                if role not in chosen and (columns := find(role)):
                    self._take(columns, role)
                    chosen[role] = columns
        label, id, split = (chosen.get(role, [None])[0] for role in ("label", "id", "split"))
        return replace(
            self._table,
            texts=tuple(chosen["text"]),
            label=label,
            id=id,
            split=split,
            metadata=tuple(self._metadata.items()),
            conditions=self._conditions,
            unused_texts=tuple(filter(self._holds_text, self._free)),
        )

    @property
    def _free(self) -> list[int]:
        """The columns that detection may still pick."""
        excluded = {*self._taken, *self._stray, *self._metadata.values()}
        return [n for n in range(self._table.width) if n not in excluded]

    def _take(self, columns: list[int], role: str) -> None:
        """Reserve columns for a role. Only the ids may be metadata too, such as groups."""
        for column in columns:
            if column in self._taken or (role != "id" and column in self._metadata.values()):
                shown = self._table.column(column)
                raise UsageError(f"--{role}-column: {shown} of {self._path} is named twice.")
            self._taken.add(column)

    # Columns that flags name

    def _flag(self, role: str) -> tuple[str, ...]:
        return each(getattr(self._context.options, f"{role}_column"))

    def _is_switched_off(self, role: str) -> bool:
        return role in ("id", "split") and NONE in map(spelling, self._flag(role))

    def _given(self, role: str) -> list[int]:
        """The columns that a role's flags name, if this table has all of them."""
        found = [self._look_up(f"--{role}-column", typed) for typed in self._flag(role)]
        columns = [column for column in found if column is not None]
        return columns if len(columns) == len(found) else []

    def _given_metadata(self) -> dict[str, int]:
        return {
            name: column
            for name in self._context.options.metadata_columns
            for column in self._given(name)
        }

    def _given_conditions(self) -> tuple[Condition, ...]:
        kept: dict[int, tuple[str, ...]] = {}
        for typed, values in self._context.options.conditions.items():
            if (column := self._look_up("--where", typed)) is not None:
                kept[column] = (*kept.get(column, ()), *map(spelling, values))
        return tuple(Condition(*condition) for condition in kept.items())

    def _look_up(self, flag: str, typed: str) -> int | None:
        """The column that a flag names. None if the flag is the corpus's, and does not fit here."""
        table, number = self._table, _column_number(typed)
        named = table.find(typed)
        if len(named) > 1:
            numbers = abbreviate(column + 1 for column in named)
            raise UsageError(
                f"{self._path} has several columns named {typed!r}. "
                f"Give {flag} one of their numbers: {numbers}."
            )
        if named:
            return named[0]
        if self._earlier and self._context.purpose is not Purpose.NEW_TEXT:
            is_inherited = bool(self._earlier.used & {number, *self._earlier.find(typed)})
            if is_inherited and (number < 0 or self._earlier.width != table.width):
                return None
        if 0 <= number < table.width:
            return number
        raise UsageError(f"{flag} {typed}: {self._what_it_has()}.")

    def _what_it_has(self) -> str:
        columns = map(self._table.argument, range(self._table.width))
        return f"{self._path} has the columns {abbreviate(columns, 20)}"

    # Columns that the corpus had

    def _as_before(self, role: str) -> list[int]:
        """The columns that had this role in the corpus, if this table has all of them."""
        if self._earlier is None:
            return []
        before = self._earlier.texts if role == "text" else [getattr(self._earlier, role)]
        found = [self._counterpart(self._earlier, n) for n in before if n is not None]
        columns = [column for column in found if column is not None]
        is_by_position = role == "text" and not self._table.header
        if is_by_position and not all(self._contents[n].has_words for n in columns):
            return []
        return columns if len(columns) == len(found) else []

    def _counterpart(self, earlier: TableLayout, column: int) -> int | None:
        """The column with the same heading or, in a table of the same shape, the same position."""
        table, name = self._table, earlier.name(column)
        if (table.header, table.width) == (earlier.header, earlier.width):
            same = [column]
        else:
            same = (
                table.find(name) if name or column == 0 else []
            )  # pandas leaves its index unnamed
        same = [n for n in same if n not in self._taken]
        return same[0] if len(same) == 1 else None

    def _refuse_other_texts(self, earlier: TableLayout, found: list[int]) -> None:
        """Stop if the corpus's text columns are missing, unless they may only be renamed."""
        table, is_new_text = self._table, self._context.purpose is Purpose.NEW_TEXT
        if table.width == 1 and not table.header:  # a plain list of texts
            return
        had_a_choice = len(earlier.texts) > 1 or (is_new_text and bool(earlier.unused_texts))
        passed_over = {earlier.name(n).casefold() for n in earlier.unused_texts} - {""}
        if not had_a_choice and passed_over.isdisjoint(table.name(n).casefold() for n in found):
            return
        advice = "To use other columns, name them with --text-column."
        if self._flag("text"):  # it is the corpus's flag, and cannot name others
            advice = "Give it the columns that the corpus has."
        raise HarnessError(
            f"The training texts were in {earlier.columns(earlier.texts)}, but "
            f"{self._what_it_has()}. {advice}"
        )

    # Detection by name and by content

    def _split(self) -> list[int]:
        columns = [n for n in self._free if self._contents[n].names_splits]
        # A column named `set` can be anything, but one named `split` must not be ignored.
        named = [n for n in self._named(Role.SPLIT) if self._names[n].casefold() != "set"]
        return self._only("split", columns or [n for n in named if self._contents[n].values])

    def _text(self) -> list[int]:
        worded = [n for n in self._free if self._contents[n].has_words]
        unnamed = [n for n in worded if self._roles[n] is None]
        candidates = _first_filled(
            self._named(Role.TEXT, worded, is_exact=True),
            [n for n in self._named(Role.TEXT) if not self._contents[n].values],  # all are blank
            self._named(Role.TEXT, worded) + self._prose(unnamed),
            self._prose(n for n in worded if self._roles[n] is Role.OTHER),
            [n for n in unnamed if not self._contents[n].is_key],
            worded if self._table.width == 1 else [],
        )
        if self._earlier:
            self._refuse_other_texts(self._earlier, candidates)
        if not candidates:
            raise self._no_column("text")
        return self._only("text", candidates)

    def _label(self) -> list[int]:
        is_needed = self._context.purpose is Purpose.CORPUS
        # A column that the corpus had too, but not for its labels, is not the labels here either.
        passed_over = set(map(str.casefold, self._earlier.header if self._earlier else ())) - {""}
        free = [n for n in self._free if self._names[n].casefold() not in passed_over]
        filters = [condition.column for condition in self._conditions]
        unnamed = [n for n in free if self._roles[n] in (None, Role.TEXT)]
        telling = {*SENTIMENT_WORDS, "good", "bad"}
        known = {*KNOWN_LABELS, *self._context.labels}
        possible = []
        for n in unnamed:
            found = self._contents[n].labels.keys()
            is_varied = len(found) > 1 and is_needed
            if is_varied or (found and found <= known):
                possible.append(n)
        in_words = [n for n in unnamed if self._contents[n].labels.keys() & telling]
        varied = [n for n in possible if len(self._contents[n].labels) > 1]
        candidates = _first_filled(
            self._named(Role.LABEL, free, is_exact=True),
            self._named(Role.LABEL, free),
            self._named(Role.RATING, free) + in_words,
            [n for n in varied if n not in filters],
            varied,
            possible,
        )
        if is_needed and not candidates:
            raise self._no_column("label")
        return self._only("label", candidates)

    def _id(self) -> list[int]:
        """The ids go into files that are handed in, so a corpus's are never a mere guess."""
        free = sorted({*self._free, *self._metadata.values()} - self._taken)
        named = self._named(Role.ID, free)
        others = [0] if 0 in self._free and self._roles[0] is None else []
        is_echoed = self._context.purpose is Purpose.NEW_TEXT
        if is_echoed:
            could_name = self._roles[0] in (None, Role.OTHER) and not self._contents[0].labels
            others = self._named(Role.OTHER_ID) + ([0] if 0 in self._free and could_name else [])
        for column in named + others:
            values = [cell.strip() for cell in self._grid.column(column, self._table.start)]
            values = [value for value in values if value]
            is_plain = all(" " not in v if is_echoed else v.isdecimal() for v in values)
            is_unique = len(set(values)) >= len(values) * (0.9 if is_echoed else 1)
            if values and is_unique and (column in named or is_plain):
                return [column]
        return [n for n in named if self._contents[n].values][:1]

    def _holds_text(self, column: int) -> bool:
        content, role = self._contents[column], self._roles[column]
        if not content.values:
            return False
        if role is Role.TEXT or names_further_text(self._names[column]):
            return content.has_phrases
        return role is None and content.is_prose

    def _named(
        self, role: Role, among: list[int] | None = None, is_exact: bool = False
    ) -> list[int]:
        columns = [n for n in (self._free if among is None else among) if self._roles[n] is role]
        return [n for n in columns if exact_role(self._names[n])] if is_exact else columns

    def _prose(self, columns: Iterable[int]) -> list[int]:
        return [n for n in columns if self._contents[n].is_prose]

    # Questions

    def _only(self, role: str, candidates: list[int]) -> list[int]:
        if len(candidates) > 1:
            raise HarnessError(
                f"Cannot tell which column of {self._path} holds {_HOLDS[role]}:"
                f"{self._listed(candidates)}\n{self._advice(role)}"
            )
        return candidates

    def _no_column(self, role: str) -> NoSuchColumn:
        columns = range(self._table.width)
        has_a_spare_column = len(self._taken) < self._table.width
        advice = self._advice(role) if has_a_spare_column else dataframe_route()
        return NoSuchColumn(
            f"No column of {self._path} seems to hold {_HOLDS[role]}:"
            f"{self._listed(columns)}\n{advice}"
        )

    def _listed(self, columns: Iterable[int]) -> str:
        shown = list(columns)[:20]
        return "".join(
            f"\n  {self._table.column(n)}: {self._contents[n].examples()}" for n in shown
        )

    def _advice(self, role: str) -> str:
        if self._earlier and self._context.purpose is not Purpose.NEW_TEXT:
            return "Give the table a header, with the names that the corpus's columns have."
        if role == "text":
            return "Name it with --text-column. To join several columns, repeat the flag."
        return f"Name it with --{role}-column."


def _column_number(typed: str) -> int:
    """The index of a column that is given by its number, or -1 if it is given by name."""
    return int(typed) - 1 if typed.strip().isdecimal() else -1


def _first_filled(*candidates: list[int]) -> list[int]:
    return sorted(next(filter(None, candidates), []))


def refuse_wide_rows(grid: Grid, table: TableLayout, path: str, context: ReadContext) -> None:
    """Stop at a row that has more cells than the table has columns."""
    if max(grid.lengths, default=0) <= table.width:
        return
    for index, row in enumerate(grid.rows[table.start :], table.start):
        if len(row) > table.width and filled(row[table.width :]):
            advice = 'If a text holds the separator, enclose that text in quotes (").'
            if len(grid.rows[0]) == 1 and context.purpose is not Purpose.CORPUS:
                advice += " If each line is one text, give --separator none."
            raise HarnessError(
                f"{path}, row {grid.number(index)} has {len(row)} cells, not {table.width}. "
                + advice
            )
