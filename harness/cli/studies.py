"""The commands for studies. Each imports its study when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from harness.cli.app import STUDIES, Classifiers, app, checked
from harness.cli.flags import shared_flags
from harness.defaults import CURVE_SEEDS, FOLDS
from harness.options import Options, ReadOptions, declarations


@app.command(rich_help_panel=STUDIES)
@shared_flags()
def cv(
    options: Options,
    classifiers: Classifiers = None,
    folds: Annotated[int, typer.Option(metavar="N", help="How many folds.")] = FOLDS,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", help="Shuffle the folds, and do so this many times.")
    ] = None,
) -> None:
    """Cross-validate classifiers, into results/cv/."""
    names = checked(classifiers, options)
    from harness.cli.running import run_and_show
    from harness.studies.cross_validation import CrossValidation

    run_and_show(CrossValidation(folds, repeats), names, options, "Cross-validating")


@app.command(rich_help_panel=STUDIES)
@shared_flags(without=("test", "split", "hide_test", "replace", "metric"))
def replicate(options: Options) -> None:
    """Reproduce Pang et al.'s 2002 table on polarity-v1, into results/replicate/."""
    from harness.cli.running import run_and_show
    from harness.studies.replication import Replication

    run_and_show(Replication.of(options.data), [], options, "Replicating")


@app.command(rich_help_panel=STUDIES)
@shared_flags()
def curve(
    options: Options,
    classifiers: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLASSIFIER", help="Default: unigrams, optimized and your own."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="How many samples of each size.")
    ] = CURVE_SEEDS,
) -> None:
    """Measure accuracy against training size, into results/curve/."""
    names = checked(classifiers, options)
    from harness.cli.running import run_and_show
    from harness.studies.curve import LearningCurve

    run_and_show(LearningCurve(seeds), names, options, "Training on samples")


@app.command(rich_help_panel=STUDIES)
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
    from harness.cli.running import run_and_show
    from harness.studies.ablation import Ablation

    run_and_show(Ablation(folds), names, options, "Leaving parts out")


@app.command(rich_help_panel=STUDIES)
@shared_flags(*declarations(ReadOptions), "workspace", "jobs")
def evaluate(
    options: Options,
    path: Annotated[
        str, typer.Argument(metavar="PATH_OR_NAME", help="The labelled reviews to score.")
    ],
    classifiers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CLASSIFIER",
            help="A saved model's name, or a file. Default: all that are saved.",
        ),
    ] = None,
) -> None:
    """Score the saved models on another corpus, into results/evaluate/."""
    from harness.cli.running import run_and_show
    from harness.studies.transfer import Transfer

    study = Transfer(Options.of({"test": path}).data["test"], options.reading)
    run_and_show(study, classifiers or [], options, "Scoring")
