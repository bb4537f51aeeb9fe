"""`report`: rebuilds the tables and reports from the saved results that are not stale."""

import posixpath
from collections.abc import Callable, Sequence

from harness.bookkeeping.freshness import Freshness, warn_of_stale
from harness.commands import handed_in
from harness.errors import HarnessError
from harness.report.page import FINDING, LATEX, Link, Page
from harness.report.tables.table import Tables
from harness.results.files import read_results
from harness.results.redaction import ShortPaths
from harness.results.schema import RESULTS, Results
from harness.storage.workspace import Workspace, read_json
from harness.studies.base import Study
from harness.studies.holdout import Holdout
from harness.studies.overview import OVERVIEW_FOLDER, overview_files, overview_page, side_by_side
from harness.studies.registry import saved_studies

Current = list[tuple[Study, Results]]  # the studies that have scores to show


def write_reports(workspace: Workspace, with_latex: bool = False) -> dict[str, Tables]:
    """Rebuild the report of each study that has current scores. Returns the tables by folder."""
    current = current_results(workspace, Freshness.of(workspace))
    return write_pages(workspace, current, short_paths(workspace), with_latex)


def refresh_pages(workspace: Workspace, is_wanted: Callable[[Study], bool]) -> dict[str, Tables]:
    """Rebuild the reports of some studies, since what they link to has changed."""
    freshness = Freshness.of(workspace)
    saved = [(s, freshness.results(s)) for s in saved_studies(workspace) if is_wanted(s)]
    current = [(study, results) for study, results in saved if results.scored]
    return write_pages(workspace, current, short_paths(workspace))


def current_results(workspace: Workspace, freshness: Freshness) -> Current:
    """The studies that have current scores. Pages that show stale ones are discarded."""
    handed_in.refuse_without_models(workspace)
    current = []
    for study in saved_studies(workspace):
        results = freshness.results(study)
        warn_of_stale(results)
        workspace.discard_all(freshness.outdated_pages(study, results))
        if results.scored:
            current.append((study, results))
    if not current:
        workspace.commit()
        raise HarnessError(f"There are no current results in {workspace.root}. Run `run-all`.")
    return current


def short_paths(workspace: Workspace, others: Sequence[str] = ()) -> ShortPaths:
    """Short paths that tell apart the files of all of a workspace's studies."""
    saved = [read_results(workspace.root, study.folder) for study in saved_studies(workspace)]
    return ShortPaths(saved, others)


def write_pages(
    workspace: Workspace, current: Current, paths: ShortPaths, with_latex: bool = False
) -> dict[str, Tables]:
    """Write these studies' reports, and the overview of any corpora. Returns tables by folder."""
    runs = [(study, study.for_report(paths.results(r), workspace.root)) for study, r in current]
    pages = {study.folder: (study.page(run), study.page_files(workspace)) for study, run in runs}
    tables = {folder: page.tables for folder, (page, _) in pages.items()}
    if overview := overview_page(runs):
        pages[OVERVIEW_FOLDER] = overview, overview_files(workspace)
        tables[OVERVIEW_FOLDER] = overview.tables | {
            "side_by_side": side_by_side(overview.tables["corpora"])
        }
    has_main = RESULTS in pages or has_main_page(workspace)
    for folder in reversed(pages):  # the main page comes last, since it lists the others
        write_page(workspace, folder, *pages[folder], has_main, with_latex)
    workspace.commit()
    return tables


def has_main_page(workspace: Workspace) -> bool:
    """Whether the report of `run-all` has been written."""
    return f"{RESULTS}/report.html" in Holdout().page_files(workspace)


def write_page(
    workspace: Workspace,
    folder: str,
    page: Page,
    earlier: list[str],
    has_main: bool,
    with_latex: bool = False,
) -> None:
    """Write a page's files in a folder, in place of the files of the earlier page."""
    if folder == RESULTS:
        page.studies = _links_to_studies(workspace)
    elif has_main:
        page.back = Link(posixpath.relpath(RESULTS, folder), "The main report")
    files = page.files()
    if with_latex or any(path.startswith(f"{folder}/{LATEX}/") for path in earlier):
        files |= page.latex_files()
    workspace.discard_all(earlier)
    for name, content in files.items():
        workspace.stage(f"{folder}/{name}", content)
    workspace.commit()


def _links_to_studies(workspace: Workspace) -> list[Link]:
    folders = [study.folder for study in saved_studies(workspace) if study.folder != RESULTS]
    return [
        Link(posixpath.relpath(folder, RESULTS), **read_json(workspace.root / folder / FINDING))
        for folder in folders
        if workspace.is_intact(f"{folder}/{FINDING}")
    ]
