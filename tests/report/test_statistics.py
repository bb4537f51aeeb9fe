from pathlib import Path

import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score

import harness
from harness.report.statistics import holm, mcnemar, wilson
from tests.support import read_csv, toy_reviews, write_table


@pytest.mark.parametrize(("right", "total"), [(0, 10), (179, 200), (200, 200), (1, 1)])
def test_wilson(right, total):
    assert wilson(right, total) == pytest.approx(
        binomtest(right, total).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize(("wins", "losses"), [(10, 21), (7, 7), (0, 5), (900, 1000)])
def test_mcnemar(wins, losses):
    assert mcnemar(wins, losses) == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_classifiers_that_never_differ():
    assert mcnemar(0, 0) == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_tables_follow_from_the_predictions_and_unbalanced_classes_get_more():
    rows = [row for n, row in enumerate(toy_reviews(300, noise=0.35)) if n % 2 or n % 6 == 0]
    tables = harness.run_all(["unigrams", "nb"], corpus=write_table(Path("a.csv"), rows))
    saved = [row for row in read_csv(Path("results/predictions.csv")) if row["split"] == "test"]
    labels = [row["label"] for row in saved if row["classifier"] == "nb"]
    said = {c: [r["predicted"] for r in saved if r["classifier"] == c] for c in ("nb", "unigrams")}
    [row] = tables["confusion"].query("classifier == 'nb' and split == 'test'").itertuples()
    assert row.majority_rate == 75
    assert row.macro_F1 == pytest.approx(
        100 * f1_score(labels, said["nb"], average="macro"), abs=0.01
    )
    assert row.pos_as_neg == list(zip(labels, said["nb"])).count(("pos", "neg"))
    [test] = tables["significance"].query("split == 'test'").itertuples()
    assert test.wins == sum(y == a != b for y, a, b in zip(labels, said["nb"], said["unigrams"]))
