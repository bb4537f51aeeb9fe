"""The program itself, and the argument that most commands share."""

from itertools import filterfalse
from typing import Annotated

import typer

from harness.classifier_id import is_file_name
from harness.classifiers.config.definitions import Experiments
from harness.cli.console import write
from harness.options import Options
from harness.version import __version__

EVERYDAY, STUDIES, COURSES = "Everyday commands", "Studies", "For courses"

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def checked(names: list[str] | None, options: Options) -> list[str]:
    """The names, once they are known to stand for something. This needs no slow import."""
    experiments = Experiments.read(options.run.workspace)
    for name in filterfalse(is_file_name, names or ()):
        experiments.define(name)
    return names or []


Classifiers = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="CLASSIFIER",
        help="Such as unigrams, unigrams+adjectives:c=0.1, knn:k=1/3/5, or a name in "
        "experiments.toml. train and run-all also take a saved model's file, or a table of "
        "another system's answers. Default: baseline, the six sets and those names.",
    ),
]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        write(f"harness {__version__}\n")
        raise typer.Exit


@app.callback()
def _harness(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Sentiment classification with SVMlight. Start with: harness run-all"""
