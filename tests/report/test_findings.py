"""What the pages find, and how they lead to each other."""

import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.stats import binomtest

import harness
from harness.report.statistics import gain_with_margin, holm
from tests.support import rated_reviews, read_csv, real_data, toy_reviews, write_table


def report(folder=""):
    return Path("results", folder, "report.md").read_text()


def test_every_two_classifiers_are_tested_also_without_unigrams():
    corpus = write_table(Path("a.csv"), toy_reviews(150, noise=0.3))
    tables = harness.run_all(["bigrams", "nb", "baseline"], corpus=corpus, split="40/20/40")
    right = {}
    for row in read_csv(Path("results/predictions.csv")):
        if row["split"] == "test":
            right.setdefault(row["classifier"], []).append(row["label"] == row["predicted"])
    pairs = tables["pairs"].query("split == 'test'")
    assert len({frozenset(pair) for pair in zip(pairs["first"], pairs.second)}) == 3
    for row in pairs.itertuples():
        first, second = np.array(right[row.first]), np.array(right[row.second])
        wins, losses = (first & ~second).sum(), (second & ~first).sum()
        assert row.p == pytest.approx(binomtest(wins, wins + losses).pvalue)
    assert list(pairs.p_Holm) == pytest.approx(holm(list(pairs.p)))
    assert set(tables["significance"].against) == {"bigrams"}
    top = pairs.iloc[0]
    verdict = "significant" if top.p_Holm < 0.05 else "not significant"
    assert f"**The {top['first']} classifier" in report()
    assert re.search(rf"the runner-up, {top.second} \S+ and the difference is {verdict}", report())


def test_cv_finds_flipped_labels_and_coverage_buys_accuracy():
    rows, other = toy_reviews(150, noise=0.1), {"pos": "neg", "neg": "pos"}
    flipped = {row[0] for row in random.Random(0).sample(rows, 18)}
    rows = [(name, text, other[y] if name in flipped else y) for name, text, y in rows]
    tables = harness.cross_validate("nb", folds=3, corpus=write_table(Path("a.csv"), rows))
    first = tables["suspects"].head(12)
    assert first.id.isin(flipped).sum() >= 11 and first.score.abs().is_monotonic_decreasing
    assert list(first.text) == [{name: text for name, text, _ in rows}[name] for name in first.id]
    coverage = tables["coverage"]
    assert coverage.answered.iloc[0] == 100 and coverage.answered.is_monotonic_decreasing
    assert coverage.accuracy.iloc[0] == tables["accuracy"].all_folds[0]


def test_the_runner_up_is_the_strongest_rival_on_the_test(polarity):
    page = (polarity[0] / "results/report.md").read_text()
    assert "It is 2.0 points above the runner-up, unigrams_pos (90.0%)" in page


def test_on_real_reviews_the_surest_answers_are_the_best(polarity):
    coverage = polarity[1]["coverage"].query("classifier == 'unigrams' and split == 'test'")
    assert coverage.set_index("answered").accuracy[50] > coverage.accuracy.iloc[0] + 5


def test_each_shown_review_is_explained_also_by_an_earlier_runs_model(cli):
    corpus = real_data("suite.tar.gz") / "suite/snippets_5"
    cli("train", "unigrams:multiclass=rest", "--corpus", corpus, "--solver", "builtin")
    cli("run-all", "nb")
    page = BeautifulSoup(Path("results/report.html").read_text(), "html.parser")
    best = max(read_csv(Path("results/tables/accuracy.csv")), key=lambda row: row["validation"])
    misled = [review.select_one(".scores + p").text for review in page.select("details")]
    assert misled == [f"What misled {best['classifier']} most:"] * 50


def test_a_hidden_test_is_in_no_cell(cli, toy):
    cli("run-all", "nb", "--corpus", toy, "--split", "60/20/20")
    hidden = [line.split("\t")[0] for line in Path("splits/test.tsv").read_text().splitlines()]
    cli("run-all", "nb", "--hide-test")
    cli("cv", "nb", "--folds", 2)
    for folder in ("results", "results/cv"):
        shown = "".join(file.read_text() for file in Path(folder).glob("re*.*"))
        assert "The cast" in shown and not re.search(rf"\b({'|'.join(hidden)})\b", shown)


def test_the_main_page_lists_the_current_studies_and_each_links_back(cli, toy):
    cli("cv", "nb", "--folds", 2, "--corpus", toy)
    assert "main report" not in report("cv")
    cli("run-all", "unigrams")
    cli("curve", "nb", "--seeds", 2)
    cli("ablate", "unigrams+adjectives")
    cli("stats")
    listed = dict(re.findall(r"\]\((\w+)/report.md\)\. (.*)", report()))
    assert list(listed) == ["cv", "stats", "curve", "ablate"]
    for folder, finding in listed.items():
        assert report(folder).split("\n\n")[1].replace("**", "").startswith(finding)
        assert "[The main report](../report.md)" in report(folder)
    assert re.search(r"from 80 reviews, .* \(95% interval \S+ to \S+\)", listed["curve"])
    assert "`adjectives` is the presence of the words that occur" in report("ablate")
    assert "the largest class, neg, has 50%" in listed["stats"]
    cli("remove", "nb")
    assert not Path("results/report.html").exists()  # it gave the finding of cv
    cli("report")
    assert re.findall(r"\]\((\w+)/report.md", report()) == ["stats", "ablate"]


def test_the_interval_of_a_curves_last_step_covers_the_truth():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(400):
        difficulty = chance.random(300)
        larger = difficulty + chance.normal(0, 0.1, 300) < 0.8
        smaller = difficulty + chance.normal(0, 0.1, (3, 300)) < 0.75
        gain, margin = gain_with_margin(larger, smaller, None)
        covered += abs(gain - 0.0494) <= margin
    assert 0.92 < covered / 400 < 0.99


def test_evaluate_marks_what_does_not_beat_the_majority(cli, toy, tmp_path):
    cli("train", "unigrams", "baseline", "--corpus", toy, "--workspace", "w")
    for number, folder in enumerate(("books", "hotels")):
        rows = [(n, f"qq{n} zz{number}", "pos" if n < 10 else "neg") for n in range(40)]
        test = write_table(tmp_path / folder / "test.csv", rows)
        shown = cli("evaluate", test, "--workspace", "w").out
    assert re.search(r"unigrams +§", shown) and "baseline has a tie on 100%" in shown
    for folder in ("books", "hotels"):
        page = Path(f"w/results/evaluate/{folder}_test/report.md").read_text()
        assert page.splitlines()[0].endswith(f": {folder}/test.csv")
        assert f"evaluate {folder}/test.csv" in page
        assert "That is no better than always naming the largest class" in page
        assert "Always naming the largest class would get 75.0%" in page


def test_a_page_says_only_what_is_true_of_its_corpus(cli):
    rows = rated_reviews(20, ["negative", "neutral", "positive"])
    cli("run-all", "baseline", "optimized", "--corpus", write_table(Path("a.csv"), rows))
    assert "- **Positive:** " in report() and "otherwise neutral" in report()
    assert "have in common" not in report()
    assert "- `sum:` is the total score" in report()
    shutil.rmtree("results")
    rows = [(n, f"房间{'很好' if n % 2 else '太差'}{chr(0x4E00 + n)}", n % 2) for n in range(60)]
    cli("run-all", "unigrams", "--corpus", write_table(Path("b.csv"), rows), "--workspace", "w")
    assert "the characters that occur" in Path("w/results/report.md").read_text()
