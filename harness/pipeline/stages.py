"""What the commands that train or report do, for the command line and the Python API alike."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from harness.pipeline import evaluating, folded, holdout, recording, studies
from harness.pipeline.freshness import Freshness
from harness.pipeline.options import Options, open_workspace
from harness.pipeline.recording import Failures
from harness.pipeline.sharing import ShortPaths
from harness.report.run import Run
from harness.report.table import Tables
from harness.report.tables import headline_tables
from harness.results import Results
from harness.workspace import Workspace


class Finished(NamedTuple):
    """A run's tables, the folder that they belong to, and the classifiers that failed."""

    tables: Tables
    folder: Path
    failures: Failures

    def raise_failures(self) -> None:
        """Raise if any classifier failed. The others' results are saved by now."""
        recording.raise_failures(self.failures)


def train(names: Sequence[str], options: Options) -> Finished:
    """Train and score classifiers, without writing a report."""
    with open_workspace(options) as workspace:
        results, failures = holdout.train(workspace, names, options, runs_defaults=False)
    folder = workspace.root / results.folder
    return Finished(headline_tables(Run(results, folder)), folder, failures)


def run_all(names: Sequence[str], options: Options) -> Finished:
    """Train and score classifiers, and write the report."""
    with open_workspace(options) as workspace:
        trained = holdout.train(
            workspace, names, options, runs_defaults=True, meanwhile=_import_report_code
        )
        return _reported(workspace, *trained)


def cross_validate(
    names: Sequence[str], folds: int, repeats: int | None, options: Options
) -> Finished:
    """Cross-validate classifiers, and write that report."""
    with open_workspace(options) as workspace:
        done = folded.cross_validate(workspace, names, folds, repeats, options)
        return _reported(workspace, *done)


def curve(names: Sequence[str], seeds: int, options: Options) -> Finished:
    """Measure accuracy against training size, and write that report."""
    with open_workspace(options) as workspace:
        return _reported(workspace, *studies.learning_curves(workspace, names, seeds, options))


def ablate(names: Sequence[str], folds: int | None, options: Options) -> Finished:
    """Leave out each part of some classifiers in turn, and write that report."""
    with open_workspace(options) as workspace:
        return _reported(workspace, *studies.ablate(workspace, names, folds, options))


def evaluate(names: Sequence[str], options: Options) -> Finished:
    """Score the saved models on the corpus `test`, and set it beside those scored before."""
    from harness.pipeline import reporting

    with open_workspace(options) as workspace:
        finished = _reported(workspace, *evaluating.evaluate(workspace, names, options))
        current = reporting.results_to_report(workspace, Freshness.of(workspace))
        finished.tables.update(reporting.stage_overview(workspace, current, ShortPaths(current)))
        workspace.commit()
    return finished


def replicate(options: Options) -> Finished:
    """Rerun Pang et al.'s table, and write that report."""
    with open_workspace(options) as workspace:
        return _reported(workspace, *folded.replicate(workspace, options))


def _import_report_code() -> None:
    import_module("harness.pipeline.reporting")


def _reported(workspace: Workspace, results: Results, failures: Failures) -> Finished:
    from harness.pipeline.reporting import stage_report  # slow to import, and `train` needs none

    paths = ShortPaths([results])
    tables = stage_report(workspace, results, paths)
    workspace.commit()
    # Programs look classifiers up by the names that they gave.
    as_typed = {paths.name(name): name for name in results.records}
    for table in tables.values():
        for row in table.rows:
            if "classifier" in row:
                row["classifier"] = as_typed.get(row["classifier"], row["classifier"])
    return Finished(tables, workspace.root / results.folder, failures)
