"""`remove`: takes classifiers and their files out of a workspace."""

import logging
from collections.abc import Sequence

from harness.classifiers.definitions import EXPERIMENTS_FILE, Experiments
from harness.errors import UsageError, abbreviate
from harness.pipeline.folders import results_folders
from harness.pipeline.freshness import Freshness
from harness.pipeline.saved_source import command_line
from harness.pipeline.updating import stage_results
from harness.results import REPLICATION, whole_and_part
from harness.workspace import Workspace

log = logging.getLogger(__name__)


def remove(workspace: Workspace, names: Sequence[str]) -> None:
    """Remove these classifiers' results, models and feature files, and the pages that show them."""
    freshness = Freshness(workspace, None)
    folders = [freshness.results(folder) for folder in results_folders(workspace)]
    folders = [results for results in folders if results.folder != REPLICATION]
    present = {name: None for r in folders for name in [*r.records, *r.untrained]}
    if unknown := [name for name in names if name not in present]:
        known = f"It has: {abbreviate(present, 30)}." if present else "It has no results."
        raise UsageError(f"This workspace has no {abbreviate(unknown)}. {known}")
    for results in folders:
        records = [*results.records.items(), *results.untrained.items()]
        found = [(n, record) for n, record in records if {n, whole_and_part(n)[0]} & set(names)]
        if not found:
            continue
        for name, _ in found:
            results.remove(name)
        paths = [path for _, record in found for path in record.files]
        for path in paths + freshness.outdated_files(results) + freshness.outdated_pages(results):
            workspace.discard(path)
        results.command = command_line(results)
        stage_results(workspace, results)
    workspace.commit()
    log.info("Removed %s. `harness report` writes the report on the rest.", abbreviate(names, 30))
    if defined := [name for name in names if name in Experiments.read(workspace.root).tables]:
        log.warning(
            "%s still has %s, which `run-all` would run.", EXPERIMENTS_FILE, abbreviate(defined)
        )
