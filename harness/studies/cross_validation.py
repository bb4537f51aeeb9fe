"""`cv`: every review is scored once, by classifiers that were trained on the other folds."""

from dataclasses import dataclass, replace

from harness.corpus.corpus import Corpus, Folds
from harness.corpus.dataset import Dataset
from harness.defaults import DEFAULT_CLASSIFIERS, FOLDS
from harness.options import DataOptions
from harness.report import sections
from harness.report.errors.suspects import suspect_rows, suspects
from harness.report.page import Page
from harness.report.run import POOLED, Folding, Run
from harness.report.tables import accuracy
from harness.results.files import REVIEWS
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment
from harness.studies.support.folds import check_folding, fold_tasks, in_folds
from harness.studies.support.quoted import stage_quoted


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
        specs, folds = experiment.specs(DEFAULT_CLASSIFIERS), experiment.corpus
        assert isinstance(folds, Folds)
        experiment.score(fold_tasks(specs, folds, metric=experiment.results.options.metric))
        # Any classifier may come to lead, once another is removed.
        run = self.for_report(experiment.results, experiment.workspace.root)
        ids = {own.ids[row] for own in run.answers[POOLED].values() for row in suspect_rows(own)}
        stage_quoted(experiment, POOLED, folds.pooled, ids)

    def files_from_reviews(self, workspace: Workspace) -> list[str]:
        return [f"{self.folder}/{REVIEWS}"]

    def page(self, run: Run) -> Page:
        page = sections.new_page("cross_validation", "Cross-validation", run)
        page.tables = {"feature_counts": accuracy.feature_counts(run)} | accuracy.headline(run)
        sections.add_scores(page, run)
        page.tables |= {"folds": accuracy.by_fold(run), "spread": accuracy.spread(run)}
        page.tables["suspects"] = suspects(run)
        return page
