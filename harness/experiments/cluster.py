"""A Dask cluster behind the standard executor interface."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from harness.errors import HarnessError, require_extra

T = TypeVar("T")

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 60


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many jobs it runs at a time."""
    require_extra("cluster")
    from distributed import Client

    # A job is its example files, so it is bound to be large.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HarnessError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise HarnessError(f"The scheduler at {address} has no workers.") from None
        yield _ClusterExecutor(client), sum(client.nthreads().values())


class _ClusterExecutor(Executor):
    """Dask runs a job again if its worker dies. What it cannot mend becomes a plain error.

    `submit` waits for its job, since the threads that call it have nothing else to do.
    """

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> "Future[T]":
        outcome: Future[T] = Future()
        try:
            # As one opaque function: Dask would look for its own keys in lists and dictionaries.
            job = self._client.submit(partial(work, *args, **kwargs), key=f"svmlight-{uuid4()}")
            outcome.set_result(job.result())
        except HarnessError as error:
            outcome.set_exception(error)
        except Exception as error:
            outcome.set_exception(HarnessError(f"The cluster could not run a job: {error!r}"))
        return outcome
