"""Cooperative cancellation: long work on a pool's threads stops when its run ends."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager


class _Thread(threading.local):
    events: tuple[threading.Event, ...] = ()  # any of which cancels this thread's work


_thread = _Thread()


class Cancelled(Exception):
    """The run that this work belongs to has ended."""


@contextmanager
def cancelled_by(event: threading.Event) -> Iterator[None]:
    """Let an event cancel this thread's work, and that of the pools which it makes."""
    outer = _thread.events
    _thread.events = (*outer, event)
    try:
        yield
    finally:
        _thread.events = outer


@contextmanager
def pools() -> Iterator[Callable[[int], Executor]]:
    """Yield a factory of thread pools. On exit, their work is cancelled and waited for.

    Whatever cancels the calling thread cancels their work too.
    """
    ended, made = threading.Event(), []
    inherited = (_thread, "events", (*_thread.events, ended))

    def pool(size: int) -> Executor:
        executor = ThreadPoolExecutor(size, initializer=setattr, initargs=inherited)
        made.append(executor)
        return executor

    try:
        yield pool
    finally:
        ended.set()
        for waits in (False, True):
            for executor in made:
                executor.shutdown(waits, cancel_futures=True)


def check() -> None:
    """Raise if this thread's run has ended."""
    if any(event.is_set() for event in _thread.events):
        raise Cancelled
