"""`cv`: every review is scored once, by classifiers that were trained on the other folds."""

from dataclasses import dataclass, replace

from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset
from harness.defaults import DEFAULT_CLASSIFIERS, FOLDS
from harness.options import DataOptions
from harness.report import sections
from harness.report.page import Page
from harness.report.run import Folding, Run
from harness.report.tables import accuracy
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment
from harness.studies.support.folds import check_folding, fold_tasks, in_folds


@dataclass(frozen=True)
class CrossValidation(Study):
    """Stratified cross-validation, optionally repeated with shuffled folds."""

    folds: int = FOLDS
    repeats: int | None = None

    command = "cv"
    home = "results/cv"
    pools_test = True

    def __post_init__(self) -> None:
        check_folding(self.folding)

    @property
    def folding(self) -> Folding:
        return Folding(self.folds, self.repeats)

    def recorded_options(self, options: DataOptions) -> DataOptions:
        if options.hide_test:
            return options
        return replace(options, test=None, split=None, hide_test=None)  # the folds ignore splits

    def partition(self, dataset: Dataset) -> Corpus:
        return in_folds(dataset.pooled("cross-validation"), self.folding, dataset.options.seed)

    def run(self, experiment: Experiment) -> None:
        specs = experiment.specs(DEFAULT_CLASSIFIERS)
        experiment.score(
            fold_tasks(specs, experiment.corpus, metric=experiment.results.options.metric)
        )

    def page(self, run: Run) -> Page:
        page = sections.new_page("cross_validation", "Cross-validation", run)
        page.tables = {"feature_counts": accuracy.feature_counts(run)} | accuracy.headline(run)
        sections.add_scores(page, run)
        page.tables |= {"folds": accuracy.by_fold(run), "spread": accuracy.spread(run)}
        return page
