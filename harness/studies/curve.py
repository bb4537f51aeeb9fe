"""`curve`: accuracy against training size. It never uses the test split."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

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
from harness.report.run import Answers, Run
from harness.report.statistics import gain_with_margin, percent, spread_of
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
        page.finding = _finding(run)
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
        for size, samples in _by_size(run, name).items():
            shares = [own.right / len(own) for own in samples]
            row: Row = {"classifier": name, "training_reviews": size, "samples": len(shares)}
            rows.append(row | spread_of(shares) | caveats(run, name, "mean"))
    return Table.of(rows).titled(_TITLE)


def _by_size(run: Run, name: str) -> dict[int, list[Answers]]:
    """One classifier's answers after training on each sample, with the smallest size first."""
    by_size = defaultdict(list)
    for sample, answers in run.answers.items():
        if name in answers:
            by_size[int(sample.partition("/")[0])].append(answers[name])
    return dict(sorted(by_size.items()))


def _finding(run: Run) -> list[str]:
    """Say for each classifier whether more reviews would help, with the best classifier first."""
    curves = {name: _by_size(run, name) for name in run.results.scored}
    sentences = []
    for name in sorted(curves, key=lambda name: -curves[name][max(curves[name])][0].right):
        *smaller, (size, [whole, *_]) = curves[name].items()
        reached = (
            f"{name} gets {percent(whole.right, len(whole)):g}% with {size:,} training reviews"
        )
        if not smaller:
            sentences.append(f"{reached}, and could not be trained on fewer.")
            continue
        half, halves = smaller[-1]
        right = np.array([own.is_right for own in halves])
        gain, margin = (100 * x for x in gain_with_margin(whole.is_right, right, whole.groups))
        verdict = "more labelled reviews are likely to help"
        if gain <= margin:
            verdict = "these reviews do not show that more would help"
        sentences += [
            f"{reached}, and {verdict}.",
            f"Its last step, from {half:,} reviews, changed its accuracy by {gain:+.1f} points "
            f"(95% interval {gain - margin:+.1f} to {gain + margin:+.1f}).",
        ]
    return sentences
