"""`run-all`, `train` and `features`: one training, validation and test split."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from harness.classifiers.config.spec import Spec
from harness.classifiers.saved_model import load_model
from harness.corpus.corpus import Corpus, split_for_errors
from harness.corpus.dataset import Dataset
from harness.defaults import DEFAULT_CLASSIFIERS, FIXED_SETS
from harness.errors import HarnessError, TooLittleData, UsageError, plural
from harness.execution.task import Task
from harness.reading.formats.decoding import decode
from harness.report import sections, summary
from harness.report.errors.confusions import find_confusions
from harness.report.page import Page
from harness.report.run import Run
from harness.report.tables import accuracy, searches
from harness.report.tables.table import Table, Tables
from harness.results.files import DETAILS, REVIEWS
from harness.results.schema import MODELS, RESULTS, Results, model_file
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment
from harness.studies.support.misleading import explain_misses
from harness.studies.support.model_files import feature_files, model_files, stage_lists
from harness.studies.support.outside import enter_file
from harness.studies.support.records import empty_record

_FEW_REVIEWS = 1_000  # in training

log = logging.getLogger(__name__)


class Holdout(Study):
    """`run-all`: trains on one split, saves the models, and scores the other splits."""

    command = "run-all"
    home = RESULTS
    takes_files = True
    is_on_overview = True

    def files_behind_report(self, results: Results) -> list[str]:
        quotes_reviews = split_for_errors(results.digests) in results.digests
        return [DETAILS, REVIEWS] if quotes_reviews else [DETAILS]

    def files_from_reviews(self, workspace: Workspace) -> list[str]:
        return [
            *workspace.written("features"),
            *workspace.written("splits"),
            f"{RESULTS}/{REVIEWS}",
        ]

    def files_from_test(self, workspace: Workspace, results: Results) -> list[str]:
        paths = [p for p in self.files_from_reviews(workspace) if PurePath(p).stem == "test"]
        if split_for_errors(results.digests) == "test":
            paths.append(f"{RESULTS}/{REVIEWS}")
        return paths

    def partition(self, dataset: Dataset) -> Corpus:
        return dataset.split

    def run(self, experiment: Experiment) -> Page | None:
        workspace, corpus, results = experiment.workspace, experiment.corpus, experiment.results
        # A test that is given or shown now is for the classifiers that are already there.
        given = experiment.options.data
        is_test_new = given.get("test") or given.get("hide_test") is False
        present = list(results.records) if is_test_new and results.scored else []
        specs = experiment.specs(self._defaults(present), present)
        tasks = [_task(spec, corpus, results.options.metric) for spec in specs]
        experiment.deferred.append(partial(stage_lists, workspace, corpus))
        _score_files(experiment, present)
        if tasks:
            experiment.score(tasks, partial(model_files, workspace, corpus, results))
        explain_misses(experiment)
        _suggest_encoder(corpus, results)
        recorded = {path for record in results.records.values() for path in record.files}
        for path in set(workspace.written(MODELS)) - recorded:
            workspace.discard(path)
        kept = [record for record in results.records.values() if not record.files_withheld]
        experiment.cache.keep_models({record.fit_key for record in kept})
        return None

    def arguments(self, classifiers: list[str], results: Results) -> list[str]:
        return [] if tuple(classifiers) == DEFAULT_CLASSIFIERS else classifiers

    def for_report(self, results: Results, root: Path) -> Run:
        return replace(super().for_report(results, root), names_splits=True)

    def headline_tables(self, run: Run) -> Tables:
        tables = {
            "feature_counts": accuracy.feature_counts(run),
            "baseline": accuracy.baseline(run),
        }
        return tables | accuracy.headline(run)

    def page(self, run: Run) -> Page:
        title = "Sentiment classification" + (" with SVMlight" if run.uses_svmlight else "")
        page = sections.new_page("holdout", title, run)
        page.tables = self.headline_tables(run)
        sections.add_scores(page, run)
        page.context["confusions"] = find_confusions(run)
        sections.add_error_analysis(page, run)
        page.tables |= {"splits": accuracy.splits(run), "strongest": searches.strongest(run)}
        page.context["comparison"] = summary.comparison(run, page.tables)
        notes = run.path.parent / "notes.md"
        page.context["notes"] = decode(notes.read_bytes(), notes.name) if notes.exists() else ""
        page.context["since_test_shown"] = _since_test_shown(run.results)
        shown_by = run.results.showing.study if run.results.showing else ""
        page.context["shown_by"] = "" if shown_by == self.command else shown_by
        return page

    def _defaults(self, present: list[str]) -> tuple[str, ...]:
        return DEFAULT_CLASSIFIERS


class HoldoutTraining(Holdout):
    """`train`: the same without the report. A new test adds no default classifiers."""

    writes_report = False

    def _defaults(self, present: list[str]) -> tuple[str, ...]:
        return () if present else DEFAULT_CLASSIFIERS


class FeatureFiles(Holdout):
    """`features`: writes the splits and the feature files, and trains nothing."""

    takes_files = False
    writes_report = False

    def run(self, experiment: Experiment) -> Page:
        specs, run = experiment.specs(FIXED_SETS), experiment.options.run
        if not experiment.selection.names:
            specs = [spec for spec in specs if spec.classifier.writes_feature_files]
        experiment.corpus.training.documents.collection.prepare(run.jobs)
        stage_lists(experiment.workspace, experiment.corpus)
        rows, skipped = [], 0
        for done, spec in enumerate(specs):
            if run.progress:
                run.progress(done, len(specs))
            try:
                if features := _write_features(spec, experiment):
                    rows.append({"set": spec.name, "features": features})
            except TooLittleData as reason:
                log.warning("Skipped %s: %s.", spec.name, reason)
                skipped += 1
        if skipped == len(specs):
            raise HarnessError("No feature file could be written.")
        return Page(tables={"feature_counts": Table.of(rows).titled("Features")})


def _score_files(experiment: Experiment, present: list[str]) -> None:
    """Score the files that were named. With no names, score those of `present` again."""
    selection, parts = experiment.selection, experiment.corpus.parts
    apart = {part.documents.digest for split, part in parts.items() if split != "test"}
    for name in selection.files:
        enter_file(experiment, name, Path(name).expanduser(), apart)
    for name in () if selection.files or selection.names else present:
        if (record := experiment.results.records[name]).is_outside:
            try:
                enter_file(experiment, name, experiment.workspace.locate(*record.inputs), apart)
            except HarnessError as error:  # the models' test scores should not wait for it
                experiment.failures[name] = error


def _suggest_encoder(corpus: Corpus, results: Results) -> None:
    kinds, count = {record.kind for record in results.records.values()}, len(corpus.training)
    if count < _FEW_REVIEWS and "optimized" in kinds and "encoder" not in kinds:
        log.info(
            "With only %s to train on, `encoder` is likely to do much better, since it has a "
            "pretrained model. It needs the encoder extra.",
            plural(count, "review"),
        )


def _task(spec: Spec, corpus: Corpus, metric: str | None) -> Task:
    scored = dict(corpus.parts)
    if not spec.classifier.reports_training_accuracy:
        scored.pop("train", None)
    return Task.of(
        spec,
        corpus.training,
        scored,
        validation=corpus.parts.get("validation"),
        metric=metric,
        calibrates=len(spec.candidates) > 1,  # even if only one candidate suits these reviews
    )


def _write_features(spec: Spec, experiment: Experiment) -> int:
    """Stage and record one set's files. Returns its number of features, or 0 before its search."""
    workspace, corpus, results = experiment.workspace, experiment.corpus, experiment.results
    if not spec.classifier.writes_feature_files:
        raise UsageError(f"{spec.name} has no feature files. The SVMs and knn have.")
    first, *others = (c.classifier for c in spec.suited_to(corpus.training).candidates)
    if others and spec.name in results.scored and workspace.is_intact(model_file(spec.name)):
        first = load_model(workspace.root / model_file(spec.name)).classifier  # the search's winner
    elif any(other.features != first.features for other in others):
        log.warning("%s is chosen by a search, so `train` it before asking for files.", spec.name)
        return 0
    if problem := first.why_unsuited(corpus.training):
        raise TooLittleData(problem)
    features = first.features.fit(corpus.training)
    reduction = first.reduction(corpus.format.classes)
    files = feature_files(workspace, corpus, spec.name, features, reduction, {}).files
    for path, file in files.items():
        workspace.stage(path, file)
    data_files = first.features.data_files(corpus.training.documents.collection)
    record = empty_record(workspace, spec, data_files)
    results.untrained[spec.name] = replace(record, files=list(files))
    if (trained := results.records.get(spec.name)) and trained.is_stale:
        trained.files = [path for path in trained.files if path not in files]
    return len(features)


def _since_test_shown(results: Results) -> dict[str, list[str]] | None:
    """The classifiers that were added, changed and removed since the test was first shown.

    None if it has not been shown, or if it never was hidden.
    """
    if results.showing is None or results.options.hide_test is None:
        return None
    before = results.showing.definitions
    now = {name: results.records[name].definition_digest for name in results.scored}
    return {
        "added": [name for name in now if name not in before],
        "changed": [name for name in now if before.get(name, now[name]) != now[name]],
        "removed": [name for name in results.showing.trained if name not in results.records],
    }
