"""The flags that several commands share, declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, cast

import typer

from harness.pipeline.options import OPPOSITE_FLAGS, Options, check_options

_DATA, _READING, _RUNNING = "Data", "Reading files", "Running"

_FLAGS: dict[str, tuple[type, str, str, str]] = {
    "corpus": (
        str,
        "PATH_OR_NAME",
        _DATA,
        "Your reviews, or polarity (default), polarity-v1, imdb.",
    ),
    "test": (str, "PATH", _DATA, "A test set that is kept apart, with or without labels."),
    "split": (str, "A/B/C", _DATA, "Shares of train/validation/test. Default: 80/10/10."),
    "seed": (int, "N", _DATA, "For random splits and training. Default: 0."),
    "metric": (str, "NAME", _DATA, "What is chosen for: accuracy (default) or macro_f1."),
    "hide_test": (bool, "", _DATA, "Keep the test split out of every output, until it is shown."),
    "text_column": (str, "NAME", _READING, "The column of texts, by name or number."),
    "label_column": (str, "NAME", _READING, "The column of labels, by name or number."),
    "id_column": (str, "NAME", _READING, "The column of ids, or none for row numbers."),
    "split_column": (str, "NAME", _READING, "The column of splits, or none to ignore one."),
    "positive": (str, "LABEL", _READING, "The label of positive reviews, or several: 4,5."),
    "negative": (str, "LABEL", _READING, "That of negative ones; other labels are left out."),
    "header": (bool, "", _READING, "Whether a table's first row names its columns."),
    "separator": (str, "CHARACTER", _READING, "What separates cells; also tab, space or none."),
    "quoting": (str, "KIND", _READING, "How a cell holds a quote: double, backslash or none."),
    "encoding": (str, "NAME", _READING, "The files' encoding, such as cp1251."),
    "workspace": (str, "DIR", _RUNNING, "Where results go. Default: the current folder."),
    "replace": (bool, "", _RUNNING, "Discard the workspace's results for other data."),
    "jobs": (int, "N", _RUNNING, "How many jobs run at a time. Default: one for each core."),
    "scheduler": (str, "ADDRESS", _RUNNING, "Run the jobs on this Dask cluster."),
}

Command = Callable[..., None]


def shared_flags(*only: str, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a command these flags (by default, all). It receives them together, as `options`."""
    names = [name for name in only or _FLAGS if name not in without]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**given: Any) -> None:
            options = cast(Options, {name: given.pop(name) for name in names})
            check_options(options)
            command(options=options, **given)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
        parameters = [*own, *map(_parameter, names)]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {p.name: p.annotation for p in parameters}
        return with_flags

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    kind, metavar, panel, text = _FLAGS[name]
    flag = f"--{name.replace('_', '-')}"
    if name in OPPOSITE_FLAGS:
        flag += f"/{OPPOSITE_FLAGS[name]}"
    option = typer.Option(flag, metavar=metavar or None, help=text, rich_help_panel=panel)
    annotation: Any = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
