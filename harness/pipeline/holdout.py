"""The work of `features` and `train`, on the train, validation and test splits."""

import logging
from collections.abc import Sequence
from functools import partial

import numpy as np

from harness.classifiers.multiclass import Strategy, reduce
from harness.classifiers.spec import Spec
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Labelled
from harness.defaults import DEFAULT_CLASSIFIERS, FIXED_SETS
from harness.errors import HarnessError, TooLittleData, UsageError
from harness.experiments.evaluator import Chore
from harness.experiments.task import Task
from harness.pipeline import outputs
from harness.pipeline.choosing import Choice
from harness.pipeline.options import Options
from harness.pipeline.recording import Failures, input_files, run_tasks
from harness.pipeline.updating import Update
from harness.results import MAIN, Record, Results
from harness.workspace import Workspace

log = logging.getLogger(__name__)


def write_features(workspace: Workspace, names: Sequence[str], options: Options) -> dict[str, int]:
    """Write the splits and these sets' feature files. Returns each set's number of features."""
    choice = Choice(workspace, names)
    update, corpus, results = _begin(workspace, options)
    outputs.stage_lists(workspace, corpus)
    sizes, skipped = {}, 0
    specs = choice.specs(corpus, FIXED_SETS)
    if not corpus.reading.holds_vectors:
        _training(corpus).documents.collection.tokenise_now(options.get("jobs"))
    if not names:
        specs = [spec for spec in specs if spec.candidates[0].classifier.writes_feature_files]
    for done, spec in enumerate(specs):
        if progress := options.get("progress"):
            progress(done, len(specs))
        if not spec.candidates[0].classifier.writes_feature_files:
            raise UsageError(f"{spec.name} has no feature files. The SVMs and knn have.")
        classifiers = [c.classifier for c in spec.suited_to(_training(corpus)).candidates]
        if len({classifier.features for classifier in classifiers}) > 1:
            log.warning("%s is chosen by a search, so its files come with `train`.", spec.name)
            continue
        try:
            if problem := classifiers[0].why_unsuited(_training(corpus)):
                raise TooLittleData(problem)
            features = classifiers[0].features.fit(_training(corpus))
        except TooLittleData as reason:
            log.warning("Skipped %s: %s.", spec.name, reason)
            skipped += 1
            continue
        strategy: Strategy = getattr(spec.candidates[0].classifier, "multiclass", "rest")
        reduction = reduce(corpus.reading.classes, strategy)
        files = outputs.prepare_features(workspace, corpus, spec.name, features, reduction, {})
        for path, file in files.items():
            workspace.stage(path, file)
        _enter_files(workspace, results, spec, list(files))
        sizes[spec.name] = len(features)
    if skipped == len(specs):
        raise HarnessError("No feature file could be written.")
    _commit(update, results)
    return sizes


def train(
    workspace: Workspace,
    names: Sequence[str],
    options: Options,
    runs_defaults: bool,
    meanwhile: Chore | None = None,
) -> tuple[Results, Failures]:
    """Train and score classifiers, by default the usual ones and the user's own.

    A test set that comes or is shown with no names is for the classifiers that are there already.
    The others then run too only if `runs_defaults`, or if there are none.
    """
    choice = Choice(workspace, names)
    update, corpus, results = _begin(workspace, options)
    is_test_new = options.get("test") or options.get("hide_test") is False
    present = list(results.records) if is_test_new and results.scored else []
    usual = DEFAULT_CLASSIFIERS if runs_defaults or not present else ()
    tasks = [_task(spec, corpus, results.metric) for spec in choice.specs(corpus, usual, present)]
    prepare_model = partial(outputs.prepare_model, workspace, corpus)

    def chores() -> None:
        outputs.stage_lists(workspace, corpus)
        if meanwhile:
            meanwhile()

    failures = run_tasks(workspace, results, tasks, options, prepare_model, chores)
    _commit(update, results)
    workspace.fits.keep_only({record.fit_key for record in results.records.values()})
    return results, failures


def _enter_files(workspace: Workspace, results: Results, spec: Spec, paths: list[str]) -> None:
    """Record what a set's files were made from. They are no longer a stale model's."""
    inputs = input_files(workspace, spec)
    results.untrained[spec.name] = Record(
        spec.kind, "", {}, inputs=inputs, table=spec.table, files=paths
    )
    if (trained := results.records.get(spec.name)) and trained.is_stale:
        trained.files = [path for path in trained.files if path not in paths]


def _begin(workspace: Workspace, options: Options) -> tuple[Update, Corpus, Results]:
    update = Update.of_workspace_corpus(workspace, options)
    corpus = update.dataset.split
    corpus.announce(update.dataset.source.corpus)
    results = update.results(MAIN, corpus)
    return update, corpus, results


def _training(corpus: Corpus) -> Labelled:
    """The training split. Without one, none of the reviews: a word list needs no more."""
    any_part = next(iter(corpus.parts.values()))
    return corpus.parts.get("train") or any_part[np.empty(0, int)]


def _task(spec: Spec, corpus: Corpus, metric: str) -> Task:
    scored = dict(corpus.parts)
    if not spec.candidates[0].classifier.reports_training_accuracy:
        scored.pop("train", None)
    # One that is made for a search holds reviews out, even where only one candidate suits them.
    rest = {"validation": corpus.parts.get("validation"), "calibrates": len(spec.candidates) > 1}
    return Task.of(spec, _training(corpus), scored, metric=metric, **rest)


def _commit(update: Update, results: Results) -> None:
    recorded = {path for record in results.records.values() for path in record.files}
    for path in set(update.workspace.written(f"{MAIN}/models")) - recorded:
        update.workspace.discard(path)
    update.commit(results)
