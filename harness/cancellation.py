"""Lets long work on a pool's threads notice that its run has ended, as after Ctrl-C."""

import threading

_thread = threading.local()


class Cancelled(Exception):
    pass


def watch(ended: threading.Event) -> None:
    """Have `check` on this thread raise once the event is set."""
    _thread.ended = ended


def check() -> None:
    if hasattr(_thread, "ended") and _thread.ended.is_set():
        raise Cancelled
