"""How a search chooses settings: on the validation split, or on parts held out of training."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from harness.classifiers.base import Classifier
from harness.classifiers.config.candidates import Candidate
from harness.classifiers.decision import FEWEST_TO_CALIBRATE, Decision, HeldOut
from harness.corpus.reviews import Reviews
from harness.corpus.splits import divide_into_folds
from harness.execution.job import JobResult
from harness.execution.task import Outcome, Task
from harness.labels.metrics import macro_f1
from harness.results.details import Trial

_SMALL_CORPUS = 5_000  # training reviews; below this, one held-out fifth is too noisy
_PARTS = 5
_VERY_UNBALANCED = 0.7  # the largest class's share, from which extra fits check for a useless model
_ENOUGH_TO_CALIBRATE = 400  # held-out reviews

RoundResult = JobResult | str  # a string says why the candidate could not be trained


@dataclass(frozen=True)
class SearchPlan:
    """The reviews that each candidate is trained and scored on."""

    judged_on: str  # in words
    rounds: list[tuple[Reviews, Reviews]]  # the training reviews, and the held-out ones
    is_search: bool = True  # or else the reviews are held out only to check or to calibrate


def plan_for(task: Task, seed: int) -> SearchPlan | None:
    """What a task must hold out to choose settings or to learn its decision rule, if anything."""
    first, *others = task.spec.candidates
    if task.saved:
        return None
    is_tuned = first.classifier.needs_training and task.metric == "macro_f1"
    if others or is_tuned or _is_stacked(first.classifier, task):
        return plan_search(task.training, task.validation, seed)
    if _may_need_macro_f1(task) and not task.validation and _is_very_unbalanced(task.training):
        return replace(plan_search(task.training, None, seed), is_search=False)
    if task.calibrates and not task.validation:
        plan = plan_search(task.training, None, seed)
        enough = _PARTS * _ENOUGH_TO_CALIBRATE // (len(task.training) + 1) + 1
        return SearchPlan(plan.judged_on, plan.rounds[:enough], is_search=False)
    return None


def plan_search(training: Reviews, validation: Reviews | None, seed: int) -> SearchPlan:
    """Hold out the validation split if there is one, or else parts of training."""
    if validation:
        return SearchPlan("validation", [(training, validation)])
    rarest = int(training.class_sizes.min())
    count = min(_PARTS, rarest) if len(training) < _SMALL_CORPUS else _PARTS
    folds = divide_into_folds(training, count, seed) if rarest > 1 else []
    if training.times is not None:  # the earliest reviews may lack a class
        folds = [fold for fold in folds if training[fold.training].class_sizes.all()]
    rounds = [(training[fold.training], training[fold.held_out]) for fold in folds]
    if len(training) >= _SMALL_CORPUS:
        return SearchPlan("a fifth of training", rounds[-1:])
    return SearchPlan(f"{len(rounds)} folds inside training", rounds)


def pick_winner(task: Task, plan: SearchPlan, results: Iterable[list[RoundResult]]) -> Outcome:
    """The best candidate, and of equals the first. `results` has each candidate's rounds."""
    ranking = first = _Ranking(task, task.metric or "accuracy")
    all_scores: list[tuple[Candidate, list[RoundResult]]] = []
    for candidate, rounds in zip(task.spec.candidates, results):
        ranking.add(candidate, plan, rounds)
        # Only the leader's model is kept, so one that wins on macro F1 is fitted again.
        all_scores.append((candidate, [_without_model(result) for result in rounds]))
    if _may_need_macro_f1(task) and _is_useless(ranking.best):
        ranking = _Ranking(task, "macro_f1")
        for candidate, rounds in all_scores:
            ranking.add(candidate, plan, rounds)
        if ranking.best.candidate is first.best.candidate:
            ranking.best.fitted, ranking.best.memo = first.best.fitted, first.best.memo
        ranking.best.chose_macro_f1 = True
    best = ranking.best
    if plan.is_search or best.chose_macro_f1:
        best.judged_on = plan.judged_on
        for candidate, trial in zip(task.spec.candidates, ranking.trials):
            best.trials.append(replace(trial, chosen=candidate is best.candidate))
    return best


class _Ranking:
    """The candidates' trials by one metric, and the outcome of the best so far."""

    def __init__(self, task: Task, metric: str) -> None:
        self._task, self._metric, self._best_merit = task, metric, -1.0
        self.best = Outcome.without_search(task)
        self.trials: list[Trial] = []

    def add(self, candidate: Candidate, plan: SearchPlan, rounds: list[RoundResult]) -> None:
        chosen = candidate.chosen
        settings = {name: chosen[name] for name in self._task.spec.searched if name in chosen}
        finished = [result for result in rounds if isinstance(result, JobResult)]
        problems = [result for result in rounds if isinstance(result, str)]
        if problems or not finished:
            self.trials.append(Trial(settings, problem=[*problems, "no review can be held out"][0]))
            return
        labels = np.concatenate([held.labels for _, held in plan.rounds])
        weights = [held.weights for _, held in plan.rounds if held.weights is not None]
        scores = np.concatenate([result.scores for result in finished])
        held_out = HeldOut(scores, labels, np.concatenate(weights) if weights else None)
        decision = self._fit_decision(candidate.classifier, held_out)
        confusion = decision.confusion(held_out)
        features = max(result.features for result in finished)
        trial = Trial(settings, int(confusion.trace()), len(labels), features)
        merit = float(confusion.trace())
        if self._metric == "macro_f1":
            merit = macro_f1(confusion)
            trial = replace(trial, macro_f1=round(100 * merit, 2))
        self.trials.append(trial)
        if merit > self._best_merit:
            self._best_merit = merit
            self.best = Outcome(self._task, candidate, decision, held_out=held_out)
            self.best.fitted, self.best.memo = finished[0].fitted, finished[0].memo

    def _fit_decision(self, classifier: Classifier, held_out: HeldOut) -> Decision:
        decision = Decision(self._task.training.classes, classifier.can_tie)
        if _is_stacked(classifier, self._task):
            decision = decision.stacked(held_out)
        if classifier.needs_training and self._metric == "macro_f1":
            decision = decision.tuned_for_macro_f1(held_out)
        return decision


def _without_model(result: RoundResult) -> RoundResult:
    return result._replace(fitted=None, memo=None) if isinstance(result, JobResult) else result


def _is_stacked(classifier: Classifier, task: Task) -> bool:
    return classifier.is_stacked and len(task.training.classes) > 2


def _may_need_macro_f1(task: Task) -> bool:
    return task.metric is None and task.spec.classifier.needs_training


def _is_very_unbalanced(reviews: Reviews) -> bool:
    return bool(reviews.class_sizes.max() >= _VERY_UNBALANCED * len(reviews))


def _is_useless(outcome: Outcome) -> bool:
    """Whether a model gets no more held-out reviews right than always naming one class would."""
    if outcome.held_out is None or len(outcome.held_out.labels) < FEWEST_TO_CALIBRATE:
        return False
    confusion = outcome.decision.confusion(outcome.held_out)
    sizes = confusion.sum(axis=1)
    return bool(np.count_nonzero(sizes) > 1 and confusion.trace() <= sizes.max())
