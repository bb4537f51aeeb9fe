"""`report`: rebuilds the tables and reports from the saved results that are not stale."""

from harness.bookkeeping.freshness import Freshness, warn_of_stale
from harness.errors import HarnessError
from harness.report.page import Page
from harness.report.tables.table import Tables
from harness.results.redaction import ShortPaths
from harness.results.schema import Results
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.overview import OVERVIEW_FOLDER, overview_files, overview_page, side_by_side
from harness.studies.registry import saved_studies

Current = list[tuple[Study, Results]]  # the studies that have scores to show


def write_reports(workspace: Workspace) -> dict[str, Tables]:
    """Rebuild the report of each study that has current scores. Returns the tables by folder."""
    current = current_results(workspace, Freshness.of(workspace))
    tables = stage_reports(workspace, current, ShortPaths([results for _, results in current]))
    workspace.commit()
    return tables


def write_overview(workspace: Workspace) -> Tables:
    """Rebuild only the page that compares all evaluated corpora."""
    current = current_results(workspace, Freshness.of(workspace))
    tables = _stage_overview(workspace, current, ShortPaths([results for _, results in current]))
    workspace.commit()
    return tables


def current_results(workspace: Workspace, freshness: Freshness) -> Current:
    """The studies that have current scores. Pages that show stale ones are discarded."""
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


def stage_reports(workspace: Workspace, current: Current, paths: ShortPaths) -> dict[str, Tables]:
    """Stage these studies' reports. Returns the tables by folder."""
    tables = {}
    for study, results in current:
        page = study.page(study.for_report(paths.results(results), workspace.root))
        stage_page(workspace, study.folder, page, study.page_files(workspace))
        tables[study.folder] = page.tables
    if overview := _stage_overview(workspace, current, paths):
        tables[OVERVIEW_FOLDER] = overview
    return tables


def stage_page(workspace: Workspace, folder: str, page: Page, earlier: list[str]) -> None:
    """Stage a page's files in a folder, in place of the files of the earlier page."""
    workspace.discard_all(earlier)
    for name, content in page.files().items():
        workspace.stage(f"{folder}/{name}", content)


def _stage_overview(workspace: Workspace, current: Current, paths: ShortPaths) -> Tables:
    runs = [(study, study.for_report(paths.results(r), workspace.root)) for study, r in current]
    page = overview_page(runs)
    if page is None:
        return {}
    stage_page(workspace, OVERVIEW_FOLDER, page, overview_files(workspace))
    return page.tables | {"side_by_side": side_by_side(page.tables["corpora"])}
