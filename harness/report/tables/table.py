"""A table of figures, and the ways to print it. Users' text stays text in every one."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from textwrap import fill
from typing import Any

from harness.errors import UsageError
from harness.plain_text import one_line
from harness.report.tables.headings import HEADINGS
from harness.storage.spreadsheets import guard, to_csv

Row = dict[str, Any]

CHOSEN_MARK, CAVEAT_MARK, MAJORITY_MARK = "†", "‡", "§"
_CHOSEN_NOTE = "Tuned on these same reviews, so this figure is optimistic."

_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|#&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE
)
_NEVER_TUNED = ("majority_rate", "reviews", "size", "answered")
_HEADING_WIDTH = 12
_ESCAPING_TWINS = {"latex_raw": "latex", "unsafehtml": "html"}


def optimistic(caveat: str) -> str:
    """A caveat as the end of a sentence such as "This figure is ..."."""
    return f"optimistic {caveat}" if caveat.startswith("if ") else f"optimistic: {caveat}"


def escape_markdown(text: str) -> str:
    """The text on one line, with nothing that Markdown would take for markup."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def escape_for_markup(text: str, style: str) -> str:
    """A sentence as it must be written beside a table in one of tabulate's formats."""
    from tabulate import LATEX_ESCAPE_RULES

    if style.startswith("latex"):
        return one_line(text).translate(str.maketrans(LATEX_ESCAPE_RULES))
    return html.escape(one_line(text)) if style.endswith("html") else _escape_for(style)(text)


def check_format(style: str) -> None:
    """Raise unless tabulate has this format."""
    from tabulate import tabulate_formats

    if style not in tabulate_formats:
        raise UsageError(f"There is no format {style!r}. There are: {', '.join(tabulate_formats)}.")


@dataclass(frozen=True)
class Table:
    """Rows of figures. Columns `x_low` and `x_high` are an interval, and print in `x`'s cell."""

    columns: list[str]
    rows: list[Row]
    headings: dict[str, str] = field(default_factory=dict)  # what people see for some columns
    title: str = ""  # a command prints the tables that have one
    footnotes: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Iterable[Row], *first_columns: str) -> "Table":
        """A table with every column that its rows have, these ones first."""
        listed = list(rows)
        names = dict.fromkeys([*first_columns, *(name for row in listed for name in row)])
        if "split" in names and "chosen_on" in names:  # a mark, so it follows the figures
            names["chosen_on"] = names.pop("chosen_on")
        return cls(list(names), listed)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, **wanted: object) -> "Table":
        """The rows with these values, without those columns."""
        rows = [row for row in self.rows if all(row.get(k) == v for k, v in wanted.items())]
        return replace(self, columns=[n for n in self.columns if n not in wanted], rows=rows)

    def transposed(self, name: str) -> "Table":
        """A row for each column but the first, whose values become the headings."""
        first, *others = self.columns
        headings = {f"column_{n}": str(row[first]) for n, row in enumerate(self.rows)}
        rows = ({name: c} | dict(zip(headings, (row.get(c) for row in self.rows))) for c in others)
        return Table.of(rows).headed(headings)

    def headed(self, headings: dict[str, str]) -> "Table":
        """The same table, with these headings for people to read."""
        return replace(self, headings=self.headings | headings)

    def titled(self, title: str) -> "Table":
        """The same table, to be printed under this title."""
        return replace(self, title=title)

    def noted(self, *footnotes: str) -> "Table":
        """The same table, with these sentences below it."""
        return replace(self, footnotes=(*self.footnotes, *footnotes))

    @property
    def notes(self) -> list[str]:
        """What the marks in its cells mean, and its footnotes."""
        notes = []
        if any(_is_tuned(row, name) for row in self.rows for name in self.columns):
            notes.append(f"{CHOSEN_MARK} {_CHOSEN_NOTE}")
        cells = (cell for row in self.rows for cell in row.items())
        caveats = dict.fromkeys(text for name, text in cells if name.endswith("caveat"))
        notes += [f"{CAVEAT_MARK} This figure is {optimistic(caveat)}." for caveat in caveats]
        if any(name.endswith("below_majority") for row in self.rows for name in row):
            notes.append(f"{MAJORITY_MARK} No better than always naming the largest class.")
        return [*notes, *self.footnotes]

    def to_csv(self) -> str:
        """The table as CSV."""
        return to_csv([self.columns, *([row.get(c) for c in self.columns] for row in self.rows)])

    def to_text(self, style: str = "simple") -> str:
        """The table in one of tabulate's formats."""
        from tabulate import tabulate  # slow to import, and `predict` prints no table

        shown, escape = self.shown_columns, _escape_for(style)
        columns = [[escape(cell) for cell in self.cells(name)] for name in shown]
        headings = [escape(self.heading(name)) for name in shown]
        if style == "simple":  # a terminal is narrow
            widths = (max([_HEADING_WIDTH, *map(len, cells)]) for cells in columns)
            headings = [
                fill(h, width, break_long_words=False) for h, width in zip(headings, widths)
            ]
        return tabulate(
            zip(*columns),
            headings,
            _ESCAPING_TWINS.get(style, style),
            disable_numparse=True,
            colalign=["right" if self.is_numeric(n) else "left" for n in shown] if self else None,
        )

    @property
    def shown_columns(self) -> list[str]:
        """The columns that people see. Intervals and marks stand in the cells of others."""
        hidden = ("_low", "_high", "chosen_on", "caveat", "below_majority")
        shown = [name for name in self.columns if not name.endswith(hidden)]
        return [c for c in shown if not self or any(row.get(c) is not None for row in self.rows)]

    def is_numeric(self, name: str) -> bool:
        """Whether a column holds numbers."""
        return any(_is_number(row.get(name)) for row in self.rows)

    def heading(self, name: str) -> str:
        """A column's heading, for people to read."""
        return self.headings.get(name) or HEADINGS.get(name) or name.replace("_", " ")

    def decimals(self, name: str) -> int:
        """The fewest decimals that show all of a column's figures, from one to four."""
        fractions = [row[name] for row in self.rows if isinstance(row.get(name), float)]
        return next((n for n in (1, 2, 3) if all(round(v, n) == v for v in fractions)), 4)

    def cells(self, name: str, decimals: int | None = None) -> list[str]:
        """A column's cells as text, with their intervals and marks."""
        values, decimals = [row.get(name) for row in self.rows], decimals or self.decimals(name)
        cells = []
        for row, value in zip(self.rows, values):
            cell = _spelled(value, decimals)
            if value is not None and f"{name}_low" in row:
                cell += f" ({row[f'{name}_low']:.1f}–{row[f'{name}_high']:.1f})"
            marks = CHOSEN_MARK if _is_tuned(row, name) else ""
            if isinstance(value, float) and ("caveat" in row or f"{name}_caveat" in row):
                marks += CAVEAT_MARK
            if f"{name}_below_majority" in row:
                marks += MAJORITY_MARK
            cells.append(f"{marks} {cell}" if marks else cell)
        return cells


Tables = dict[str, Table]


def _is_tuned(row: Row, column: str) -> bool:
    """`chosen_on` names the tuned column. If it is the row's split, all its figures are tuned."""
    if "chosen_on" in row and row["chosen_on"] == row.get("split"):
        return _is_number(row.get(column)) and column not in _NEVER_TUNED
    return row.get("chosen_on") == column


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _spelled(value: object, decimals: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return "<0.0001" if 0 < value < 0.00005 else f"{value:,.{decimals}f}"
    return "" if value is None else str(value)


def _escape_for(style: str) -> Callable[[str], str]:
    if style in ("pipe", "github"):
        return escape_markdown
    return (lambda cell: str(guard(one_line(cell)))) if style == "tsv" else one_line
