"""How a run begins and ends: it chooses its data, clears away what is stale, and saves results."""

import shlex
from dataclasses import asdict
from pathlib import Path

from harness.corpus.corpus import Corpus
from harness.corpus.source import Dataset, Source
from harness.errors import HarnessError
from harness.pipeline.folders import own_files, results_folders
from harness.pipeline.freshness import Freshness, warn_of_stale
from harness.pipeline.options import Options
from harness.pipeline.saved_source import (
    command_line,
    flag,
    flags,
    load_source,
    save_source,
    to_saved,
    wanted_source,
)
from harness.results import EVALUATION, MAIN, REPLICATION, STATISTICS, Results
from harness.store import Store
from harness.workspace import FRAMES, Workspace


class Update:
    """One run's changes to a workspace. Nothing shows until `commit`."""

    def __init__(self, workspace: Workspace, dataset: Dataset, replaces: bool) -> None:
        self.workspace, self.dataset, self._replaces = workspace, dataset, replaces
        self._freshness = Freshness(workspace, dataset, is_run=True)
        self._other_folders: list[str] = []

    @classmethod
    def of_workspace_corpus(cls, workspace: Workspace, options: Options) -> "Update":
        """For the data that is asked for or remembered. Other data needs `replace`."""
        saved = load_source(workspace)
        source = wanted_source(saved, options)
        update = cls(workspace, Dataset(source), bool(options.get("replace")))
        update._other_folders = [f for f in results_folders(workspace) if f != REPLICATION]
        if saved and source != saved and not update._replaces:
            update._refuse_to_lose_results(saved)
        save_source(workspace, source)
        return update

    def results(self, folder: str, corpus: Corpus, **design: int | None) -> Results:
        """The results to add to: the folder's, without those of other reviews or another design."""
        self._freshness.compare(folder, corpus.digests, self.dataset.source.seed)
        results = self._cleared(folder)
        before = {"metric": results.metric} | results.corpus
        results.source = to_saved(self.dataset.other or self.dataset.source, self.workspace)
        for name, value in {"metric": results.metric, **design}.items():
            if before.get(name, value) != value:
                results.mark_stale(results.records, f"--{name} has changed")
        results.corpus = corpus.summary() | {name: n for name, n in design.items() if n}
        results.stamps = self.dataset.stamps
        return results

    def commit(self, results: Results) -> None:
        """Save these results, and bring those of the other folders into line with them."""
        for folder in self._other_folders:
            if folder != results.folder:
                self._bring_into_line(folder)
        self._discard(self._freshness.outdated_pages(results))
        if results.folder != STATISTICS:
            results.command = command_line(results)
        results.note_test_shown()
        stage_results(self.workspace, results)
        self.workspace.commit()
        if results.folder == MAIN:
            self._withdraw_scores_of_replaced_models()
        if self._other_folders:  # DataFrames that the workspace no longer remembers
            source = self.dataset.source
            tests = (
                Results.read(self.workspace.root, f).source.get("test") for f in self._other_folders
            )
            in_use = {Path(path).stem for path in (source.corpus, source.test, *tests) if path}
            Store(self.workspace.root / FRAMES).keep_only(in_use)

    def _refuse_to_lose_results(self, saved: Source) -> None:
        if not any(map(self._freshness.would_lose, self._other_folders)):
            return
        wanted = asdict(self.dataset.source)
        changed = [flag(name) for name, value in asdict(saved).items() if value != wanted[name]]
        earlier = shlex.join(flags(asdict(saved))) or "--corpus polarity"
        raise HarnessError(
            f"This workspace was run with other data ({earlier}), which {' '.join(changed)} would "
            "change. Use a new folder with --workspace, or give --replace to discard its results."
        )

    def _cleared(self, folder: str) -> Results:
        """A folder's current results. Its outdated files are discarded."""
        results = self._freshness.results(folder)
        self._discard(self._freshness.outdated_files(results))
        self._discard(self._freshness.outdated_pages(results))
        results.untrained = {n: r for n, r in results.untrained.items() if not r.is_stale}
        if self._replaces and not results.corpus:
            self._discard(own_files(self.workspace, folder))
            return Results(folder, has_withdrawn=results.has_withdrawn)
        return results

    def _bring_into_line(self, folder: str) -> None:
        results = self._freshness.results(folder, with_predictions=False)
        stamps = (self._freshness.dataset_for(results) or self.dataset).stamps
        if results.corpus and not results.has_withdrawn and results.stamps == stamps:
            return
        results = self._cleared(folder)
        if results.corpus:  # the reviews are the same, so they need not be read again to know it
            results.stamps = stamps
        if results.corpus or results.records:
            stage_results(self.workspace, results)

    def _withdraw_scores_of_replaced_models(self) -> None:
        folders = [folder for folder in self._other_folders if folder.startswith(EVALUATION)]
        for folder in folders:
            self._bring_into_line(folder)
        if folders:
            self.workspace.commit()

    def _discard(self, paths: list[str]) -> None:
        for path in paths:
            self.workspace.discard(path)


def stage_results(workspace: Workspace, results: Results) -> None:
    """Stage the files that hold a folder's results, and say which of them are stale."""
    warn_of_stale(results)
    for name, content in results.files().items():
        workspace.stage(f"{results.folder}/{name}", content)
