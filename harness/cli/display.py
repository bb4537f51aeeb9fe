"""How results look in a terminal."""

import shutil
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli.console import say, write
from harness.plain_text import one_line
from harness.report.page import LATEX
from harness.report.tables.latex import to_latex
from harness.report.tables.searches import strongest_table
from harness.report.tables.table import Row, Table, Tables, escape_for_markup

if TYPE_CHECKING:  # each command imports only its own code
    from harness.commands.inspect import Inspection

# How a title and a note stand in a format that has markup. A note must show in the document.
_ASIDES = {
    "latex": ("% {}", "{{\\footnotesize {}\\par}}"),
    "html": ("<!-- {} -->", "<p>{}</p>"),
    "unsafehtml": ("<!-- {} -->", "<p>{}</p>"),
}
_BAR = 40


def show_tables(tables: Tables, style: str = "simple") -> None:
    """Print the tables that have a title, in a format of tabulate's."""
    title, note = _ASIDES.get(style.partition("_")[0], ("{}", "{}"))
    for name, table in tables.items():
        if not (table.title and table and len(table.columns) > 1):
            continue
        if style == "latex":
            write(f"\n{to_latex(name, table)}")
        else:
            write(f"\n{title.format(table.title)}\n\n{table.to_text(style)}\n")
            for text in table.notes:
                write(f"\n{note.format(escape_for_markup(text, style))}\n")


def show_report(tables: Tables, folder: Path, style: str = "simple") -> None:
    """Print a report's headline tables, and say where it is."""
    show_tables(tables, style)
    if style == "latex":
        say(f"\nEach table and plot is a file in {folder / LATEX}.")
    say(f"\nThe report is {folder / 'report.html'} (and report.md).")


def show_statistics(tables: Tables) -> None:
    """Print the tables of `stats`, with a histogram of lengths."""
    lengths = tables["lengths"].rows
    tallest = max(row["after"] for row in lengths)
    bars = (
        row | {"histogram_after": "#" * round(_BAR * row["after"] / tallest)} for row in lengths
    )
    for table in (tables["corpus"], tables["classes"], tables["commonest"], Table.of(bars)):
        write(f"\n{table.to_text()}\n")


def show_inspection(inspection: "Inspection") -> None:
    """Print feature files' sizes, one review in words, and the strongest features."""
    rows = []
    for file in inspection.files:
        count = file.labels.total()
        row: Row = {"file": file.name, "reviews": count}
        if file.labels.keys() <= {1, 0, -1}:
            row |= {"positive": file.labels[1], "negative": file.labels[-1]}
            row["unlabelled"] = file.labels[0] or None
        else:
            row["labels"] = f"{min(file.labels):g} to {max(file.labels):g}"
        row |= {"features": inspection.width, "per_review": round(file.values / count, 1)}
        row["density_%"] = round(100 * file.values / count / max(inspection.width, 1), 3)
        rows.append(row)
    write(f"{Table.of(rows).to_text()}\n")
    for name, example in inspection.examples:
        label = f"{example.label:+g}" if example.label else "unknown"
        pairs = zip(example.ids, example.values)
        # No-break spaces keep each term on one line.
        cells = (f"{n}:{value:g}[{inspection.term(n)}]".replace(" ", "\xa0") for n, value in pairs)
        width = shutil.get_terminal_size().columns
        lines = textwrap.fill(one_line(" ".join(cells)), width, break_on_hyphens=False)
        write(f"\n{one_line(example.comment)} in {name}, label {label}, as id:value[term]\n\n")
        write(lines.replace("\xa0", " ") + "\n")
    if inspection.strongest:
        table = strongest_table(inspection.strongest)
        write(f"\nThe model's strongest features\n\n{table.to_text()}\n")
    else:
        say("\nNo linear model is trained on this file, so there are no strongest features.")


def show_dense(inspection: "Inspection") -> None:
    """Print each chosen review as one row of all its values."""
    for _, example in inspection.examples:
        values = dict(zip(example.ids, example.values))
        write(" ".join(f"{values.get(n, 0):g}" for n in range(1, inspection.width + 1)) + "\n")
