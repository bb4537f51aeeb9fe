"""Runs a study from the command line, with progress, and prints its tables."""

from collections.abc import Sequence
from dataclasses import replace

from harness.cli.console import say
from harness.cli.display import show_report, show_tables
from harness.cli.progress import progress
from harness.commands.run import run_study
from harness.options import Options
from harness.studies.base import Study
from harness.studies.support.experiment import raise_failures


def run_and_show(
    study: Study, classifiers: Sequence[str], options: Options, activity: str, closing: str = ""
) -> None:
    """Run a study and print its tables. Then raise if any classifier failed."""
    with progress(activity) as show_progress:
        run = replace(options.run, progress=show_progress)
        finished = run_study(study, classifiers, replace(options, run=run))
    if study.writes_report:
        show_report(finished.tables, finished.folder)
    else:
        show_tables(finished.tables)
    if closing:
        say(f"\n{closing}")
    raise_failures(finished.failures)
