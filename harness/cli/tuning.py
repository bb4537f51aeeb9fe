"""Settings of the whole process that save time and memory. The Python API leaves them alone."""

import gc
import os
import sys

from harness.storage.memory import share_one_heap


def tune_process() -> None:
    """Apply the settings. Some take effect only if numpy and Arrow are not yet imported."""
    # Jobs run side by side, so threads inside BLAS would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Millions of words and rows are made, and hardly a cycle: collecting often only costs time.
    gc.set_threshold(200_000)
    # A thread that runs Python then holds up the threads that work on arrays only briefly.
    sys.setswitchinterval(0.0005)
    # With one heap for all threads and libraries, each step reuses what the last one freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    share_one_heap()
