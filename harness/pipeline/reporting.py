"""`report`: tables and reports, from what was saved."""

from harness.corpus.reviews import decode
from harness.errors import HarnessError
from harness.report.build import build_report
from harness.report.run import Run
from harness.report.table import Tables
from harness.results import CROSS_VALIDATION, MAIN, REPLICATION, Results
from harness.workspace import Workspace


def write_report(workspace: Workspace, folder: str) -> Tables:
    results = Results.read(workspace.root, folder)
    if not results.scored:
        raise HarnessError(f"There are no current results in {workspace.root}. Run `run-all`.")
    results.load_predictions(workspace.root)
    notes = workspace.root / "notes.md"
    run = Run(
        results,
        workspace.root / folder,
        notes=decode(notes.read_bytes(), notes.name) if folder == MAIN and notes.exists() else "",
        is_edited=not workspace.is_intact(f"{folder}/predictions.csv"),
    )
    tables, files = build_report(run)
    for path in workspace.written(f"{folder}/tables") + workspace.written(f"{folder}/plots"):
        workspace.discard(path)
    for name, content in files.items():
        workspace.stage(f"{folder}/{name}", content)
    workspace.commit()
    return tables


def write_reports(workspace: Workspace) -> dict[str, Tables]:
    """For each results folder that has any."""
    folders = (MAIN, CROSS_VALIDATION, REPLICATION)
    present = [folder for folder in folders if Results.read(workspace.root, folder).scored]
    return {folder: write_report(workspace, folder) for folder in present or [MAIN]}
