"""The Python API. Each function does what the command of its name does, and returns the tables."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from harness.pipeline import stages
from harness.pipeline.arguments import Keywords, as_count, as_names, as_options

DataFrames = dict[str, pd.DataFrame]


def run_all(classifiers: str | Sequence[str] = (), **options: Unpack[Keywords]) -> DataFrames:
    """Write the feature files, train, and write the report. The options are the command's flags."""
    return _frames(stages.run_all(as_names(classifiers), as_options(options)))


def cross_validate(
    classifiers: str | Sequence[str] = (), folds: int = 10, **options: Unpack[Keywords]
) -> DataFrames:
    """Cross-validate classifiers, into `results/cv/`."""
    return _frames(
        stages.cross_validate(as_names(classifiers), as_count("folds", folds), as_options(options))
    )


def replicate(**options: Unpack[Keywords]) -> DataFrames:
    """Rerun Pang et al.'s 2002 table on their data, into `results/replicate/`."""
    return _frames(stages.replicate(as_options(options)))


def _frames(finished: stages.Finished) -> DataFrames:
    finished.raise_failures()
    tables = finished.tables.items()
    return {name: pd.DataFrame(table.rows, columns=table.columns) for name, table in tables}
