"""Which solver trains what, and which files come of it."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import limits
from harness.svmlight import warm_start
from tests.support import outputs, rated_reviews, read_csv, toy_reviews, write_table

BUILTIN = "--solver", "builtin"


@pytest.fixture
def without_svmlight(monkeypatch):
    """Any use of SVMlight is an error."""
    monkeypatch.setenv("SVMLIGHT_BIN", "nowhere")


@pytest.fixture
def calls(wrapped_svmlight, tmp_path):
    """A function that counts the runs of `svm_learn` so far."""
    log = tmp_path / "calls"
    log.touch()
    wrapped_svmlight("svm_learn", f'echo >> "{log}"; exec "$real" "$@"')
    return lambda: len(log.read_text())


@pytest.fixture
def topics():
    return write_table(Path("topics.csv"), rated_reviews(40, ("ant", "bee", "cat")))


def scores(workspace=".", split="test"):
    rows = read_csv(Path(workspace, "results/predictions.csv"))
    return [float(row["score"]) for row in rows if row["split"] == split]


def test_no_command_needs_svmlight_once_the_solver_is_remembered(cli, toy, without_svmlight):
    cli("run-all", "--corpus", toy, *BUILTIN)
    cli("cv", "unigrams", "--folds", 2)
    cli("curve", "unigrams", "--seeds", 1)
    cli("ablate", "unigrams+bigrams")
    cli("replicate", "--corpus", toy)
    cli("evaluate", write_table(Path("other.csv"), toy_reviews(seed=1)))
    cli("bundle")
    assert not [*Path().glob("features"), *Path().glob("bin"), *Path().rglob("*.model")]
    reports = [
        path for path in Path("results").rglob("report.md") if path.parent.name != "evaluate"
    ]
    assert len(reports) == 6
    for report in reports:
        text = report.read_text()
        assert "built-in" in text and "--solver builtin" in text
        assert not re.search(r"(?m)^#.*SVMlight|svm_learn|\.dat", text), report
    cli("train", "unigrams", "--corpus", "other.csv", "--replace")


def test_replicate_alone_has_the_solver_remembered(cli, toy, without_svmlight):
    cli("replicate", "--corpus", toy, *BUILTIN)
    assert "unigrams" in cli("train", "unigrams", "--corpus", toy).out


def test_both_solvers_give_the_same_scores(cli, topics):
    for solver in ("svmlight", "builtin"):
        names = "unigrams", "optimized:c=1"
        cli("train", *names, "--corpus", topics, "--solver", solver, "--workspace", solver)
    assert scores("builtin") == pytest.approx(scores("svmlight"), abs=0.01)


def test_another_solver_makes_only_the_svms_stale(cli, toy):
    cli("train", "unigrams", "bigrams", "nb", "--corpus", toy)
    done = cli("run-all", "unigrams", *BUILTIN)
    assert "bigrams (--solver has changed)" in done.err
    classifiers = {row["classifier"] for row in read_csv(Path("results/predictions.csv"))}
    assert classifiers == {"unigrams", "nb"}
    assert not Path("results/models/unigrams.model").exists()
    cli("run-all", "unigrams", "--solver", "svmlight")
    assert Path("results/models/unigrams.model").exists()
    assert "with SVMlight" in Path("results/report.md").read_text()


def test_kernels_and_regression_are_skipped_with_the_reason(cli, without_svmlight):
    stars = write_table(Path("stars.csv"), rated_reviews())
    names = "unigrams", "unigrams:kernel=rbf", "unigrams:multiclass=regression"
    done = cli("train", *names, "--corpus", stars, *BUILTIN)
    assert "kernel=rbf needs SVMlight" in done.err
    assert "Skipped unigrams:multiclass=regression: the built-in solver only" in done.err
    assert {row["classifier"] for row in read_csv(Path("results/predictions.csv"))} == {"unigrams"}


def test_feature_files_that_were_asked_for_are_svmlights_and_stay(cli, toy):
    cli("train", "unigrams", "optimized", "--corpus", toy, "--workspace", "theirs")
    expected = {p: x for p, x in outputs(Path("theirs")).items() if p.startswith("features")}
    cli("features", "unigrams", "--corpus", toy, *BUILTIN)
    cli("train", "unigrams", "optimized")
    assert not Path("features/optimized").exists()
    cli("features", "optimized")
    assert expected.items() <= outputs(Path()).items()
    for flag in ("--hide-test", "--show-test"):
        cli("train", "unigrams", "optimized", flag)
    assert expected.items() <= outputs(Path()).items()


def test_the_text_classifier_takes_a_solver(without_svmlight):
    _, texts, labels = zip(*toy_reviews())
    classifier = harness.TextClassifier(solver="builtin").fit(texts, labels)
    assert classifier.predict(["Superb and charming.", "Dull, awful."]).tolist() == ["pos", "neg"]


@pytest.mark.parametrize("split", ["80/10/10", "80/0/20"])
def test_only_the_winner_of_a_large_search_meets_svmlight(cli, toy, calls, monkeypatch, split):
    command = "run-all", "unigrams:c=0.0001/0.1/1", "--corpus", toy, "--split", split
    cli(*command, "--workspace", "small")
    assert (before := calls()) >= 3
    monkeypatch.setattr(warm_start, "_SHORTCUT_FROM_WORK", 0)
    cli(*command)
    assert calls() == before + 1
    ours, theirs = outputs(Path()), outputs(Path("small"))
    assert {path for path in ours if ours[path] != theirs[path]} <= {
        *(path for path in ours if path.endswith(".npz")),  # calibrated on the trials' scores
        "results/.written.json",
    }
    assert "Only a search's trials" in Path("results/report.md").read_text()


def test_large_copies_for_each_class_are_written_on_request(cli, topics, binaries, monkeypatch):
    monkeypatch.setattr(warm_start, "_START_FROM_WORK", 0)
    monkeypatch.setattr(warm_start, "_KEPT_FROM_EXAMPLES", 0)
    cli("train", "unigrams", "--corpus", topics, "--workspace", "whole")
    monkeypatch.setattr(limits, "PER_CLASS_FILES_BYTES", 1000)
    cli("run-all", "unigrams", "--corpus", topics)
    assert scores() == scores("whole")
    assert {path.parent.name for path in Path("features").rglob("*.dat")} == {"is_ant"}
    assert not [*Path("results").rglob("*.model"), *Path(".harness/fits").iterdir()]
    assert "is_ant/train.dat" in cli("inspect", "unigrams").out

    report = Path("results/report.md").read_text()
    [request] = re.findall("`harness (features [^`]*)`", report)
    cli(*shlex.split(request))
    [command] = re.findall(r"is_cat \| `(svm_learn [^`]*)`", report)
    folder = shutil.copytree("features/unigrams/is_cat", "by-hand")
    subprocess.run([binaries / "svm_learn", *shlex.split(command)[1:]], cwd=folder, check=True)
    model = Path("whole/results/models/unigrams/is_cat.model")
    assert Path("by-hand/model").read_bytes() == model.read_bytes()


def test_a_cached_model_takes_no_room_and_is_not_trusted_once_edited(cli, toy, calls):
    cli("train", "unigrams", "--corpus", toy, "--hide-test", "--workspace", "untouched")
    cli("train", "--show-test", "--workspace", "untouched")
    assert calls() == 1
    cli("train", "unigrams", "--corpus", toy, "--hide-test")
    [cached] = Path(".harness/fits").glob("*.model0")
    assert cached.samefile("results/models/unigrams.model")
    with cached.open("a") as file:
        file.write("1 1:1 # extra\n")
    cli("train", "--show-test")
    assert np.array_equal(scores(), scores("untouched"))
