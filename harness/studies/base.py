"""The one shape of a study. Staleness, bundles and reports ask a study, and know none by name."""

import shlex
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Self

from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset
from harness.options import DataOptions, ReadOptions, as_arguments, flag
from harness.report.page import LATEX, Page
from harness.report.run import Folding, Run
from harness.report.tables.table import Tables
from harness.results.files import DETAILS, PREDICTIONS, REVIEWS, RUN, TRIALS, score_files
from harness.results.schema import Results
from harness.storage.workspace import Workspace
from harness.studies.support.experiment import Experiment

_PAGE_FILES = ("report.", "tables/", "plots/", f"{LATEX}/")
_RESULT_FILES = (RUN, DETAILS, PREDICTIONS, TRIALS, REVIEWS, "models/")


@dataclass(frozen=True)
class Study(ABC):
    """One way to divide reviews, score classifiers on them, and report the scores.

    A subclass sets `command` and `home`, and implements `partition`, `run` and `page`. Its fields
    are its own options, such as `folds`. They are saved, and become flags of the report's command.
    """

    command: ClassVar[str]
    home: ClassVar[str]  # its folder in the workspace

    trains: ClassVar[bool] = True  # so the seed and the metric affect its results
    uses_workspace_corpus: ClassVar[bool] = True  # or else it has a corpus of its own
    uses_saved_models: ClassVar[bool] = False  # so its results go stale with the hold-out study's
    pools_test: ClassVar[bool] = False  # test reviews may be among the others, unless hidden
    takes_classifiers: ClassVar[bool] = True  # the user names them
    takes_files: ClassVar[bool] = False  # a saved model or a table of answers, among those
    is_on_overview: ClassVar[bool] = False  # the page that compares corpora shows its scores
    writes_report: ClassVar[bool] = True

    # Its folder

    @property
    def folder(self) -> str:
        """Where its results go, from the workspace."""
        return self.home

    @classmethod
    def saved_folders(cls, root: Path) -> list[str]:
        """The folders in which a workspace has results of this kind of study."""
        return [cls.home] if (root / cls.home / RUN).exists() else []

    @classmethod
    def restore(cls, results: Results, workspace: Workspace) -> Self:
        """The study that saved these results."""
        return cls(**results.design)

    @property
    def design(self) -> dict[str, int]:
        """Its own options, as far as they are set."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def recorded_options(self, options: DataOptions) -> DataOptions:
        """The data options that its results record, given the workspace's."""
        return options

    def result_files(self, results: Results) -> dict[str, str]:
        """The files that hold its results besides run.json, by their names in its folder."""
        return score_files(results)

    def files_behind_report(self, results: Results) -> list[str]:
        """The files in its folder that must be unedited for its scores to stand."""
        return [DETAILS]

    def files_from_reviews(self, workspace: Workspace) -> list[str]:
        """The files, other than results and pages, that are outdated once the reviews change."""
        return []

    def files_from_test(self, workspace: Workspace, results: Results) -> list[str]:
        """Those of `files_from_reviews` that come from the test split."""
        return []

    def page_files(self, workspace: Workspace) -> list[str]:
        """Its report, tables and plots, as far as they have been written."""
        return self._written(workspace, _PAGE_FILES)

    def all_files(self, workspace: Workspace) -> list[str]:
        """All that has been written in its folder, without any other study's folder."""
        return self._written(workspace, _RESULT_FILES) + self.page_files(workspace)

    # Its reviews and its work

    def in_workspace(self, workspace: Workspace, models: Results) -> Self:
        """The study, ready to run. If it `uses_saved_models`, these are the current ones."""
        return self

    def stamps(self, dataset: Dataset) -> dict[str, str]:
        """Quick hashes of its inputs. While they are unchanged, so is its partition."""
        return dataset.stamps

    @abstractmethod
    def partition(self, dataset: Dataset) -> Corpus:
        """Its reviews, in splits or folds. Its results are stale once these change."""

    @abstractmethod
    def run(self, experiment: Experiment) -> Page | None:
        """Do its work. A study that saves no scores, from which to build a page, returns one."""

    # Its command line

    def command_line(self, results: Results) -> str:
        """The command that reproduces the results that are not stale."""
        names = [name for name, record in results.records.items() if not record.is_stale]
        words = [self.command, *self.arguments(names, results)]
        for name, value in self.design.items():
            words += [flag(name), str(value)]
        return shlex.join(["python", "-m", "harness", *words, *as_arguments(self.flags(results))])

    def arguments(self, classifiers: list[str], results: Results) -> list[str]:
        """The positional arguments of its command."""
        return classifiers

    def flags(self, results: Results) -> ReadOptions:
        """The options that its command is given."""
        return results.options

    # Its tables and its page

    @property
    def folding(self) -> Folding | None:
        """How many folds it scores, if its parts are folds."""
        return None

    def for_report(self, results: Results, root: Path) -> Run:
        """Its results, arranged for tables and pages."""
        return Run(results, root / self.folder, self.command_line(results), self.folding)

    def headline_tables(self, run: Run) -> Tables:
        """The tables to print where no report is written."""
        return self.page(run).tables

    @abstractmethod
    def page(self, run: Run) -> Page:
        """Its report: the template, the tables and the plots."""

    def _written(self, workspace: Workspace, prefixes: tuple[str, ...]) -> list[str]:
        starts = tuple(f"{self.folder}/{prefix}" for prefix in prefixes)
        return [path for path in workspace.written(self.folder) if path.startswith(starts)]
