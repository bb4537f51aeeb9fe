"""The one place that knows which of a workspace's results are current.

A results folder records digests of its reviews, and each classifier those of its own files and of
its predictions. Whatever shows, packs or adds to results gets them from here, with the stale ones
withdrawn. An input that is no longer there cannot be checked, so its results stand.
"""

import logging
from collections import defaultdict
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePath

from harness.archives import content_digest
from harness.classifiers.definitions import EXPERIMENTS_FILE, Experiments
from harness.corpus.source import Dataset
from harness.errors import HarnessError, abbreviate
from harness.pipeline.folders import digests_now, overview_files, own_files
from harness.pipeline.saved_source import from_saved, load_source
from harness.plain_text import one_line
from harness.predictions import read_predictions, row_digests
from harness.results import (
    BUNDLE,
    CROSS_VALIDATION,
    MAIN,
    REPLICATION,
    STATISTICS,
    Record,
    Results,
)
from harness.workspace import Workspace, read_json

log = logging.getLogger(__name__)


class Change(Enum):
    """How much of the data that a folder's results came from is different now."""

    NOTHING = auto()
    TEST = auto()
    EVERYTHING = auto()


class Freshness:
    """Holds a workspace's results against a dataset. Without one, the corpus is not looked at."""

    def __init__(self, workspace: Workspace, dataset: Dataset | None, is_run: bool = False) -> None:
        self._workspace, self._dataset, self._is_run = workspace, dataset, is_run
        self._changes: dict[str, Change] = {}

    @classmethod
    def of(cls, workspace: Workspace) -> "Freshness":
        """Against the data that the workspace remembers, as its files are now."""
        source = load_source(workspace)
        return cls(workspace, Dataset(source) if source else None)

    def results(self, folder: str, with_predictions: bool = True) -> Results:
        """A folder's results, with all that is stale withdrawn. Nothing is written."""
        results = Results.read(self._workspace.root, folder)
        self._load_details(results)
        if with_predictions:
            self._load_predictions(results)
        change = self.change(folder)
        if change is Change.EVERYTHING:
            results.mark_stale(results.records, "its corpus, split or seed has changed")
            results.corpus, results.has_withdrawn = {}, True
        elif change is Change.TEST:
            results.withdraw_test()
        if folder == MAIN and self._dataset and results.corpus:
            results.source["hide_test"] = self._dataset.source.hide_test
        for name, record in results.records.items():
            if reason := self._changed_input(name, record):
                results.mark_stale([name], reason)
        for name, record in results.untrained.items():
            record.is_stale = change is Change.EVERYTHING or bool(self._changed_input(name, record))
        return results

    def change(self, folder: str) -> Change:
        """What has changed in a folder's data. The corpus is read only if its stamps differ."""
        if folder not in self._changes:
            self._changes[folder] = self._find_change(Results.read(self._workspace.root, folder))
        is_all_test = folder != MAIN and self._changes[folder] is Change.TEST
        return Change.EVERYTHING if is_all_test else self._changes[folder]

    def compare(self, folder: str, digests: dict[str, str], seed: int) -> None:
        """Hold a folder against the reviews that a run has read for it, whatever its stamps say."""
        results = Results.read(self._workspace.root, folder)
        self._changes[folder] = _compared(results, digests, seed)

    def would_lose(self, folder: str) -> bool:
        """Whether a folder has current results that the dataset's would not be."""
        recorded, change = Results.read(self._workspace.root, folder), self.change(folder)
        if recorded.is_evaluation:  # which stands and falls with the models
            return False
        if change is Change.TEST:
            is_hiding = self._dataset is not None and self._dataset.source.hide_test
            return "test" in recorded.split_digests and not is_hiding
        return change is Change.EVERYTHING and bool(recorded.corpus)

    def outdated_files(self, results: Results) -> list[str]:
        """The splits and feature files that do not go with the current results."""
        if results.folder != MAIN:
            return []
        written = self._workspace.written("features") + self._workspace.written("splits")
        if self.change(MAIN) is Change.EVERYTHING:
            return [*written, f"{MAIN}/reviews.json"]
        records = [*results.records.values(), *results.untrained.values()]
        stale = {path for record in records if record.is_stale for path in record.files}
        if self.change(MAIN) is Change.TEST:
            stale |= {path for path in written if PurePath(path).stem == "test"}
        return [path for path in written if path in stale]

    def outdated_pages(self, results: Results) -> list[str]:
        """The reports, tables and plots that show something that has been withdrawn."""
        if not results.has_withdrawn:
            return []
        paths = own_files(self._workspace, results.folder)
        if results.folder != STATISTICS:  # whose tables are all that it has
            pages = ("report.", "tables/", "plots/")
            paths = [p for p in paths if p.removeprefix(f"{results.folder}/").startswith(pages)]
        if results.folder == MAIN or results.is_evaluation:
            paths += overview_files(self._workspace)
        return [*paths, BUNDLE]

    def dataset_for(self, results: Results) -> Dataset | None:
        """The data that a folder's results should have come from."""
        if self._dataset is None:
            return None
        came_from = from_saved(results.source, self._workspace)
        if results.folder == REPLICATION:  # its corpus is its own
            return Dataset(came_from)
        return Dataset(self._dataset.source, came_from) if results.is_evaluation else self._dataset

    def _find_change(self, results: Results) -> Change:
        dataset = self.dataset_for(results)
        if dataset is None or not results.corpus:
            return Change.NOTHING
        came_from = from_saved(results.source, self._workspace)
        if not results.stamps and not self._is_run and came_from.corpus == dataset.source.corpus:
            return Change.NOTHING  # saved without stamps; the next run compares the reviews
        differing = {
            name for name, new in dataset.stamps.items() if new != results.stamps.get(name)
        }
        if results.folder in (CROSS_VALIDATION, STATISTICS, REPLICATION):
            differing.discard("test")
        if not differing:
            return Change.NOTHING
        try:
            return _compared(results, digests_now(results, dataset), dataset.source.seed)
        except HarnessError:  # what differs can no longer be read
            return Change.TEST if differing == {"test"} else Change.EVERYTHING

    @cached_property
    def _experiments(self) -> Experiments | None:
        root = self._workspace.root
        return Experiments.read(root) if (root / EXPERIMENTS_FILE).exists() else None

    def _changed_input(self, name: str, record: Record) -> str:
        """Which of a classifier's own inputs has changed, if any has."""
        if self._experiments and self._experiments.table_for(name) != record.table:
            return f"its definition in {EXPERIMENTS_FILE} has changed"
        for path, content in record.inputs.items():
            if self._has_changed(path, content):
                return f"{PurePath(path).name} has changed"
        return ""

    def _has_changed(self, path: str, content: str) -> bool:
        try:
            return content_digest(self._workspace.locate(path)) != content
        except HarnessError:
            return False

    def _load_details(self, results: Results) -> None:
        if not results.scored:
            return
        for name in (
            ("details.json", "reviews.json") if results.folder == MAIN else ("details.json",)
        ):
            if self._workspace.is_altered(f"{results.folder}/{name}"):
                results.mark_stale(results.records, f"{name} was edited or deleted")
                return
        results.details = read_json(self._workspace.root / results.folder / "details.json")

    def _load_predictions(self, results: Results) -> None:
        path, scored = f"{results.folder}/predictions.csv", set(results.scored)
        file = self._workspace.root / path
        rows = read_predictions(file.read_bytes()) if scored and file.exists() else []
        results.predictions = [row for row in rows if row.classifier in scored]
        found, is_altered = row_digests(results.predictions), self._workspace.is_altered(path)
        for name in scored:
            record, digests = results.records[name], found.get(name, {})
            if record.row_digests is None and not is_altered:  # saved without them
                record.row_digests = digests
            if record.row_digests != digests:
                results.mark_stale([name], "its rows in predictions.csv were edited or deleted")


def stale_lines(results: Results) -> list[str]:
    """Sentences that name what is stale in a folder, and why."""
    by_reason = defaultdict(list)
    for name, record in results.records.items():
        if record.is_stale:
            by_reason[record.why_stale].append(name)
    lines = [
        f"Stale in {results.folder}/, so left out until run again: {abbreviate(names, 20)} ({why})."
        for why, names in by_reason.items()
    ]
    is_hidden = results.source.get("hide_test")
    if results.corpus.get("has_test_changed") and results.scored and not is_hidden:
        lines.append("The test set has changed, so its scores are left out until run again.")
    if results.folder == STATISTICS and results.has_withdrawn:
        lines.append(f"The corpus has changed, so {STATISTICS}/ is removed until run again.")
    return lines


def warn_of_stale(results: Results) -> None:
    """Say what is stale in a folder, and why."""
    for line in stale_lines(results):
        log.warning("%s", one_line(line))


def _compared(results: Results, digests: dict[str, str], seed: int) -> Change:
    recorded = results.split_digests
    if results.folder == REPLICATION:  # its cut-offs also count reviews that no fold has
        recorded = {"all": results.corpus.get("digest", "")}
    differing = {
        split for split in {*recorded, *digests} if recorded.get(split) != digests.get(split)
    }
    has_other_seed = results.folder != STATISTICS and results.source.get("seed") != seed
    if has_other_seed or differing - {"test"} or not results.corpus:
        return Change.EVERYTHING
    return Change.TEST if differing else Change.NOTHING
