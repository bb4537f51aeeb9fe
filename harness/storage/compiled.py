"""Compiles a loop with numba, and keeps the machine code in the shared cache.

Loading numba takes a third of a second, so import this module only for large work.
"""

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba

from harness.storage.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # numba's settings are shared by all threads


def compiled(function: F) -> F:
    """The function as machine code that runs without the GIL."""
    with _one_at_a_time:
        # numba reads this setting here and now, so other users of numba keep their own.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder() / "numba")
        try:
            return cast(F, numba.njit(function, cache=True, nogil=True))
        except RuntimeError:
            _warn_once()
            return cast(F, numba.njit(function, nogil=True))
        finally:
            numba.config.CACHE_DIR = theirs


@cache
def _warn_once() -> None:
    log.warning(
        "%s cannot be written, so each run compiles its loops again. "
        "Set HARNESS_CACHE to a folder that can.",
        cache_folder(),
    )
