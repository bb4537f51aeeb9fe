"""`features` and `train`: the stages that work on the train, validation and test splits."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from harness.classifiers.catalogue import DEFAULTS, FIXED_SETS
from harness.classifiers.spec import Spec, parse_specs
from harness.corpus.documents import Labelled
from harness.corpus.source import Corpus, Source
from harness.errors import TooLittleData, UsageError
from harness.experiments.evaluator import Task
from harness.pipeline import outputs
from harness.pipeline.memory import command_line, recall
from harness.pipeline.options import Options
from harness.pipeline.recording import run_tasks
from harness.results import MAIN, Results
from harness.workspace import Workspace

log = logging.getLogger(__name__)


def write_features(workspace: Workspace, names: Sequence[str], options: Options) -> dict[str, int]:
    """Returns the number of features in each set that was written."""
    specs = parse_specs(names or FIXED_SETS)
    for spec in specs:
        if not spec.candidates[0].classifier.writes_feature_files:
            raise UsageError(f"{spec.kind} has no feature files. The SVM sets and knn have.")
    source, corpus = recall(workspace, options)
    results = _results_for(workspace, source, corpus, options)
    sizes = {}
    for done, spec in enumerate(specs):
        if progress := options.get("progress"):
            progress(done, len(specs))
        features, *others = dict.fromkeys(c.classifier.features for c in spec.candidates)
        if others:
            log.warning("%s is chosen by a search, so its files come with `train`.", spec.name)
            continue
        try:
            learned = features.fit(_training(corpus))
        except TooLittleData as reason:
            log.warning("Skipped %s: %s.", spec.name, reason)
            continue
        outputs.stage_features(workspace, corpus, spec.name, features, learned)
        sizes[spec.name] = len(learned["order"])
    _commit(workspace, results, source)
    return sizes


def train(workspace: Workspace, names: Sequence[str], options: Options) -> Results:
    specs = parse_specs(names)
    source, corpus = recall(workspace, options)
    results = _results_for(workspace, source, corpus, options)
    if not specs:
        # A test split that comes later is for the models that are there.
        is_test_later = options.get("test") and results.scored
        specs = parse_specs(list(results.records) if is_test_later else DEFAULTS)
    tasks = [_task(spec, corpus) for spec in specs]
    run_tasks(workspace, results, tasks, options, partial(outputs.stage_model, workspace, corpus))
    _commit(workspace, results, source)
    workspace.fits.keep_only({record.fit_key for record in results.records.values()})
    return results


def _training(corpus: Corpus) -> Labelled:
    return corpus.parts.get("train") or next(iter(corpus.parts.values()))[np.empty(0, int)]


def _task(spec: Spec, corpus: Corpus) -> Task:
    scores_training = spec.candidates[0].classifier.reports_training_accuracy
    scored = {s: part for s, part in corpus.parts.items() if s != "train" or scores_training}
    return Task(spec, _training(corpus), scored, corpus.parts.get("validation"))


def _results_for(workspace: Workspace, source: Source, corpus: Corpus, options: Options) -> Results:
    """The workspace's results, without whatever came from other data than this."""
    results = Results.for_update(workspace, MAIN)
    before = {split: sizes["digest"] for split, sizes in results.corpus.get("splits", {}).items()}
    changed = {s for s in {*before, *corpus.digests} if before.get(s) != corpus.digests.get(s)}
    if changed - {"test"} or results.source.get("seed") != source.seed:
        results.mark_stale(results.records)
        gone = workspace.written("features")
        if options.get("replace"):
            gone += workspace.written(f"{MAIN}/models")
            results = Results(MAIN)
    elif changed:  # the models stand; only their test scores are out of date
        results.predictions = [row for row in results.predictions if row.split != "test"]
        gone = [path for path in workspace.written("features") if path.endswith("/test.dat")]
        for details in results.details.values():
            details.pop("misled", None)
    else:
        gone = []
    for path in gone:
        workspace.discard(path)
    results.source, results.corpus = asdict(source), corpus.summary
    outputs.stage_splits(workspace, corpus)
    outputs.stage_reviews(workspace, corpus)
    return results


def _commit(workspace: Workspace, results: Results, source: Source) -> None:
    names = [] if tuple(results.records) == DEFAULTS else list(results.records)
    results.command = command_line(["run-all", *names], source)
    results.stage(workspace)
    workspace.commit()
