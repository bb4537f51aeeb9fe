"""One run of a study: it evaluates tasks, and enters their outcomes in the results."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from harness.classifiers.base import Fitted
from harness.classifiers.config.spec import Spec
from harness.corpus.corpus import Corpus
from harness.errors import HarnessError
from harness.execution.evaluator import Evaluator
from harness.execution.job_cache import JobCache
from harness.execution.runner import runner_for
from harness.execution.task import Outcome, Task
from harness.options import Options
from harness.results.details import Details
from harness.results.schema import Results
from harness.storage.archives import stamp
from harness.storage.hashing import digest
from harness.storage.workspace import Workspace
from harness.studies.support.model_files import ModelFiles
from harness.studies.support.records import (
    empty_record,
    prediction_rows,
    scored_record,
    search_details,
)
from harness.studies.support.selection import ClassifierSelection
from harness.svmlight.process import RunLocation

Failures = dict[str, Exception]  # by classifier
FileMaker = Callable[[Outcome], ModelFiles]

log = logging.getLogger(__name__)


@dataclass
class _Finished:
    """One classifier's outcomes in the order of its tasks, and what was made of its model."""

    outcomes: list[Outcome] = field(default_factory=list)
    details: Details = field(default_factory=Details)
    written: ModelFiles = field(default_factory=lambda: ModelFiles({}))


@dataclass
class Experiment:
    """What `Study.run` works with. Nothing is visible in the workspace until the run commits."""

    workspace: Workspace
    corpus: Corpus
    results: Results
    options: Options
    selection: ClassifierSelection
    models: Results  # the hold-out study's current results, if the study uses its saved models
    failures: Failures = field(default_factory=dict)
    fitted: dict[str, Fitted] = field(default_factory=dict)  # the models that this run has kept
    # Work that no job needs. It is done beside the last task, when a core is idle.
    deferred: list[Callable[[], object]] = field(default_factory=list)

    @property
    def cache(self) -> JobCache:
        """The workspace's finished jobs."""
        return JobCache(self.workspace.hidden, self.workspace.scratch)

    def specs(self, defaults: Sequence[str] = (), present: Sequence[str] = ()) -> list[Spec]:
        """The classifiers that the user named, or else these."""
        specs = self.selection.specs(self.corpus.format, defaults, present)
        self.workspace.protect(path for spec in specs for path in spec.file_digests)
        return specs

    @contextmanager
    def evaluating(self, tasks: list[Task]) -> Iterator[Iterator[Outcome]]:
        """Start the tasks, and give their outcomes as they finish."""
        run, seed = self.options.run, self.results.options.seed
        location = RunLocation(self.workspace.root / "bin", self.workspace.scratch)
        with runner_for(tasks, location, run.jobs, run.scheduler) as runner:
            yield Evaluator(runner, seed, self.results.solver, self.cache, run.progress).evaluate(
                tasks
            )

    def score(self, tasks: list[Task], model_files: FileMaker | None = None) -> None:
        """Evaluate and record tasks, and say which were skipped. Raises if none has a result."""
        self.record(tasks, model_files)
        self.report_skipped([task.spec.name for task in tasks])

    def record(self, tasks: list[Task], model_files: FileMaker | None = None) -> None:
        """Evaluate and record the tasks of each classifier that is not already up to date.

        With `model_files`, the models are kept, and it makes the files of each.
        """
        by_name = defaultdict(list)
        for task in tasks:
            by_name[task.spec.name].append(task)
        due = [own for own in by_name.values() if not self._is_up_to_date(own[-1].spec)]
        finished = self._evaluate([task for own in due for task in own], model_files) if due else {}
        for own in due:
            self._enter(finished[own[0].spec.name])

    def do_deferred(self) -> None:
        """Do the deferred work that is still to be done."""
        while self.deferred:
            self.deferred.pop()()

    def report_skipped(self, names: list[str]) -> None:
        """Say which of these classifiers were skipped. Raises if none of them has a result."""
        records = {name: self.results.records[name] for name in names if name not in self.failures}
        skipped = [
            f"{name}: {record.skipped}" for name, record in records.items() if record.skipped
        ]
        if len(skipped) == len(records):
            raise_failures(self.failures)
            raise HarnessError("Nothing could be trained:\n  " + "\n  ".join(skipped))
        for line in skipped:
            log.warning("Skipped %s.", line)

    def _evaluate(self, tasks: list[Task], model_files: FileMaker | None) -> dict[str, _Finished]:
        finished = {task.spec.name: _Finished() for task in tasks}

        def make_files(outcome: Outcome) -> None:
            if model_files:
                finished[outcome.task.spec.name].written = model_files(outcome)

        if model_files:
            tasks = [replace(task, returns_model=True, on_fitted=make_files) for task in tasks]
        outcomes = {}
        with self.evaluating(tasks) as arriving:
            for remaining in range(len(tasks), 0, -1):
                if remaining == 1:
                    self.do_deferred()
                outcome = next(arriving)
                outcomes[outcome.task] = outcome
                if model_files and outcome.has_scores and outcome.fitted:
                    name = outcome.task.spec.name
                    self.fitted[name] = outcome.fitted
                    finished[name].details = outcome.fitted.details(self.corpus.parts)
        for task in tasks:
            finished[task.spec.name].outcomes.append(outcomes[task])
        return finished

    def _key(self, spec: Spec) -> str:
        return digest(
            spec.key, self.corpus.digest, self.results.options.seed, self.results.options.metric
        )

    def _is_up_to_date(self, spec: Spec) -> bool:
        """Whether training again would give the record and the files that are already there."""
        record = self.results.records.get(spec.name)
        if record is None or record.is_stale or record.key != self._key(spec):
            return False
        has_same_inputs = empty_record(self.workspace, spec).inputs.items() <= record.inputs.items()
        inputs_exist = all(stamp(self.workspace.locate(path)) for path in record.inputs)
        return has_same_inputs and inputs_exist and all(map(self.workspace.is_intact, record.files))

    def _enter(self, finished: _Finished) -> None:
        """Enter one classifier's outcomes: one for a hold-out run, or one for each fold."""
        outcomes, details, files = finished.outcomes, finished.details, finished.written.files
        spec = outcomes[-1].task.spec
        if errors := [outcome.failure for outcome in outcomes if outcome.failure]:
            self.failures[spec.name] = errors[0]
            # The message may name paths, so it stays out of the report.
            failed = empty_record(self.workspace, spec, skipped="it failed")
            self.results.records.setdefault(spec.name, failed)
            return
        is_folded = len(outcomes) > 1
        outcomes = [o for o in outcomes if not (o.skipped and o.task.is_optional)] or outcomes
        record = scored_record(self.workspace, outcomes, is_folded)
        record.key, record.files = self._key(spec), list(files)
        record.files_withheld = finished.written.are_withheld
        record.files_asked_for = self.results.has_asked_for_files(spec.name)
        record.solver = self.results.solver if record.learner == "svm" else ""
        rows = []
        if not record.skipped:
            details = search_details(details, outcomes, is_folded)
            rows = [row for outcome in outcomes for row in prediction_rows(outcome)]
        for path, file in files.items():
            self.workspace.stage(path, file)
        for earlier in (self.results.records.get(spec.name), self.results.untrained.get(spec.name)):
            for path in set(earlier.files if earlier else ()) - files.keys():
                self.workspace.discard(path)
        self.results.put(spec.name, record, details, rows)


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
