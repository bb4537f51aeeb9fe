"""`remove`: takes classifiers and their files out of a workspace."""

import logging
from collections.abc import Sequence

from harness.bookkeeping.freshness import Freshness
from harness.bookkeeping.hidden_test import stage_history
from harness.bookkeeping.transaction import stage_results
from harness.classifier_id import ClassifierId
from harness.classifiers.config.definitions import EXPERIMENTS_FILE, Experiments
from harness.errors import UsageError, abbreviate
from harness.results.files import read_history
from harness.storage.workspace import Workspace
from harness.studies.registry import saved_studies

log = logging.getLogger(__name__)


def remove(workspace: Workspace, names: Sequence[str]) -> None:
    """Remove these classifiers' results, models and feature files, and the pages that show them."""
    freshness = Freshness(workspace, None)
    saved = [(s, freshness.results(s)) for s in saved_studies(workspace) if s.takes_classifiers]
    present = {name: None for _, results in saved for name in results.records | results.untrained}
    if unknown := [name for name in names if name not in present]:
        known = f"It has: {abbreviate(present, 30)}." if present else "It has no results."
        raise UsageError(f"This workspace has no {abbreviate(unknown)}. {known}")
    stage_history(workspace, read_history(workspace.root))  # an older run.json may hold it
    for study, results in saved:
        records = [*results.records.items(), *results.untrained.items()]
        found = [(n, r) for n, r in records if n in names or ClassifierId.parse(n).whole in names]
        for name, record in found:
            results.remove(name)
            workspace.discard_all(record.files)
        if found:
            workspace.discard_all(freshness.outdated_files(study, results))
            workspace.discard_all(freshness.outdated_pages(study, results))
            stage_results(workspace, study, results)
    workspace.commit()
    log.info("Removed %s. `harness report` writes the report on the rest.", abbreviate(names, 30))
    if defined := [name for name in names if name in Experiments.read(workspace.root).tables]:
        log.warning(
            "%s still has %s, which `run-all` would run.", EXPERIMENTS_FILE, abbreviate(defined)
        )
