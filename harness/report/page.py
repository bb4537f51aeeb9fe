"""A report before it is rendered: a template, with its tables, plots and other values."""

import json
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import PurePath
from typing import Any, NamedTuple

from harness.report.plots import Plot
from harness.report.tables.latex import to_latex
from harness.report.tables.table import Tables

LATEX = "latex"  # the folder for a paper's tables and plots
FINDING = "report.json"  # a page's title and finding, for the main page to list


class Link(NamedTuple):
    """Another page of the workspace."""

    folder: str  # from the folder of the page that links to it
    title: str
    finding: str = ""


@dataclass
class Page:
    """One report. It becomes report.md and report.html, with a file for each table and plot."""

    template: str = ""  # in render/templates/, without `.md.jinja`
    title: str = ""
    corpus: str = ""  # follows the title
    finding: list[str] = field(default_factory=list)  # the sentences that open it
    tables: Tables = field(default_factory=dict)
    plots: dict[str, Plot] = field(default_factory=dict)  # by path in the report's folder
    context: dict[str, Any] = field(default_factory=dict)  # further values for the template
    tables_folder: str = "tables/"
    back: Link | None = None  # to the main page
    studies: list[Link] = field(default_factory=list)  # that the main page lists

    def latex_files(self) -> dict[str, bytes | str]:
        """Each table as LaTeX and each plot as PDF, by its path in the report's folder."""
        files: dict[str, bytes | str] = {}
        for name, table in self.tables.items():
            if table:
                files[f"{LATEX}/{name}.tex"] = to_latex(name, table, self.template, self.corpus)
        for path, plot in self.plots.items():
            files[f"{LATEX}/{PurePath(path).stem}.pdf"] = plot.pdf
        return files

    def files(self) -> dict[str, bytes | str]:
        """Render every file, by its path in the report's folder."""
        from harness.report.render.templating import render  # slow to import

        files: dict[str, bytes | str] = {path: plot.svg for path, plot in self.plots.items()}
        files |= {f"{self.tables_folder}{name}.csv": t.to_csv() for name, t in self.tables.items()}
        listed = {"title": f"{self.title}: {self.corpus}", "finding": " ".join(self.finding)}
        files[FINDING] = json.dumps(listed)
        return files | render(self.template, vars(self) | self.context)


def import_libraries() -> None:
    """Import what pages are drawn and rendered with, which takes a third of a second."""
    for module in ("matplotlib.figure", "tabulate", "harness.report.render.templating"):
        import_module(module)
