"""How a search chooses settings: on the validation split, or on parts held out of training."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from harness.classifiers.base import Classifier
from harness.classifiers.decision import Decision, HeldOut
from harness.corpus.reviews import Reviews
from harness.corpus.splits import parts_of
from harness.execution.job import JobResult
from harness.execution.task import Outcome, Task
from harness.labels.metrics import macro_f1
from harness.results.details import Trial

_SMALL_CORPUS = 5_000  # training reviews; below this, one held-out fifth is too noisy
_PARTS = 5
_ENOUGH_TO_CALIBRATE = 400  # held-out reviews

RoundResult = JobResult | str  # a string says why the candidate could not be trained


@dataclass(frozen=True)
class SearchPlan:
    """The reviews that each candidate is trained and scored on."""

    judged_on: str  # in words; empty if the reviews are held out only for calibration
    rounds: list[tuple[Reviews, Reviews]]  # the training reviews, and the held-out ones


def plan_for(task: Task, seed: int) -> SearchPlan | None:
    """What a task must hold out to choose settings or to learn its decision rule, if anything."""
    first, *others = task.spec.candidates
    if task.saved:
        return None
    if others or _is_stacked(first.classifier, task) or _is_tuned(first.classifier, task):
        return plan_search(task.training, task.validation, seed)
    if task.calibrates and not task.validation:
        rounds = plan_search(task.training, None, seed).rounds
        return SearchPlan(
            "", rounds[: _PARTS * _ENOUGH_TO_CALIBRATE // (len(task.training) + 1) + 1]
        )
    return None


def plan_search(training: Reviews, validation: Reviews | None, seed: int) -> SearchPlan:
    """Hold out the validation split if there is one, or else parts of training."""
    if validation:
        return SearchPlan("validation", [(training, validation)])
    rarest = int(training.class_sizes.min())
    count = min(_PARTS, rarest) if len(training) < _SMALL_CORPUS else _PARTS
    held_out = parts_of(training, count, seed) if rarest > 1 else []
    rounds = [(training[~held], training[held]) for held in held_out]
    if len(training) >= _SMALL_CORPUS:
        return SearchPlan("a fifth of training", rounds[-1:])
    return SearchPlan(f"{len(rounds)} folds inside training", rounds)


def pick_winner(task: Task, plan: SearchPlan, results: Iterable[list[RoundResult]]) -> Outcome:
    """The best candidate, and of equals the first. `results` has each candidate's rounds."""
    best, best_merit, trials = Outcome.without_search(task), -1.0, []
    for candidate, rounds in zip(task.spec.candidates, results):
        settings = {n: candidate.chosen[n] for n in task.spec.searched if n in candidate.chosen}
        finished = [result for result in rounds if isinstance(result, JobResult)]
        problems = [result for result in rounds if isinstance(result, str)]
        if problems or not finished:
            trials.append(Trial(settings, problem=[*problems, "no review can be held out"][0]))
            continue
        labels = np.concatenate([held.labels for _, held in plan.rounds])
        held_out = HeldOut(np.concatenate([result.scores for result in finished]), labels)
        decision = _fit_decision(candidate.classifier, task, held_out)
        confusion = decision.confusion(held_out)
        features = max(result.features for result in finished)
        trial = Trial(settings, int(confusion.trace()), len(labels), features)
        merit: float = trial.right
        if task.metric == "macro_f1":
            merit = macro_f1(confusion)
            trial = replace(trial, macro_f1=round(100 * merit, 2))
        trials.append(trial)
        if merit > best_merit:
            best = Outcome(task, candidate, decision, held_out=held_out, fitted=finished[0].fitted)
            best_merit = merit
    if plan.judged_on:
        best.judged_on = plan.judged_on
        for candidate, trial in zip(task.spec.candidates, trials):
            best.trials.append(replace(trial, chosen=candidate is best.candidate))
    return best


def _fit_decision(classifier: Classifier, task: Task, held_out: HeldOut) -> Decision:
    decision = Decision(task.training.classes, classifier.can_tie)
    if _is_stacked(classifier, task):
        decision = decision.stacked(held_out)
    if _is_tuned(classifier, task):
        decision = decision.tuned_for_macro_f1(held_out)
    return decision


def _is_stacked(classifier: Classifier, task: Task) -> bool:
    return classifier.is_stacked and len(task.training.classes) > 2


def _is_tuned(classifier: Classifier, task: Task) -> bool:
    return classifier.needs_training and task.metric == "macro_f1"
