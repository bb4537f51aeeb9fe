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

from harness.execution import cluster
from tests.support import outputs, write_files

DASK = [sys.executable, "-m", "dask"]
COMMAND = ("cv", "unigrams:c=0.1/1", "bigrams", "--folds", 3)
FUNCTION = """
from pathlib import Path

def initials(review):
    letters = int(Path(__file__).with_name("letters.txt").read_text())
    return [word[:letters] for word in review.words]
"""
TABLE = '[mine]\nfeatures = ["unigrams", "mine.py:initials"]\nc = [0.1, 1]'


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


@pytest.fixture
def address_of_cluster(start, tmp_path):
    """Starts a scheduler and so many workers."""

    def start_cluster(workers):
        file = tmp_path / "scheduler.json"
        private = ("--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        start("scheduler", "--port", 0, *private)
        for _ in range(workers):
            start("worker", "--nthreads", 1, "--no-nanny", *private)
        while True:
            with suppress(OSError, ValueError):
                return json.loads(file.read_text())["address"]
            time.sleep(0.1)

    return start_cluster


def test_results_are_those_of_a_local_run_though_a_worker_is_killed(
    address_of_cluster, cli, toy, tmp_path, wrapped_svmlight
):
    cli(*COMMAND, "--corpus", toy, "--workspace", "local")
    log = tmp_path / "jobs"
    fifth_job_kills_its_worker = (
        f'pwd >> "{log}"\n'
        f'[ "$(wc -l < "{log}")" -ge 5 ] && mkdir "{tmp_path}/killed" && kill -9 $PPID\n'
        'exec "$real" "$@"'
    )
    wrapped_svmlight("svm_learn", fifth_job_kills_its_worker)
    cli(*COMMAND, "--corpus", toy, "--workspace", "remote", "--scheduler", address_of_cluster(2))
    assert (tmp_path / "killed").exists()
    assert {Path(line).parent.name for line in log.read_text().splitlines()} == {"node1", "node2"}
    for name in ("predictions.csv", "trials.csv"):
        local, remote = (Path(w, "results/cv", name).read_bytes() for w in ("local", "remote"))
        assert local == remote


def test_workers_get_a_functions_features_and_the_files_come_back(address_of_cluster, cli, toy):
    address = address_of_cluster(1)
    for workspace, options in {"local": (), "remote": ("--scheduler", address)}.items():
        write_files(
            Path(workspace), {"mine.py": FUNCTION, "experiments.toml": TABLE, "letters.txt": "2"}
        )
        names = ("mine", "nb", "lexicon", "unigrams:kernel=rbf")
        cli("train", *names, "--corpus", toy, "--workspace", workspace, *options)
    assert "initials: th\n" in Path("remote/features/mine/vocabulary.txt").read_text()
    assert outputs(Path("local")) == outputs(Path("remote"))


def test_feature_files_from_elsewhere_travel_too(address_of_cluster, cli, toy):
    cli("features", "unigrams", "--corpus", toy)
    command = ("cv", "--corpus", "features/unigrams/train.dat", "--folds", 3, "--workspace")
    cli(*command, "local")
    cli(*command, "remote", "--scheduler", address_of_cluster(1))
    assert outputs(Path("local")) == outputs(Path("remote"))


def test_the_loss_of_the_last_worker_is_reported(
    address_of_cluster, cli, toy, wrapped_svmlight, monkeypatch
):
    monkeypatch.setattr(cluster, "_WORKERLESS_SECONDS", 1)
    wrapped_svmlight("svm_learn", "kill -9 $PPID")
    done = cli(*COMMAND, "--corpus", toy, "--scheduler", address_of_cluster(1), status=1)
    assert "lost its last worker" in done.err


def test_no_scheduler_there(cli, toy, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = cli(*COMMAND, "--corpus", toy, "--scheduler", address, status=1)
    assert "No Dask scheduler" in done.err
