"""Runs one of SVMlight's programs, and stops it if it is stuck."""

import math
import os
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from harness.errors import HarnessError, NoConvergence
from harness.parallel import cancellation
from harness.parallel.pace import Pace
from harness.storage.temp_files import TempFile
from harness.svmlight.binaries import find_binaries

# One file may still be in the making, while the program starts on the others.
Input: TypeAlias = "TempFile | Future[bytes]"

_WORK_BEGINS = {"svm_learn": b"Optimizing", "svm_classify": b"Classifying"}
_POLL_SECONDS = 0.1
_FEWEST_STEPS = 100  # before patience runs out; a healthy run takes thousands


class SVMLightError(HarnessError):
    """One of SVMlight's programs failed. The message has its command and its last output."""

    def __init__(self, command: list[str], problem: str, printed: str) -> None:
        super().__init__(command, problem, printed)

    def __str__(self) -> str:
        command, problem, printed = self.args
        # Its progress is one long line of dots, and a bad example is quoted whole.
        lines = [line[:200] for line in printed.strip().splitlines()[-12:]]
        words = "".join(f"\n  {line}" for line in lines)
        return f"`{shlex.join(command)}` {problem}." + (f" It said:{words}" if words else "")


class SVMLightGaveUp(SVMLightError, NoConvergence):
    """`svm_learn` gave up, or was stopped, before it found the optimum."""


class Patience(NamedTuple):
    """How long `svm_learn` may run with almost no progress before it is stopped."""

    seconds: float = 10
    for_each_mebibyte: float = 1  # of its input


@dataclass(frozen=True)
class RunLocation:
    """Where the programs run. The default suits any machine, and so a cluster's workers."""

    binaries: Path | None = None
    scratch: Path | None = None


def run(
    command: list[str],
    inputs: Mapping[str, Input],
    location: RunLocation,
    patience: Patience,
    dots: float = math.inf,
) -> tuple[TempFile, str]:
    """Return the file named last in the command, and what the program printed.

    `dots` is how many it is expected to print as it works, from which the time left is estimated.
    """
    program = find_binaries(location.binaries) / command[0]
    size = sum(file.size for file in inputs.values() if isinstance(file, TempFile))
    seconds = patience.seconds + patience.for_each_mebibyte * size / 2**20
    # Long paths overflow its buffers, so it works in a folder of its own on short names.
    with tempfile.TemporaryDirectory(dir=location.scratch) as folder, ExitStack() as stack:
        stdin = subprocess.DEVNULL  # its help text waits for a key
        for name, file in inputs.items():
            if isinstance(file, TempFile):
                file.link_to(Path(folder, name))
            else:
                stdin = stack.enter_context(_piped(file))
                Path(folder, name).symlink_to("/dev/stdin")
        with subprocess.Popen(
            [program, *command[1:]],
            cwd=folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as child:
            try:
                printed = _wait(child, command, seconds, dots).decode(errors="replace")
            finally:
                child.kill()
        output = Path(folder, command[-1])
        if child.returncode < 0:
            problem = f"was ended by a signal ({signal.strsignal(-child.returncode)})"
        elif child.returncode:
            problem = f"failed with exit status {child.returncode}"
        elif not output.exists():
            problem = "wrote no result"
        else:
            return TempFile.moved(output, location.scratch), printed
    raise SVMLightError(command, problem, printed)


@contextmanager
def _piped(content: "Future[bytes]") -> Iterator[int]:
    """The reading end of a pipe, into which the content is written once it is there."""
    reading, writing = os.pipe()

    def write() -> None:
        with suppress(BrokenPipeError), open(writing, "wb") as pipe:
            pipe.write(content.result())

    threading.Thread(target=write, daemon=True).start()
    try:
        yield reading
    finally:
        os.close(reading)


def _wait(
    child: "subprocess.Popen[bytes]", command: list[str], patience: float, dots: float
) -> bytes:
    """Return the program's output, or raise if its iterations, printed as dots, stall."""
    steps_seen, polls, pace = 0, 0, Pace(command[0])
    while True:
        cancellation.check()
        try:
            return child.communicate(timeout=_POLL_SECONDS)[0]
        except subprocess.TimeoutExpired as running:
            printed = running.output or b""
        polls += 1  # not seconds, so that a laptop's sleep is no stall
        pace.report(printed.partition(_WORK_BEGINS[command[0]])[2].count(b".") / dots)
        steps = printed.count(b".")
        if steps >= steps_seen + _FEWEST_STEPS or not _is_solving(printed):
            steps_seen, polls = steps, 0
        if polls * _POLL_SECONDS > patience:
            problem = "is stuck; a smaller c, or features on a like scale, may help"
            raise SVMLightGaveUp(command, problem, printed.decode(errors="replace"))


def _is_solving(printed: bytes) -> bool:
    """Whether `svm_learn` is in its optimisation loop, judging by its output so far."""
    is_checking = printed.endswith(b"inactive variables...")
    return b"Optimizing" in printed and b" iterations)" not in printed and not is_checking
