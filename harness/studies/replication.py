"""`replicate`: the table of Pang, Lee and Vaithyanathan (2002), by their method."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from harness.arrays import Array
from harness.classifiers.config.spec import Spec, parse_spec
from harness.corpus.corpus import Corpus, Folds
from harness.corpus.dataset import Dataset
from harness.corpus.reviews import Reviews
from harness.corpus.splits import cut, file_numbers
from harness.errors import UsageError
from harness.labels.classes import POLARITY
from harness.options import DataOptions, ReadOptions
from harness.report import sections
from harness.report.page import Page
from harness.report.paper import CLEANED, PAPER
from harness.report.run import POOLED, Folding, Run
from harness.report.statistics import rate
from harness.report.tables import accuracy
from harness.report.tables.headings import HEADINGS
from harness.report.tables.table import Table
from harness.results.remembered import with_absolute_paths
from harness.results.schema import Results
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment
from harness.studies.support.folds import fold_tasks
from harness.text.rules import NO_RULES

_FOLDS = 3
_ROWS = {
    "unigram_counts": ("unigrams", ",counts=true"),
    "unigrams": ("unigrams", ""),
    "unigrams_bigrams": ("unigrams_bigrams", ""),
    "bigrams": ("bigrams", ""),
    "unigrams_pos": ("unigrams_pos", ",min_pair_count=4"),
    "adjectives": ("adjectives", ""),
    "top_unigrams": ("top_unigrams", ""),
    "unigrams_position": ("unigrams", ",position=true"),
}


class _PaperFolds(Folds):
    """The paper's cut-offs count all reviews, including those that are in no fold."""

    @property
    def digests(self) -> dict[str, str]:
        return super().digests | {"cutoffs": self.pooled.digest}

    @property
    def digest(self) -> str:
        return self.pooled.digest


@dataclass(frozen=True)
class Replication(Study):
    """Reruns the paper's table. It neither uses nor changes the workspace's own corpus."""

    options: DataOptions

    command = "replicate"
    home = "results/replicate"
    uses_workspace_corpus = False
    pools_test = True
    takes_classifiers = False

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """The replication with these data options, by default on the paper's own reviews."""
        return cls(replace(DataOptions(corpus="polarity-v1"), **given))

    @classmethod
    def restore(cls, results: Results, workspace: Workspace) -> Self:
        options = with_absolute_paths(results.options, workspace)
        return cls(replace(options, hide_test=None))

    @property
    def design(self) -> dict[str, int]:
        return {}

    @property
    def folding(self) -> Folding:
        return Folding(_FOLDS)

    def recorded_options(self, options: DataOptions) -> DataOptions:
        return replace(self.options, solver=options.solver, hide_test=options.hide_test)

    def stamps(self, dataset: Dataset) -> dict[str, str]:
        return Dataset(self.options).stamps | dataset.hidden_test_stamps

    def partition(self, dataset: Dataset) -> Corpus:
        if self.options.time_column:
            raise UsageError("The paper's folds are not in time order. For dates, use `cv`.")
        pooled = Dataset(self.options).pooled("the replication")
        if pooled.format.classes != POLARITY:
            raise UsageError("The paper has two classes. Name them with --positive and --negative.")
        reviews = dataset.without_hidden(pooled.parts["all"], pooled.name, pooled.notes)
        reviews.documents.collection.rules = NO_RULES  # the authors' tokens stay, odd ones too
        numbers = _fold_numbers(reviews, self.options.seed)
        parts = {str(fold + 1): reviews[numbers == fold] for fold in range(_FOLDS)}
        is_training = {
            str(fold + 1): (numbers < _FOLDS) & (numbers != fold) for fold in range(_FOLDS)
        }
        return _PaperFolds(pooled.name, parts, pooled.notes, pooled.format, reviews, is_training)

    def run(self, experiment: Experiment) -> None:
        folds = experiment.corpus
        assert isinstance(folds, Folds)
        experiment.score(fold_tasks(_paper_specs(), folds, cutoff_documents=folds.pooled.documents))

    def arguments(self, classifiers: list[str], results: Results) -> list[str]:
        return []

    def flags(self, results: Results) -> ReadOptions:
        return replace(results.options, hide_test=None)

    def page(self, run: Run) -> Page:
        page = sections.new_page(
            "replication", "Pang, Lee and Vaithyanathan (2002), reproduced", run
        )
        tables = {"accuracy": accuracy.accuracy(run), "folds": accuracy.by_fold(run)}
        tables |= {"spread": accuracy.spread(run)} | sections.score_tables(run)
        page.tables = {name: table.titled("") for name, table in tables.items()}
        page.tables["replication"] = _replication_table(run)
        gaps = [abs(row["gap"]) for row in page.tables["replication"].where(learner="svm").rows]
        if gaps:
            solver = "SVMlight" if run.uses_svmlight else "the built-in SVM"
            page.finding = [
                f"Over {len(gaps)} rows, {solver}'s accuracy here differs from the authors' "
                f"figures for their cleaned data by {sum(gaps) / len(gaps):.2f} points on average, "
                f"and by {max(gaps):.2f} at worst."
            ]
        return page


def _paper_specs() -> list[Spec]:
    """A classifier for each cell of the paper's table, named `LEARNER/ROW`."""
    specs = []
    for row, (features, extra) in _ROWS.items():
        settings = f"negation=unigrams{extra}"
        learners = {
            "nb": f"nb:features={features},{settings}",
            "me": f"me:features={features},{settings}",
            "svm": f"{features}:unit_length=true,{settings}",
        }
        if row == "unigram_counts":
            del learners["me"]  # the paper's maximum entropy took binary features only
        specs += [
            replace(parse_spec(text), name=f"{name}/{row}") for name, text in learners.items()
        ]
    return specs


def _fold_numbers(reviews: Reviews, seed: int) -> Array:
    """Each review's fold, of three equal ones. Those left over (cv699) get a higher number."""
    if numbers := file_numbers(reviews.documents.ids):
        size = max((max(numbers)[0] + 1) // _FOLDS, 1)
        return np.array([number // size for number, _ in numbers])
    return cut(reviews, [1] * _FOLDS, seed)


def _replication_table(run: Run) -> Table:
    """Our accuracies, beside the authors' for the cleaned data and those in the paper."""
    rows = []
    for row_name, cleaned in CLEANED.items():
        for learner in ("nb", "me", "svm"):
            if answers := run.answers[POOLED].get(name := f"{learner}/{row_name}"):
                ours, theirs = rate("ours", answers.right, len(answers)), getattr(cleaned, learner)
                rows.append(
                    {"row": row_name, "learner": learner, **ours, "cleaned": theirs}
                    | {"gap": round(ours["ours"] - theirs, 2)}
                    | {"paper": getattr(PAPER[row_name], learner)}
                    | {"features": run.results.records[name].features}
                    | {"their_features": cleaned.features}
                )
    table = Table.of(rows).headed({"paper": HEADINGS["in_paper"]})
    return table.titled("Accuracy, beside Pang et al.'s")
