"""Any labels: more than two classes, ratings, and two that are no known pair."""

import re
import shlex
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.svm import SVC

import harness
from tests.support import rated_reviews, read_csv, toy_reviews, write_files, write_table

MOODS = ["Kötü", "=Tie", "very_high"]


def corpus(labels, per_class=40):
    return write_table(Path("in.csv"), rated_reviews(per_class, labels))


def answers(classifier, split="test"):
    rows = pd.read_csv("results/predictions.csv", dtype=str)
    return rows[(rows.classifier == classifier) & (rows.split == split)]


@pytest.mark.parametrize("name", ["unigrams", "optimized", "nb", "me", "knn", "perceptron"])
def test_every_measure_is_scikit_learns_and_the_saved_model_agrees(name):
    tables = harness.run_all(name, corpus=corpus(["1", "2", "4", "10"]), split="50/20/30")
    rows, labels = answers(name), ["1", "2", "4", "10"]
    truth, said = rows.label, rows.predicted
    assert (truth == said).mean() > 0.55
    test = {
        name: table[table.split == "test"] for name, table in tables.items() if "split" in table
    }
    assert test["confusion"].reviews.tolist() == [
        *metrics.confusion_matrix(truth, said, labels=labels).ravel()
    ]
    expected = metrics.precision_recall_fscore_support(truth, said, labels=labels)
    for column, values in zip(["precision", "recall", "F1"], expected):
        assert test["classes"][column].tolist() == pytest.approx(100 * values, abs=0.01)
    [measures] = test["measures"].itertuples()
    assert measures.macro_F1 == pytest.approx(100 * expected[2].mean(), abs=0.01)
    error = metrics.mean_absolute_error(truth.astype(int), said.astype(int))
    assert measures.mean_absolute_error == pytest.approx(error, abs=0.001)

    model = harness.load_model(f"results/models/{name}.npz")
    texts = pd.read_csv("in.csv").set_index("id").text[rows.id]
    assert model.predict(texts) == said.tolist()
    own_scores = model.score(texts)[np.arange(len(rows)), [*map(labels.index, said)]]
    assert own_scores == pytest.approx(rows.score.astype(float).to_numpy(), abs=1e-4)


@pytest.mark.parametrize(
    ("strategy", "problems"),
    [
        ("rest", ["is_1", "is_2", "is_3"]),
        ("thresholds", ["above_1", "above_2"]),
        ("regression", ["regression"]),
    ],
)
@pytest.mark.parametrize("kernel", ["", ",kernel=rbf,gamma=0.1"])
def test_each_problem_runs_by_hand(strategy, problems, kernel, binaries, cli):
    name = f"unigrams:multiclass={strategy}{kernel}"
    cli("run-all", name, "--corpus", corpus(["1", "2", "3"]))
    [folder] = (path for path in Path("features").iterdir() if path.is_dir())
    assert sorted(path.name for path in folder.iterdir()) == [*problems, "vocabulary.txt"]
    flags = shlex.split(
        Path("results/report.md").read_text().split("`svm_learn -z")[1].split("`")[0]
    )
    outputs = []
    for problem in problems:
        for command in (["svm_learn", "-z", *flags], ["svm_classify", "test.dat", "model", "out"]):
            subprocess.run([binaries / command[0], *command[1:]], cwd=folder / problem, check=True)
        outputs.append(np.loadtxt(folder / problem / "out"))
    best = {
        "rest": np.argmax(outputs, axis=0),
        "thresholds": np.cumsum([0 * outputs[0], *outputs], axis=0).argmax(axis=0),
        "regression": np.clip(outputs[0].round(), 1, 3) - 1,
    }[strategy]
    assert answers(name).predicted.astype(int).tolist() == (best + 1).tolist()
    [file] = Path("results/models").glob("*.npz")
    texts = pd.read_csv("in.csv").set_index("id").text[answers(name).id]
    assert harness.load_model(file).predict(texts) == answers(name).predicted.tolist()


def test_validation_picks_how_ratings_are_used_and_no_other_problems_files_stay(cli):
    cli("features", "unigrams", "--corpus", corpus(["1", "2", "3"]))
    cli("train", "unigrams", "unigrams:multiclass=thresholds")
    trials = read_csv(Path("results/trials.csv"))
    assert [t["settings"].split("=")[1] for t in trials] == ["thresholds", "rest", "regression"]
    assert max(trials, key=lambda trial: int(trial["right"]))["chosen"] == "True"
    problems = {path.parent.name[:2] for path in Path("features/unigrams").rglob("train.dat")}
    assert len(problems) == 1


def test_the_users_spelling_goes_through_every_command(cli):
    ran = cli("run-all", "baseline", "unigrams", "logistic", "--corpus", corpus(MOODS))
    assert "baseline: a word list knows no classes but" in ran.err
    assert "logistic: it tells only two classes apart" in ran.err
    assert re.search("majority.*recall of.*\n.*very_high", ran.out)
    assert set(answers("unigrams").label) == {"Kötü", "'=Tie", "very_high"}
    assert "Stale" not in cli("report").err
    assert all(name in Path("results/report.html").read_text() for name in MOODS)
    assert "is_Kötü/train.dat" in cli("inspect", "unigrams").out
    assert "Kötü" in cli("cv", "nb", "--folds", 3).out
    cli("stats")
    with zipfile.ZipFile(cli("bundle").out.strip()) as bundle:
        assert sum(name.endswith("/train.dat") for name in bundle.namelist()) == 1
    header, row = cli(
        "predict", "-", "--probabilities", "--explain", stdin=b"The plot is dull. I give it grade0."
    ).out.splitlines()
    assert header == "id,predicted,score,p_=Tie,p_Kötü,p_very_high,terms"
    assert row.startswith("1,Kötü,") and "grade0 (+" in row
    Path("sample.csv").write_text("id,mood\n1,VERY_HIGH\n")
    assert cli("predict", "-", "--like", "sample.csv", stdin=b"grade0").out == "id,mood\n1,KÖTÜ\n"
    cli("remove", "unigrams")
    assert not [*Path("features").rglob("*.dat"), *Path("results").rglob("*.model")]


def test_two_labels_that_are_no_known_pair(cli):
    ran = cli(
        "run-all", "baseline", "unigrams", "logistic", "--corpus", corpus(["Rotten", "Fresh"])
    )
    assert "baseline: no class is known to be positive" in ran.err
    rows = answers("unigrams")
    assert (rows.label == rows.predicted).mean() > 0.8
    assert ((rows.score.astype(float) > 0) == (rows.predicted == "Rotten")).all()
    assert Path("features/unigrams/train.dat").exists()


def test_a_word_list_calls_a_tie_neutral(cli):
    cli("train", "baseline", "--corpus", corpus(["Negative", "Neutral", "Positive"]))
    said = cli("predict", "-", stdin=b"superb\nthe plot\nawful").out.splitlines()[1:]
    assert [row.split(",")[1] for row in said] == ["Positive", "Neutral", "Negative"]


@pytest.mark.parametrize(
    ("labels", "order"),
    [
        (["10", "2", "1.5"], "'1.5' < '2' < '10'"),
        (["3 stars", "1 star", "2 stars"], "'1 star' < '2 stars' < '3 stars'"),
        (["positive", "Very Negative", "neutral"], "'Very Negative' < 'neutral' < 'positive'"),
        (["__label__b", "__label__A", "__label__c"], "no order: 'A', 'b', 'c'"),
        (["pos", "neg", "-"], "no order: '-', 'neg', 'pos'"),
    ],
)
def test_which_labels_are_ratings(cli, labels, order):
    assert order in cli("train", "nb", "--corpus", corpus(labels, 10)).err


@pytest.mark.parametrize("labels", [["Joy", "Anger", "Fear"], ["neg", "neutral", "pos"], [*"123"]])
def test_class_folders_keep_their_splits(cli, labels):
    for seed, split in enumerate(["train", "test"]):
        rows = rated_reviews(5, labels, seed)
        write_files(Path("in", split), {f"{label}/{i}.txt": text for i, text, label in rows})
    cli("train", "nb", "--corpus", "in")
    assert sorted(answers("nb").label) == sorted(labels * 5)


def test_what_stops_a_run(cli):
    rows = rated_reviews(5, ["a", "b", "c"])
    slip = write_table(Path("slip.csv"), [*rows, ("x", "The end.", "d")])
    assert (
        "'d' has 1 review, first in slip.csv, row 17"
        in cli("train", "--corpus", slip, status=1).err
    )
    test = write_table(Path("test.csv"), [("y", "The start.", "a"), ("x", "The end.", "d")])
    refused = cli("train", "--corpus", corpus([*"abc"]), "--test", test, status=1)
    assert "test.csv, row 3 has the label 'd'" in refused.err
    many = corpus([f"c{n}" for n in range(51)], 3)
    assert "over 50 labels" in cli("train", "--corpus", many, status=1).err
    unordered = cli(
        "train", "unigrams:multiclass=thresholds", "--corpus", corpus([*"abc"]), status=1
    )
    assert "needs ratings" in unordered.err


def test_the_estimators_take_any_classes(cli):
    _, texts, labels = zip(*rated_reviews(30, ["2", "10", "30"]))
    classifier = harness.TextClassifier("optimized").fit(texts[:60], labels[:60])
    said = classifier.predict(texts[60:])
    assert (said == labels[60:]).mean() > 0.8
    for scores in (classifier.predict_proba(texts[60:]), classifier.decision_function(texts[60:])):
        assert list(classifier.classes_[scores.argmax(axis=1)]) == list(said)
    classifier.save("model.npz")
    assert harness.load_model("model.npz").predict(texts[60:]) == list(said)

    X, y = load_iris(return_X_y=True)
    ours = harness.SVMLightClassifier(C=1).fit(X, y).decision_function(X)
    theirs = [SVC(kernel="linear").fit(X, y == n).decision_function(X) for n in range(3)]
    assert ours == pytest.approx(np.column_stack(theirs), abs=0.03)


def test_renaming_a_class_makes_results_stale(cli):
    cli("train", "nb", "--corpus", corpus([*"abc"]))
    corpus([*"abd"])
    assert "Stale" in cli("report", status=1).err


def test_two_known_classes_get_scikit_learns_roc_auc():
    tables = harness.run_all(
        ["baseline", "nb"],
        corpus=write_table(Path("a.csv"), toy_reviews(noise=0.4)),
        split="50/0/50",
    )
    for row in tables["measures"].itertuples():
        rows = answers(row.classifier)
        expected = metrics.roc_auc_score(rows.label == "pos", rows.score.astype(float))
        assert pytest.approx(expected, abs=1e-4) == row.ROC_AUC


def test_pos_and_neg_are_a_three_class_models_positive_and_negative(cli, toy):
    cli("train", "nb", "--corpus", corpus(["negative", "neutral", "positive"]))
    assert "'pos' is 'positive'; 'neg' is 'negative'" in cli("evaluate", toy).err
    rows = read_csv(Path("results/evaluate/toy/predictions.csv"))
    assert [row["label"] for row in rows[:2]] == ["positive", "negative"]
    assert "do not apply" in cli("evaluate", toy, "--positive", "pos", status=2).err
