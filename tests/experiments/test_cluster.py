import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from harness.experiments import cluster

DASK = [sys.executable, "-m", "dask"]
COMMAND = ("cv", "unigrams:c=0.1/1", "bigrams", "--folds", 3)


@pytest.fixture
def start(tmp_path):
    """Starts a Dask process on loopback, in a folder and a process group of its own."""
    started = []

    def start(*arguments):
        folder = tmp_path / f"node{len(started)}"
        folder.mkdir()
        started.append(
            subprocess.Popen(
                [*DASK, *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"],
                cwd=folder,
                env=os.environ | {"TMPDIR": str(folder)},
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        )

    yield start
    for process in started:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_results_are_those_of_a_local_run_though_a_worker_is_killed(
    start, cli, toy, tmp_path, wrapped_svmlight
):
    cli(*COMMAND, "--corpus", toy, "--workspace", "local")
    log = tmp_path / "jobs"
    fifth_job_kills_its_worker = (
        f'pwd >> "{log}"\n'
        f'[ "$(wc -l < "{log}")" -ge 5 ] && mkdir "{tmp_path}/killed" && kill -9 $PPID\n'
        'exec "$real" "$@"'
    )
    wrapped_svmlight("svm_learn", fifth_job_kills_its_worker)
    file = tmp_path / "scheduler.json"
    private = ("--port", 0, "--dashboard-address", "127.0.0.1:0")
    start("scheduler", *private, "--scheduler-file", file)
    for _ in range(2):
        start("worker", "--scheduler-file", file, "--nthreads", 1, "--no-nanny", *private[2:])
    for _ in range(600):
        with suppress(OSError, ValueError):
            address = json.loads(file.read_text())["address"]
            break
        time.sleep(0.1)
    cli(*COMMAND, "--corpus", toy, "--workspace", "remote", "--scheduler", address)
    assert (tmp_path / "killed").exists()
    assert {Path(line).parent.name for line in log.read_text().splitlines()} == {"node1", "node2"}
    for name in ("predictions.csv", "trials.csv"):
        local, remote = (Path(w, "results/cv", name).read_bytes() for w in ("local", "remote"))
        assert local == remote


def test_no_scheduler_there(cli, toy, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = cli(*COMMAND, "--corpus", toy, "--scheduler", address, status=1)
    assert "No Dask scheduler" in done.err
