"""Runs any study: reads its corpus, does its work, saves its results and writes its report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.bookkeeping.transaction import Transaction
from harness.commands import handed_in
from harness.commands.report import has_main_page, refresh_pages, short_paths, write_page
from harness.options import Options
from harness.report.page import import_libraries
from harness.report.tables.table import Tables
from harness.results.files import read_results
from harness.results.schema import RESULTS
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.overview import OVERVIEW_FOLDER
from harness.studies.registry import saved_studies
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
        if study.uses_saved_models:
            handed_in.refuse_without_models(workspace)
        handed_in.set_aside(workspace)
        selection = ClassifierSelection(workspace.root, classifiers, study.takes_files)
        if study.trains and study.takes_classifiers:
            selection.check()
        had_main_page = has_main_page(workspace)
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
        had_main_page &= bool(read_results(workspace.root, RESULTS).scored)

        paths = short_paths(workspace)
        run = study.for_report(paths.results(results), workspace.root)
        if study.writes_report:
            page = page or study.page(run)
            earlier = study.page_files(workspace)
            write_page(workspace, study.folder, page, earlier, had_main_page)
        tables = page.tables if page else study.headline_tables(run)
        if study.writes_report:
            tables |= _refresh_linked_pages(workspace, study, had_main_page)
        handed_in.compare(workspace, study.folder, tables)
    _restore_names(tables, {paths.name(name): name for name in results.records})
    return Finished(tables, workspace.root / study.folder, experiment.failures)


def _refresh_linked_pages(workspace: Workspace, study: Study, had_main_page: bool) -> Tables:
    """Rebuild the pages that link to a study's new page. Returns the tables of any overview."""
    if study.uses_saved_models:
        written = refresh_pages(workspace, lambda other: other.is_on_overview)
        return written.get(OVERVIEW_FOLDER, {})
    if study.folder != RESULTS and had_main_page:
        refresh_pages(workspace, lambda other: other.folder == RESULTS)
    elif study.folder == RESULTS and not had_main_page and len(saved_studies(workspace)) > 1:
        refresh_pages(workspace, lambda _: True)
    return {}


def _restore_names(tables: Tables, as_typed: dict[str, str]) -> None:
    """Programs look classifiers up by the names that they gave, and not by shortened ones."""
    for table in tables.values():
        for row in table.rows:
            for column in row.keys() & {"classifier", "first", "second", "against"}:
                row[column] = as_typed.get(row[column], row[column])
