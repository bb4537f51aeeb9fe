"""The one place that decides which of a workspace's results are stale.

A results folder records hashes of its reviews, and each classifier those of its own files and of
its predictions. Whatever shows, packs or adds to results gets them from here, with the stale ones
withdrawn. An input that no longer exists cannot be checked, so its results stand.
"""

import logging
from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePath
from typing import Self

from harness.classifier_id import ClassifierId
from harness.classifiers.config.definitions import EXPERIMENTS_FILE, Experiments
from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset
from harness.errors import HarnessError, abbreviate
from harness.options import flag
from harness.plain_text import one_line
from harness.results.files import PREDICTIONS, read_details, read_history, read_results
from harness.results.predictions import read_predictions, row_digests
from harness.results.remembered import remembered_options, with_relative_paths
from harness.results.schema import BUNDLE, RESULTS, Record, Results
from harness.storage.archives import content_digest
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.holdout import Holdout
from harness.studies.overview import overview_files

log = logging.getLogger(__name__)


class Change(Enum):
    """How much of the data that a study's results came from is different now."""

    NOTHING = auto()
    TEST = auto()
    EVERYTHING = auto()


class Freshness:
    """Compares a workspace's results with a dataset. Without one, no corpus is looked at."""

    def __init__(self, workspace: Workspace, dataset: Dataset | None, is_run: bool = False) -> None:
        self._workspace, self._dataset, self._is_run = workspace, dataset, is_run
        self._changes: dict[str, Change] = {}

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """Compare with the data that the workspace remembers, as its files are now."""
        options = remembered_options(workspace)
        return cls(workspace, Dataset(options) if options else None)

    def results(self, study: Study, with_predictions: bool = True) -> Results:
        """A study's results, with all that is stale withdrawn. Nothing is written."""
        results = read_results(self._workspace.root, study.folder)
        self._load_details(study, results)
        if with_predictions:
            self._load_predictions(results)
        self._withdraw_changed_reviews(study, results)
        models = self.models if study.uses_saved_models else None
        for name, record in results.records.items():
            if reason := self._why_stale(name, record, models):
                results.mark_stale([name], reason)
        for name in results.scored:
            whole = ClassifierId.parse(name).whole
            if whole not in results.scored:
                results.mark_stale([name], f"{whole} has no current result")
        for name, record in results.untrained.items():
            record.stale_because = self._why_stale(name, record, None)
        history = read_history(self._workspace.root)
        results.showing = history.showings.get(history.current)
        return results

    @cached_property
    def models(self) -> Results:
        """The hold-out study's results, which say which saved models are current."""
        return self.results(Holdout(), with_predictions=False)

    def results_to_extend(self, study: Study, corpus: Corpus) -> Results:
        """The results that a run adds to, now that it has read its corpus."""
        assert self._dataset
        recorded = read_results(self._workspace.root, study.folder)
        self._changes[study.folder] = _compare(study, recorded, self._dataset, corpus.digests)
        results = self.results(study)
        options = study.recorded_options(self._dataset.options)
        results.options = with_relative_paths(options, self._workspace)
        before = recorded.design | {"metric": recorded.metric}
        for name, value in (study.design | {"metric": results.metric}).items():
            if before.get(name, value) != value:
                results.mark_stale(results.records, f"{flag(name)} has changed")
        if results.options.metric == "accuracy":
            switched = [name for name, record in results.records.items() if record.chose_macro_f1]
            results.mark_stale(switched, "--metric has changed")
        if recorded.solver != results.solver:
            svms = [name for name, record in results.records.items() if record.learner == "svm"]
            results.mark_stale(svms, "--solver has changed")
        if isinstance(study, Holdout):
            self.models = results
        return results

    def change(self, study: Study) -> Change:
        """What has changed in a study's data. Its corpus is read only if its stamps differ."""
        if study.folder not in self._changes:
            self._changes[study.folder] = self._find_change(study)
        return self._changes[study.folder]

    def outdated_files(self, study: Study, results: Results) -> list[str]:
        """The splits and feature files that do not go with a study's current results."""
        written = study.files_from_reviews(self._workspace)
        if self.change(study) is Change.EVERYTHING:
            return written
        records = [*results.records.values(), *results.untrained.values()]
        stale = {path for record in records if record.is_stale for path in record.files}
        if self.change(study) is Change.TEST:
            stale.update(study.files_from_test(self._workspace, results))
        return [path for path in written if path in stale]

    def outdated_pages(self, study: Study, results: Results) -> list[str]:
        """The reports, tables, plots and bundle that may show something that is withdrawn."""
        if not results.has_withdrawn:
            return []
        overview = overview_files(self._workspace) if study.is_on_overview else []
        own = study.page_files(self._workspace)
        # The main page gives each other page's finding.
        main = [f"{RESULTS}/report.{suffix}" for suffix in ("md", "html")] if own else []
        return [*own, *overview, *main, BUNDLE]

    def as_defined_now(self, name: str, record: Record) -> Record:
        """A record with its present table in experiments.toml, and its files' present hashes."""
        table = self._experiments.table_for(name) if self._experiments else record.table
        inputs = {path: self._digest_now(path) or saved for path, saved in record.inputs.items()}
        return replace(record, table=table, inputs=inputs)

    def _dataset_for(self, study: Study, recorded: Results) -> Dataset:
        """Results that left a hidden test out of their reviews stay valid once it is shown."""
        assert self._dataset
        if study.pools_test and recorded.options.hide_test and not self._dataset.options.hide_test:
            return Dataset(replace(self._dataset.options, hide_test=True))
        return self._dataset

    def _is_hidden_since(self, study: Study, recorded: Results) -> bool:
        """Whether some results may include test reviews that are now hidden."""
        is_hidden = self._dataset is not None and bool(self._dataset.options.hide_test)
        return is_hidden and study.pools_test and not recorded.options.hide_test

    def _find_change(self, study: Study) -> Change:
        recorded = read_results(self._workspace.root, study.folder)
        if self._dataset is None or recorded.corpus is None:
            return Change.NOTHING
        if study.uses_saved_models and self.change(Holdout()) is Change.EVERYTHING:
            return Change.EVERYTHING
        if not recorded.stamps and not self._is_run:
            return Change.NOTHING  # saved without stamps, so the next run compares the reviews
        stamps = study.stamps(self._dataset)
        differing = {name for name in stamps if stamps[name] != recorded.stamps.get(name)}
        if not (differing or self._is_hidden_since(study, recorded)):
            return Change.NOTHING
        dataset = self._dataset_for(study, recorded)
        try:
            digests = study.partition(dataset).digests
        except HarnessError:  # what differs can no longer be read
            if differing != {"test"}:
                return Change.EVERYTHING
            digests = {part: x for part, x in recorded.digests.items() if part != "test"}
        return _compare(study, recorded, dataset, digests)

    def _withdraw_changed_reviews(self, study: Study, results: Results) -> None:
        change = self.change(study)
        if change is Change.EVERYTHING:
            reason = "its corpus, split or seed has changed"
            if self._is_hidden_since(study, results):
                reason = "it was run before the test was hidden"
            results.mark_stale(results.records, reason)
            results.untrained, results.corpus, results.has_withdrawn = {}, None, True
        elif self._dataset and results.corpus:
            if change is Change.TEST:
                results.withdraw_test()
                results.corpus.is_test_pending = True
            # The same reviews may now come from another path, or with the test hidden or shown.
            options = study.recorded_options(self._dataset_for(study, results).options)
            options = replace(options, metric=results.options.metric, solver=results.options.solver)
            results.options = with_relative_paths(options, self._workspace)
            results.stamps = results.stamps | study.stamps(self._dataset)

    def _why_stale(self, name: str, record: Record, models: Results | None) -> str:
        """Which of a classifier's own inputs has changed, if any has."""
        now = self.as_defined_now(name, record)
        if now.table != record.table:
            return f"its definition in {EXPERIMENTS_FILE} has changed"
        for path, content in record.inputs.items():
            if now.inputs[path] != content:
                return f"{PurePath(path).name} has changed"
        if models and name in models.records and models.records[name].is_stale:
            return "its saved model is stale"
        return ""

    @cached_property
    def _experiments(self) -> Experiments | None:
        root = self._workspace.root
        return Experiments.read(root) if (root / EXPERIMENTS_FILE).exists() else None

    def _digest_now(self, path: str) -> str | None:
        try:
            return content_digest(self._workspace.locate(path))
        except HarnessError:
            return None

    def _load_details(self, study: Study, results: Results) -> None:
        if not results.scored:
            return
        for name in study.files_behind_report(results):
            if self._workspace.is_altered(f"{study.folder}/{name}"):
                results.mark_stale(results.records, f"{name} was edited or deleted")
                return
        results.details = read_details(self._workspace.root, study.folder)

    def _load_predictions(self, results: Results) -> None:
        path, scored = f"{results.folder}/{PREDICTIONS}", set(results.scored)
        file = self._workspace.root / path
        rows = read_predictions(file.read_bytes()) if scored and file.exists() else []
        results.predictions = [row for row in rows if row.classifier in scored]
        found, is_altered = row_digests(results.predictions), self._workspace.is_altered(path)
        for name in scored:
            record, digests = results.records[name], found.get(name, {})
            if record.row_digests is None and not is_altered:  # saved without them
                record.row_digests = digests
            if record.row_digests != digests:
                results.mark_stale([name], f"its rows in {PREDICTIONS} were edited or deleted")


def warn_of_stale(results: Results) -> None:
    """Say what is stale in a folder, and why."""
    by_reason = defaultdict(list)
    for name, record in results.records.items():
        if record.is_stale:
            by_reason[record.stale_because].append(name)
    for reason, names in by_reason.items():
        listed = one_line(f"{abbreviate(names, 20)} ({reason})")
        log.warning("Stale in %s/, so left out until run again: %s.", results.folder, listed)
    if results.corpus is None and results.has_withdrawn and not results.records:
        log.warning("The reviews have changed, so %s/ is outdated until run again.", results.folder)
    is_pending = results.corpus and results.corpus.is_test_pending
    if is_pending and results.scored and not results.options.hide_test:
        log.warning("The test set has changed or been shown. `train --show-test` scores it.")


def _compare(study: Study, recorded: Results, dataset: Dataset, digests: dict[str, str]) -> Change:
    """Compare a study's recorded hashes with those of the reviews that were just read."""
    if recorded.corpus is None:
        return Change.EVERYTHING
    if study.trains and recorded.options.seed != study.recorded_options(dataset.options).seed:
        return Change.EVERYTHING
    parts = {*recorded.digests, *digests}
    differing = {part for part in parts if recorded.digests.get(part) != digests.get(part)}
    if not differing:
        return Change.NOTHING
    return Change.TEST if differing == {"test"} and len(parts) > 1 else Change.EVERYTHING
