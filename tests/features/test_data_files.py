"""The files that a feature function reads count as its code does."""

import shutil
import zipfile
from pathlib import Path

import pytest

import harness
from tests.support import read_csv, write_files

FUNCTION = "\ndef f(review):\n    return [w for w in review.words if w in words()]\n"
READERS = {
    "when loaded": 'WORDS = open("words.txt").read().split()\nwords = lambda: WORDS',
    "when called": 'words = lambda: open("words.txt").read().split()',
    "by a library": 'import pandas\nWORDS = {*pandas.read_csv("words.txt", header=None)[0]}\n'
    "words = lambda: WORDS",
    "in a package": "from lists.mine import words",
}
PACKAGE = 'WORDS = open("words.txt").read().split()\nwords = lambda: WORDS'


def set_up(reader="when loaded", words="the\ndull\n"):
    files = {"mine.py": READERS[reader] + FUNCTION, "words.txt": words, "lists/mine.py": PACKAGE}
    write_files(Path(), files | {"experiments.toml": "x.features = ['mine.py:f']"})


def accuracy(**options):
    return harness.run_all("x", **options)["accuracy"].test[0]


@pytest.mark.parametrize("reader", READERS)
def test_an_edited_data_file_makes_results_and_the_model_stale(cli, toy, reader):
    set_up(reader)
    before = accuracy(corpus=toy)
    set_up(reader, "the\ndull\nawful\nboring\nsuperb\ngreat\nwonderful\n")
    assert "x (words.txt has changed)" in cli("report", status=1).err
    assert "needs words.txt" in cli("predict", "-", stdin=b"dull", status=1).err
    with pytest.raises(harness.HarnessError, match="has changed"):
        harness.load_model("results/models/x.npz")
    after = accuracy()
    assert "f: superb" in Path("features/x/vocabulary.txt").read_text()
    for folder in ("results", "features", "splits", ".harness"):
        shutil.rmtree(folder)
    assert before != after == accuracy(corpus=toy)


def test_folds_and_feature_files_follow_it_too(cli, toy):
    set_up()
    cli("features", "x", "--corpus", toy)
    cli("cv", "x", "--folds", 2)
    before = read_csv(Path("results/cv/predictions.csv"))
    set_up(words="the\nsuperb\n")
    assert "Stale" in cli("inspect", "x").err
    cli("cv", "x", "--folds", 2)
    assert read_csv(Path("results/cv/predictions.csv")) != before


def test_an_edited_module_in_a_package(cli, toy):
    set_up("in a package")
    accuracy(corpus=toy)
    Path("lists/mine.py").write_text("words = lambda: ['the', 'lame']")
    accuracy()
    assert "f: lame" in Path("features/x/vocabulary.txt").read_text()


def test_a_model_notices_another_file_of_that_name(cli, toy, monkeypatch):
    set_up()
    accuracy(corpus=toy)
    monkeypatch.chdir(write_files(Path("elsewhere"), {"words.txt": "superb"}))
    done = cli("predict", "-", "--workspace", "..", stdin=b"dull", status=1)
    assert "needs words.txt" in done.err


def test_a_bundle_has_it_and_nothing_private(cli, toy, tmp_path, monkeypatch):
    outside = write_files(tmp_path, {"private.txt": "secret"}) / "private.txt"
    monkeypatch.chdir(write_files(Path("workspace"), {".token": "secret"}))
    set_up()
    others = "open('../private.txt'); open('.token'); open('log.txt', 'a'); import csv, wave\n"
    Path("mine.py").write_text(
        others + Path("mine.py").read_text().replace(".words", ".words + review.tags")
    )
    accuracy(corpus=toy)
    done = cli("bundle")
    assert f"x reads {outside}, which is packed only with --add" in done.err
    with zipfile.ZipFile(done.out.strip()) as bundle:
        own = {name for name in bundle.namelist() if "/" not in name}
    assert own == {"CONTENTS.txt", "experiments.toml", "mine.py", "words.txt"}
    assert done.err.count("x reads") == 2
    outside.write_text("edited")
    assert "private.txt has changed" in cli("report", status=1).err
