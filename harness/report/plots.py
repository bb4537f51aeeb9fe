"""The plots, as SVG. The same figures always give the same bytes."""

import io
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harness.arrays import Array
from harness.plain_text import one_line
from harness.report.table import Table

P = ParamSpec("P")

_COLOURS = ("#1b6ca8", "#d9822b", "#3d9970", "#7a5195")
_MARKERS = "osD^"
_STYLE: Any = {
    "svg.hashsalt": "harness",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "grid.color": "#e3e3e3",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_WIDTH, _LABEL_CHARACTERS = 6.2, 28


def _as_svg(draw: Callable[P, Figure]) -> Callable[P, bytes]:
    @wraps(draw)
    def drawn(*args: P.args, **kwargs: P.kwargs) -> bytes:
        buffer = io.BytesIO()
        with mpl.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # the reader's browser has its own fonts
            draw(*args, **kwargs).savefig(buffer, format="svg", metadata={"Date": None})
        return buffer.getvalue()

    return drawn


@_as_svg
def accuracy(table: Table, splits: Sequence[str]) -> Figure:
    """Plot each classifier's accuracy on these splits, with its interval."""
    figure = Figure((_WIDTH, 0.9 + 0.36 * len(table)))
    axes = figure.subplots()
    for n, split in enumerate(reversed(splits)):
        shift = 0.3 * ((len(splits) - 1) / 2 - n)
        points = [
            (y + shift, row[split], row[f"{split}_low"], row[f"{split}_high"])
            for y, row in enumerate(table.rows)
            if split in row
        ]
        heights, value, low, high = zip(*points)
        axes.hlines(heights, low, high, _COLOURS[n], linewidth=1.3)
        axes.plot(value, heights, _MARKERS[n], color=_COLOURS[n], markersize=5, label=split)
    names = [one_line(row["classifier"]) for row in table.rows]
    shown = [name[:_LABEL_CHARACTERS] + "…" * (len(name) > _LABEL_CHARACTERS) for name in names]
    axes.set_yticks(range(len(names)), shown)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel="accuracy (%), with 95% interval")
    axes.grid(axis="x")
    axes.set_axisbelow(True)
    if len(splits) > 1:
        figure.legend(loc="outside upper right", ncols=2, reverse=True)
    return figure


@_as_svg
def accuracy_by_k(trials: Table) -> Figure:
    """Plot a kNN search, with a line for each value of the other settings."""
    figure = Figure((_WIDTH, 3.2))
    axes = figure.subplots()
    others = [name for name in trials.columns[: trials.columns.index("size")] if name != "k"]
    lines: dict[str, list[tuple[int, float]]] = {}
    for row in trials.rows:
        if "accuracy" in row:
            label = ", ".join(row[name] for name in others) or "accuracy"
            lines.setdefault(label, []).append((int(row["k"]), row["accuracy"]))
    for n, (label, points) in enumerate(lines.items()):
        axes.plot(*zip(*sorted(points)), marker=_MARKERS[n % len(_MARKERS)], label=label)
    axes.set(xlabel="K", ylabel="accuracy (%)", xticks=sorted({int(r["k"]) for r in trials.rows}))
    axes.grid(axis="y")
    figure.legend(loc="outside upper right", ncols=3)
    return figure


@_as_svg
def learning_curves(points: Sequence[tuple[str, int, float, float]]) -> Figure:
    """Plot loss and accuracy. Each point is a split, an epoch, the loss and the share right."""
    figure = Figure((_WIDTH, 2.8))
    left, right = figure.subplots(1, 2)
    for split in dict.fromkeys(point[0] for point in points):
        _, epochs, losses, shares = zip(*(point for point in points if point[0] == split))
        left.plot(epochs, losses, marker=".", label=split)
        right.plot(epochs, 100 * np.array(shares), marker=".")
    for axes, measure in ((left, "cross-entropy"), (right, "accuracy (%)")):
        axes.set(xlabel="epoch", ylabel=measure)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.grid(axis="y")
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@_as_svg
def lengths(by_stage: dict[str, Array]) -> Figure:
    """Plot a histogram of the reviews' lengths, before and after cleaning."""
    figure = Figure((_WIDTH, 3.2))
    axes = figure.subplots()
    longest = max(int(sizes.max()) for sizes in by_stage.values())
    step = longest // 40 + 1
    for stage, sizes in by_stage.items():
        axes.hist(sizes, range(0, longest + step + 1, step), alpha=0.6, label=f"{stage} cleaning")
    axes.set(xlabel="tokens in a review", ylabel="reviews")
    axes.legend()
    return figure
