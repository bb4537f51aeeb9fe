"""Finds which of a table's columns hold the texts, the labels, the ids and the splits."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from harness.corpus import labels
from harness.corpus.grids import Row
from harness.corpus.splits import split_named
from harness.errors import HarnessError, UsageError, abbreviate

TEXT = re.compile(r"(.* )?(text|review|sentence|tweet|content|body|comment|message|phrase)s?")
LABEL = re.compile(r"(.* )?(label|sentiment|polarity|class|target)s?|y|category|rating|stars")
ID = re.compile(r"(.* )?id|(review|tweet|phrase|item)id|idx|index|nr|no|number|file( ?name)?")
SPLIT = re.compile(r"split|set|subset|partition")
_SAMPLE_ROWS = 2000


def cell_at(cells: list[str], column: int | None) -> str:
    """A cell."""
    return cells[column] if column is not None and column < len(cells) else ""


def plain_name(cell: str) -> str:
    """A name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:60])
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@dataclass
class Columns:
    """Columns."""

    name: str
    header: list[str]
    rows: list[Row]

    @cached_property
    def width(self) -> int:
        usual = Counter(len(cells) for _, cells in self.rows).most_common(1)[0][0]
        return len(self.header) or usual

    def values(self, column: int, rows: int | None = _SAMPLE_ROWS) -> list[str]:
        step = len(self.rows) // rows + 1 if rows else 1
        return [cell_at(cells, column).strip() for _, cells in self.rows[::step]]

    def describe(self, column: int) -> str:
        name = cell_at(self.header, column)
        return f"column {name!r}" if name else f"column {column + 1}"

    def named(self, pattern: re.Pattern[str]) -> list[int]:
        return [n for n, name in enumerate(self.header) if pattern.fullmatch(plain_name(name))]

    def given(self, choice: str, flag: str) -> int:
        names = [name.casefold() for name in self.header]
        if choice.strip().casefold() in names:
            return names.index(choice.strip().casefold())
        if choice.isdecimal() and 1 <= int(choice) <= self.width:
            return int(choice) - 1
        columns = abbreviate(self.header or range(1, self.width + 1), 20)
        raise UsageError(f"{flag} {choice}: {self.name} has the columns {columns}.")

    def text_column(self, choice: str | None) -> int:
        if choice:
            return self.given(choice, "--text-column")
        prose = {}
        for column in range(self.width):
            values = self.values(column)
            if any(re.search(r"[^\W\d]", v) and not labels.is_known(v) for v in values):
                prose[column] = sum(len(value.split()) for value in values)
        others = {*self.named(LABEL), *self.named(ID)} - {*self.named(TEXT)}
        named = [c for c in self.named(TEXT) if c in prose]
        if len(named) == 1 and 2 * prose[named[0]] >= max(prose.values()):
            return named[0]
        longest = max((words for c, words in prose.items() if c not in others), default=0)
        long = [c for c, words in prose.items() if c not in others and 2 * words > longest]
        if len(long) > 1:  # one-word texts stand beside their labels
            long = [c for c in long if len(set(self.values(c))) > 10] or long
        return self._only(long, "the text", "--text-column")

    def label_column(self, choice: str | None, text: int, is_needed: bool) -> int | None:
        """A test set's labels are optional, so under a header they must be named."""
        if choice and (is_needed or choice.strip().casefold() in map(str.casefold, self.header)):
            return self.given(choice, "--label-column")
        spellings = {
            column: [labels.spelling(v) for v in self.values(column) if v]
            for column in range(self.width)
            if column != text and column not in self.named(ID)
        }
        known = [c for c, found in spellings.items() if _mostly_known(found)]
        named = [c for c in self.named(LABEL) if c in spellings]
        few = [c for c, found in spellings.items() if 0 < len({*found}) <= min(10, len(found) / 2)]
        guessed = (known or few) if is_needed or not self.header else []
        candidates = [c for c in named if c in known] or named or guessed
        if not is_needed and not candidates:
            return None
        return self._only(candidates, "the labels", "--label-column")

    def id_column(self, choice: str | None, taken: set[int | None], echoes: bool) -> int | None:
        if choice:
            return self.given(choice, "--id-column")
        named = [column for column in self.named(ID) if column not in taken]
        for column in named or ([] if 0 in taken else [0]):
            values = self.values(column, None)
            is_plain = all(" " not in v if echoes else v.isdecimal() for v in values)
            if len(set(values)) == len(values) and (named or is_plain):
                return column
        return named[0] if named else None

    def split_column(self) -> int | None:
        columns = self.named(SPLIT)
        return next((c for c in columns if all(map(split_named, {*self.values(c, None)}))), None)

    def refuse_wide_rows(self) -> None:
        for number, cells in self.rows:
            if len(cells) > self.width:
                raise HarnessError(
                    f"{self.name}, row {number} has {len(cells)} cells, not {self.width}. "
                    'If a text holds the separator, enclose that text in quotes (").'
                )

    def _only(self, columns: list[int], what: str, flag: str) -> int:
        if len(columns) == 1:
            return columns[0]
        self.refuse_wide_rows()
        choices = abbreviate(map(self.describe, columns or range(self.width)), 20)
        raise HarnessError(
            f"Cannot tell which column of {self.name} holds {what}: {choices}. Name it with {flag}."
        )


def _mostly_known(spellings: list[str]) -> bool:
    return 2 * sum(label in labels.KNOWN for label in spellings) > len(spellings)
