"""The plots, as SVG or PDF. The same figures always give the same bytes."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec

import numpy as np

from harness.arrays import Array
from harness.plain_text import one_line, shortened
from harness.report.tables.table import Row, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

P = ParamSpec("P")

_COLOURS = ("#1b6ca8", "#c76f16", "#2e8560", "#7a5195", "#b8383d", "#66717a")
_DARK_COLOURS = ("#6cb6ee", "#f0a555", "#5fd0a0", "#c39be0", "#f28589", "#aab4bd")
_DARK = {"#ffffff": "#15191d", "#000000": "#dfe4e8", "#e3e3e3": "#343c44"}
_MARKERS = "osD^vP"
_STYLE: Any = {
    "svg.hashsalt": "harness",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # TrueType, which publishers ask for
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "grid.color": "#e3e3e3",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_WIDTH, _LABEL_CHARACTERS = 5.4, 24


class Point(NamedTuple):
    """A value with its interval."""

    name: str
    series: str
    value: float
    low: float
    high: float


def _dark_rules() -> str:
    """CSS for dark mode. Matplotlib inlines its colours, so each one is overridden."""
    rules = [f"text {{fill: {_DARK['#000000']}}}"]
    for light, dark in (_DARK | dict(zip(_COLOURS, _DARK_COLOURS))).items():
        for paint in ("fill", "stroke"):
            rules.append(f'[style*="{paint}: {light}"] {{{paint}: {dark} !important}}')
    return f"@media screen and (prefers-color-scheme: dark) {{{' '.join(rules)}}}"


def _figure(height: float) -> "Figure":
    from matplotlib.figure import Figure  # slow to import, and most commands draw nothing

    return Figure((_WIDTH, height))


def _marker(number: int) -> str:
    return _MARKERS[(number + number // len(_COLOURS)) % len(_MARKERS)]


def _shortened(name: str) -> str:
    return shortened(one_line(name), _LABEL_CHARACTERS)


@dataclass(frozen=True)
class Plot:
    """A plot, which is drawn when a file of it is asked for."""

    draw: Callable[[], "Figure"]

    @cached_property
    def svg(self) -> bytes:
        """The plot for a page, with colours for a dark screen too."""
        drawn = self._saved("svg", {"Date": None})
        return drawn.replace(b"</style>", _dark_rules().encode() + b"</style>", 1)

    @property
    def pdf(self) -> bytes:
        """The plot for a paper."""
        return self._saved("pdf", {"CreationDate": None})

    def _saved(self, format: str, metadata: dict[str, None]) -> bytes:
        from matplotlib import rc_context

        buffer = io.BytesIO()
        with rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # the reader's browser has its own fonts
            self.draw().savefig(buffer, format=format, metadata=metadata)
        return buffer.getvalue()


def _as_plot(draw: Callable[P, "Figure"]) -> Callable[P, Plot]:
    @wraps(draw)
    def plot(*args: P.args, **kwargs: P.kwargs) -> Plot:
        return Plot(partial(draw, *args, **kwargs))

    return plot


def accuracy(table: Table, splits: Sequence[str]) -> Plot:
    """Plot each classifier's accuracy on these splits, with its interval."""
    points = [
        Point(row["classifier"], split.replace("_", " "), *_with_ends(row, split))
        for split in splits
        for row in table.rows
        if split in row
    ]
    return _intervals(points)


def accuracy_by_corpus(table: Table) -> Plot:
    """Plot each classifier's accuracy on each corpus, with its interval."""
    rows = table.rows
    return _intervals(
        [Point(r["classifier"], r["corpus"], *_with_ends(r, "accuracy")) for r in rows]
    )


def ablation(table: Table) -> Plot:
    """Plot the accuracy without each part, with its interval."""
    points = []
    for row in table.rows:
        name = f"without {row['left_out']}" if "lead" in row else "whole"
        points.append(Point(name, row["classifier"], *_with_ends(row, "accuracy")))
    return _intervals(points)


def _with_ends(row: Row, column: str) -> tuple[float, float, float]:
    return row[column], row[f"{column}_low"], row[f"{column}_high"]


@_as_plot
def _intervals(points: list[Point]) -> "Figure":
    names = list(dict.fromkeys(point.name for point in points))
    series = list(dict.fromkeys(point.series for point in points))
    figure = _figure(1.1 + max(0.36, 0.14 * len(series)) * len(names))
    axes, handles = figure.subplots(), []
    for n, label in enumerate(series):
        own, _, value, low, high = zip(*(point for point in points if point.series == label))
        heights = [names.index(name) + 0.7 * ((n + 0.5) / len(series) - 0.5) for name in own]
        axes.hlines(heights, low, high, f"C{n}", linewidth=1.3)
        handles += axes.plot(value, heights, _marker(n), color=f"C{n}", markersize=5)
    axes.set_yticks(range(len(names)), list(map(_shortened, names)))
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel="accuracy (%), with 95% interval")
    axes.grid(axis="x")
    axes.set_axisbelow(True)
    if len(series) > 1:
        figure.legend(handles, list(map(_shortened, series)), loc="outside upper right", ncols=2)
    return figure


@_as_plot
def accuracy_by_size(curve: Table) -> "Figure":
    """Plot each classifier's mean accuracy by training size, and the range of its samples."""
    figure = _figure(3.6)
    axes, handles = figure.subplots(), []
    names = list(dict.fromkeys(row["classifier"] for row in curve.rows))
    for n, name in enumerate(names):
        rows = curve.where(classifier=name).rows
        sizes, mean, low, high = (
            [row[key] for row in rows] for key in ("training_reviews", "mean", "lowest", "highest")
        )
        axes.fill_between(sizes, low, high, color=f"C{n}", alpha=0.2, linewidth=0)
        handles += axes.plot(sizes, mean, marker=_marker(n), color=f"C{n}")
    ticks = sorted({row["training_reviews"] for row in curve.rows})
    axes.set(xscale="log", xlabel="training reviews", ylabel="accuracy (%)")
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.minorticks_off()
    axes.grid(axis="y")
    figure.legend(handles, list(map(_shortened, names)), loc="outside upper right", ncols=2)
    return figure


@_as_plot
def accuracy_by_k(trials: Table) -> "Figure":
    """Plot a kNN search, with a line for each value of the other settings."""
    figure = _figure(3.2)
    axes = figure.subplots()
    others = [name for name in trials.columns[: trials.columns.index("size")] if name != "k"]
    lines: dict[str, list[tuple[int, float]]] = {}
    for row in trials.rows:
        if "accuracy" in row:
            label = ", ".join(row[name] for name in others) or "accuracy"
            lines.setdefault(label, []).append((int(row["k"]), row["accuracy"]))
    for n, (label, points) in enumerate(lines.items()):
        axes.plot(*zip(*sorted(points)), marker=_marker(n), label=label)
    axes.set(xlabel="K", ylabel="accuracy (%)", xticks=sorted({int(r["k"]) for r in trials.rows}))
    axes.grid(axis="y")
    figure.legend(loc="outside upper right", ncols=3)
    return figure


@_as_plot
def learning_curves(points: Sequence[tuple[str, int, float, float]]) -> "Figure":
    """Plot loss and accuracy. Each point is a split, an epoch, the loss and the share right."""
    figure = _figure(2.8)
    left, right = figure.subplots(1, 2)
    for split in dict.fromkeys(point[0] for point in points):
        _, epochs, losses, shares = zip(*(point for point in points if point[0] == split))
        left.plot(epochs, losses, marker=".", label=split)
        right.plot(epochs, 100 * np.array(shares), marker=".")
    for axes, measure in ((left, "cross-entropy"), (right, "accuracy (%)")):
        axes.set(xlabel="epoch", ylabel=measure)
        axes.locator_params("x", nbins=5, steps=None, integer=True)
        axes.grid(axis="y")
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@_as_plot
def lengths(by_stage: dict[str, Array]) -> "Figure":
    """Plot a histogram of the reviews' lengths, before and after cleaning."""
    figure = _figure(3.2)
    axes = figure.subplots()
    longest = max(int(sizes.max()) for sizes in by_stage.values())
    step = longest // 40 + 1
    for stage, sizes in by_stage.items():
        axes.hist(sizes, range(0, longest + step + 1, step), alpha=0.6, label=f"{stage} cleaning")
    axes.set(xlabel="tokens in a review", ylabel="reviews")
    axes.legend()
    return figure
