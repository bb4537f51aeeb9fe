"""The main job, on Pang and Lee's 2,000 reviews."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

import harness
from harness.downloads.fetch import fetch
from harness.downloads.pins import POLARITY
from tests.support import read_csv, write_files

# From two pipelines that were written apart from this one.
REFERENCE = {
    "unigrams": (15_684, 82.5, 89.5),
    "bigrams": (15_684, 83.0, 84.0),
    "unigrams_pos": (32_416, 81.5, 90.0),
    "adjectives": (3_449, 76.5, 83.0),
    "top_unigrams": (3_449, 82.0, 88.5),
}


@pytest.mark.parametrize("name", REFERENCE)
def test_the_reference_figures(polarity, name):
    counts, accuracy = (
        polarity[1][t].set_index("classifier") for t in ("feature_counts", "accuracy")
    )
    features, *accuracies = REFERENCE[name]
    assert counts.features[name] == pytest.approx(features, rel=0 if features == 15_684 else 0.001)
    assert [accuracy.validation[name], accuracy.test[name]] == pytest.approx(accuracies, abs=0.5)


def test_optimized_keeps_its_accuracy(polarity):
    accuracy = polarity[1]["accuracy"].set_index("classifier")
    assert min(accuracy.validation["optimized"], accuracy.test["optimized"]) >= 91.5


def test_one_counted_feature_trains_and_its_commands_run_by_hand(binaries):
    name = "unigrams:max_features=1,counts=true"
    assert harness.run_all(name)["feature_counts"].features[0] == 1
    [record] = json.loads(Path("results/run.json").read_text())["classifiers"].values()
    [folder] = Path("features").glob("unigrams*")
    for command in record["commands"]:
        program, *arguments = command.split()
        subprocess.run(
            [binaries / program, *arguments], cwd=folder, check=True, capture_output=True
        )
    rows = read_csv(Path("results/predictions.csv"))
    scores = [float(row["score"]) for row in rows if row["split"] == "test"]
    assert np.loadtxt(folder / "scores").tolist() == scores


@pytest.mark.parametrize("name", ["unigrams_pos", "optimized"])
def test_svmlight_by_hand_and_the_saved_model_give_the_saved_scores(polarity, binaries, name):
    workspace, _ = polarity
    for file in ("train.dat", "test.dat"):
        Path(file).symlink_to(workspace / "features" / name / file)
    report = (workspace / "results/report.md").read_text()
    for command in re.search(rf"\| {name}/ \| `(.*)` \| `(.*)` \|", report).groups():
        program, *arguments = command.split()
        subprocess.run([binaries / program, *arguments], check=True, capture_output=True)
    assert Path("model").read_bytes() == (workspace / f"results/models/{name}.model").read_bytes()
    rows = read_csv(workspace / "results/predictions.csv")
    rows = [row for row in rows if (row["classifier"], row["split"]) == (name, "test")]
    scores = [float(row["score"]) for row in rows]
    assert np.loadtxt("scores").tolist() == scores
    assert load_svmlight_file("test.dat")[1].tolist() == [1] * 100 + [-1] * 100
    model, files = harness.load_model(workspace / f"results/models/{name}.npz"), fetch(POLARITY)
    assert model.score(files[row["id"]].decode() for row in rows) == pytest.approx(scores, abs=1e-5)


def test_a_test_split_that_comes_later_meets_the_same_models(polarity, cli, wrapped_svmlight):
    files = fetch(POLARITY)
    write_files(Path("first"), {name: data for name, data in files.items() if "cv9" not in name})
    write_files(Path("later"), {name: data for name, data in files.items() if "cv9" in name})
    cli("run-all", "unigrams", "adjectives:c=0.01/1", "--corpus", "first")
    assert "The test is pending" in Path("results/report.md").read_text()
    wrapped_svmlight("svm_learn", "exit 1")
    assert "89.5 (84.5–93.0)" in cli("train", "--test", "later").out
    cli("report")
    assert "pending" not in Path("results/report.md").read_text()
    for file in ("results/models/unigrams.npz", "features/unigrams/test.dat"):
        assert Path(file).read_bytes() == (polarity[0] / file).read_bytes()


def test_the_report_has_fifty_misses_and_five_attributes_with_true_excerpts(polarity):
    workspace, tables = polarity
    missed, attributes = tables["misclassified"], tables["attributes"]
    assert len(missed) == 50
    assert missed.misses.is_monotonic_decreasing
    assert len(attributes) == 5
    assert (attributes["missed_%"] > attributes["others_%"]).all()
    report, files = (workspace / "results/report.md").read_text(), fetch(POLARITY)
    quoted = re.findall(r"^> (.*) \((\S+), (?:positive|negative)\)$", report, re.MULTILINE)
    assert len(quoted) == 10
    assert all(first[1] != second[1] for first, second in zip(quoted[::2], quoted[1::2]))
    for line, name in quoted:
        assert name in set(missed.id)
        for passage in re.findall("“(.*?)”", line):
            assert re.sub(r"\*\*|\\", "", passage).strip("… ") in files[name].decode()


def test_inspect(polarity, cli):
    out = cli("inspect", "unigrams", "--doc", "cv000_29590", "--workspace", polarity[0]).out
    assert re.search(r"train.dat +1,600 +800 +800 +15,684", out)
    assert "pos/cv000_29590.txt in train.dat, label +1" in out
    assert re.search(r"\d+:1\[superheroes\]", out)
    assert re.search(r"hilarious +0.1\d+ +bad +-0.1", out)
    file = polarity[0] / "features/bigrams/test.dat"
    assert "[of the]" in cli("inspect", file).out


def test_stats(cli):
    out = cli("stats").out
    for measure, after in {"words": "46,830", "length": "644.36", "deviation": "284.98"}.items():
        assert re.search(rf"{measure} +\S+ +{after}\n", out)
    assert re.search(r"70th percentile +849 +737\n", out)
    assert Path("results/stats/lengths.svg").read_text().count("<path") > 40


@pytest.mark.parametrize(
    "settings",
    ["kernel=poly,degree=2", "kernel=rbf,unit_length=1", "kernel=sigmoid,gamma=0.001,coef0=-1"],
)
def test_a_saved_kernel_model_gives_svm_classifys_scores_by_itself(monkeypatch, settings):
    files = dict(list(fetch(POLARITY).items())[::5])
    harness.run_all(f"unigrams:{settings}", corpus=write_files(Path("in"), files))
    monkeypatch.setenv("SVMLIGHT_BIN", "nowhere")
    rows, [file] = read_csv(Path("results/predictions.csv")), Path("results/models").glob("*.npz")
    scores = harness.load_model(file).score(files[row["id"]].decode() for row in rows)
    assert scores == pytest.approx([float(row["score"]) for row in rows], abs=1e-5)
