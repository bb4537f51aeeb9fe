"""Fits classifiers and scores reviews, in parallel, and never does a finished job twice."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from harness.arrays import Array, offsets
from harness.classifiers.base import Details, Fitted, Training
from harness.classifiers.candidates import Candidate
from harness.classifiers.spec import Spec
from harness.corpus.documents import Documents, Labelled
from harness.errors import TooLittleData
from harness.experiments.executors import Executors
from harness.experiments.job import Job
from harness.experiments.search import Plan, Trial, plan_search, winner
from harness.predictions import predicted_sides
from harness.svmlight.process import NoConvergence
from harness.workspace import Workspace

T = TypeVar("T")
Progress = Callable[[int, int], None]  # jobs done, and jobs in all


@dataclass(frozen=True)
class Task:
    """One classifier to train, with the reviews to train it on and those to score."""

    spec: Spec
    training: Labelled
    scored: dict[str, Labelled]  # by split or fold
    validation: Labelled | None = None  # judges its search
    cutoff_documents: Documents | None = None


@dataclass
class Outcome:
    """The scores of one classifier on one task, with the search trials that chose its settings."""

    task: Task
    candidate: Candidate
    trials: list[Trial] = field(default_factory=list)
    judged_on: str = ""
    scores: dict[str, Array] = field(default_factory=dict)
    features: int = 0
    skipped: str = ""  # why
    failure: Exception | None = None
    fit_key: str = ""
    details: Details = field(default_factory=dict)  # whatever `on_fitted` returned


OnFitted = Callable[[Outcome, Fitted], Details]


class Evaluator:
    """Runs tasks. `on_fitted` is handed each final model; without it, only scores are stored."""

    def __init__(
        self,
        workspace: Workspace,
        executors: Executors,
        seed: int,
        progress: Progress | None = None,
        on_fitted: OnFitted | None = None,
    ) -> None:
        self._workspace, self._executors, self._seed = workspace, executors, seed
        self._progress, self._on_fitted = progress, on_fitted
        self._done = itertools.count()
        self._total = 0

    def evaluate(self, tasks: list[Task]) -> list[Outcome]:
        """An outcome for each task, in order. One that fails does not stop the others."""
        plans = {
            n: plan_search(task.training, task.validation, self._seed)
            for n, task in enumerate(tasks)
            if len(task.spec.candidates) > 1
        }
        trial_jobs = sum(len(p.rounds) * len(tasks[n].spec.candidates) for n, p in plans.items())
        self._total = len(tasks) + trial_jobs
        self._report_progress()
        # Searches go first: they take longest, and the other jobs fill the gaps.
        searches = {n: self._start_search(tasks[n], plan) for n, plan in plans.items()}
        finals = {
            n: self._submit(self._final, Outcome(task, task.spec.candidates[0]))
            for n, task in enumerate(tasks)
            if n not in plans
        }
        for n, started in searches.items():
            finals[n] = self._submit(self._final, _search_outcome(tasks[n], plans[n], started))
        return [finals[n].result() for n in range(len(tasks))]

    def _start_search(self, task: Task, plan: Plan) -> list[list[Future[Trial]]]:
        return [
            [self._submit(self._trial, task, candidate, *parts) for parts in plan.rounds]
            for candidate in task.spec.candidates
        ]

    def _submit(self, job: Callable[..., T], *arguments: object) -> Future[T]:
        future = self._executors.jobs.submit(job, *arguments)
        future.add_done_callback(self._report_progress)
        return future

    def _report_progress(self, _: object = None) -> None:
        if self._progress:
            self._progress(next(self._done), self._total)

    def _trial(self, task: Task, candidate: Candidate, training: Labelled, held: Labelled) -> Trial:
        try:
            scored = self._job(task, candidate, training).score(held.documents)
        except (TooLittleData, NoConvergence) as error:
            return Trial({}, 0, 0, 0, str(error).splitlines()[0])
        is_right = predicted_sides(scored.scores, candidate.classifier.can_tie) == held.labels
        return Trial({}, int(is_right.sum()), len(held), scored.features)

    def _final(self, outcome: Outcome) -> Outcome:
        if outcome.failure:
            return outcome
        task = outcome.task
        job = self._job(task, outcome.candidate, task.training)
        parts = [part.documents.rows for part in task.scored.values()]
        rows = np.concatenate([np.empty(0, int), *parts])
        try:
            scored = job.score(Documents(task.training.documents.collection, rows))
            fitted = job.fitted if self._on_fitted else None
        except TooLittleData as reason:
            outcome.skipped = str(reason)
            return outcome
        except Exception as error:
            outcome.failure = _own_failure(error)
            return outcome
        pieces = np.split(scored.scores, offsets([len(part) for part in parts])[1:-1])
        outcome.scores, outcome.features = dict(zip(task.scored, pieces)), scored.features
        if self._on_fitted and fitted:
            outcome.fit_key, outcome.details = job.key, self._on_fitted(outcome, fitted)
        return outcome

    def _job(self, task: Task, candidate: Candidate, reviews: Labelled) -> Job:
        training = Training(reviews, self._seed, self._executors.svmlight, task.cutoff_documents)
        # A model fitted on all of the training reviews is, or may turn out to be, the final one.
        is_kept = self._on_fitted is not None and reviews is task.training
        fits = self._workspace.fits if is_kept else None
        return Job(candidate, training, self._workspace.scores, fits)


def _search_outcome(task: Task, plan: Plan, started: list[list[Future[Trial]]]) -> Outcome:
    """Wait for a search's trials, and pick its winner."""
    candidates = task.spec.candidates
    try:
        trials = [_summed(task.spec, *pair) for pair in zip(candidates, started)]
    except Exception as error:
        return Outcome(task, candidates[0], failure=_own_failure(error))
    return Outcome(task, candidates[winner(trials)], trials, plan.judged_on)


def _summed(spec: Spec, candidate: Candidate, rounds: list[Future[Trial]]) -> Trial:
    results = [future.result() for future in rounds]
    return Trial(
        {name: candidate.chosen[name] for name in spec.searched if name in candidate.chosen},
        sum(result.right for result in results),
        sum(result.reviews for result in results),
        max((result.features for result in results), default=0),
        next((result.problem for result in results if result.problem), ""),
    )


def _own_failure(error: Exception) -> Exception:
    """The error, if it is one classifier's. One of the machine, such as a full disk, is raised."""
    if isinstance(error, OSError):
        raise error
    return error
