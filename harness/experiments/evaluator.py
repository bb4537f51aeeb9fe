"""Fits classifiers and scores reviews, in parallel, and never does a finished job twice."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from harness.arrays import Array, Arrays, offsets
from harness.classifiers.base import Training
from harness.classifiers.spec import Candidate, Spec
from harness.corpus.documents import Documents, Labelled
from harness.errors import TooLittleData
from harness.experiments.executors import Executors
from harness.experiments.job import Job
from harness.experiments.search import Plan, Trial, plan_search, winner
from harness.svmlight.process import NoConvergence
from harness.workspace import Workspace

T = TypeVar("T")
Progress = Callable[[int, int], None]  # jobs done, and jobs in all


@dataclass(frozen=True)
class Task:
    spec: Spec
    training: Labelled
    scored: dict[str, Labelled]  # by split or fold
    validation: Labelled | None = None
    counted: Documents | None = None


@dataclass
class Outcome:
    task: Task
    candidate: Candidate
    trials: list[Trial] = field(default_factory=list)
    judged_on: str = ""
    scores: dict[str, Array] = field(default_factory=dict)
    features: int = 0
    skipped: str = ""  # why
    fit_key: str = ""
    kept: dict[str, Any] = field(default_factory=dict)  # whatever `keep` returned


Keep = Callable[[Outcome, Arrays], dict[str, Any]]


class Evaluator:
    """`keep` is handed each final model. Without it, only scores are stored."""

    def __init__(
        self,
        workspace: Workspace,
        executors: Executors,
        seed: int,
        progress: Progress | None = None,
        keep: Keep | None = None,
    ) -> None:
        self._workspace, self._executors, self._seed = workspace, executors, seed
        self._progress, self._keep = progress, keep
        self._done = itertools.count()
        self._total = 0

    def evaluate(self, tasks: list[Task]) -> list[Outcome]:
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
            spec = tasks[n].spec
            trials = [_total(spec, c, rounds) for c, rounds in zip(spec.candidates, started)]
            best = Outcome(tasks[n], spec.candidates[winner(trials)], trials, plans[n].judged_on)
            finals[n] = self._submit(self._final, best)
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
            # A model fitted on all of the training reviews may turn out to be the final one.
            stores_fit = self._keep is not None and training is task.training
            job = self._job(candidate, training, task.counted, stores_fit)
            scored = job.scored(held.documents)
        except (TooLittleData, NoConvergence) as error:
            return Trial({}, 0, 0, 0, str(error).splitlines()[0])
        zero = 0 if candidate.classifier.can_tie else -1
        sides = np.where(scored["scores"] == 0, zero, np.sign(scored["scores"]))
        return Trial({}, int((sides == held.labels).sum()), len(held), int(scored["features"]))

    def _final(self, outcome: Outcome) -> Outcome:
        task = outcome.task
        job = self._job(outcome.candidate, task.training, task.counted, self._keep is not None)
        parts = [part.documents.rows for part in task.scored.values()]
        rows = np.concatenate([np.empty(0, int), *parts])
        try:
            scored = job.scored(Documents(task.training.documents.collection, rows))
        except TooLittleData as reason:
            outcome.skipped = str(reason)
            return outcome
        pieces = np.split(scored["scores"], offsets([len(part) for part in parts])[1:-1])
        outcome.scores, outcome.features = dict(zip(task.scored, pieces)), int(scored["features"])
        if self._keep:
            outcome.fit_key, outcome.kept = job.key, self._keep(outcome, job.learned)
        return outcome

    def _job(
        self, candidate: Candidate, reviews: Labelled, counted: Documents | None, stores_fit: bool
    ) -> Job:
        training = Training(reviews, self._seed, self._executors.svmlight, counted)
        return Job(self._workspace, candidate, training, stores_fit)


def _total(spec: Spec, candidate: Candidate, rounds: list[Future[Trial]]) -> Trial:
    results = [future.result() for future in rounds]
    return Trial(
        {name: candidate.chosen[name] for name in spec.searched if name in candidate.chosen},
        sum(result.right for result in results),
        sum(result.reviews for result in results),
        max((result.features for result in results), default=0),
        next((result.problem for result in results if result.problem), ""),
    )
