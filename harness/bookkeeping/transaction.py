"""One run's changes to a workspace: it picks its data, clears what is stale, and saves results."""

import shlex
from dataclasses import asdict, replace
from pathlib import Path

from harness.bookkeeping.freshness import Change, Freshness, warn_of_stale
from harness.bookkeeping.hidden_test import ShowingRecorder
from harness.corpus.dataset import Dataset
from harness.errors import HarnessError
from harness.options import DataOptions, Options, as_arguments, flag
from harness.results.files import RUN, read_results, run_json
from harness.results.remembered import remember_options, remembered_options, wanted_options
from harness.results.schema import CorpusSummary, Results
from harness.storage.cache import Cache
from harness.storage.workspace import FRAMES, Workspace
from harness.studies.base import Study
from harness.studies.registry import saved_studies


class Transaction:
    """Prepares a study's corpus and results. Nothing is visible in the workspace until `commit`."""

    def __init__(self, workspace: Workspace, study: Study, options: Options) -> None:
        self._workspace, self._replaces = workspace, options.run.replace
        remembered = remembered_options(workspace)
        local_run = None if options.run.scheduler else options.run
        self._dataset = dataset = Dataset(wanted_options(remembered, options), local_run)
        self._has_corpus = bool(remembered) or study.uses_workspace_corpus
        self._freshness = Freshness(workspace, dataset, is_run=True)
        workspace.protect(map(Path, dataset.options.paths.values()))
        if remembered and not self._replaces:
            self._refuse_to_lose_results(remembered)
        if study.uses_workspace_corpus or options.data:
            remember_options(workspace, dataset.options)

        self.models = self._freshness.models if study.uses_saved_models else Results("")
        warn_of_stale(self.models)
        self.study = study.in_workspace(workspace, self.models)
        self.corpus = self.study.partition(dataset)
        self.corpus.announce()
        self.results = self._freshness.results_to_extend(self.study, self.corpus)
        self._discard_outdated(self.study, self.results)
        self.results.design, self.results.stamps = self.study.design, self.study.stamps(dataset)
        self.results.corpus = CorpusSummary.of(self.corpus)
        workspace.check_inputs_are_kept()

    def commit(self) -> None:
        """Save the results, and bring those of the other studies into line with the data."""
        workspace, study, results = self._workspace, self.study, self.results
        others = []
        if study.uses_workspace_corpus:
            others = [other for other in saved_studies(workspace) if other.folder != study.folder]
        # The saved models are checked before any change to their folder is staged.
        for other in sorted(others, key=lambda other: not other.uses_saved_models):
            self._bring_into_line(other)
        if self._has_corpus:
            recorder = ShowingRecorder(workspace, self._dataset, self._freshness, self._replaces)
            recorder.record(study, self.corpus, results)
        workspace.discard_all(self._freshness.outdated_pages(study, results))
        stage_results(workspace, study, results)
        workspace.commit()
        self._withdraw_scores_of_replaced_models(others)
        self._delete_unused_frames()

    def _refuse_to_lose_results(self, remembered: DataOptions) -> None:
        """Other data needs `--replace` if it would make results stale. Hiding the test does not."""
        wanted = replace(self._dataset.options, hide_test=remembered.hide_test)
        if wanted == remembered:
            return
        freshness = self._freshness
        if wanted != self._dataset.options:
            freshness = Freshness(self._workspace, Dataset(wanted), is_run=True)
        if not any(self._would_lose(study, freshness) for study in saved_studies(self._workspace)):
            return
        changed = [
            flag(n) for n, value in asdict(remembered).items() if value != getattr(wanted, n)
        ]
        earlier = shlex.join(as_arguments(remembered)) or "--corpus polarity"
        raise HarnessError(
            f"This workspace was run with other data ({earlier}), which {' '.join(changed)} would "
            "change. Use a new folder with --workspace, or give --replace to discard its results."
        )

    def _would_lose(self, study: Study, freshness: Freshness) -> bool:
        recorded = read_results(self._workspace.root, study.folder)
        if not (study.uses_workspace_corpus and recorded.corpus):
            return False
        if freshness.change(study) is Change.TEST:
            return "test" in recorded.digests and not self._dataset.options.hide_test
        return freshness.change(study) is Change.EVERYTHING

    def _discard_outdated(self, study: Study, results: Results) -> None:
        """Discard what no longer goes with some results. `--replace` forgets stale ones wholly."""
        self._workspace.discard_all(self._freshness.outdated_files(study, results))
        self._workspace.discard_all(self._freshness.outdated_pages(study, results))
        results.untrained = {name: r for name, r in results.untrained.items() if not r.is_stale}
        if results.corpus is None and (self._replaces or not results.records):
            self._workspace.discard_all(study.all_files(self._workspace))
            results.records = {}

    def _bring_into_line(self, study: Study) -> None:
        recorded = read_results(self._workspace.root, study.folder)
        results = self._freshness.results(study, with_predictions=False)
        is_same = (results.options, results.stamps) == (recorded.options, recorded.stamps)
        if is_same and not results.has_withdrawn and (results.corpus or not self._replaces):
            return
        results = self._freshness.results(study)
        self._discard_outdated(study, results)
        if results.corpus or results.records:
            stage_results(self._workspace, study, results)
        elif not self._replaces:
            warn_of_stale(results)

    def _withdraw_scores_of_replaced_models(self, others: list[Study]) -> None:
        """A new model file can be compared with the scored one only once it is in place."""
        dependent = [study for study in others if study.uses_saved_models]
        if dependent:
            self._freshness = Freshness(self._workspace, self._dataset, is_run=True)
            for study in dependent:
                self._bring_into_line(study)
            self._workspace.commit()

    def _delete_unused_frames(self) -> None:
        """Delete the copies of DataFrames that no study uses any more."""
        root = self._workspace.root
        used = [
            read_results(root, study.folder).options for study in saved_studies(self._workspace)
        ]
        paths = (
            path for options in [self._dataset.options, *used] for path in options.paths.values()
        )
        Cache(root / FRAMES).keep_only({Path(path).stem for path in paths})


def stage_results(workspace: Workspace, study: Study, results: Results) -> None:
    """Stage the files that hold a study's results, and say which results are stale."""
    warn_of_stale(results)
    files = {RUN: run_json(results, study.command_line(results))} | study.result_files(results)
    for name, content in files.items():
        workspace.stage(f"{study.folder}/{name}", content)
