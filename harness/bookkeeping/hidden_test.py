"""Records when a workspace's test set is first shown, and which classifiers there were then.

`Dataset` keeps a hidden test from every study, and `Freshness` withdraws results that included it.
A test is shown by `--show-test`, or by any study that scores it.
"""

from contextlib import suppress
from dataclasses import replace

from harness.bookkeeping.freshness import Change, Freshness
from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError
from harness.results.files import HISTORY, read_history, read_results, to_json
from harness.results.schema import HiddenTestHistory, Record, Results, Showing
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.holdout import Holdout
from harness.studies.registry import saved_studies


class ShowingRecorder:
    """Brings shown.json up to date at the end of a run."""

    def __init__(
        self, workspace: Workspace, dataset: Dataset, freshness: Freshness, replaces: bool
    ) -> None:
        self._workspace, self._dataset, self._freshness = workspace, dataset, freshness
        self._replaces = replaces

    def record(self, study: Study, corpus: Corpus, results: Results) -> None:
        """Stage the history, given the run's results."""
        history = read_history(self._workspace.root)
        if results.scored or history.showings or self._dataset.options.hide_test is not None:
            with suppress(HarnessError):  # a test that cannot be read is not being shown
                test = self._dataset.test
                history.current = test.digest if test else ""
                if self._replaces:  # other data's results are discarded, and so is their history
                    history.showings = {
                        t: s for t, s in history.showings.items() if t == history.current
                    }
                if test and test.digest not in history.showings:
                    showing = self._earlier_showing(test) or self._showing_now(
                        test, study, corpus, results
                    )
                    if showing:
                        history.showings[test.digest] = showing
        results.showing = history.showings.get(history.current)
        stage_history(self._workspace, history)

    def _earlier_showing(self, test: Reviews) -> Showing | None:
        """A study may have scored these reviews before they became the test set."""
        saved = self._saved()
        unhidden = Dataset(replace(self._dataset.options, hide_test=None))
        for study, results in saved:
            if study.pools_test and results.scored and not results.options.hide_test:
                with suppress(HarnessError):
                    corpus = study.partition(unhidden)
                    if corpus.digests == results.digests and _has_scored(test, corpus, results):
                        return _showing(study, saved)
        return None

    def _showing_now(
        self, test: Reviews, study: Study, corpus: Corpus, results: Results
    ) -> Showing | None:
        hide_test = self._dataset.options.hide_test
        if hide_test or (hide_test is None and not _has_scored(test, corpus, results)):
            return None
        others = [pair for pair in self._saved() if pair[0].folder != study.folder]
        # What was edited before the test was shown is no later change, even if not yet trained.
        current = [
            (own_study, replace(own, records=self._as_defined_now(own.untrained | own.records)))
            for own_study, own in [*others, (study, results)]
        ]
        return _showing(study, current)

    def _as_defined_now(self, records: dict[str, Record]) -> dict[str, Record]:
        return {name: self._freshness.as_defined_now(name, r) for name, r in records.items()}

    def _saved(self) -> list[tuple[Study, Results]]:
        studies = saved_studies(self._workspace)
        if self._replaces:
            change = self._freshness.change
            studies = [s for s in studies if s.pools_test or change(s) is not Change.EVERYTHING]
        return [(study, read_results(self._workspace.root, study.folder)) for study in studies]


def stage_history(workspace: Workspace, history: HiddenTestHistory) -> None:
    """Stage shown.json. A workspace has none until a test is shown."""
    if history.showings:
        workspace.stage(HISTORY, to_json(history))
    else:
        workspace.discard(HISTORY)


def _has_scored(test: Reviews, corpus: Corpus, results: Results) -> bool:
    """Whether some results have scores for most of the test's texts."""
    parts = {part for record in results.records.values() for part in record.row_digests or ()}
    texts: set[str] = set()
    for part in parts & corpus.parts.keys():
        texts.update(corpus.parts[part].documents.texts)
    return 2 * sum(text in texts for text in test.documents.texts) > len(test)


def _showing(shown_by: Study, studies: list[tuple[Study, Results]]) -> Showing:
    """The saved models, and the classifiers of the study that shows the test.

    If there are no saved models yet, the classifiers of every study count.
    """
    models = next((r.records for study, r in studies if isinstance(study, Holdout)), {})
    records: dict[str, Record] = {}
    for study, results in studies:
        if study.takes_classifiers and (study.folder == shown_by.folder or not models):
            records |= results.records
    definitions = {name: record.definition_digest for name, record in (records | models).items()}
    trained = [name for name, record in models.items() if record.row_digests]
    return Showing(definitions, trained, shown_by.command)
