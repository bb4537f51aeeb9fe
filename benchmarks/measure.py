"""Measures one command: its time, its own processor time, and its memory with its children's."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    own_cpu: float  # without SVMlight's
    mebibytes: float


def median_cost(run: Callable[[bool], Cost], repeats: int) -> Cost:
    """Watching memory takes time from a command that uses both cores, so it has a run to itself."""
    watched = run(True)
    timed = sorted(run(False) for _ in range(repeats)) if repeats > 1 else [watched]
    return timed[len(timed) // 2]._replace(mebibytes=watched.mebibytes)


def measure(*arguments: object, watch: bool = True) -> Cost:
    """Runs Python with these arguments."""
    with tempfile.TemporaryFile() as printed:
        start = time.perf_counter()
        child = psutil.Popen([sys.executable, *map(str, arguments)], stdout=printed, stderr=printed)
        ended, samples = threading.Event(), [0]
        if not watch:
            ended.set()
        watcher = threading.Thread(target=_watch_memory, args=(child, ended, samples))
        watcher.start()
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        seconds, cpu = time.perf_counter() - start, child.cpu_times()
        ended.set()
        watcher.join()
        if child.wait():
            printed.seek(0)
            raise subprocess.SubprocessError(f"{arguments} failed:\n{printed.read().decode()}")
    return Cost(seconds, cpu.user + cpu.system, max(samples) / 2**20)


def disk_megabytes(folder: Path) -> int:
    """The size of a folder's files. Hard links to one file count once."""
    found = (path.stat() for path in folder.rglob("*") if path.is_file())
    return sum({status.st_ino: status.st_size for status in found}.values()) // 10**6


def _watch_memory(process: psutil.Process, ended: threading.Event, samples: list[int]) -> None:
    earlier: set[psutil.Process] = set()
    while not ended.wait(0.05):
        with suppress(psutil.Error):
            # A child shows its parent's memory until it starts its program, so a new one waits.
            children = set(process.children())
            samples.append(sum(p.memory_info().rss for p in [process, *children & earlier]))
            earlier = children
