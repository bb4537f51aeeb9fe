from pathlib import Path

import pytest

from harness import HarnessError
from harness.corpus.dataset import Dataset
from harness.options import DataOptions
from tests.support import toy_reviews, write_table


def split(training, test, is_folder=False, **options):
    """The corpus whose reviews have these labels in turn."""
    for seed, (name, labels) in enumerate(
        {"train": training.split(), "test": test.split()}.items()
    ):
        texts = [text for _, text, _ in toy_reviews(3, seed)]
        rows = [(text, labels[n % len(labels)]) for n, text in enumerate(texts)]
        write_table(Path("in", f"{name}.csv"), rows, ("text", "label"))
    paths = {"corpus": "in"} if is_folder else {"corpus": "in/train.csv", "test": "in/test.csv"}
    return Dataset(DataOptions(**paths, **options)).split


@pytest.mark.parametrize("is_folder", [False, True])
@pytest.mark.parametrize(
    ("training", "test", "options", "classes"),
    [
        ("1 0", "-1", {}, [0, 0]),
        ("pos neg", "-1", {}, [0, 0]),
        ("pos neg", "unknown", {}, [0, 0]),
        ("1 -1", "-1", {}, [-1, -1]),
        ("pos neg", "0 1", {}, [-1, 1]),
        ("pos neg", "Positive neg", {}, [1, -1]),
        ("1 0", "negative", {}, [-1, -1]),
        ("pos neg", "4 0", {"positive": "4"}, [1, -1]),
        ("pos neg", "fresh rotten", {"positive": "fresh", "negative": "rotten"}, [1, -1]),
        ("1 0", "1 -1", {"negative": "-1"}, [1, -1]),
        ("4 0", "4 2 0", {"positive": "4", "negative": "0"}, [1, -1]),
        ("1 0", "1 0", {"positive": "0"}, [-1, 1]),
    ],
)
def test_what_a_test_sets_labels_mean(training, test, options, classes, is_folder):
    corpus = split(training, test, is_folder, **options)
    assert corpus.format.classes.to_codes(corpus.parts["test"].labels[:2]).tolist() == classes
    is_called_out = any("one class only" in note.text for note in corpus.notes if note.is_warning)
    assert is_called_out == (classes == [-1, -1])


@pytest.mark.parametrize(
    ("training", "test", "options"),
    [
        ("1 0", "1 -1", {}),
        ("pos neg", "0", {}),
        ("pos neg", "pos neg neutral", {}),
        ("2 1", "1 0", {"positive": "2"}),
        ("4 0", "4 2", {"positive": "4"}),
    ],
)
def test_labels_that_could_mean_two_things(training, test, options):
    with pytest.raises(HarnessError, match=r"the test set's labels.*--positive"):
        split(training, test, **options)


@pytest.mark.parametrize("labels", ["pos neg 1 0", "pos positive neg neutral"])
def test_labels_that_may_be_synonyms(labels):
    with pytest.raises(HarnessError, match=r"(?s)two spellings of one class.*--classes"):
        split(labels, labels)


def test_labels_are_folded_as_texts_are():
    corpus = split("İyi sıkıcı iyi SIKICI", "İYİ Sıkıcı")
    assert corpus.format.classes.names == ("İyi", "sıkıcı")
    assert corpus.parts["test"].labels.tolist() == [0, 1] * 3
