"""What was stored in format 2 must open in every later version, and give what it gave then."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from tests.support import read_csv

STORED = Path(__file__).with_name("format-2")
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_saved_model(name):
    model = harness.load_model(STORED / "models" / f"{name}.npz")
    texts, expected = EXPECTED["texts"], EXPECTED["models"][name]
    labels = [label if text else "" for text, label in zip(texts, expected["labels"])]
    assert model.predict(texts) == labels  # an empty text keeps its score, but gets no label
    assert model.score(texts) == pytest.approx(np.array(expected["scores"]), abs=1e-4)
    assert model.predict_proba(texts) == pytest.approx(np.array(expected["chances"]), abs=1e-4)


def test_a_results_folder(cli):
    shutil.copytree(STORED / "results", "results")
    cli("report")
    rows = read_csv(Path("results/tables/accuracy.csv"))
    assert {row["classifier"]: float(row["test"]) for row in rows} == EXPECTED["test_accuracy"]


def tables_in(workspace):
    files = [*workspace.glob("results/**/tables/*.csv"), workspace / "results/evaluate/corpora.csv"]
    return {file.relative_to(workspace): file.read_text() for file in files}


@pytest.mark.parametrize("gone", [[], ["toy.csv", "books.csv"]])
def test_a_workspace_with_every_study_gives_the_same_tables(cli, gone):
    stored = STORED.with_name("format-2-studies")
    shutil.copytree(stored, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns(*gone))
    for table in tables_in(Path()):
        table.unlink()
    assert "Stale" not in cli("report").err
    for table in tables_in(stored):  # a later version may add columns
        before, now = read_csv(stored / table), read_csv(table)
        # Without unigrams, `significance` used to be empty.
        assert len(before) == len(now) or (table.stem == "significance" and not before)
        assert all(old.items() <= new.items() for old, new in zip(before, now)), table
    assert Path("results/stats/corpus.csv").exists()
    assert "**Added after the test was shown:** nb.\n" in Path("results/report.md").read_text()
    for page in stored.glob("results/**/report.md"):
        command = re.findall("python -m harness .*", page.read_text())
        assert re.findall("python -m harness .*", page.relative_to(stored).read_text()) == command


def test_a_run_adds_to_that_workspace_and_loses_nothing(cli):
    stored = STORED.with_name("format-2-studies")
    shutil.copytree(stored, ".", dirs_exist_ok=True)
    for corpus in (Path("toy.csv"), Path("books.csv")):  # so that the reviews are compared
        corpus.write_text(corpus.read_text() + "\n")
    assert "Stale" not in cli("train", "bigrams").err + cli("report").err
    for table in tables_in(stored):
        if table.stem in ("accuracy", "curve", "ablation", "corpora"):
            for old in read_csv(stored / table):
                assert any(old.items() <= new.items() for new in read_csv(table)), table
    report = Path("results/report.md").read_text()
    assert "**Added after the test was shown:** nb, bigrams.\n" in report


def test_a_run_adds_to_results_on_ratings(cli):
    shutil.copytree(STORED.with_name("format-2-ratings"), ".", dirs_exist_ok=True)
    before = read_csv(Path("results/predictions.csv"))
    assert "Stale" not in cli("train", "me").err
    assert read_csv(Path("results/predictions.csv"))[: len(before)] == before
