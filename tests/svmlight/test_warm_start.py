"""Large linear problems start from given alphas, and must end where they would from zero."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import harness
from harness.svmlight import coordinate_descent, process, runner, warm_start
from harness.svmlight.options import LearnOptions
from harness.svmlight.problem import Problem, problems
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import running_svmlight
from tests.support import noisy_counts, outputs


def problem(seed, is_weighted=False):
    matrix, labels, costs = noisy_counts(seed)
    return matrix, labels, costs if is_weighted else None


def learn(examples, options, is_large):
    matrix, labels, costs = examples
    binary = problems(matrix, [labels], list(map(str, range(300))), options, costs)
    with pytest.MonkeyPatch.context() as patch, running_svmlight(RunLocation(), 1) as svmlight:
        patch.setattr(runner, "gets_start", lambda *_: is_large)
        trained = svmlight.learn_each(binary)
        return trained[0].command, svmlight.classify(trained, matrix)[:, 0]


@settings(max_examples=30)
@given(
    seed=st.integers(0, 1000),
    c=st.sampled_from([None, 0.05, 0.3, 2]),
    j=st.sampled_from([None, 0.4, 3]),
    bias=st.booleans(),
    is_weighted=st.booleans(),
)
def test_the_scores_are_those_from_zero(seed, c, j, bias, is_weighted):
    examples, options = problem(seed, is_weighted), LearnOptions(c, j, bias=bias)
    (_, from_zero), (command, started) = (learn(examples, options, size) for size in (False, True))
    assert "-y" in command
    assert started == pytest.approx(from_zero, abs=0.01 * max(1, *np.abs(from_zero)))


def assert_trains_from_zero(caplog):
    (_, from_zero), (command, scores) = (
        learn(problem(0), LearnOptions(), n) for n in (False, True)
    )
    assert "-y" not in command
    assert np.array_equal(scores, from_zero)
    assert "trains from zero" in caplog.text


def test_a_start_whose_classes_do_not_balance_is_given_up(monkeypatch, caplog):
    monkeypatch.setattr(runner, "_USUAL", process.Patience(0.5))
    monkeypatch.setattr(
        coordinate_descent, "descend", lambda _, labels, limits, __: (limits * (labels > 0), None)
    )
    assert_trains_from_zero(caplog)


@pytest.mark.parametrize("flags", ["-c 0.01", "-j 2", "-b 0"])
def test_a_model_that_is_not_the_optimum_is_noticed(wrapped_svmlight, caplog, flags):
    another_problem = f'case "$*" in *-y*) set -- {flags} train.dat model;; esac'
    wrapped_svmlight("svm_learn", f'{another_problem}\nexec "$real" "$@"')
    assert_trains_from_zero(caplog)


def test_the_default_corpus_is_below_the_size_and_imdb_above_it():
    def sized(rows, values):
        return Problem(
            csr_array(np.ones((rows, values), "i1")), np.ones(rows), [], LearnOptions(), 1
        )

    assert not warm_start.gets_start(sized(2_000, 3_000), is_kept=True)
    assert warm_start.gets_start(sized(2_000, 3_000), is_kept=False)
    assert warm_start.gets_start(sized(25_000, 130), is_kept=True)


def test_the_reports_command_gives_the_same_model_by_hand(toy, binaries, monkeypatch):
    monkeypatch.setattr(runner, "gets_start", lambda *_: True)
    harness.run_all("unigrams", corpus=toy)
    report = Path("results/report.md").read_text()
    [command] = map(shlex.split, re.findall("svm_learn -z [^`<]*", report))
    assert command[-4:] == ["-y", "start.txt", "train.dat", "model"]
    folder = shutil.copytree("features/unigrams", "by-hand")
    subprocess.run([binaries / "svm_learn", *command[1:]], cwd=folder, check=True)
    assert Path("by-hand/model").read_bytes() == Path("results/models/unigrams.model").read_bytes()

    before = outputs(Path())
    Path("features/unigrams/start.txt").unlink()
    harness.run_all("unigrams", corpus=toy)
    assert outputs(Path()) == before
