import gc
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import dask
import psutil
import pytest
import trustme
from distributed import Client

from harness.execution import cluster
from tests.support import outputs, write_files

COMMAND = ("cv", "unigrams:c=0.1/1", "bigrams", "--folds", 3)
FUNCTION = """
from pathlib import Path

def initials(review):
    letters = int(Path(__file__).with_name("letters.txt").read_text())
    return [word[:letters] for word in review.words]
"""
TABLE = '[mine]\nfeatures = ["unigrams", "mine.py:initials"]\nc = [0.1, 1]'
# An entry of None makes any import of that name fail.
WITHOUT_HARNESS = ("--preload", "import sys; sys.modules['harness'] = None")
# Says that it has started, and is then silent, so that no broken pipe ends it.
ENDLESS = 'echo $$ >> "{}"; exec sleep 600'


class Nodes(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture
def start(tmp_path):
    """Starts a Python module in a folder and a process group of its own."""
    started = []

    def start(*arguments, stderr=subprocess.DEVNULL):
        folder = tmp_path / f"node{len(started)}"
        folder.mkdir()
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", *map(str, arguments)],
                cwd=folder,
                env=os.environ | {"TMPDIR": str(folder)},
                stderr=stderr,
                text=True,
                start_new_session=True,
            )
        )
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def start_cluster(start, tmp_path):
    """Starts a scheduler, which cannot import the harness, and some workers, all on loopback."""

    def start_cluster(workers, *options, common=()):
        file = tmp_path / "scheduler.json"
        common = (*common, "--host", "127.0.0.1", "--scheduler-file", file)
        common += ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        nodes = [start("dask", "scheduler", "--port", 0, *WITHOUT_HARNESS, *common)]
        for _ in range(workers):
            nodes.append(start("dask", "worker", "--nthreads", 1, "--no-nanny", *options, *common))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        return Nodes(json.loads(file.read_text())["address"], nodes[0], nodes[1:])

    return start_cluster


@pytest.fixture
def start_endless_run(start, toy, tmp_path, wrapped_svmlight):
    """Starts a client, and gives its process and that of a worker's `svm_learn`."""
    started = tmp_path / "started"
    wrapped_svmlight("svm_learn", ENDLESS.format(started))

    def start_run(address):
        started.write_text("")
        command = (*COMMAND, "--corpus", toy, "--scheduler", address)
        client = start("harness", *command, stderr=subprocess.PIPE)
        wait_until(started.read_text)
        return client, psutil.Process(int(started.read_text().split()[0]))

    return start_run


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def with_job_replaced(statement):
    """A worker's options that make each of its jobs run a statement instead."""
    patch = f"def run(job, svmlight): {statement}\nJob.run = run"
    return "--preload", f"from harness.execution.job import Job\n{patch}"


def test_results_are_those_of_a_local_run_though_a_worker_is_killed(
    start_cluster, cli, toy, tmp_path, wrapped_svmlight
):
    cli(*COMMAND, "--corpus", toy, "--workspace", "local")
    log = tmp_path / "jobs"
    fifth_job_kills_its_worker = (
        f'pwd >> "{log}"\n'
        f'[ "$(wc -l < "{log}")" -ge 5 ] && mkdir "{tmp_path}/killed" && kill -9 $PPID\n'
        'exec "$real" "$@"'
    )
    wrapped_svmlight("svm_learn", fifth_job_kills_its_worker)
    cli(*COMMAND, "--corpus", toy, "--workspace", "remote", "--scheduler", start_cluster(2).address)
    assert (tmp_path / "killed").exists()
    assert {Path(line).parent.name for line in log.read_text().splitlines()} == {"node1", "node2"}
    for name in ("predictions.csv", "trials.csv"):
        local, remote = (Path(w, "results/cv", name).read_bytes() for w in ("local", "remote"))
        assert local == remote


def test_workers_get_a_functions_features_and_the_files_come_back(start_cluster, cli, toy):
    address = start_cluster(1).address
    for workspace, options in {"local": (), "remote": ("--scheduler", address)}.items():
        write_files(
            Path(workspace), {"mine.py": FUNCTION, "experiments.toml": TABLE, "letters.txt": "2"}
        )
        names = ("mine", "nb", "lexicon", "unigrams:kernel=rbf")
        cli("train", *names, "--corpus", toy, "--workspace", workspace, *options)
    assert "initials: th\n" in Path("remote/features/mine/vocabulary.txt").read_text()
    assert outputs(Path("local")) == outputs(Path("remote"))


def test_feature_files_from_elsewhere_travel_too(start_cluster, cli, toy):
    cli("features", "unigrams", "--corpus", toy)
    command = ("cv", "--corpus", "features/unigrams/train.dat", "--folds", 3, "--workspace")
    cli(*command, "local")
    cli(*command, "remote", "--scheduler", start_cluster(1).address)
    assert outputs(Path("local")) == outputs(Path("remote"))


def test_the_loss_of_the_last_worker_is_reported(
    start_cluster, cli, toy, wrapped_svmlight, monkeypatch
):
    monkeypatch.setattr(cluster, "_WORKERLESS_SECONDS", 1)
    wrapped_svmlight("svm_learn", "kill -9 $PPID")
    done = cli(*COMMAND, "--corpus", toy, "--scheduler", start_cluster(1).address, status=1)
    assert "lost its last worker" in done.err


def test_no_scheduler_there(cli, toy, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = cli(*COMMAND, "--corpus", toy, "--scheduler", address, status=1)
    assert "No Dask scheduler" in done.err


def test_a_client_that_is_stopped_or_killed_leaves_nothing_behind(start_endless_run, start_cluster):
    def held_by_worker(dask_worker):
        kept = [value for value in gc.get_objects() if type(value).__name__ == "Collection"]
        return len(kept), set(dask_worker.plugins), dask_worker.state.executing_count

    def held_by_scheduler(dask_scheduler):
        return {*dask_scheduler.worker_plugins, *dask_scheduler.plugins, *dask_scheduler.tasks}

    address = start_cluster(1).address
    with Client(address, set_as_default=False) as observer:

        def held():
            return observer.run(held_by_worker), observer.run_on_scheduler(held_by_scheduler)

        observer.wait_for_workers(1)
        before = held()
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            client, svm_learn = start_endless_run(address)
            assert held() != before
            client.send_signal(ending)
            assert "Traceback" not in client.communicate()[1]
            wait_until(lambda: held() == before)
            assert not svm_learn.is_running()
    assert not list(Path().glob("node*/.harness/scores/*"))


def test_the_job_of_a_worker_that_is_shut_down_goes_to_another(
    start_cluster, cli, toy, tmp_path, wrapped_svmlight
):
    cli(*COMMAND, "--corpus", toy, "--workspace", "local")
    first_job_stops_its_worker = (
        f'mkdir "{tmp_path}/stopped" && kill $PPID && exec sleep 600\nexec "$real" "$@"'
    )
    wrapped_svmlight("svm_learn", first_job_stops_its_worker)
    cli(*COMMAND, "--corpus", toy, "--workspace", "remote", "--scheduler", start_cluster(2).address)
    assert (tmp_path / "stopped").exists()
    assert outputs(Path("local")) == outputs(Path("remote"))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_lost_scheduler(start_endless_run, start_cluster, ending):
    nodes = start_cluster(1)
    client, svm_learn = start_endless_run(nodes.address)
    nodes.scheduler.send_signal(ending)
    said = client.communicate()[1]
    assert client.returncode == 1
    assert said.splitlines()[-1].startswith(f"Error: The scheduler at {nodes.address} was lost.")
    assert "Traceback" not in said
    assert "distributed" not in said
    wait_until(lambda: not svm_learn.is_running())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (WITHOUT_HARNESS, "cannot import the harness"),
        (with_job_replaced("bytes(2**60)"), "A worker ran out of memory. Give the workers"),
        (
            (
                *with_job_replaced("b'x' * 2**30, __import__('time').sleep(600)"),
                "--memory-limit",
                "400MB",
                "--nanny",
            ),
            "by running out of memory. Give the workers",
        ),
        (("--memory-limit", "1MB"), "short of memory. Give the workers"),
    ],
    ids=["no harness", "MemoryError", "killed by its nanny", "paused"],
)
def test_a_worker_that_cannot_do_the_job(start_cluster, cli, toy, monkeypatch, options, message):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    if "--nanny" not in options:
        monkeypatch.setattr(cluster, "_WORKERLESS_SECONDS", 1)
    address = start_cluster(1, *options).address
    done = cli("train", "unigrams", "--corpus", toy, "--scheduler", address, status=1)
    assert message in done.err
    assert not outputs(Path())


def test_tls(start_cluster, cli, toy, tmp_path):
    authority, stranger = trustme.CA(), trustme.CA()
    ca, own, other = (str(tmp_path / f"{name}.pem") for name in ("ca", "own", "other"))
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    stranger.cert_pem.write_to_path(other)
    secure = ("--protocol", "tls", "--tls-ca-file", ca, "--tls-cert", own)
    command = ("train", "unigrams", "--corpus", toy, "--scheduler")
    command += (start_cluster(1, common=secure).address,)

    def run(ca_file, status):
        tls = "distributed.comm.tls"
        with dask.config.set({f"{tls}.ca-file": ca_file, f"{tls}.client.cert": own}):
            return cli(*command, status=status)

    assert "needs TLS certificates" in cli(*command, status=1).err
    assert "No such file" in run("nowhere.pem", status=1).err
    assert "certificate verify failed" in run(other, status=1).err
    assert "unigrams" in run(ca, status=0).out
