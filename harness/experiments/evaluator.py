"""Fits classifiers and scores reviews, in parallel, and never does a finished job twice."""

import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from harness.arrays import offsets
from harness.classifiers.base import Fitted
from harness.classifiers.candidates import Candidate
from harness.corpus.documents import Documents, Labelled
from harness.decisions import HeldOut
from harness.errors import TooLittleData
from harness.experiments.executors import Runner
from harness.experiments.job import Job, Scored
from harness.experiments.misleading import misleading_features
from harness.experiments.search import (
    Plan,
    judge,
    learns_decision,
    plan_calibration,
    plan_search,
)
from harness.experiments.task import Outcome, Products, Task
from harness.experiments.winner import pick_winner
from harness.store import code_version, digest
from harness.svmlight.process import NoConvergence
from harness.workspace import Workspace

T = TypeVar("T")
Progress = Callable[[int, int], None]  # jobs done, and jobs in all
Round = Future[Scored | str]
Chore = Callable[[], object]
OnFitted = Callable[[Outcome, Fitted], Products]


class _Leader(NamedTuple):
    """The best model of a search so far."""

    merit: tuple[tuple[bool, float], int]
    key: str
    fitted: Fitted


class Evaluator:
    """Runs tasks. `on_fitted` is handed each final model; without it, only scores are stored."""

    def __init__(
        self,
        workspace: Workspace,
        runner: Runner,
        seed: int,
        progress: Progress | None = None,
        on_fitted: OnFitted | None = None,
        stores_fits: bool = True,
    ) -> None:
        self._workspace, self._runner, self._seed = workspace, runner, seed
        self._progress, self._on_fitted = progress, on_fitted
        self._stores_fits = stores_fits
        self._leaders: dict[str, _Leader] = {}  # by classifier
        self._lock = threading.Lock()
        self._done = itertools.count()
        self._total = 0

    def evaluate(self, tasks: list[Task], meanwhile: Chore | None = None) -> list[Outcome]:
        """An outcome for each task, in order. One that fails does not stop the others.

        `meanwhile` is called while the last jobs run, for work that none of them waits for.
        """
        plans = {n: plan for n, task in enumerate(tasks) if (plan := self._plan(task))}
        trial_jobs = sum(len(p.rounds) * len(tasks[n].spec.candidates) for n, p in plans.items())
        self._total = len(tasks) + trial_jobs
        self._report_progress()
        # Searches go first: they take longest, and the other jobs fill the gaps.
        searches = {n: self._start_search(tasks[n], plan) for n, plan in plans.items()}
        finals = {
            n: self._submit(self._final, Outcome.of_first_candidate(task))
            for n, task in enumerate(tasks)
            if n not in plans
        }
        for n, started in searches.items():
            outcome = _await_search(tasks[n], plans[n], started)
            # The winner of a lone search has the largest files, so the rest are done beside it.
            finals[n] = self._submit(self._final, outcome, is_urgent=len(searches) == 1)
        if meanwhile:
            meanwhile()
        return [finals[n].result() for n in range(len(tasks))]

    def _plan(self, task: Task) -> Plan | None:
        first, *others = task.spec.candidates
        if task.saved:
            return None
        if others or learns_decision(first.classifier, task.training, task.metric):
            return plan_search(task.training, task.validation, self._seed)
        if task.calibrates and not task.validation:
            return plan_calibration(task.training, self._seed)
        return None

    def _start_search(self, task: Task, plan: Plan) -> list[list[Round]]:
        return [
            [self._submit(self._trial, task, candidate, *parts) for parts in plan.rounds]
            for candidate in task.spec.candidates
        ]

    def _submit(
        self, job: Callable[..., T], *arguments: object, is_urgent: bool = False
    ) -> Future[T]:
        threads = self._runner.express if is_urgent else self._runner.threads
        future = threads.submit(job, *arguments)
        future.add_done_callback(self._report_progress)
        return future

    def _report_progress(self, ended: Future[Any] | None = None) -> None:
        has_failed = ended is not None and (ended.cancelled() or ended.exception())
        if self._progress and not has_failed:
            self._progress(next(self._done), self._total)

    def _trial(
        self, task: Task, candidate: Candidate, training: Labelled, held: Labelled
    ) -> Scored | str:
        """A candidate's scores for the held-out reviews, or why it has none."""
        job, key = self._job(task, candidate, training, held.documents, is_trial=True)
        # A model fitted on all of the training reviews may turn out to be the final one.
        may_be_final = self._on_fitted is not None and training is task.training
        fits: list[Fitted] = []
        try:
            scored = self._scored(job, key, fits.append if may_be_final else None)
        except (TooLittleData, NoConvergence) as error:
            return str(error).splitlines()[0]
        if fits:
            held_out = HeldOut(scored.scores, held.labels)
            _, trial = judge(candidate.classifier, training, task.metric, held_out)
            merit = trial.merit, -task.spec.candidates.index(candidate)
            self._keep_if_leading(task.spec.name, _Leader(merit, key, fits[0]))
        return scored

    def _keep_if_leading(self, name: str, contender: _Leader) -> None:
        with self._lock:
            leader = self._leaders.get(name, contender)
            self._leaders[name] = max(leader, contender, key=attrgetter("merit"))

    def _final(self, outcome: Outcome) -> Outcome:
        if outcome.failure:
            return outcome
        task = outcome.task
        parts = [part.documents.rows for part in task.scored.values()]
        rows = np.concatenate([np.empty(0, int), *parts])
        documents = Documents(task.training.documents.collection, rows)
        job, key = self._job(task, outcome.candidate, task.training, documents, is_trial=False)
        try:
            if self._on_fitted:
                self._score_with_products(job, key, outcome, self._on_fitted)
            else:
                _enter_scores(outcome, self._scored(job, key, None))
        except TooLittleData as reason:
            outcome.skipped = str(reason)
        except Exception as error:
            outcome.failure = _own_failure(error)
        return outcome

    def _score_with_products(
        self, job: Job, key: str, outcome: Outcome, on_fitted: OnFitted
    ) -> None:
        """Score with a final model, while its files are made on another thread."""
        leader = self._leaders.pop(outcome.task.spec.name, None)
        if stored := self._workspace.fits.get(key):
            job = replace(job, fitted=job.classifier.restore(stored, job.reviews.classes))
        elif leader and leader.key == key:
            job = replace(job, fitted=leader.fitted)
        made = []

        def make_products(fitted: Fitted) -> Products:
            if self._stores_fits and not stored:
                self._workspace.fits.put(key, fitted.to_arrays() | fitted.run_arrays())
            return on_fitted(outcome, fitted)

        def on_fit(fitted: Fitted) -> None:
            made.append((fitted, self._runner.helpers.submit(make_products, fitted)))

        _enter_scores(outcome, self._scored(job, key, on_fit, needs_fit=True))
        [(fitted, products)] = made
        misleading = misleading_features(outcome, fitted)
        outcome.fit_key, outcome.products = key, products.result()
        outcome.products.details["misleading"] = misleading

    def _job(
        self, task: Task, candidate: Candidate, reviews: Labelled, scored: Documents, is_trial: bool
    ) -> tuple[Job, str]:
        """A job, and the key under which its fit is stored."""
        cutoffs = task.cutoff_documents
        job = Job(candidate.classifier, reviews, self._seed, cutoffs, scored, is_trial)
        if task.saved:
            model, file_digest = task.saved
            return replace(job, fitted=model.fitted), digest(file_digest, code_version())
        return job, digest(candidate.key, reviews.digest, cutoffs and cutoffs.digest, self._seed)

    def _scored(
        self, job: Job, key: str, on_fit: Callable[[Fitted], None] | None, needs_fit: bool = False
    ) -> Scored:
        """A job's scores, from the store if they are there."""
        store, scores_key = self._workspace.scores, digest(key, job.scored.digest, job.is_trial)
        if stored := store.get(scores_key):
            if needs_fit:
                self._runner.run(replace(job, scored=job.scored[:0]), on_fit)
            return Scored(stored["scores"], int(stored["features"]))
        scored = self._runner.run(job, on_fit)
        store.put(scores_key, {"scores": scored.scores, "features": np.array(scored.features)})
        return scored


def _await_search(task: Task, plan: Plan, started: list[list[Round]]) -> Outcome:
    try:
        rounds = [[future.result() for future in futures] for futures in started]
    except Exception as error:
        return replace(Outcome.of_first_candidate(task), failure=_own_failure(error))
    return pick_winner(task, plan, rounds)


def _enter_scores(outcome: Outcome, scored: Scored) -> None:
    parts = outcome.task.scored
    pieces = np.split(scored.scores, offsets([len(part) for part in parts.values()])[1:-1])
    outcome.scores, outcome.features = dict(zip(parts, pieces)), scored.features


def _own_failure(error: Exception) -> Exception:
    """The error, if it is one classifier's. One of the machine, such as a full disk, is raised."""
    if isinstance(error, OSError):
        raise error
    return error
