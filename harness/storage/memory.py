"""Asks glibc's allocator to hold on to less memory. With another C library, nothing happens."""

import ctypes
import sys

_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Let each thread reuse what the others have freed."""
    _call("mallopt", _M_ARENA_MAX, 1)


def return_freed_memory() -> None:
    """Give what has been freed back to the system, for other programs."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
