"""The everyday commands. Each imports its code when it runs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from harness.cli.app import COURSES, EVERYDAY, STUDIES, Classifiers, app, checked
from harness.cli.console import say, write
from harness.cli.flags import shared_flags
from harness.defaults import CLEANING_STEPS
from harness.errors import UsageError
from harness.options import Options


@app.command("run-all", rich_help_panel=EVERYDAY)
@shared_flags()
def run_all(options: Options, classifiers: Classifiers = None) -> None:
    """Everything: set-up, features, training and the report."""
    names = checked(classifiers, options)
    from harness.cli.running import run_and_show
    from harness.studies.holdout import Holdout

    run_and_show(Holdout(), names, options, "Training")


@app.command(rich_help_panel=COURSES)
@shared_flags(without=("scheduler", "metric"))
def features(
    options: Options,
    sets: Annotated[
        list[str] | None,
        typer.Argument(metavar="SET", help="Default: the five fixed sets."),
    ] = None,
) -> None:
    """Write the splits and the SVMlight feature files."""
    names = checked(sets, options)
    from harness.cli.running import run_and_show
    from harness.studies.holdout import FeatureFiles

    run_and_show(FeatureFiles(), names, options, "Features")


@app.command(rich_help_panel=EVERYDAY)
@shared_flags()
def train(options: Options, classifiers: Classifiers = None) -> None:
    """Train and score classifiers, up to predictions.csv."""
    names = checked(classifiers, options)
    from harness.cli.running import run_and_show
    from harness.studies.holdout import HoldoutTraining

    closing = "`harness report` writes the report on these results."
    run_and_show(HoldoutTraining(), names, options, "Training", closing)


@app.command(rich_help_panel=EVERYDAY)
@shared_flags("workspace")
def report(
    options: Options,
    style: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="Any tabulate format. latex also writes a file for each table and plot.",
        ),
    ] = "simple",
) -> None:
    """Rebuild the tables and reports from what was saved."""
    from harness.cli.display import show_report
    from harness.commands.report import write_reports
    from harness.report.tables.table import check_format
    from harness.storage.workspace import Workspace

    check_format(style)
    with Workspace.open(options.run.workspace) as workspace:
        for folder, tables in write_reports(workspace, style == "latex").items():
            show_report(tables, workspace.root / folder, style)


@app.command(rich_help_panel=COURSES)
@shared_flags("workspace")
def inspect(
    options: Options,
    target: Annotated[str, typer.Argument(metavar="SET_OR_FILE")],
    doc: Annotated[
        str | None, typer.Option(metavar="ID", help="The review to show. Default: the first.")
    ] = None,
    dense: Annotated[
        bool, typer.Option("--dense", help="Print only that review, as one row of all its values.")
    ] = False,
) -> None:
    """Show a feature file in words."""
    from harness.cli.display import show_dense, show_inspection
    from harness.commands.inspect import inspect

    inspection = inspect(target, doc, options.run.workspace)
    (show_dense if dense else show_inspection)(inspection)


@app.command(rich_help_panel=EVERYDAY)
@shared_flags(
    *("text_column", "id_column", "where", "header", "separator", "quoting", "encoding"),
    *("positive", "negative", "workspace", "jobs"),
)
def predict(
    options: Options,
    path: Annotated[
        str,
        typer.Argument(metavar="PATH_OR_-", help="A file, folder or table; - reads a text a line."),
    ],
    model: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="Default: optimized.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the terms behind each score.")
    ] = False,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add each class's probability.")
    ] = False,
    lines: Annotated[
        bool, typer.Option("--lines", help="A text file holds one text a line.")
    ] = False,
    like: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Copy this sample submission's form.")
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the input's other columns in the output.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Write a .csv, .tsv, .jsonl or .parquet file."),
    ] = None,
) -> None:
    """Label new text, as CSV on standard output or into a file."""
    if like and (explain or probabilities or keep):
        raise UsageError("--like leaves no column for --explain, --probabilities or --keep.")
    from harness.commands.predict import Request, predict

    source = sys.stdin.buffer if path == "-" else Path(path)
    request = Request(lines, explain, probabilities, keep, like, output and output.expanduser())
    predict(source, model, options, request, sys.stdout.buffer)


@app.command(rich_help_panel=STUDIES)
@shared_flags(without=("test", "split", "jobs", "scheduler", "metric"))
def stats(
    options: Options,
    clean: Annotated[
        str,
        typer.Option(metavar="STEPS", help="Any of letters_only, drop_stop_words and tweets."),
    ] = CLEANING_STEPS,
) -> None:
    """Describe the corpus, before and after cleaning."""
    from harness.cli.display import show_statistics
    from harness.commands.run import run_study
    from harness.studies.corpus_statistics import CorpusStatistics

    finished = run_study(CorpusStatistics(clean), [], options)
    show_statistics(finished.tables)
    say(f"Before and after {clean}. The page is {finished.folder / 'report.html'}")


@app.command(rich_help_panel=EVERYDAY)
@shared_flags("workspace")
def remove(
    options: Options, classifiers: Annotated[list[str], typer.Argument(metavar="CLASSIFIER")]
) -> None:
    """Take classifiers and their files out of the workspace."""
    from harness.commands.remove import remove
    from harness.storage.workspace import Workspace

    with Workspace.open(options.run.workspace) as workspace:
        remove(workspace, classifiers)


@app.command(rich_help_panel=COURSES)
@shared_flags("workspace")
def bundle(
    options: Options,
    add: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Pack this file or folder too.")
    ] = None,
) -> None:
    """Write one zip to hand in: the source, one feature file and the report."""
    from harness.commands.bundle import bundle
    from harness.storage.workspace import Workspace

    with Workspace.open(options.run.workspace) as workspace:
        write(f"{bundle(workspace, add or [])}\n")
