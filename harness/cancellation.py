"""Lets long work on a pool's threads notice that its run has ended, as after Ctrl-C."""

import threading

_thread = threading.local()


class Cancelled(Exception):
    """The run that this work belongs to has ended."""


def watch(ended: threading.Event) -> None:
    """Have `check` on this thread raise once the event is set."""
    _thread.ended = ended


def check() -> None:
    """Raise if this thread's run has ended."""
    if hasattr(_thread, "ended") and _thread.ended.is_set():
        raise Cancelled
