"""What a study shows in a notebook: its progress, and then its tables."""

import os
import sys
from html import escape
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from harness.options import Progress
from harness.parallel.pace import Pace
from harness.report.tables.table import Tables


class DataFrames(dict[str, pd.DataFrame]):
    """A study's tables by name. A notebook shows the main ones, with a link to the report."""

    def __init__(self, tables: Tables, report: Path) -> None:
        super().__init__({n: pd.DataFrame(t.rows, columns=t.columns) for n, t in tables.items()})
        self._shown, self._report = [t for t in tables.values() if t.title and t], report

    def _repr_html_(self) -> str:
        parts = []
        for table in self._shown:
            parts += [f"<h4>{escape(table.title)}</h4>", table.to_text("html")]
            parts += [f"<p>{escape(note)}</p>" for note in table.notes]
        path = os.path.relpath(self._report)
        link = f'<a href="{quote(path)}" target="_blank">{escape(path)}</a>'
        parts.append(f"<p>The report is {link}. The tables are: {escape(', '.join(self))}.</p>")
        # These classes keep a notebook from reading dollar signs in users' text as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def progress_bar() -> Progress | None:
    """A function that shows progress in the current cell, if this is a notebook."""
    ipython = sys.modules.get("IPython")
    if not hasattr(ipython and ipython.get_ipython(), "kernel"):
        return None
    from IPython.display import HTML, display

    pace, shown = Pace("Jobs"), display(HTML("Reading the reviews…"), display_id=True)

    def update(done: int, total: int) -> None:
        bar = f'<progress value="{done}" max="{total}"></progress>'
        shown.update(HTML(f"{bar} {done} of {total} jobs, {pace.times(done / total)}"))

    return update
