"""The commands for studies. Each imports its stage when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from harness.cli.app import Classifiers, app, checked
from harness.cli.console import progress
from harness.cli.flags import shared_flags
from harness.pipeline.options import Options
from harness.reading.options import ReadOptions


@app.command()
@shared_flags(without=("test", "split"))
def cv(
    options: Options,
    classifiers: Classifiers = None,
    folds: Annotated[int, typer.Option(metavar="N", help="How many folds.")] = 10,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", help="Shuffle the folds, and do so this many times.")
    ] = None,
) -> None:
    """Cross-validate classifiers, into results/cv/."""
    names = checked(classifiers, options)
    from harness.cli.display import show_finished
    from harness.pipeline import stages

    with progress("Cross-validating") as options["progress"]:
        finished = stages.cross_validate(names, folds, repeats, options)
    show_finished(finished)


@app.command()
@shared_flags(without=("test", "split", "hide_test", "replace", "metric"))
def replicate(options: Options) -> None:
    """Reproduce Pang et al.'s 2002 table on polarity-v1, into results/replicate/."""
    from harness.cli.display import show_finished
    from harness.pipeline import stages

    with progress("Replicating") as options["progress"]:
        finished = stages.replicate(options)
    show_finished(finished)


@app.command()
@shared_flags()
def curve(
    options: Options,
    classifiers: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLASSIFIER", help="Default: unigrams, optimized and your own."),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many samples of each size.")] = 3,
) -> None:
    """Measure accuracy against training size, into results/curve/."""
    names = checked(classifiers, options)
    from harness.cli.display import show_finished
    from harness.pipeline import stages

    with progress("Training on samples") as options["progress"]:
        finished = stages.curve(names, seeds, options)
    show_finished(finished)


@app.command()
@shared_flags()
def ablate(
    options: Options,
    classifiers: Annotated[list[str], typer.Argument(metavar="CLASSIFIER")],
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Score in so many folds, not on validation.")
    ] = None,
) -> None:
    """Leave out each part of a classifier in turn, into results/ablate/."""
    names = checked(classifiers, options)
    from harness.cli.display import show_finished
    from harness.pipeline import stages

    with progress("Leaving parts out") as options["progress"]:
        finished = stages.ablate(names, folds, options)
    show_finished(finished)


@app.command()
@shared_flags(*ReadOptions.__annotations__, "workspace", "jobs")
def evaluate(
    options: Options,
    path: Annotated[str, typer.Argument(metavar="PATH_OR_NAME", help="Labelled reviews.")],
    classifiers: Annotated[
        list[str] | None, typer.Argument(metavar="CLASSIFIER", help="Default: all that are saved.")
    ] = None,
) -> None:
    """Score the saved models on another corpus, into results/evaluate/."""
    from harness.cli.display import show_finished
    from harness.pipeline import stages

    options["test"] = path
    with progress("Scoring") as options["progress"]:
        finished = stages.evaluate(classifiers or [], options)
    show_finished(finished)
