"""Feature files from elsewhere."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_breast_cancer

import harness
from tests.support import read_csv

TOY = "+1 1:1 2:1\n+1 1:1 3:0.5\n-1 2:1 4:1\n-1 3:0.5 4:1\n"


@pytest.mark.parametrize(
    ("name", "flags"), [("svm", []), ("svm:kernel=rbf,gamma=2", ["-t", "2", "-g", "2"])]
)
def test_the_scores_are_svmlights_on_the_files_themselves(cli, binaries, name, flags):
    data = load_breast_cancer()
    X, y = np.repeat(data.data / data.data.max(axis=0), 2, axis=1), 2 * data.target - 1
    X[:400, ::2] = 0  # ids that only the test file has
    dump_svmlight_file(X[:400], y[:400], "train.dat", zero_based=False)
    dump_svmlight_file(X[400:], y[400:], "test.dat", zero_based=False, query_id=y[400:] + 2)
    tables = harness.run_all(name, corpus="train.dat", test="test.dat")
    assert tables["feature_counts"].features[0] == 30
    for command in (
        ["svm_learn", *flags, "train.dat", "m"],
        ["svm_classify", "test.dat", "m", "s"],
    ):
        subprocess.run([binaries / command[0], *command[1:]], check=True, capture_output=True)
    saved = [float(row["score"]) for row in read_csv(Path("results/predictions.csv"))]
    assert saved == pytest.approx(np.loadtxt("s"), abs=1e-5)
    predicted = [float(line.split(",")[2]) for line in cli("predict", "test.dat").out.split()[1:]]
    assert predicted == pytest.approx(saved, abs=1e-5)
    report = Path("results/report.md").read_text()
    assert "Pang" not in report
    assert "have in common" not in report


def test_a_toy_with_other_learners_folds_and_an_unlabelled_test(cli):
    Path("train.dat").write_text(TOY)
    Path("test.dat").write_text("0 1:1 90000000:3\n0\n0 4:1\n")
    cli(
        "run-all", "svm", "nb", "knn:k=1", "logistic", "--corpus", "train.dat", "--test", "test.dat"
    )
    rows = [row for row in read_csv(Path("results/predictions.csv")) if row["split"] == "test"]
    assert [row["predicted"] for row in rows if row["id"] != "2"] == ["pos", "neg"] * 4
    assert "svm" in cli("cv", "--folds", 2).out
    assert "needs texts" in cli("train", "unigrams", status=2).err
    assert "SVMlight's format" in cli("predict", "-", "--model", "svm", stdin=b"fine", status=1).err


@pytest.mark.parametrize("command", [["inspect"], ["run-all", "--corpus"]])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pos 1:1", "label 'pos' is no number"),
        ("+1 0:1", "start at 1"),
        ("+1 2:1 1:1", "rising order"),
        ("+1 2:1 2:1", "each once"),
        ("+1 100000000:1", "above 99,999,999"),
        ("+1 1:0,5", "'1:0,5'"),
        ("+1 1:np.float64(0.5)", "np.float64"),
        ("+1 1:nan", "finite"),
        ("+1 1:-inf", "finite"),
        ("+1 1:1e20", "beyond"),
        ("+1 1:1 2", "'2' is not id:value"),
        ("+1 1:1\u00a02:1", "no-break space"),
        ("+1 1:1\u00a0", "no-break space"),
        ("+1 qid:1.0 1:1", "whole number"),
    ],
)
def test_a_mistake_is_named_with_its_line(cli, command, line, message):
    Path("a.dat").write_text(f"# a comment\n{TOY}-1\n{line}\n")
    said = cli(*command, "a.dat", status=1).err
    assert "a.dat, line 7" in said
    assert message in said


@pytest.mark.parametrize(
    ("content", "line"),
    [("\ufeff" + TOY, 1), (TOY.rstrip(), 4), (TOY + "\n", 5), (TOY + "  # indented\n", 5)],
)
def test_what_only_svmlight_would_misread_is_read_with_a_warning(cli, content, line):
    Path("a.dat").write_text(content)
    for command in (["inspect"], ["features", "--split", "100/0/0", "--corpus"]):
        assert f"in SVMlight, line {line} " in cli(*command, "a.dat").err
    lines = Path("features/svm/train.dat").read_text().splitlines()
    assert [line.partition(" #")[0] for line in lines] == TOY.splitlines()


@pytest.mark.parametrize(
    ("content", "warning", "error"),
    [
        (TOY.replace("-1", "0"), "line 3: the label 0", "3: to SVMlight the label 0"),
        (TOY.replace("-1", "1"), "one class only", "no negative"),
        ("+1 1:0\n-1 1:0\n", "no features", "any feature"),
        (TOY.replace("-1", "-1 cost:2"), "", "line 3 has a cost"),
    ],
)
def test_files_that_would_give_a_useless_model(cli, content, warning, error):
    Path("a.dat").write_text(content)
    assert warning in cli("inspect", "a.dat").err
    assert error in cli("run-all", "--corpus", "a.dat", "--split", "100/0/0", status=1).err


def test_inspect_counts_no_qid(cli):
    Path("a.dat").write_text("+1 qid:7 1:1 2:1\n-1 qid:7 cost:2\n")
    assert cli("inspect", "a.dat").out.split("\n")[2].split() == [
        "a.dat",
        "2",
        "1",
        "1",
        "2",
        "1.0",
        "50.0",
    ]
