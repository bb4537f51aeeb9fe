"""A report before it is rendered: a template, with its tables, plots and other values."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from harness.report.tables.table import Tables


@dataclass
class Page:
    """One report. It becomes report.md and report.html, with a file for each table and plot."""

    template: str = ""  # in render/templates/, without `.md.jinja`
    title: str = ""
    corpus: str = ""  # follows the title
    tables: Tables = field(default_factory=dict)
    plots: dict[str, bytes] = field(default_factory=dict)  # SVG, by path in the report's folder
    context: dict[str, Any] = field(default_factory=dict)  # further values for the template
    tables_folder: str = "tables/"

    def files(self) -> dict[str, bytes | str]:
        """Render every file, by its path in the report's folder."""
        from harness.report.render.templating import render  # slow to import

        context = {"title": self.title, "corpus": self.corpus, "tables": self.tables} | self.context
        tables = {f"{self.tables_folder}{name}.csv": t.to_csv() for name, t in self.tables.items()}
        return {**tables, **self.plots, **render(self.template, context, self.plots)}


def import_libraries() -> None:
    """Import what pages are drawn and rendered with, which takes a third of a second."""
    for module in ("matplotlib.figure", "tabulate", "harness.report.render.templating"):
        import_module(module)
