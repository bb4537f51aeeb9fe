"""Unbalanced classes, the choice of metric, and probabilities."""

import re
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.classifiers.decision import Decision, HeldOut
from harness.labels.classes import POLARITY, Classes
from tests.support import outputs, rated_reviews, read_csv, toy_reviews, write_table


@pytest.fixture
def unbalanced():
    rows = toy_reviews(900, noise=0.35)
    return write_table(Path("a.csv"), rows[::2] + rows[1:200:2])


def test_the_terminal_shows_what_accuracy_hides(cli, unbalanced, toy):
    shown = cli("train", "unigrams", "--corpus", unbalanced, "--metric", "accuracy").out
    assert re.search(r"(?s)majority.*recall of.*neg.*\nunigrams +test +90.0 +\S+ +0.0 +100", shown)
    assert "majority" not in cli("train", "unigrams", "--corpus", toy, "--replace").out


def test_macro_f1_moves_the_threshold_on_validation_and_is_remembered(cli, unbalanced):
    plain = harness.run_all(["nb", "me"], corpus=unbalanced, split="40/30/30", metric="accuracy")[
        "measures"
    ]
    ran = cli("run-all", "me", "--metric", "macro_f1")
    assert "nb (--metric has changed)" in ran.err and "†" in ran.out
    assert "--metric macro_f1" in Path("results/report.md").read_text()
    tuned = harness.run_all("me")["measures"]
    assert tuned.macro_F1.iloc[-1] > plain.macro_F1.iloc[-1] + 5
    [trial] = read_csv(Path("results/trials.csv"))
    assert float(trial["macro_f1"]) == tuned.macro_F1[0]
    predicted = {r["id"]: r["predicted"] for r in read_csv(Path("results/predictions.csv"))}
    for line in cli("predict", unbalanced, "--model", "me").out.splitlines()[1:]:
        assert predicted[line.split(",")[0]] == line.split(",")[1]


def test_test_labels_have_no_say_in_thresholds_or_probabilities(unbalanced):
    models = []
    for label in ("pos", "neg"):
        test = write_table(
            Path(f"t{len(models)}.csv"), [(i, t, label) for i, t, _ in toy_reviews(9, 1)]
        )
        harness.run_all("nb", corpus=unbalanced, test=test, metric="macro_f1", workspace=label)
        models.append(outputs(Path(label))["results/models/nb.npz"])
    assert models[0] == models[1]


def test_probabilities_need_held_out_reviews(cli, toy):
    cli("train", "unigrams", "optimized", "--corpus", toy, "--split", "100/0/0")
    ask = ("predict", "-", "--probabilities", "--model")
    assert "validation split" in cli(*ask, "unigrams", stdin=b"great", status=1).err
    header, row = cli(*ask, "optimized", stdin=b"The plot is great, superb.").out.splitlines()
    negative, positive = map(float, row.split(",")[3:])
    assert header.endswith(",p_neg,p_pos") and positive == pytest.approx(1 - negative)
    assert positive > 0.5


@pytest.mark.parametrize("classes", [POLARITY, Classes(("a", "b", "c"))])
def test_calibration_finds_the_true_probabilities(classes):
    chance = np.random.default_rng(0)
    logits = 2 * chance.normal(size=(20_000, len(classes)))
    labels = (logits + chance.gumbel(size=logits.shape)).argmax(axis=1)
    scores = (logits - logits[:, :1]) / 7
    found = Decision(classes).calibrated(HeldOut(scores, labels)).probabilities(scores)
    assert found == pytest.approx(np.exp(logits) / np.exp(logits).sum(1, keepdims=True), abs=0.03)


@pytest.mark.parametrize(("reviews", "is_mended"), [(30, False), (600, True)])
def test_stacking_mends_a_class_whose_scores_are_too_low(reviews, is_mended):
    classes, truth = Classes(("a", "b", "c")), np.arange(reviews) % 3
    scores = np.eye(3)[truth] - [0, 1.5, 0] + np.random.default_rng(0).normal(0, 0.1, (reviews, 3))
    held = HeldOut(scores, truth)
    assert (Decision(classes).stacked(held).answers(scores) == held.labels).all() == is_mended


@pytest.mark.parametrize(
    "command", [["run-all"], ["run-all", "--split", "70/0/30"], ["cv", "--folds", 2]]
)
def test_by_default_no_classifier_ignores_the_rare_class(cli, unbalanced, command):
    shown = cli(*command, "unigrams", "unigrams:c=0.001/0.01", "--corpus", unbalanced).out
    assert "Tuned for macro F1, because tuning for accuracy did not beat the majority" in shown
    [folder] = (file.parent for file in Path("results").rglob("report.md"))
    rare = [row for row in read_csv(folder / "tables/classes.csv") if row["class"] == "neg"]
    assert rare and all(float(row["recall"]) >= 10 for row in rare)
    assert "The macro F1 of unigrams" in (folder / "report.md").read_text()
    assert "--metric has changed" in cli(*command, "nb", "--metric", "accuracy").err


def test_its_saved_model_has_the_tuned_threshold(cli, unbalanced):
    cli("train", "unigrams", "--corpus", unbalanced)
    predicted = {r["id"]: r["predicted"] for r in read_csv(Path("results/predictions.csv"))}
    said = dict(line.split(",")[:2] for line in cli("predict", unbalanced).out.splitlines())
    assert "neg" in predicted.values() and predicted.items() <= said.items()


def test_a_classifier_that_beats_the_majority_stays_tuned_for_accuracy(cli):
    rows = toy_reviews(500, noise=0.05)
    corpus = write_table(Path("a.csv"), rows[::2] + rows[1:150:2])
    shown = cli("train", "nb", "--corpus", corpus).out
    assert "Tuned for macro F1" not in shown and "†" not in shown


def test_every_figure_that_was_tuned_on_is_marked(cli):
    corpus = write_table(Path("a.csv"), rated_reviews(40, ["a", "b", "c"]))
    cli("run-all", "nb", "--corpus", corpus, "--metric", "macro_f1")
    detail = Path("results/report.md").read_text().split("## The data")[0]
    on_test, on_validation = detail.split("### On test")[1].split("### On validation")
    assert "†" not in on_test
    rows = [
        line.split("|")[1:-1]
        for line in on_validation.splitlines()
        if re.match(r"\| (nb|[abc]) ", line)
    ]
    assert len(rows) == 7
    assert ["†" in cell for cell in rows[0]] == [False, False, True]  # not the majority rate
    assert all("†" in cell for row in rows[1:4] for cell in row[1:])  # the confusion matrix
    assert all("†" in cell for row in rows[4:] for cell in row[2:] if cell.strip())


def test_it_says_when_macro_f1_lacks_a_class_and_when_the_test_is_small(cli):
    corpus = write_table(Path("a.csv"), rated_reviews(30, ["a", "b", "c"]))
    test = [row for row in rated_reviews(10, ["a", "b", "c"], seed=1) if row[2] != "c"]
    shown = cli("run-all", "nb", "--corpus", corpus, "--test", write_table(Path("t.csv"), test)).out
    for text in (shown, Path("results/report.md").read_text()):
        assert "Macro F1 covers only 2 of the 3 classes, since no review here is 'c'" in text
        assert "A score on 20 test reviews says little" in text
