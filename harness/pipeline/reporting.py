"""`report`: tables and reports, from what was saved and is still current."""

from harness.errors import HarnessError
from harness.pipeline.folders import results_folders
from harness.pipeline.freshness import Freshness, warn_of_stale
from harness.pipeline.sharing import ShortPaths
from harness.reading.decoding import decode
from harness.report.build import build_overview, build_report
from harness.report.run import Run
from harness.report.table import Tables
from harness.results import EVALUATION, MAIN, Results
from harness.workspace import Workspace


def stage_report(workspace: Workspace, results: Results, paths: ShortPaths) -> Tables:
    """Stage one folder's report, with its tables and plots."""
    folder, notes_file = results.folder, workspace.root / "notes.md"
    notes = ""
    if folder == MAIN and notes_file.exists():
        notes = decode(notes_file.read_bytes(), notes_file.name)
    tables, files = build_report(Run(paths.results(results), workspace.root / folder, notes))
    for path in workspace.written(f"{folder}/tables") + workspace.written(f"{folder}/plots"):
        workspace.discard(path)
    for name, content in files.items():
        workspace.stage(f"{folder}/{name}", content)
    return tables


def results_to_report(workspace: Workspace, freshness: Freshness) -> list[Results]:
    """The folders that have current scores. Pages that show stale ones are removed."""
    all_results = [freshness.results(folder) for folder in results_folders(workspace)]
    for results in all_results:
        warn_of_stale(results)
        for path in freshness.outdated_pages(results):
            workspace.discard(path)
    current = [results for results in all_results if results.scored]
    if not current:
        workspace.commit()
        raise HarnessError(f"There are no current results in {workspace.root}. Run `run-all`.")
    return current


def stage_reports(
    workspace: Workspace, current: list[Results], paths: ShortPaths
) -> dict[str, Tables]:
    """Stage these folders' reports. Returns the tables by folder."""
    tables = {results.folder: stage_report(workspace, results, paths) for results in current}
    if overview := stage_overview(workspace, current, paths):
        tables[EVALUATION] = overview
    return tables


def stage_overview(workspace: Workspace, current: list[Results], paths: ShortPaths) -> Tables:
    """Stage the page that sets all evaluated corpora side by side, if there are any."""
    if not any(results.is_evaluation for results in current):
        return {}
    shown = [results for results in current if results.is_evaluation or results.folder == MAIN]
    tables, files = build_overview(
        [Run(paths.results(r), workspace.root / r.folder) for r in shown]
    )
    for name, content in files.items():
        workspace.stage(f"{EVALUATION}/{name}", content)
    return tables


def write_reports(workspace: Workspace) -> dict[str, Tables]:
    """Rebuild the report of each folder that has current scores. Returns the tables by folder."""
    current = results_to_report(workspace, Freshness.of(workspace))
    tables = stage_reports(workspace, current, ShortPaths(current))
    workspace.commit()
    return tables
