"""`curve`: accuracy against training size. It never uses the test split."""

from collections import defaultdict
from dataclasses import dataclass

from harness import limits
from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset
from harness.corpus.reviews import Reviews
from harness.corpus.splits import nested_order
from harness.defaults import CURVE_SEEDS
from harness.errors import UsageError
from harness.execution.task import Task
from harness.report import plots, sections
from harness.report.page import Page
from harness.report.run import Run
from harness.report.statistics import spread_of
from harness.report.tables.significance import caveats
from harness.report.tables.table import Row, Table
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment

_DEFAULT_CLASSIFIERS = ("unigrams", "optimized")
_MOST_SIZES, _FEWEST_A_CLASS = 6, 10
_TITLE = "Accuracy against training size"


@dataclass(frozen=True)
class LearningCurve(Study):
    """Trains on nested samples of the training reviews, and scores the same held-out ones."""

    seeds: int = CURVE_SEEDS

    command = "curve"
    home = "results/curve"

    def __post_init__(self) -> None:
        if not 1 <= self.seeds <= limits.REPEATS:
            raise UsageError(f"--seeds must be from 1 to {limits.REPEATS}.")

    def partition(self, dataset: Dataset) -> Corpus:
        return dataset.without_test

    def run(self, experiment: Experiment) -> None:
        training, validation = experiment.corpus.parts.values()
        samples = self._samples(training, experiment.results.options.seed)
        metric = experiment.results.metric
        # A search stays inside each sample, so that a small one gets no help from other reviews.
        tasks = [
            Task.of(spec, sample, {name: validation}, metric=metric, is_optional=True)
            for spec in experiment.specs(_DEFAULT_CLASSIFIERS)
            for name, sample in samples.items()
        ]
        experiment.score(tasks)

    def page(self, run: Run) -> Page:
        page = sections.new_page("curve", _TITLE, run, shows_searches=False)
        page.tables["curve"] = _curve_table(run)
        page.plots["plots/curve.svg"] = plots.accuracy_by_size(page.tables["curve"])
        return page

    def _samples(self, training: Reviews, seed: int) -> dict[str, Reviews]:
        """By `SIZE/NUMBER`: all training reviews, and for each seed a half, a quarter and so on."""
        smallest = _FEWEST_A_CLASS * len(training.classes)
        halved = [len(training) >> times for times in range(1, _MOST_SIZES)]
        sizes = [size for size in halved if size >= smallest]
        if not sizes:
            raise UsageError(
                f"A curve needs {2 * smallest} training reviews, and there are {len(training)}."
            )
        samples = {f"{len(training)}/1": training}
        for number in range(1, self.seeds + 1):
            order = nested_order(training, seed, number)
            samples |= {f"{size}/{number}": training[order[:size]] for size in sizes}
        return samples


def _curve_table(run: Run) -> Table:
    """Each classifier's accuracy at each training size, over the samples of that size."""
    rows = []
    for name in run.results.scored:
        by_size = defaultdict(list)
        for sample, answers in run.answers.items():
            if own := answers.get(name):
                by_size[int(sample.partition("/")[0])].append(own.right / len(own))
        for size, shares in sorted(by_size.items()):
            row: Row = {"classifier": name, "training_reviews": size, "samples": len(shares)}
            rows.append(row | spread_of(shares) | caveats(run, name, "mean"))
    return Table.of(rows).titled(_TITLE)
