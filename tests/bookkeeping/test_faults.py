"""After any fault the last good results remain, and the same command finishes the job."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from harness.storage.workspace import Workspace
from tests.support import outputs, read_csv, toy_reviews, write_table

SETS = ("unigrams", "bigrams", "adjectives", "unigrams:c=0.1/1")


@pytest.fixture
def states(cli, toy):
    """The outputs of this workspace now, and those that `train SETS` must lead to."""
    for workspace in (".", "clean"):
        cli("train", "baseline", "--corpus", toy, "--workspace", workspace)
    cli("train", *SETS, "--workspace", "clean")
    return outputs(Path()), outputs(Path("clean"))


def start(*extra, **options):
    command = [sys.executable, "-m", "harness", "train", *SETS, *extra]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, start_new_session=True, **pipes, **options)


def wait_for(path):
    for _ in range(3000):
        if path.exists() and path.read_text():
            return int(path.read_text())
        time.sleep(0.01)
    raise TimeoutError(path)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_no_child_and_finished_jobs_are_reused(
    states, cli, wrapped_svmlight, tmp_path, stop
):
    before, clean = states
    log, pid = tmp_path / "calls", tmp_path / "pid"
    hang = f'[ "$(wc -l < "{log}")" -eq 4 ] && sleep 1 && echo $$ > "{pid}" && exec sleep 100'
    wrapped_svmlight("svm_learn", f'echo >> "{log}"\n{hang}\nexec "$real" "$@"')
    run = start("--jobs", "1")
    child = wait_for(pid)
    run.send_signal(stop)
    assert "Traceback" not in run.communicate(timeout=20)[1]
    assert run.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    assert outputs(Path()) == before
    cli("train", *SETS)
    assert outputs(Path()) == clean
    # The two that were left, and the search's winner again unless it had been scored already.
    assert len(log.read_text()) - 4 in (2, 3)


KILLED_AT_A_MOVE = """
import itertools, os, shutil, signal, sys
from harness.cli import main

moves, last, move = itertools.count(), int(sys.argv.pop()), shutil.move
shutil.move = lambda *p: os.kill(os.getpid(), signal.SIGKILL) if next(moves) == last else move(*p)
main()
"""


@pytest.mark.parametrize(
    ("moves", "command"),
    [
        (1, ["inspect", "unigrams"]),
        (5, ["inspect", "features/unigrams/train.dat"]),
        (7, ["predict", "-", "--model", "unigrams", "--explain"]),
        (11, ["report"]),
    ],
)
def test_no_command_shows_what_a_kill_in_the_commit_left_mixed(
    cli, toy, monkeypatch, moves, command
):
    other = write_table(Path("other.csv"), [(i, t + " So.", y) for i, t, y in toy_reviews(seed=1)])
    replacing = ["train", "unigrams", "--corpus", str(other.absolute()), "--replace"]
    for workspace in ("killed", "clean"):
        cli("train", "unigrams", "--corpus", toy, "--workspace", workspace)
    before = outputs(Path("killed"))
    cli(*replacing, "--workspace", "clean")
    arguments = [*replacing, "--workspace", "killed", str(moves)]
    run = subprocess.run([sys.executable, "-c", KILLED_AT_A_MOVE, *arguments], capture_output=True)
    assert run.returncode == -signal.SIGKILL
    assert outputs(Path("killed")) not in (before, outputs(Path("clean")))
    shown, home = [], Path.cwd()
    for workspace in ("killed", "clean"):
        monkeypatch.chdir(home / workspace)
        shown.append(cli(*command, stdin=b"So dull.").out)
    assert shown[0] == shown[1]
    assert outputs(home / "killed") == outputs(home / "clean")


@pytest.mark.parametrize("room", [100, 20_000])
def test_a_full_disk(states, cli, room):
    before, clean = states
    run = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    message = run.communicate()[1]
    assert run.returncode == 1
    assert "Error: " in message
    assert "Traceback" not in message
    assert outputs(Path()) == before
    cli("train", *SETS)
    assert outputs(Path()) == clean


def test_a_crashed_svm_learn(states, cli, wrapped_svmlight, monkeypatch):
    before, clean = states
    wrapped_svmlight("svm_learn", "echo half > model; echo last words; kill -SEGV $$")
    message = cli("train", *SETS, status=1).err
    assert "`svm_learn -z c" in message
    assert "last words" in message
    assert outputs(Path()) == before
    wrapped_svmlight("svm_learn", 'exec "$real" "$@"')
    cli("train", *SETS)
    assert outputs(Path()) == clean


@pytest.mark.parametrize("command", [["run-all"], ["cv", "--folds", 2]])
@pytest.mark.parametrize("failing", ["unigrams:c=7", "unigrams:c=1/7"])
def test_one_failure_costs_the_others_nothing(cli, toy, wrapped_svmlight, command, failing):
    wrapped_svmlight("svm_learn", 'case "$*" in *7.0*) exit 3;; esac; exec "$real" "$@"')
    done = cli(*command, failing, "bigrams", "--corpus", toy, status=1)
    assert f"{failing} failed: `svm_learn" in done.err
    assert "bigrams" in done.out
    [folder] = (file.parent for file in Path("results").rglob("report.md"))
    assert {row["classifier"] for row in read_csv(folder / "predictions.csv")} == {"bigrams"}
    assert "it failed" in (folder / "report.md").read_text()
    wrapped_svmlight("svm_learn", 'exec "$real" "$@"')
    assert failing in cli(*command, failing).out


def test_a_busy_workspace(cli, toy):
    with Workspace.open(Path()):
        assert "busy with another run" in cli("train", "--corpus", toy, status=1).err
