"""Tables for a paper: each is a float with a caption and a label, and fits the line.

They need only the package graphicx.
"""

import re
from textwrap import wrap

from harness.plain_text import one_line
from harness.report.tables.table import Table

_CAPTIONS = {
    "accuracy": "Accuracy, with 95% intervals",
    "ablation": "Accuracy with each part left out, and paired tests against the whole",
    "attributes": "Attributes of the reviews that are missed most",
    "balance": "The majority rate, macro F1 and each class's recall",
    "baseline": "The answers of the word lists",
    "classes": "Precision, recall and F1 for each class",
    "confusion": "Confusion counts",
    "corpora": "Accuracy on each corpus, with 95% intervals",
    "coverage": "Accuracy against the share of reviews that is answered",
    "curve": "Accuracy against the number of training reviews",
    "feature_counts": "The number of features",
    "folds": "Accuracy (%) in each fold",
    "measures": "Measures other than accuracy",
    "misclassified": "The reviews that are missed most",
    "pairs": "Paired tests of every two classifiers, with Holm's correction",
    "replication": "Accuracy, beside that of Pang et al. (2002)",
    "significance": "Paired tests against one classifier, with Holm's correction",
    "splits": "The number of reviews in each split",
    "spread": "The mean and the spread of the folds' accuracies",
    "strongest": "The strongest features",
    "suspects": "The labels that are likeliest to be wrong",
}
# The columns in which the highest figure is the best, among rows that agree in `_COMPARED_WITHIN`.
_SCORES = re.compile(
    r"train|validation|test|all_folds|accuracy|ours|mean|macro_F1|F1|ROC_AUC|[\d/.]+"
)
_COMPARED_WITHIN = ("split", "corpus", "class", "training_reviews", "learner")
_NOT_COMPARED = ("coverage",)
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "␣": r"\textvisiblespace{}"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "§": r"\S{}"}
)
_HEADING_CHARACTERS, _LONG_CELL, _WIDE_LINE, _LINES_A_PAGE = 11, 40, 40, 36
_FIGURES_SIDE_BY_SIDE = 10


def to_latex(name: str, table: Table, study: str = "", corpus: str = "") -> str:
    """A table as one float, or as several if it would not fit a page."""
    caption = _CAPTIONS.get(name) or table.title or name
    caption += f", on {corpus}." if corpus else "."
    label = "-".join(filter(None, [study, name])).replace("_", "-")
    if name == "folds" and len(table.columns) > _FIGURES_SIDE_BY_SIDE + 1:
        table = table.transposed("fold")
    floats: list[str] = []
    for rows in _pages(table, _body(table, marks_best=name not in _NOT_COMPARED)):
        heading = f"\\caption{{{escape(caption)}}}\n\\label{{tab:{label}}}"
        if floats:
            heading = (
                f"\\addtocounter{{table}}{{-1}}\n\\caption[]{{{escape(caption)} (Continued.)}}"
            )
        floats.append(_float(table, heading, rows))
    return "\n\\clearpage\n".join(floats)


def escape(text: str) -> str:
    """The text on one line, with nothing that LaTeX would take for a command."""
    return one_line(text).translate(_ESCAPES)


def _float(table: Table, heading: str, rows: list[str]) -> str:
    names = table.shown_columns
    sides = ["r" if table.is_numeric(name) else "l" for name in names]
    headings = [_stacked(table.heading(name), side) for name, side in zip(names, sides)]
    layout = "".join("p{22em}" if _is_long(table, n) else side for n, side in zip(names, sides))
    notes = [f"\\par\\smallskip{{\\footnotesize {escape(note)}\\par}}" for note in table.notes]
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\small",
            heading,
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            f"\\begin{{tabular}}{{{layout}}}",
            r"\hline",
            " & ".join(headings) + r" \\",
            r"\hline",
            *rows,
            r"\hline",
            r"\end{tabular}}",
            *notes,
            "\\end{table}\n",
        ]
    )


def _stacked(heading: str, side: str) -> str:
    lines = wrap(heading, _HEADING_CHARACTERS, break_long_words=False)
    return f"\\shortstack[{side}]{{" + r"\\".join(f"\\strut {escape(x)}" for x in lines) + "}"


def _body(table: Table, marks_best: bool) -> list[str]:
    """Each row as LaTeX. All scores have the same number of decimals, and the best are bold."""
    scores = [name for name in table.shown_columns if _SCORES.fullmatch(name)]
    decimals = max((table.decimals(name) for name in scores if name != "ROC_AUC"), default=None)
    columns = []
    for name in table.shown_columns:
        is_percentage = name in scores and name != "ROC_AUC"
        cells = list(map(escape, table.cells(name, decimals if is_percentage else None)))
        if _is_long(table, name):  # a link or a long id must not run into the next column
            cells = [
                re.sub(r"[A-Za-z0-9/.]{20}|[,:]", r"\g<0>\\allowbreak{}", cell) for cell in cells
            ]
            cells = [f"\\raggedright {cell}" for cell in cells]
        for row in _best_rows(table, name) if marks_best and name in scores else ():
            cells[row] = re.sub(r"\d[\d.]*", r"\\textbf{\g<0>}", cells[row], count=1)
        columns.append(cells)
    return [" & ".join(cells) + r" \tabularnewline" for cells in zip(*columns)]


def _best_rows(table: Table, name: str) -> list[int]:
    rivals: dict[tuple[object, ...], dict[int, float]] = {}
    for number, row in enumerate(table.rows):
        if row.get(name) is not None:
            key = tuple(row.get(column) for column in _COMPARED_WITHIN)
            rivals.setdefault(key, {})[number] = row[name]
    contests = [own for own in rivals.values() if len(own) > 1]
    return [number for own in contests for number, x in own.items() if x == max(own.values())]


def _is_long(table: Table, name: str) -> bool:
    return any(len(str(row.get(name))) > _LONG_CELL for row in table.rows)


def _pages(table: Table, rows: list[str]) -> list[list[str]]:
    """The rows in groups that each fit a page."""
    pages, lines = [list[str]()], 0
    for written, row in zip(rows, table.rows):
        height = max(len(str(row.get(name))) for name in table.shown_columns) // _WIDE_LINE + 1
        if pages[-1] and lines + height > _LINES_A_PAGE:
            pages, lines = [*pages, []], 0
        pages[-1].append(written)
        lines += height
    return pages
