"""Runs tasks through the evaluator, and enters their outcomes in a results folder."""

import logging
import platform
from collections import Counter, defaultdict
from functools import cache
from importlib import metadata
from typing import Any

from harness.classifiers.model import saved_set
from harness.classifiers.settings import saved_settings
from harness.classifiers.spec import Spec
from harness.errors import EXTRAS, HarnessError
from harness.experiments.evaluator import Chore, Evaluator, OnFitted
from harness.experiments.executors import runner_for
from harness.experiments.task import Outcome, Task
from harness.pipeline.options import Options
from harness.predictions import Prediction, prediction_rows
from harness.results import CURVE, Record, Results
from harness.store import digest
from harness.version import __version__
from harness.workspace import Workspace

Failures = dict[str, Exception]  # by classifier

log = logging.getLogger(__name__)


def run_tasks(
    workspace: Workspace,
    results: Results,
    tasks: list[Task],
    options: Options,
    on_fitted: OnFitted | None = None,
    meanwhile: Chore | None = None,
) -> Failures:
    """Do the tasks whose results are not yet there, and return the failures.

    If no classifier is left with a result, this raises instead.
    """
    specs = {task.spec.name: task.spec for task in tasks}
    due = {name for name, spec in specs.items() if not _is_done(workspace, results, spec)}
    by_name = defaultdict(list)
    if due:
        tasks = [task for task in tasks if task.spec.name in due]
        for outcome in evaluate_tasks(workspace, results, tasks, options, on_fitted, meanwhile):
            by_name[outcome.task.spec.name].append(outcome)
    elif meanwhile:
        meanwhile()
    failures = {}
    for name, outcomes in by_name.items():
        if errors := [outcome.failure for outcome in outcomes if outcome.failure]:
            failures[name] = errors[0]
            # The message may name paths, so it stays out of the report.
            failed = Record(specs[name].kind, "", {}, skipped="it failed", table=specs[name].table)
            results.records.setdefault(name, failed)
        else:
            _enter(workspace, results, outcomes)
    finished = {name: results.records[name] for name in specs if name not in failures}
    skipped = [f"{name}: {record.skipped}" for name, record in finished.items() if record.skipped]
    if len(skipped) == len(finished):
        raise_failures(failures)
        raise HarnessError("Nothing could be trained:\n  " + "\n  ".join(skipped))
    for line in skipped:
        log.warning("Skipped %s.", line)
    return failures


def evaluate_tasks(
    workspace: Workspace,
    results: Results,
    tasks: list[Task],
    options: Options,
    on_fitted: OnFitted | None = None,
    meanwhile: Chore | None = None,
) -> list[Outcome]:
    """The tasks' outcomes, from wherever the options have jobs run."""
    seed, progress = results.source["seed"], options.get("progress")
    with runner_for(workspace, tasks, options.get("jobs"), options.get("scheduler")) as runner:
        return Evaluator(workspace, runner, seed, progress, on_fitted).evaluate(tasks, meanwhile)


def raise_failures(failures: Failures) -> None:
    """Raise one error for all classifiers that failed, if any did."""
    by_message = defaultdict(list)
    for name, error in failures.items():
        if not isinstance(error, HarnessError):
            raise error
        by_message[str(error)].append(name)
    if by_message:
        lines = (f"{', '.join(names)} failed: {message}" for message, names in by_message.items())
        raise HarnessError("\n".join(lines)) from next(iter(failures.values()))


def input_files(workspace: Workspace, spec: Spec) -> dict[str, str]:
    """The digests of the files that a classifier is made from, by their paths."""
    return {
        workspace.relative(path): content
        for candidate in spec.candidates
        for path, content in candidate.file_digests.items()
    }


def _key(results: Results, spec: Spec) -> str:
    return digest(spec.key, results.corpus["digest"], results.source["seed"])


def _is_done(workspace: Workspace, results: Results, spec: Spec) -> bool:
    key, record = _key(results, spec), results.records.get(spec.name)
    if record is None or record.is_stale or record.key != key:
        return False
    is_in_place = record.inputs == input_files(workspace, spec)
    return is_in_place and all(map(workspace.is_intact, record.files))


def _enter(workspace: Workspace, results: Results, outcomes: list[Outcome]) -> None:
    """Enter one classifier's outcomes: one for a hold-out run, or one for each fold."""
    is_folded = len(outcomes) > 1
    if results.folder == CURVE:  # which starts where there is enough to learn from
        outcomes = [outcome for outcome in outcomes if not outcome.skipped] or outcomes
    first = outcomes[0]
    spec, details = first.task.spec, dict(first.products.details)
    settings = saved_settings(first.candidate.classifier)
    if first.candidate.sets:
        settings["sets"] = [saved_set(*named) for named in first.candidate.sets]
    if is_folded:  # each fold chose for itself
        settings |= dict.fromkeys(spec.searched, "searched")
    record = Record(
        spec.kind,
        _key(results, spec),
        settings,
        features=round(sum(outcome.features for outcome in outcomes) / len(outcomes)),
        judged_on=first.judged_on,
        description=_description(outcomes),
        skipped=next((outcome.skipped for outcome in outcomes if outcome.skipped), ""),
        commands=details.pop("commands", []),
        versions=_versions(spec),
        inputs=input_files(workspace, spec),
        table=spec.table,
        files=list(first.products.files),
        fit_key=first.fit_key,
    )
    rows = []
    if not record.skipped:
        details["trials"] = [row for outcome in outcomes for row in _trials(outcome, is_folded)]
        if not is_folded and (learned := first.decision.to_arrays()):
            details["decision"] = {name: array.tolist() for name, array in learned.items()}
        texts = first.task.training.documents.collection.texts
        record.caveat = first.candidate.classifier.features.caveat(texts)
        rows = [row for outcome in outcomes for row in predictions_of(outcome)]
    for path, file in first.products.files.items():
        workspace.stage(path, file)
    for earlier in (results.records.get(spec.name), results.untrained.get(spec.name)):
        for path in set(earlier.files if earlier else ()) - set(record.files):
            workspace.discard(path)
    results.put(spec.name, record, details, rows)


def predictions_of(outcome: Outcome) -> list[Prediction]:
    """An outcome's rows of predictions.csv."""
    name, rows = outcome.task.spec.name, []
    for split, part in outcome.task.scored.items():
        ids, scores = part.documents.ids, outcome.scores[split]
        rows += prediction_rows(name, split, ids, part.labels, scores, outcome.decision)
    return rows


def _trials(outcome: Outcome, is_folded: bool) -> list[dict[str, Any]]:
    task = outcome.task
    if is_folded:
        [split] = task.scored
    else:
        split = "validation" if task.validation else "train"
    rows = []
    for candidate, trial in zip(task.spec.candidates, outcome.trials):
        accuracy = round(100 * trial.right / trial.reviews, 2) if trial.reviews else None
        is_chosen = candidate is outcome.candidate
        row = trial._asdict() | {"split": split, "accuracy": accuracy, "chosen": is_chosen}
        del row["macro_f1"]
        if trial.macro_f1 is not None:
            row["macro_f1"] = round(100 * trial.macro_f1, 2)
        rows.append(row)
    return rows


def _description(outcomes: list[Outcome]) -> str:
    """What a classifier is; where folds chose differently, what most of them chose."""
    classifiers = Counter(outcome.candidate.classifier for outcome in outcomes)
    varies = " That was its search's commonest choice." if len(classifiers) > 1 else ""
    return classifiers.most_common(1)[0][0].describe() + varies


def _versions(spec: Spec) -> dict[str, str]:
    classifier = spec.candidates[0].classifier
    libraries = ["numpy", "scipy", *classifier.libraries]
    if classifier.features.is_pretrained:
        libraries += EXTRAS["encoder"]
    used = {name: _installed(name) for name in libraries}
    return {"harness": __version__, "python": platform.python_version(), **used}


_installed = cache(metadata.version)
