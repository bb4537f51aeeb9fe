"""The Python API. Each function does what the command of its name does, and returns the tables."""

from collections.abc import Sequence
from os import PathLike
from typing import Unpack

import pandas as pd

from harness.errors import UsageError, abbreviate
from harness.pipeline import stages
from harness.pipeline.arguments import Keywords, as_count, as_names, as_options
from harness.reading.options import ReadOptions

DataFrames = dict[str, pd.DataFrame]


def run_all(classifiers: str | Sequence[str] = (), **options: Unpack[Keywords]) -> DataFrames:
    """Write the feature files, train, and write the report. The options are the command's flags."""
    return _frames(stages.run_all(as_names(classifiers), as_options(options)))


def cross_validate(
    classifiers: str | Sequence[str] = (),
    folds: int = 10,
    repeats: int | None = None,
    **options: Unpack[Keywords],
) -> DataFrames:
    """Cross-validate classifiers, into `results/cv/`. With `repeats`, the folds are shuffled."""
    times = None if repeats is None else as_count("repeats", repeats)
    names, count = as_names(classifiers), as_count("folds", folds)
    return _frames(stages.cross_validate(names, count, times, as_options(options)))


def curve(
    classifiers: str | Sequence[str] = (), seeds: int = 3, **options: Unpack[Keywords]
) -> DataFrames:
    """Measure accuracy against training size, into `results/curve/`."""
    return _frames(
        stages.curve(as_names(classifiers), as_count("seeds", seeds), as_options(options))
    )


def ablate(
    classifiers: str | Sequence[str], folds: int | None = None, **options: Unpack[Keywords]
) -> DataFrames:
    """Leave out each part of a classifier in turn, into `results/ablate/`."""
    count = None if folds is None else as_count("folds", folds)
    return _frames(stages.ablate(as_names(classifiers), count, as_options(options)))


def evaluate(
    path: str | PathLike[str] | pd.DataFrame,
    classifiers: str | Sequence[str] = (),
    **options: Unpack[Keywords],
) -> DataFrames:
    """Score the saved models on another labelled corpus, into `results/evaluate/`."""
    if others := options.keys() - {*ReadOptions.__annotations__, "workspace", "jobs", "progress"}:
        raise UsageError(f"evaluate takes the models as they are, and no {abbreviate(others)}.")
    return _frames(stages.evaluate(as_names(classifiers), as_options({**options, "test": path})))


def replicate(**options: Unpack[Keywords]) -> DataFrames:
    """Rerun Pang et al.'s 2002 table on their data, into `results/replicate/`."""
    return _frames(stages.replicate(as_options(options)))


def _frames(finished: stages.Finished) -> DataFrames:
    finished.raise_failures()
    tables = finished.tables.items()
    return {name: pd.DataFrame(table.rows, columns=table.columns) for name, table in tables}
