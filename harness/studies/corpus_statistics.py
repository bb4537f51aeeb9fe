"""`stats`: the corpus in numbers, before and after cleaning."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from harness.arrays import Array
from harness.classifiers.config.settings import configured, settings_of
from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset
from harness.corpus.reviews import Reviews
from harness.defaults import CLEANING_STEPS
from harness.errors import HarnessError, UsageError
from harness.features.cleaning import Cleaning
from harness.features.terms import Terms
from harness.features.traits import traits_of
from harness.report import plots
from harness.report.page import Page
from harness.report.run import Run, name_of_corpus
from harness.report.statistics import percent
from harness.report.tables.table import Row, Table
from harness.results.files import RUN
from harness.results.redaction import ShortPaths
from harness.results.schema import Results
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment
from harness.text.tokens import Tokens

_COMMONEST, _BINS = 10, 12


@dataclass(frozen=True)
class CorpusStatistics(Study):
    """Counts the corpus's words and lengths. It saves its page, and no scores."""

    steps: str = CLEANING_STEPS  # of cleaning

    command = "stats"
    home = "results/stats"
    trains = False
    pools_test = True
    takes_classifiers = False

    def __post_init__(self) -> None:
        _cleaning(self.steps)

    @property
    def design(self) -> dict[str, int]:
        return {}

    def result_files(self, results: Results) -> dict[str, str]:
        return {}

    def page_files(self, workspace: Workspace) -> list[str]:
        return [path for path in workspace.written(self.folder) if not path.endswith(RUN)]

    def partition(self, dataset: Dataset) -> Corpus:
        if dataset.format.holds_vectors:
            raise UsageError(
                "`stats` counts words. For a file in SVMlight's format, use `inspect`."
            )
        return dataset.pooled("these statistics")

    def run(self, experiment: Experiment) -> Page:
        cleaning = _cleaning(self.steps)
        reviews = experiment.corpus.parts["all"]
        collection, has_spaces = (
            reviews.documents.collection,
            traits_of(reviews.documents).has_spaces,
        )
        stages = {"before": collection.tokens, "after": Terms(cleaning=cleaning).tokens(collection)}
        lengths = {stage: np.diff(tokens.documents) for stage, tokens in stages.items()}
        before, after = (_figures(tokens, has_spaces) for tokens in stages.values())
        by_stage = [_commonest(tokens, stage) for stage, tokens in stages.items()]
        corpus = ShortPaths([experiment.results]).path(experiment.results.options.corpus)
        page = Page("statistics", "The corpus in numbers", name_of_corpus(corpus), tables_folder="")
        page.tables = {
            "corpus": Table.of(
                {"measure": m, "before": before[m], "after": after[m]} for m in before
            ),
            "classes": _class_balance(reviews),
            "commonest": Table.of(a | b for a, b in zip_longest(*by_stage, fillvalue={})),
            "lengths": _histogram(lengths),
        }
        page.plots["lengths.svg"] = plots.lengths(lengths)
        page.context = {"results": experiment.results, "cleaning": cleaning.describe()}
        page.context["has_spaces"] = has_spaces
        largest = max(page.tables["classes"].rows, key=lambda row: row["reviews"])
        page.finding = [
            f"The {len(reviews):,} labelled reviews have {before['mean length']:.0f} tokens on "
            f"average, and the largest class, {largest['class']}, has {largest['share']:.0f}% of "
            "them."
        ]
        return page

    def page(self, run: Run) -> Page:
        raise HarnessError("The statistics cannot be rebuilt from results/. Run `stats` again.")


def _cleaning(steps: str) -> Cleaning:
    settings, values = settings_of(Cleaning()), {}
    for step in steps.split(","):
        name, _, value = step.strip().partition("=")
        if name not in settings:
            raise UsageError(
                f"There is no cleaning step {name!r}. There are: {', '.join(settings)}."
            )
        values[name] = settings[name].parse(name, value or "true")
    return configured(Cleaning(), values)


def _figures(tokens: Tokens, has_spaces: bool) -> dict[str, Any]:
    lengths = np.diff(tokens.documents)
    return {
        "reviews": len(lengths),
        "sentences": int(np.count_nonzero(np.diff(tokens.sentences))),
        "tokens": len(tokens),
        "distinct words" if has_spaces else "distinct tokens": int(
            np.count_nonzero(np.bincount(tokens.words.ids))
        ),
        "mean length": round(float(lengths.mean()), 2),
        "standard deviation": round(float(lengths.std()), 2),
        "70th percentile": round(np.percentile(lengths, 70)),
        "90th percentile": round(np.percentile(lengths, 90)),
        "maximum": int(lengths.max()),
    }


def _class_balance(reviews: Reviews) -> Table:
    sizes = zip(reviews.classes.names, reviews.class_sizes.tolist())
    rows = (
        {"class": n, "reviews": size, "share": percent(size, len(reviews))} for n, size in sizes
    )
    return Table.of(rows).headed({"share": "share (%)"})


def _commonest(tokens: Tokens, stage: str) -> list[Row]:
    counts = np.bincount(tokens.words.ids)
    order = np.argsort(-counts, kind="stable")[:_COMMONEST]
    names = tokens.words.names
    return [{stage: names[n], f"count_{stage}": int(counts[n])} for n in order if counts[n]]


def _histogram(lengths: dict[str, Array]) -> Table:
    width = int(lengths["before"].max()) // _BINS + 1
    counts = {s: np.bincount(sizes // width, minlength=_BINS) for s, sizes in lengths.items()}
    rows = []
    for number in range(_BINS):
        row: Row = {"length": f"{number * width} to {(number + 1) * width - 1}"}
        rows.append(row | {stage: int(counts[stage][number]) for stage in counts})
    return Table.of(rows)
