"""Where jobs run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from harness.execution.cluster import Cluster, can_travel, connect
from harness.execution.job import Job, JobResult
from harness.execution.task import Task
from harness.parallel import cancellation
from harness.parallel.processes import cores
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import SVMLight


@dataclass(frozen=True)
class Runner:
    """Runs jobs, and provides the threads that wait for them."""

    tasks: Executor  # a thread for each task that is under way; it only waits for its jobs
    jobs: Executor  # a thread for each job that is under way
    svmlight: SVMLight
    cluster: Cluster | None

    def run(self, job: Job) -> JobResult:
        """Do a job, and wait for it."""
        if self.cluster and can_travel(job.classifier):
            return self.cluster.run(job)
        return job.run(self.svmlight)


@contextmanager
def runner_for(
    tasks: list[Task], location: RunLocation, jobs: int | None, scheduler: str | None = None
) -> Iterator[Runner]:
    """A runner for some tasks on one corpus. On leaving, whatever still runs is stopped."""
    collection = tasks[0].training.documents.collection
    with ExitStack() as stack:
        processes = slots = jobs or cores()
        cluster = None
        if scheduler:
            classifiers = [c.classifier for task in tasks for c in task.spec.candidates]
            cluster = stack.enter_context(connect(scheduler, collection, classifiers))
            slots = (jobs or cluster.threads) + 1  # so that a job is ready when a worker comes free
        else:
            collection.prepare(jobs)
        pool = stack.enter_context(cancellation.pools())
        svmlight = SVMLight(pool(processes), location, processes)
        yield Runner(pool(slots + 1), pool(slots), svmlight, cluster)
