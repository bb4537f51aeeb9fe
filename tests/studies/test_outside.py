"""A table of answers, or a saved model, in place of a classifier's name."""

import shutil
import zipfile
from pathlib import Path

import pytest

import harness
from tests.support import read_csv, toy_reviews, write_table

TRAIN, DEV, TEST = (toy_reviews(n, seed, noise=0.3) for seed, n in enumerate((40, 10, 20)))
OTHER = {"pos": "neg", "neg": "pos"}
ANSWERS = [(name, OTHER[y] if n < 4 else y) for n, (name, _, y) in enumerate(TEST)]  # 90% right


@pytest.fixture
def corpus():
    for name, rows in {"train": TRAIN, "dev": DEV, "test": TEST}.items():
        write_table(Path("in", f"{name}.csv"), rows)
    return "--corpus", "in"


def accuracies(folder="results"):
    return {row["classifier"]: row for row in read_csv(Path(folder, "tables/accuracy.csv"))}


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (("id", "predicted"), ANSWERS[::-1]),
        (("GPT says", "ID"), [({"pos": "Positive", "neg": "NEGATIVE"}[y], i) for i, y in ANSWERS]),
        (("id", "label", "prediction"), [(i, "pos", int(y == "pos")) for i, y in ANSWERS]),
        (None, ANSWERS + [(name, y) for name, _, y in TRAIN]),
    ],
)
def test_answers_are_in_every_table(cli, corpus, header, rows):
    write_table(Path("llm.csv"), rows, header)
    cli("run-all", "nb", "llm.csv", *corpus)
    assert accuracies()["llm.csv"]["test"] == "90.0" and not accuracies()["llm.csv"]["validation"]
    for table in ("feature_counts", "confusion", "classes", "measures", "significance", "pairs"):
        assert "llm.csv" in Path(f"results/tables/{table}.csv").read_text(), table
    assert "**llm.csv:** An outside system" in Path("results/report.md").read_text()
    assert "1,pos," in cli("predict", "-", stdin=b"superb great").out  # by nb, the only model


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ANSWERS[2:], "no answer for 2 test reviews: r2-0, r2-1"),
        ([*ANSWERS, ("stranger", "pos")], "no test review has: stranger"),
        ([*ANSWERS, ("r2-9", "pos")], "different answers for the same id: r2-9"),
        ([*ANSWERS, (DEV[0][0], "pos")], "no answer for 19 validation reviews"),
        ([*ANSWERS[1:], ("r2-0", "unsure")], "row 41 has the answer 'unsure'"),
        ([*ANSWERS[1:], ("r2-0", "")], "row 41 has no answer"),
    ],
)
def test_what_is_wrong_with_answers_is_named(cli, corpus, rows, message):
    write_table(Path("llm.csv"), rows, ("id", "predicted"))
    assert message in cli("train", "llm.csv", *corpus, status=1).err


def test_answers_wait_for_a_hidden_test_and_go_stale_when_edited(cli, corpus, tmp_path):
    file = write_table(tmp_path / "secret/llm.csv", ANSWERS + [row[::2] for row in DEV], None)
    cli("run-all", "nb", file, *corpus, "--hide-test", "--workspace", "w")
    assert "test" not in accuracies("w/results")["llm.csv"]
    cli("train", "--show-test", "--workspace", "w")
    with zipfile.ZipFile(cli("bundle", "--workspace", "w").out.strip()) as bundle:
        assert "llm.csv" not in bundle.namelist()
        assert not any(b"secret" in bundle.read(name) for name in bundle.namelist())
    assert accuracies("w/results")["llm.csv"]["test"] == "90.0"
    file.write_text(file.read_text().replace("pos", "neg"))
    assert "llm.csv has changed" in cli("report", "--workspace", "w").err


def test_answers_that_lack_a_new_test_stop_no_model(cli, corpus):
    write_table(Path("llm.csv"), [row[::2] for row in DEV], None)
    cli("train", "nb", "llm.csv", *corpus, "--hide-test")
    assert "no answer for 40 test reviews" in cli("train", "--show-test", status=1).err
    cli("report")
    assert accuracies()["nb"]["test"] and accuracies()["llm.csv"]["validation"] == "100.0"


def test_row_numbers_that_several_splits_share(cli):
    for name, rows in {"train": TRAIN, "dev": DEV, "test": TEST}.items():
        write_table(Path("in", f"{name}.csv"), [row[1:] for row in rows], ("text", "label"))
    write_table(Path("a.csv"), [(n, y) for n, (_, y) in enumerate(ANSWERS, 1)], ("id", "answer"))
    hidden = cli("train", "a.csv", "--corpus", "in", "--hide-test", status=1)
    assert "those of the test split, but the validation split" in hidden.err
    cli("run-all", "a.csv", "--corpus", "in")
    assert accuracies()["a.csv"]["test"] == "90.0" and "validation" not in accuracies()["a.csv"]
    write_table(Path("in/dev.csv"), [r[1:] for r in toy_reviews(20, seed=9)], ("text", "label"))
    arguments = "run-all", "a.csv", "--corpus", "in", "--workspace", "same-sizes"
    assert "a column `split`" in cli(*arguments, status=1).err
    rows = [(n, y, "test") for n, (_, y) in enumerate(ANSWERS, 1)]
    write_table(Path("a.csv"), rows, ("id", "answer", "split"))
    assert "90.0" in cli(*arguments).out


def test_a_saved_model_is_marked_unless_it_learned_from_the_same_splits(cli, corpus):
    cli("run-all", "nb", *corpus)
    shutil.copy("results/models/nb.npz", "same.npz")
    _, texts, labels = zip(*TEST)
    harness.TextClassifier("nb").fit(texts, labels).save("old.npz")
    shown = cli("run-all", "same.npz", "old.npz").out
    rows = accuracies()
    assert rows["same.npz"]["test"] == rows["nb"]["test"] and not rows["same.npz"]["caveat"]
    assert "cannot be checked" in rows["old.npz"]["caveat"]
    assert "‡ This figure is optimistic if that model was trained" in shown
    write_table(Path("new.csv"), toy_reviews(10, seed=5))
    write_table(Path("llm.csv"), [row[::2] for row in toy_reviews(10, seed=5)], None)
    cli("evaluate", "new.csv", "nb", "same.npz", "old.npz", "llm.csv")
    rows = accuracies("results/evaluate/new")
    assert [name for name, row in rows.items() if row["caveat"]] == ["old.npz"]
    assert rows["llm.csv"]["test"] == "100.0" and rows["same.npz"]["test"] == rows["nb"]["test"]


def test_files_that_cannot_stand_in(cli, corpus):
    harness.TextClassifier("nb:min_count=1").fit(["a", "b"], ["x", "y"]).save("old.npz")
    assert "has the classes x, y" in cli("train", "old.npz", *corpus, status=1).err
    assert "no classifier or file" in cli("train", "gone.csv", *corpus, status=2).err
    for command in ("cv", "curve", "features"):
        assert "only in train" in cli(command, "old.npz", *corpus, status=2).err
