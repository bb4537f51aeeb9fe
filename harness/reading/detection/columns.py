"""Decides which columns hold the texts, the labels, the ids and the splits.

A flag comes first, then the column that the corpus had, then a column's name, and then its content.
"""

from collections.abc import Iterable
from dataclasses import replace

from harness.errors import HarnessError, UsageError, abbreviate
from harness.labels.pairs import KNOWN_LABELS, SENTIMENT_WORDS
from harness.options import NONE
from harness.reading.detection.contents import Content
from harness.reading.detection.names import Role, exact_role, likely_role
from harness.reading.formats.escapes import are_escaped
from harness.reading.formats.grids import Grid, filled
from harness.reading.inputs import Purpose, ReadContext
from harness.reading.plan import TableLayout

_HOLDS = {"text": "the texts", "label": "the labels", "id": "the ids", "split": "the splits"}


class NoSuchColumn(HarnessError):
    """No column of a table could hold its texts, or its labels."""


def find_columns(grid: Grid, table: TableLayout, path: str, context: ReadContext) -> TableLayout:
    """The table with its columns' roles filled in."""
    _refuse_wide_rows(grid, table, path)
    chooser = _Chooser(grid, table, path, context)
    if not chooser.sample:
        return table
    metadata = chooser.take_metadata_columns()
    chosen = chooser.choose()
    has_escapes = are_escaped(grid.column(chosen["text"], table.start))
    return replace(table, has_escapes=has_escapes, metadata=metadata, **chosen)  # type: ignore[arg-type]


class _Chooser:
    def __init__(self, grid: Grid, table: TableLayout, path: str, context: ReadContext) -> None:
        self._grid, self._table, self._path, self._context = grid, table, path, context
        self._earlier = context.earlier.table
        self.sample = grid.sample(table.start)
        self._contents = [Content.of(self.sample, n) for n in range(table.width)]
        self._names = table.header or ("",) * table.width
        self._roles = [likely_role(name) for name in self._names]
        self._free = list(range(table.width))

    def choose(self) -> dict[str, int]:
        """Each role's column, by the name of its field in `TableLayout`."""
        finders = {"split": self._split, "text": self._text, "label": self._label, "id": self._id}
        if self._context.purpose is not Purpose.CORPUS:
            del finders["split"]
        if self._context.purpose is Purpose.NEW_TEXT:
            del finders["label"]
        chosen: dict[str, int] = {}
        for find in (self._given, self._as_before, lambda role: finders[role]()):
            for role in finders:
                if role not in chosen and not self._is_switched_off(role):
                    column = find(role)
                    if column is not None:
                        self._take(column, role)
                        chosen[role] = column
        return chosen

    def take_metadata_columns(self) -> tuple[tuple[str, int], ...]:
        """The columns that flags name as metadata. They are then no candidates for other roles."""
        columns = {}
        for name in self._context.options.metadata_columns:
            if (column := self._given(name)) is not None:
                self._take(column, name)
                columns[name] = column
        return tuple(columns.items())

    def _take(self, column: int, role: str) -> None:
        if column not in self._free:
            shown = self._table.column(column)
            raise UsageError(f"--{role}-column: another flag names {shown} of {self._path} too.")
        self._free.remove(column)

    def _flag(self, role: str) -> str | None:
        typed: str | None = getattr(self._context.options, f"{role}_column")
        return typed.strip().casefold() if typed else None

    def _is_switched_off(self, role: str) -> bool:
        return role in ("id", "split") and self._flag(role) == NONE

    def _given(self, role: str) -> int | None:
        """The column that a flag names. The corpus's flags hold for its test set where they fit."""
        typed, width = self._flag(role), self._table.width
        if typed is None:
            return None
        named = [n for n, name in enumerate(self._names) if name.casefold() == typed]
        if len(named) > 1:
            raise self._question(role, named, "Give its number with")
        if named:
            return named[0]
        is_later = self._earlier is not None and self._context.purpose is not Purpose.NEW_TEXT
        has_same_width = self._earlier is not None and self._earlier.width == width
        if typed.isdecimal() and 1 <= int(typed) <= width and (has_same_width or not is_later):
            return int(typed) - 1
        if is_later:
            return None
        columns = abbreviate(self._table.header or range(1, width + 1), 20)
        raise UsageError(f"--{role}-column {typed}: {self._path} has the columns {columns}.")

    def _as_before(self, role: str) -> int | None:
        """The column with the name that the corpus's had or, if neither has names, its place."""
        earlier, table = self._earlier, self._table
        column: int | None = getattr(earlier, role, None)
        if earlier is None or column is None:
            return None
        if earlier.header and table.header:
            name = earlier.header[column].casefold()
            same = [n for n in self._free if self._names[n].casefold() == name]
            return same[0] if len(same) == 1 else None
        is_alike = not earlier.header and not table.header and earlier.width == table.width
        could_hold = role != "text" or (is_alike and self._contents[column].has_words)
        return column if is_alike and could_hold and column in self._free else None

    def _split(self) -> int | None:
        columns = [n for n in self._free if self._contents[n].names_splits]
        # A `set` may be one of toys, but a `split` in other words must not be passed over.
        named = [n for n in self._named(Role.SPLIT) if self._names[n].casefold() != "set"]
        candidates = columns or [n for n in named if self._contents[n].values]
        return self._only("split", candidates) if candidates else None

    def _text(self) -> int:
        worded = [n for n in self._free if self._contents[n].has_words]
        unnamed = [n for n in worded if self._roles[n] is None]
        for candidates in (
            self._named(Role.TEXT, worded, is_exact=True),
            [n for n in self._named(Role.TEXT) if not self._contents[n].values],  # all are blank
            self._named(Role.TEXT, worded) + self._prose(unnamed),
            self._prose(n for n in worded if self._roles[n] is Role.OTHER),
            [n for n in unnamed if not self._contents[n].is_key],
            worded if self._table.width == 1 else [],
        ):
            if candidates:
                return self._only("text", sorted(candidates))
        raise self._question("text", [])

    def _label(self) -> int | None:
        is_needed = self._context.purpose is Purpose.CORPUS
        # A column that the corpus had too, but not for its labels, is not the labels here either.
        passed_over = set(map(str.casefold, self._earlier.header if self._earlier else ())) - {""}
        free = [n for n in self._free if self._names[n].casefold() not in passed_over]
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
        for candidates in (
            self._named(Role.LABEL, free, is_exact=True),
            self._named(Role.LABEL, free),
            self._named(Role.RATING, free) + in_words,
            [n for n in possible if len(self._contents[n].labels) > 1],
            possible,
        ):
            if candidates:
                return self._only("label", sorted(candidates))
        if is_needed:
            raise self._question("label", [])
        return None

    def _id(self) -> int | None:
        """Ids go into files that are handed in, so a corpus's are never taken from a mere guess."""
        named = self._named(Role.ID)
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
                return column
        return next((n for n in named if self._contents[n].values), None)

    def _named(
        self, role: Role, among: list[int] | None = None, is_exact: bool = False
    ) -> list[int]:
        columns = [n for n in (self._free if among is None else among) if self._roles[n] is role]
        return [n for n in columns if exact_role(self._names[n])] if is_exact else columns

    def _prose(self, columns: Iterable[int]) -> list[int]:
        return [n for n in columns if self._contents[n].is_prose]

    def _only(self, role: str, candidates: list[int]) -> int:
        if len(candidates) > 1:
            raise self._question(role, candidates)
        return candidates[0]

    def _question(
        self, role: str, candidates: list[int], ask: str = "Name it with"
    ) -> HarnessError:
        shown = (candidates or list(range(self._table.width)))[:20]
        listed = "".join(
            f"\n  {self._table.column(n)}: {self._contents[n].examples()}" for n in shown
        )
        advice = f"{ask} --{role}-column."
        if self._earlier and self._context.purpose is not Purpose.NEW_TEXT:
            advice = "Give the table a header, with the names that the corpus's columns have."
        if candidates:
            opening = f"Cannot tell which column of {self._path} holds {_HOLDS[role]}"
            return HarnessError(f"{opening}:{listed}\n{advice}")
        if self._table.width == 1:
            advice = "If each line has several cells, give --separator."
        opening = f"No column of {self._path} seems to hold {_HOLDS[role]}"
        return NoSuchColumn(f"{opening}:{listed}\n{advice}")


def _refuse_wide_rows(grid: Grid, table: TableLayout, path: str) -> None:
    if max(grid.lengths, default=0) <= table.width:
        return
    for index, row in enumerate(grid.rows[table.start :], table.start):
        if len(row) > table.width and filled(row[table.width :]):
            advice = 'If a text holds the separator, enclose that text in quotes (").'
            if table.width == 1:
                advice += " If each line is one text, give --separator none."
            raise HarnessError(
                f"{path}, row {grid.number(index)} has {len(row)} cells, not {table.width}. "
                + advice
            )
