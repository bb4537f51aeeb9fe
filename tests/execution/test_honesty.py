"""Held-out reviews and their labels have no say in anything that is learned or chosen."""

import random
from pathlib import Path

import harness
from harness.downloads.fetch import fetch
from harness.downloads.pins import POLARITY
from tests.support import outputs, read_csv, toy_reviews, write_table

NAMES = ["unigrams", "bigrams", "unigrams_pos", "top_unigrams", "optimized", "knn", "logistic"]
FLIPPED = {"pos": "neg", "neg": "pos"}


def learned(workspace):
    kept = ("models/", "vocabulary.txt", "train.dat", "trials.csv")
    return {n: data for n, data in outputs(workspace).items() if any(k in n for k in kept)}


def test_other_test_labels_and_texts_change_no_model(toy):
    test = toy_reviews(20, seed=1)
    variants = {
        "plain": test,
        "flipped": [(i, text, FLIPPED[y]) for i, text, y in test],
        "other": [(i, f"aaa aaa aaa aaa zzz {text[::-1]}", y) for i, text, y in test],
    }
    for name, rows in variants.items():
        harness.run_all(
            NAMES, corpus=toy, test=write_table(Path(f"{name}.csv"), rows), workspace=name
        )
    assert len(learned(Path("plain"))) > 20
    assert learned(Path("plain")) == learned(Path("flipped")) == learned(Path("other"))


def test_a_folds_labels_do_not_reach_its_own_scores():
    rows = [(f"{y}/cv{n // 2:03}", text, y) for n, (_, text, y) in enumerate(toy_reviews(30))]
    swapped = [(i, text, FLIPPED[y] if int(i[-3:]) < 10 else y) for i, text, y in rows]
    scores = []
    for name, variant in (("a", rows), ("b", swapped)):
        corpus = write_table(Path(f"{name}.csv"), variant)
        harness.cross_validate("optimized", folds=3, corpus=corpus, workspace=name)
        saved = read_csv(Path(name, "results/cv/predictions.csv"))
        scores.append({f: [r["score"] for r in saved if r["split"] == f] for f in "12"})
    assert len(scores[0]["1"]) == 20
    assert scores[0]["1"] == scores[1]["1"]
    assert scores[0]["2"] != scores[1]["2"]


def test_shuffled_labels_give_chance_though_the_ids_name_the_true_class():
    reviews = list(fetch(POLARITY).items())[::5]
    labels = [name[:3] for name, _ in reviews]
    random.Random(0).shuffle(labels)
    rows = [(name, data.decode()[-1500:], y) for (name, data), y in zip(reviews, labels)]
    tables = harness.cross_validate("optimized", folds=2, corpus=write_table(Path("a.csv"), rows))
    assert 42 < tables["accuracy"].all_folds[0] < 58
