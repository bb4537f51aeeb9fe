"""The Python API. Each function does what the command of its name does, and returns the tables."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from harness.pipeline import folded, holdout
from harness.pipeline.options import Options, open_workspace
from harness.pipeline.reporting import write_report
from harness.report.table import Tables
from harness.results import CROSS_VALIDATION, MAIN, REPLICATION

DataFrames = dict[str, pd.DataFrame]


def run_all(classifiers: str | Sequence[str] = (), **options: Unpack[Options]) -> DataFrames:
    """Features, training and the report. The options are the command's flags."""
    with open_workspace(options) as workspace:
        holdout.train(workspace, _names(classifiers), options)
        return _frames(write_report(workspace, MAIN))


def cross_validate(
    classifiers: str | Sequence[str] = (), folds: int = 10, **options: Unpack[Options]
) -> DataFrames:
    """Cross-validation, into `results/cv/`."""
    with open_workspace(options) as workspace:
        folded.cross_validate(workspace, _names(classifiers), folds, options)
        return _frames(write_report(workspace, CROSS_VALIDATION))


def replicate(**options: Unpack[Options]) -> DataFrames:
    """Pang et al.'s 2002 table on their data, into `results/replicate/`."""
    with open_workspace(options) as workspace:
        folded.replicate(workspace, options)
        return _frames(write_report(workspace, REPLICATION))


def _names(classifiers: str | Sequence[str]) -> Sequence[str]:
    return [classifiers] if isinstance(classifiers, str) else classifiers


def _frames(tables: Tables) -> DataFrames:
    return {name: pd.DataFrame(table.rows, columns=table.columns) for name, table in tables.items()}
