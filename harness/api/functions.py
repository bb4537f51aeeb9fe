"""A function for each study. Each does what its command does, and returns the tables.

The examples here use `reviews`, a DataFrame with the columns `text` and `label`.
"""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import pandas as pd

from harness.api.arguments import as_count, as_names, as_options
from harness.api.notebook import DataFrames, progress_bar
from harness.commands.run import run_study
from harness.defaults import CURVE_SEEDS, FOLDS
from harness.errors import UsageError, abbreviate
from harness.options import Options, ReadOptions, declarations
from harness.studies.ablation import Ablation
from harness.studies.base import Study
from harness.studies.cross_validation import CrossValidation
from harness.studies.curve import LearningCurve
from harness.studies.holdout import Holdout
from harness.studies.replication import Replication
from harness.studies.support.experiment import raise_failures
from harness.studies.transfer import Transfer


def run_all(classifiers: str | Sequence[str] = (), **options: Any) -> DataFrames:
    """Write the feature files, train the classifiers, and write the report into `results/`.

    Args:
        classifiers: One name or several, such as `"unigrams:c=0.1"`. The default is the baseline,
            the six feature sets, and the classifiers of experiments.toml.
        **options: The command's flags, with `_` for `-`: `corpus`, `test`, `split`, `seed`,
            `workspace` and so on. `corpus` and `test` take a path or a DataFrame.

    Returns:
        The report's tables, by name.

    Example:
        >>> tables = harness.run_all(["unigrams", "nb"], corpus=reviews)
        >>> tables["accuracy"].classifier.tolist()
        ['unigrams', 'nb']
    """
    return _run(Holdout(), classifiers, as_options(options))


def cross_validate(
    classifiers: str | Sequence[str] = (),
    folds: int = FOLDS,
    repeats: int | None = None,
    **options: Any,
) -> DataFrames:
    """Cross-validate classifiers, and write the report into `results/cv/`.

    Args:
        classifiers: As for `run_all`.
        folds: The number of stratified folds.
        repeats: If given, the folds are shuffled, and the whole is done this many times.
        **options: As for `run_all`.

    Returns:
        The report's tables, by name.

    Example:
        >>> tables = harness.cross_validate("nb", folds=3, corpus=reviews)
        >>> list(tables["folds"].columns)
        ['classifier', '1', '2', '3']
    """
    times = None if repeats is None else as_count("repeats", repeats)
    return _run(CrossValidation(as_count("folds", folds), times), classifiers, as_options(options))


def curve(
    classifiers: str | Sequence[str] = (), seeds: int = CURVE_SEEDS, **options: Any
) -> DataFrames:
    """Measure accuracy against training size, and write the report into `results/curve/`.

    Args:
        classifiers: One name or several. The default is `unigrams`, `optimized` and your own.
        seeds: The number of random samples of each size.
        **options: As for `run_all`.

    Returns:
        The table `curve`, by that name.

    Example:
        >>> harness.curve("nb", corpus=reviews)["curve"].training_reviews.tolist()
        [20, 40, 80]
    """
    return _run(LearningCurve(as_count("seeds", seeds)), classifiers, as_options(options))


def ablate(
    classifiers: str | Sequence[str], folds: int | None = None, **options: Any
) -> DataFrames:
    """Leave out each part of a classifier in turn, and write the report into `results/ablate/`.

    Args:
        classifiers: One or several classifiers with parts, such as `optimized`.
        folds: If given, score in this many folds, and not on the validation split.
        **options: As for `run_all`.

    Returns:
        The table `ablation`, by that name.

    Example:
        >>> sorted(harness.ablate("unigrams+bigrams", corpus=reviews)["ablation"].left_out)
        ['bigrams', 'nothing', 'unigrams']
    """
    count = None if folds is None else as_count("folds", folds)
    return _run(Ablation(count), classifiers, as_options(options))


def evaluate(
    path: str | PathLike[str] | pd.DataFrame, classifiers: str | Sequence[str] = (), **options: Any
) -> DataFrames:
    """Score a workspace's saved models on another corpus, into `results/evaluate/`.

    Args:
        path: The labelled reviews to score.
        classifiers: The names of saved models. The default is all of them.
        **options: `workspace`, `jobs`, and the options that say how `path` is read.

    Returns:
        The report's tables, and `corpora`, which compares all corpora so far.

    Example:
        >>> _ = harness.run_all("nb", corpus=reviews[:60])
        >>> harness.evaluate(reviews[60:])["accuracy"].classifier.tolist()
        ['nb']
    """
    if others := options.keys() - {*declarations(ReadOptions), "workspace", "jobs", "progress"}:
        raise UsageError(f"evaluate takes the models as they are, and no {abbreviate(others)}.")
    given = as_options({**options, "test": path})
    if "test" not in given.data:
        raise UsageError("evaluate needs the path of a corpus, or a DataFrame.")
    return _run(Transfer(given.data["test"], given.reading), classifiers, given)


def replicate(**options: Any) -> DataFrames:
    """Rerun the table of Pang et al. (2002), and write the report into `results/replicate/`.

    Args:
        **options: As for `run_all`. The default `corpus` is theirs, `polarity-v1`.

    Returns:
        The report's tables, by name. `replication` has our figures beside theirs.

    Example:
        >>> table = harness.replicate(corpus=reviews)["replication"]
        >>> sorted(set(table.learner))
        ['me', 'nb', 'svm']
    """
    given = as_options(options)
    return _run(Replication.of(given.data), (), given)


def _run(study: Study, classifiers: object, options: Options) -> DataFrames:
    names = as_names(classifiers)
    run = replace(options.run, progress=options.run.progress or progress_bar())
    finished = run_study(study, names, replace(options, run=run))
    raise_failures(finished.failures)
    return DataFrames(finished.tables, finished.folder / "report.html")
