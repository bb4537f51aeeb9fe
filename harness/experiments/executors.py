"""Where jobs run: on this machine's cores, or on a cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from harness import cancellation
from harness.classifiers.base import Fitted
from harness.experiments.cluster import Cluster, can_travel, connect
from harness.experiments.job import Job, Scored
from harness.experiments.task import Task
from harness.features.given import Given
from harness.processes import cores
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import SVMLight
from harness.workspace import Workspace


@dataclass(frozen=True)
class Runner:
    """Runs jobs, from the threads that it provides."""

    threads: Executor  # one for each job that is under way
    express: Executor  # for a job that should not wait behind those
    helpers: Executor  # for what a job hands on while it waits for SVMlight
    svmlight: SVMLight
    cluster: Cluster | None

    def run(self, job: Job, on_fit: Callable[[Fitted], None] | None) -> Scored:
        """Do a job, and wait for it."""
        if self.cluster and can_travel(job.classifier):
            return self.cluster.run(job, on_fit)
        return job.run(self.svmlight, on_fit)


@contextmanager
def runner_for(
    workspace: Workspace, tasks: list[Task], jobs: int | None, scheduler: str | None
) -> Iterator[Runner]:
    """A runner for some tasks on one corpus. On leaving, whatever still runs is stopped."""
    collection = tasks[0].training.documents.collection
    classifiers = [candidate.classifier for task in tasks for candidate in task.spec.candidates]
    if not scheduler and not isinstance(classifiers[0].features, Given):
        collection.tokenise_now(jobs)
    with ExitStack() as stack:
        here = slots = jobs or cores()
        cluster = None
        if scheduler:
            cluster = stack.enter_context(connect(scheduler, collection, classifiers))
            slots = jobs or cluster.threads
        pool = stack.enter_context(cancellation.pools())
        location = RunLocation(workspace.root / "bin", workspace.scratch)
        # One more, so that the next job is ready when SVMlight or a worker comes free.
        threads, svmlight = pool(slots + 1), SVMLight(pool(here), location, here)
        yield Runner(threads, pool(1), pool(here), svmlight, cluster)
