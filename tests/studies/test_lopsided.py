"""Lopsided classes, the choice of metric, and probabilities."""

import re
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.classifiers.decision import Decision, HeldOut
from harness.labels.classes import POLARITY, Classes
from tests.support import outputs, read_csv, toy_reviews, write_table


@pytest.fixture
def lopsided():
    rows = toy_reviews(900, noise=0.35)
    return write_table(Path("a.csv"), rows[::2] + rows[1:200:2])


def test_the_terminal_shows_what_accuracy_hides(cli, lopsided, toy):
    shown = cli("train", "unigrams", "--corpus", lopsided).out
    assert re.search(r"(?s)majority.*recall of.*neg.*\nunigrams +test +90.0 +\S+ +0.0 +100", shown)
    assert "majority" not in cli("train", "unigrams", "--corpus", toy, "--replace").out


def test_macro_f1_moves_the_threshold_on_validation_and_is_remembered(cli, lopsided):
    plain = harness.run_all(["nb", "me"], corpus=lopsided, split="40/30/30")["measures"]
    ran = cli("run-all", "me", "--metric", "macro_f1")
    assert "nb (--metric has changed)" in ran.err and "†" in ran.out
    assert "--metric macro_f1" in Path("results/report.md").read_text()
    tuned = harness.run_all("me")["measures"]
    assert tuned.macro_F1.iloc[-1] > plain.macro_F1.iloc[-1] + 5
    [trial] = read_csv(Path("results/trials.csv"))
    assert float(trial["macro_f1"]) == tuned.macro_F1[0]
    predicted = {r["id"]: r["predicted"] for r in read_csv(Path("results/predictions.csv"))}
    for line in cli("predict", lopsided, "--model", "me").out.splitlines()[1:]:
        assert predicted[line.split(",")[0]] == line.split(",")[1]


def test_test_labels_have_no_say_in_thresholds_or_probabilities(lopsided):
    models = []
    for label in ("pos", "neg"):
        test = write_table(
            Path(f"t{len(models)}.csv"), [(i, t, label) for i, t, _ in toy_reviews(9, 1)]
        )
        harness.run_all("nb", corpus=lopsided, test=test, metric="macro_f1", workspace=label)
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
