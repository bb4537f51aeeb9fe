"""Runs any study: reads its corpus, does its work, saves its results and writes its report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.bookkeeping.transaction import Transaction
from harness.commands.report import stage_page, write_overview
from harness.options import Options
from harness.report.page import import_libraries
from harness.report.tables.table import Tables
from harness.results.redaction import ShortPaths
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment, Failures
from harness.studies.support.selection import ClassifierSelection


class Finished(NamedTuple):
    """A run's tables, its folder, and the classifiers that failed. The others' are saved."""

    tables: Tables
    folder: Path
    failures: Failures


def run_study(study: Study, classifiers: Sequence[str], options: Options) -> Finished:
    """Run a study in the workspace that the options name."""
    if not study.uses_workspace_corpus:  # the other data options were for its own corpus
        options = replace(options, data={n: x for n, x in options.data.items() if n == "solver"})
    with Workspace.open(options.run.workspace) as workspace:
        selection = ClassifierSelection(workspace.root, classifiers)
        if study.trains and study.takes_classifiers:
            selection.check()
        transaction = Transaction(workspace, study, options)
        study, results = transaction.study, transaction.results
        experiment = Experiment(
            workspace, transaction.corpus, results, options, selection, transaction.models
        )
        if study.writes_report:
            experiment.deferred.append(import_libraries)
        page = study.run(experiment)
        experiment.do_deferred()
        transaction.commit()

        paths = ShortPaths([results])
        run = study.for_report(paths.results(results), workspace.root)
        if study.writes_report:
            page = page or study.page(run)
            stage_page(workspace, study.folder, page, study.page_files(workspace))
            workspace.commit()
        tables = page.tables if page else study.headline_tables(run)
        if study.uses_saved_models:
            tables |= write_overview(workspace)
    _restore_names(tables, {paths.name(name): name for name in results.records})
    return Finished(tables, workspace.root / study.folder, experiment.failures)


def _restore_names(tables: Tables, as_typed: dict[str, str]) -> None:
    """Programs look classifiers up by the names that they gave, and not by shortened ones."""
    for table in tables.values():
        for row in table.rows:
            if "classifier" in row:
                row["classifier"] = as_typed.get(row["classifier"], row["classifier"])
