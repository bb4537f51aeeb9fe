"""Runs functions side by side in copies of this process, for work that Python itself does."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from harness.errors import HarnessError

T = TypeVar("T")


def side_by_side(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """The first job runs here. Only results travel, so the jobs may be closures."""
    with ExitStack() as stack:
        answers = []
        for job in jobs[1:]:
            receiving, sending = multiprocessing.Pipe(duplex=False)
            child = multiprocessing.get_context("fork").Process(
                target=_answer, args=(job, receiving, sending)
            )
            child.start()
            stack.callback(child.join)
            stack.callback(child.kill)
            sending.close()
            answers.append(stack.enter_context(receiving))
        return [jobs[0](), *map(_receive, answers)]


def _answer(job: Callable[[], object], receiving: Connection, sending: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    receiving.close()  # so that sending fails, instead of waiting, if the parent is killed
    try:
        answer = job()
    except Exception as error:
        answer = error
    with suppress(BrokenPipeError):
        sending.send(answer)


def _receive(receiving: Connection) -> Any:
    try:
        answer = receiving.recv()
    except EOFError:
        raise HarnessError("A helper process was killed. Fewer --jobs need less memory.") from None
    if isinstance(answer, Exception):
        raise answer
    return answer
