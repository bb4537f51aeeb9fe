from pathlib import Path

import pytest

from harness import HarnessError
from harness.corpus.dataset import Dataset
from harness.corpus.splits import folds
from harness.options import DataOptions
from tests.support import labelled, toy_reviews, write_files, write_table


def load(path, **options):
    return Dataset(DataOptions(corpus=str(path), **options)).split


def sizes(corpus):
    return {split: tuple(part.class_sizes[::-1]) for split, part in corpus.parts.items()}


def numbered(count):
    return [(f"{y}/cv{n:03}_7.txt", f"{y} {n}", y) for y in ("pos", "neg") for n in range(count)]


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (1000, {"train": (0, 799), "validation": (800, 899), "test": (900, 999)}),
        (900, {"train": (0, 799), "validation": (800, 899)}),
        (700, {"train": (0, 559), "validation": (560, 629), "test": (630, 699)}),
    ],
)
def test_numbered_files_are_cut_in_order(count, expected):
    corpus = load(write_table(Path("a.csv"), numbered(count)[::-1]))
    for split, (first, last) in expected.items():
        numbers = sorted(int(name[6:9]) for name in corpus.parts[split].documents.ids)
        assert numbers == sorted(2 * list(range(first, last + 1)))
    assert list(corpus.parts) == list(expected)


def test_the_official_folds():
    reviews = labelled(numbered(1000))
    for number, (_, held) in enumerate(folds(reviews, 10, seed=5).values()):
        assert {name[6] for name in reviews[held].documents.ids} == {str(number)}
        assert held.sum() == 200


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        (None, {"train": (80, 40), "validation": (10, 5), "test": (10, 5)}),
        ("70/0/30", {"train": (70, 35), "test": (30, 15)}),
        ("100/0/0", {"train": (100, 50)}),
        ("0/0/100", {"test": (100, 50)}),
    ],
)
def test_rows_sorted_by_label_are_stratified(split, expected):
    rows = sorted(toy_reviews(100), key=lambda row: row[2])[50:]
    assert sizes(load(write_table(Path("a.csv"), rows), split=split)) == expected


def test_the_seed_decides_and_copies_stay_together():
    rows = toy_reviews(30)
    table = write_table(Path("a.csv"), rows + [(f"{i}b", f" {t.upper()}", y) for i, t, y in rows])
    first, again, other = (load(table, seed=seed) for seed in (1, 1, 2))
    assert first.digests == again.digests != other.digests
    for part in first.parts.values():
        ids = set(part.documents.ids)
        assert all(f"{name.rstrip('b')}{end}" in ids for name in ids for end in ("", "b"))


@pytest.mark.parametrize("form", ["folders", "tables", "column"])
def test_named_splits_are_kept_or_pooled_and_repeats_are_counted(form):
    parts = {
        "training": toy_reviews(8),
        "dev": toy_reviews(2, 1),
        "test": toy_reviews(1) + toy_reviews(2, 2),
    }
    for name, rows in parts.items():
        write_files(Path("folders", name), {f"{y}/{i}.txt": text for i, text, y in rows})
        write_table(Path("tables", f"reviews_{name}.csv"), rows)
    with_split = [(*row, name) for name, rows in parts.items() for row in rows]
    write_table(Path("column", "a.csv"), with_split, header=("id", "text", "label", "split"))
    corpus = load(form)
    assert sizes(corpus) == {"train": (8, 8), "validation": (2, 2), "test": (3, 3)}
    assert corpus.overlap["test"] == 2
    pooled = load(form, split="100/0/0")
    assert sizes(pooled) == {"train": (13, 13)}
    assert "pooled" in " ".join(pooled.notes.texts)


@pytest.mark.parametrize(("column", "size"), [("Liked", (3, 3)), ("Verified", (0, 0))])
def test_a_test_sets_labels_are_in_the_column_that_trainings_were(column, size):
    for name, count, last in (("train", 9, "Liked"), ("test", 3, column)):
        rows = [(text, int(y == "pos")) for _, text, y in toy_reviews(count, seed=count)]
        write_table(Path("in", f"{name}.csv"), rows, header=("Review", last))
    assert sizes(load("in"))["test"] == size
    assert sizes(load("in/train.csv", test="in/test.csv"))["test"] == size


@pytest.mark.parametrize("split", ["80/20", "50/50/50", "a/b/c", "-10/10/100", "nan/0/0"])
def test_wrong_shares(split, toy):
    with pytest.raises(HarnessError, match="adding up to 100"):
        load(toy, split=split)
