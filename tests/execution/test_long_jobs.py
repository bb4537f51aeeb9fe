"""What a user is told before and during long work."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from harness.parallel import pace
from harness.svmlight import warm_start
from harness.svmlight.options import LearnOptions


def test_which_problems_are_called_slow():
    def warning(examples, **settings):
        return warm_start.why_slow(examples, 40 * examples, LearnOptions(**settings))

    assert "2.8 h or more" in warning(160_000, kernel="rbf")
    assert warning(160_000, kernel="rbf").endswith("so is a sample of 10,000")
    assert "multiclass=thresholds" in warning(160_000, is_regression=True)
    assert not warning(5_000, kernel="rbf")
    assert not warning(1_000_000)


def test_the_warning_comes_once_and_before_any_job(cli, toy, monkeypatch):
    monkeypatch.setattr(warm_start, "_KERNEL_SECONDS", 1e-3)
    said = cli("cv", "unigrams:kernel=rbf", "bigrams", "--corpus", toy, "--folds", 2).err
    assert re.findall(r"\S+ will be slow", said) == ["unigrams:kernel=rbf will be slow"]
    assert said.index("will be slow") < said.index("0 of 4 jobs")


@pytest.mark.parametrize(
    ("share", "expected"),
    [(0, "10 min so far"), (0.1, "10 min so far, roughly 90 min left"), (1.2, "10 min so far")],
)
def test_the_time_left_follows_the_pace(monkeypatch, share, expected):
    monkeypatch.setattr(time, "monotonic", iter([0, 600]).__next__)
    assert pace.Pace("work").times(share) == expected


def test_a_long_svm_learn_tells_its_times(cli, toy, wrapped_svmlight, monkeypatch):
    monkeypatch.setattr(pace, "SECONDS_BETWEEN_NEWS", 0.1)
    wrapped_svmlight("svm_learn", 'printf Optimizing........; sleep 1; exec "$real" "$@"')
    said = cli("train", "unigrams", "--corpus", toy).err
    assert re.search(r"svm_learn: \d+ s so far, roughly \d+ s left", said)
    assert said.count("Training: 0 of 2 jobs") > 1


def test_interrupted_jobs_are_not_counted_as_done(toy, wrapped_svmlight, tmp_path):
    wrapped_svmlight("svm_learn", f'touch "{tmp_path}/started"; exec sleep 60')
    command = [sys.executable, "-m", "harness", "cv", "unigrams", "--corpus", toy, "--folds", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as run:
        while not Path("started").exists() and run.poll() is None:
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
        assert re.findall(r"(\d+) of 2 jobs", run.communicate()[1]) == ["0"]
