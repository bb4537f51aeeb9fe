"""Evaluates tasks in parallel: for each, search, then fit, then score."""

import itertools
import logging
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, as_completed
from dataclasses import replace

import numpy as np

from harness.arrays import offsets
from harness.classifiers.base import Fitted
from harness.classifiers.config.candidates import Candidate
from harness.corpus.reviews import Reviews
from harness.errors import NoConvergence, TooLittleData
from harness.execution.job import Job, JobResult
from harness.execution.job_cache import JobCache
from harness.execution.runner import Runner
from harness.execution.search import RoundResult, SearchPlan, pick_winner, plan_for
from harness.execution.task import Outcome, Task
from harness.options import Progress
from harness.parallel.memo import Memo
from harness.storage.hashing import code_version, digest
from harness.text.documents import Documents

log = logging.getLogger(__name__)


class Evaluator:
    """Turns tasks into jobs, and their results into outcomes."""

    def __init__(
        self,
        runner: Runner,
        seed: int,
        solver: str,
        cache: JobCache | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._runner, self._seed, self._cache, self._progress = runner, seed, cache, progress
        self._solver = solver
        self._jobs_done, self._jobs_in_all = itertools.count(), 0

    def evaluate(self, tasks: list[Task]) -> Iterator[Outcome]:
        """Start the tasks, and give their outcomes as they finish. One failure stops no other."""
        planned = [(task, plan_for(task, self._seed)) for task in tasks]
        trials = (len(plan.rounds) * len(task.spec.candidates) for task, plan in planned if plan)
        self._jobs_in_all = len(tasks) + sum(task.returns_model for task in tasks) + sum(trials)
        self._announce(tasks)
        self._report_progress()
        planned.sort(key=lambda pair: pair[1] is None)  # searches take longest, so they go first
        started = [self._runner.tasks.submit(self._evaluate, *pair) for pair in planned]
        return (future.result() for future in as_completed(started))

    def _announce(self, tasks: list[Task]) -> None:
        """Name each classifier's pretrained model, and warn if its largest task will be slow."""
        largest = {t.spec.name: t for t in sorted(tasks, key=lambda task: len(task.training))}
        for name, task in largest.items():
            for model in task.spec.classifier.features.pretrained_models:
                log.info("%s reads the reviews with the pretrained model %s.", name, model)
            for candidate in task.spec.candidates:
                if reason := candidate.classifier.why_slow(task.training, self._solver):
                    log.warning("%s will be slow: %s.", name, reason)
                    break

    def _evaluate(self, task: Task, plan: SearchPlan | None) -> Outcome:
        outcome = Outcome.without_search(task)
        try:
            if plan:
                outcome = self._search(task, plan)
            if task.returns_model:
                outcome = self._fit(outcome)
            if outcome.fitted and task.validation and not plan:
                outcome = _checked_on_validation(outcome, outcome.fitted, task.validation)
            return self._score(outcome)
        except TooLittleData as reason:
            return replace(outcome, skipped=str(reason))
        except OSError:  # such as a full disk, which is not this classifier's fault
            raise
        except Exception as error:
            return replace(outcome, failure=error)

    def _search(self, task: Task, plan: SearchPlan) -> Outcome:
        candidates = task.spec.candidates
        by_round = [self._start_round(task, *reviews) for reviews in plan.rounds]
        started = deque([trials.pop(n) for trials in by_round] for n in range(len(candidates)))
        # Results are taken out of the queue, so that only the leading model stays in memory.
        results = (list(map(_round_result, started.popleft())) for _ in candidates)
        return pick_winner(task, plan, results)

    def _start_round(
        self, task: Task, training: Reviews, held_out: Reviews
    ) -> dict[int, Future[JobResult]]:
        """Start a trial of each candidate. Those with the same features share their vectors."""
        # A trial on all training reviews may be the final model if it wins, which saves a fit.
        may_be_final = task.returns_model and training is task.training
        by_features = defaultdict(list)
        for number, candidate in enumerate(task.spec.candidates):
            by_features[candidate.classifier.features].append(number)
        trials = {}
        for numbers in by_features.values():
            memo = Memo()
            for number in numbers:
                job = self._job(task, task.spec.candidates[number], training, held_out.documents)
                job = replace(job, is_trial=True, returns_model=may_be_final, memo=memo)
                trials[number] = self._start(job)
        return trials

    def _fit(self, outcome: Outcome) -> Outcome:
        """Fit a model that is kept. Any other is fitted by the job that scores with it."""
        task = outcome.task
        job = self._job(task, outcome.candidate, task.training, task.training.documents[:0])
        job = replace(job, returns_model=True, fitted=outcome.fitted, memo=outcome.memo or job.memo)
        if not self._runner.cluster:
            job = replace(job, scored_next=task.scored_documents)
        fitted = self._start(job).result().fitted
        return replace(outcome, fitted=fitted, fit_key=job.fit_key, memo=None)

    def _score(self, outcome: Outcome) -> Outcome:
        task = outcome.task
        job = self._job(task, outcome.candidate, task.training, task.scored_documents)
        scoring = self._start(replace(job, fitted=outcome.fitted))
        if task.on_fitted:  # on this thread, which would otherwise only wait
            task.on_fitted(outcome)
        scores, features, *_ = scoring.result()
        bounds = offsets(list(map(len, task.scored.values())))
        by_part = dict(zip(task.scored, np.split(scores, bounds[1:-1])))
        return replace(outcome, scores=by_part, features=features)

    def _job(self, task: Task, candidate: Candidate, training: Reviews, scored: Documents) -> Job:
        classifier, cutoffs = candidate.classifier, task.cutoff_documents
        if task.saved:
            key = digest(task.saved.digest, code_version())
        else:
            data_files = classifier.features.data_files(training.documents.collection)
            data = training.digest, cutoffs and cutoffs.digest, list(data_files.values())
            key = digest(candidate.key, *data, self._seed, self._solver)
        return Job(classifier, training, scored, self._seed, key, cutoffs, self._solver)

    def _start(self, job: Job) -> Future[JobResult]:
        return self._runner.jobs.submit(self._run, job)

    def _run(self, job: Job) -> JobResult:
        try:
            result = (
                self._cache.run(job, self._runner.run) if self._cache else self._runner.run(job)
            )
        except (TooLittleData, NoConvergence):
            self._report_progress()
            raise
        self._report_progress()
        is_unfinished = job.returns_model and not result.fitted
        return result._replace(memo=job.memo) if is_unfinished else result

    def _report_progress(self) -> None:
        if self._progress:
            self._progress(next(self._jobs_done), self._jobs_in_all)


def _checked_on_validation(outcome: Outcome, fitted: Fitted, validation: Reviews) -> Outcome:
    """Score a model without a search on validation, to calibrate it and to see if it is useless."""
    task = outcome.task
    plan = SearchPlan("validation", [(task.training, validation)], is_search=False)
    result = JobResult(fitted.score(validation.documents), len(fitted.features), fitted)
    return replace(pick_winner(task, plan, [[result]]), fit_key=outcome.fit_key)


def _round_result(trial: Future[JobResult]) -> RoundResult:
    try:
        return trial.result()
    except (TooLittleData, NoConvergence) as error:
        return str(error).splitlines()[0]
