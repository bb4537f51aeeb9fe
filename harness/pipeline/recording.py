"""Runs tasks through the evaluator, and enters their outcomes in a results folder."""

import logging
import platform
from collections import defaultdict
from functools import cache
from importlib import metadata
from typing import Any

from harness.classifiers.catalogue import entry_for
from harness.classifiers.model import saved_settings
from harness.classifiers.spec import Spec
from harness.errors import EXTRAS, HarnessError
from harness.experiments.evaluator import Evaluator, Keep, Outcome, Task
from harness.experiments.executors import executors
from harness.pipeline.options import Options
from harness.predictions import predictions
from harness.results import Record, Results
from harness.store import digest
from harness.version import __version__
from harness.workspace import Workspace

log = logging.getLogger(__name__)


def run_tasks(
    workspace: Workspace,
    results: Results,
    tasks: list[Task],
    options: Options,
    keep: Keep | None = None,
) -> None:
    """Tasks whose results are already there, whole and current, are passed over."""
    names = {task.spec.name: task.spec for task in tasks}
    due = [task for task in tasks if not _is_current(workspace, results, task.spec)]
    by_name = defaultdict(list)
    if due:
        with executors(workspace, options.get("jobs"), options.get("scheduler")) as running:
            seed, progress = results.source["seed"], options.get("progress")
            for outcome in Evaluator(workspace, running, seed, progress, keep).evaluate(due):
                by_name[outcome.task.spec.name].append(outcome)
    for name, outcomes in by_name.items():
        earlier = results.records[name].files if name in results.records else []
        _enter(results, outcomes)
        for path in set(earlier) - set(results.records[name].files):
            workspace.discard(path)
    skipped = [f"{name}: {reason}" for name in names if (reason := results.records[name].skipped)]
    if len(skipped) == len(names):
        raise HarnessError("Nothing could be trained:\n  " + "\n  ".join(skipped))
    for line in skipped:
        log.warning("Skipped %s.", line)


def _key(results: Results, spec: Spec) -> str:
    return digest(spec.key, results.corpus["digest"], results.source["seed"])


def _is_current(workspace: Workspace, results: Results, spec: Spec) -> bool:
    record = results.records.get(spec.name)
    if record is None or record.is_stale or record.key != _key(results, spec):
        return False
    return all(map(workspace.is_intact, record.files))


def _enter(results: Results, outcomes: list[Outcome]) -> None:
    """One classifier's outcomes: one for a hold-out run, or one for each fold."""
    first = outcomes[0]
    spec, classifier, details = first.task.spec, first.candidate.classifier, dict(first.kept)
    settings = saved_settings(classifier)
    if len(outcomes) > 1:  # each fold chose for itself
        settings |= dict.fromkeys(spec.searched, "searched")
    record = Record(
        spec.kind,
        _key(results, spec),
        settings,
        features=round(sum(outcome.features for outcome in outcomes) / len(outcomes)),
        judged_on=first.judged_on,
        skipped=next((outcome.skipped for outcome in outcomes if outcome.skipped), ""),
        commands=details.pop("commands", []),
        versions=_versions(spec),
        files=details.pop("files", []),
        fit_key=first.fit_key,
    )
    rows = []
    if not record.skipped:
        details["trials"] = [t for o in outcomes for t in _trials(o, is_fold=len(outcomes) > 1)]
        for outcome in outcomes:
            for split, part in outcome.task.scored.items():
                ids, scores = part.documents.ids, outcome.scores[split]
                rows += predictions(spec.name, split, ids, part.labels, scores, classifier.can_tie)
    results.put(spec.name, record, details, rows)


def _trials(outcome: Outcome, is_fold: bool) -> list[dict[str, Any]]:
    task = outcome.task
    split = next(iter(task.scored)) if is_fold else "validation" if task.validation else "train"
    return [
        trial._asdict()
        | {
            "split": split,
            "accuracy": round(100 * trial.right / trial.reviews, 2) if trial.reviews else None,
            "chosen": candidate is outcome.candidate,
        }
        for candidate, trial in zip(task.spec.candidates, outcome.trials)
    ]


def _versions(spec: Spec) -> dict[str, str]:
    entry = entry_for(spec.kind)
    libraries = ["numpy", "scipy", *EXTRAS.get(entry.extra, ())]
    libraries += ["scikit-learn"] * entry.learner.startswith("standard.")
    used = {name: _installed(name) for name in libraries}
    return {"harness": __version__, "python": platform.python_version(), **used}


_installed = cache(metadata.version)
