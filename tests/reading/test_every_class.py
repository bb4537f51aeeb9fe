"""No class, class file or labelled row is dropped or merged on a guess."""

import json
from pathlib import Path

import pandas as pd
import pyarrow
import pytest
from pyarrow import parquet

import harness
from tests.reading.support import FORMATS, advice, frame, read, refusal, said, save, sizes, texts
from tests.support import toy_reviews, write_files


@pytest.mark.parametrize("suffix", FORMATS)
def test_none_is_a_class(suffix):
    corpus = save(frame(["hate", "offensive", "none"]), f"a.{suffix}")
    assert sizes(read(corpus)) == {"hate": 4, "offensive": 4, "none": 4}
    assert sizes(read(corpus, positive="hate,offensive", negative="none")) == {"pos": 8, "neg": 4}


def test_none_is_a_class_of_the_estimator():
    reviews = frame(["abusive", "none"], 20)
    fitted = harness.TextClassifier("nb").fit(reviews.text, reviews.label)
    assert fitted.classes_.tolist() == ["abusive", "none"]


def test_a_flag_brings_back_a_class_that_looks_missing():
    corpus = save(frame(["EU", "NA", "Asia"]), "a.csv")
    assert "'na' is read as missing. If it is a class" in said(read(corpus))
    both = read(corpus, classes="EU,NA,Asia", test=save(frame(["NA", "EU"], seed=1), "t.csv"))
    assert sizes(both) == {"EU": 4, "NA": 4, "Asia": 4}
    assert sizes(both, "test") == {"NA": 4, "EU": 4}


def class_files(*names):
    files = {name: "\n".join(texts(4, seed)) for seed, name in enumerate(names)}
    return write_files(Path("in"), files)


@pytest.mark.parametrize(
    ("pattern", "third"), [("{}.txt", "neu"), ("{}_tweets.txt", "mixed"), ("{}.csv", "neu")]
)
def test_a_third_step_of_sentiment_is_a_class_file(pattern, third):
    corpus = class_files(*(pattern.format(name) for name in ("pos", "neg", third)))
    assert sizes(read(corpus, header=False, separator="none")) == {"pos": 4, "neg": 4, third: 4}


@pytest.mark.parametrize("pattern", ["{}.txt", "reviews.{}", "{}.csv"])
def test_any_other_file_beside_class_files_is_a_question(pattern):
    corpus = class_files(*(pattern.format(name) for name in ("pos", "neg", "sarcastic")))
    plain = {"header": False, "separator": "none"}
    message = refusal(corpus, **plain)
    assert pattern.format("sarcastic") in message
    is_a_class, is_not = advice(message)
    assert sizes(read(corpus, **plain, **is_a_class)) == {"pos": 4, "neg": 4, "sarcastic": 4}
    assert sizes(read(corpus, **plain, **is_not)) == {"pos": 4, "neg": 4}


def test_a_table_named_for_a_step_of_sentiment_is_a_corpus_by_itself():
    corpus = save(frame(["a", "b"]).rename(columns={"label": "kind"}), "mixed_reviews.csv")
    assert sizes(read(corpus)) == {"a": 4, "b": 4}


def test_class_files_with_other_names():
    corpus = class_files("joy.txt", "anger.txt")
    [flags] = advice(refusal(corpus))
    assert sizes(read(corpus, **flags)) == {"joy": 4, "anger": 4}


def with_class_names(table, name, names, is_list=False):
    feature = {"names": names, "_type": "ClassLabel"}
    features = {"label": {"feature": feature, "_type": "List"} if is_list else feature}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    parquet.write_table(pyarrow.Table.from_pandas(table).replace_schema_metadata(metadata), name)
    return name


def test_class_names_in_parquet_metadata_decide_the_polarity(cli):
    reviews = pd.DataFrame(
        [(t, int(y == "neg")) for _, t, y in toy_reviews()], columns=["text", "label"]
    )
    corpus = with_class_names(reviews[:60], "a.parquet", ["positive", "negative"])
    numbered = save(reviews[60:], "numbered.csv")
    assert read(corpus, test=numbered).parts["test"].labels[:2].tolist() == [1, 0]
    cli("train", "unigrams", "--corpus", corpus)
    assert "1,pos," in cli("predict", "-", stdin=b"It is superb and great.").out
    Path("sample.csv").write_text("id,label\n1,1\n2,0\n")
    submitted = cli("predict", "-", "--like", "sample.csv", stdin=b"It is superb and great.")
    assert submitted.out == "id,label\n1,0\n"


def test_named_classes_are_not_ratings_and_minus_one_is_no_label():
    names = ["sadness", "joy", "anger"]
    test = with_class_names(frame([-1], seed=1), "t.parquet", names)
    corpus = read(with_class_names(frame([0, 1, 2, -1]), "a.parquet", names), test=test)
    assert sizes(corpus) == dict.fromkeys(names, 4)
    assert corpus.format.classes.ratings == ()
    assert corpus.parts["test"].unlabelled == 4
    assert "Left out 4 rows (no label)" in said(corpus)


def test_lists_of_named_classes():
    corpus = with_class_names(frame([[0], [1], [0, 1]]), "a.parquet", ["joy", "fear"], is_list=True)
    assert "more than one label ('joy, fear')" in refusal(corpus)


@pytest.mark.parametrize("seed", [1, 2], ids=["the same texts", "other texts"])
def test_a_test_file_with_dummy_labels_is_not_pooled(seed):
    labels = ["positive", "negative", "neutral"]
    save(frame(labels), "in/train.tsv")
    save(frame(labels, seed=1), "in/test.tsv")
    save(frame(["neutral"], 12, seed), "in/test_masked.tsv")
    message = refusal("in", split=None)
    assert "test_masked.tsv" in message and "dummy" in message


def test_an_unlabelled_copy_of_the_test_file_is_left_out():
    save(frame(["pos", "neg"]), "in/train.csv")
    save(frame(["pos", "neg"], seed=1), "in/test_with_labels.csv")
    save(frame(["pos", "neg"], seed=1)[["text"]], "in/test.csv")
    corpus = read("in", split=None)
    assert sizes(corpus, "test") == {"pos": 4, "neg": 4}
    assert "(a copy of test_with_labels.csv): test.csv" in said(corpus)


def test_shards_that_are_sorted_by_label_are_pooled():
    save(frame(["pos", "neg"]), "in/train.parquet")
    save(frame(["neg"], seed=1), "in/test-00000-of-00002.parquet")
    save(frame(["neg", "pos"], seed=2), "in/test-00001-of-00002.parquet")
    assert sizes(read("in", split=None), "test") == {"neg": 8, "pos": 4}


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        (["Yes", "No", "Y", "N"], [8, 8]),
        (["yes", "no", "TRUE", "FALSE"], [8, 8]),
        (["pos", "neg", "1", "0"], [8, 8]),
        (["spam", "not spam", "not_spam"], [4, 8]),
        (["praise", "complaint", "complaints"], [4, 8]),
        (["pos", "neg", "neutral", "neu"], [4, 4, 8]),
    ],
)
def test_two_spellings_are_a_question(labels, merged):
    corpus = save(frame(labels), "a.csv")
    merge, keep = advice(refusal(corpus))
    assert sorted(sizes(read(corpus, **merge)).values()) == merged
    assert sizes(read(corpus, **keep)) == dict.fromkeys(labels, 4)


@pytest.mark.parametrize(
    "labels",
    [
        ["Yes", "No", "Not sure"],
        ["A", "A+", "A-"],
        ["1", "10", "100"],
        ["1", "1,5", "2", "4,5", "5"],
        ["hate", "not hate", "hate speech"],
        ["Food#Price", "Food#Quality", "Service#Quality"],
        ["World", "Sci/Tech", "Sports"],
        ["positive", "very positive", "negative"],
    ],
)
def test_labels_that_only_look_alike(labels):
    assert sizes(read(save(frame(labels), "a.csv"))) == dict.fromkeys(labels, 4)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("a.tsv", ["0", "1", "2", "0,1", "1,0", "1,2"]),
        ("a.csv", ["Price", "Quality", "Speed", "Price#Quality"]),
        ("a.xlsx", ["sci fi", "drama", "war", "sci fi | drama"]),
        ("a.csv", ["['a']", "['b']", "['c']", "['a', 'd']"]),
        ("a.jsonl", [[0], [1], [2], [0, 2]]),
        ("a.parquet", [["joy"], ["fear"], ["love"], ["joy", "fear"]]),
    ],
)
def test_lists_of_labels_are_not_classes(name, labels):
    message = refusal(save(frame(labels), name))
    assert "has more than one label" in message
    single, *combinations = advice(message)
    assert list(sizes(read(name, **single)).values()) == [4, 4, 4]
    for flags in combinations:
        assert list(sizes(read(name, **flags)).values()) == [4, 4, 4, 4]


@pytest.mark.parametrize("gap", [" ", "\t", " , "])
def test_fasttext_lines_with_two_labels_or_none(gap):
    lines = [f"__label__{'ab'[n % 2]}{gap}{text}" for n, text in enumerate(texts(8))]
    Path("a.txt").write_text("\n".join([*lines, "The end of it, with no label."]))
    corpus = read("a.txt")
    assert sizes(corpus) == {"a": 4, "b": 4}
    assert "Left out 1 row (no label): a.txt, row 9" in said(corpus)
    Path("a.txt").write_text("\n".join([*lines, f"__label__a __label__b{gap}Both of them."]))
    assert "row 9 has more than one label" in refusal("a.txt")


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "verdicts",
    [
        {"answer": ["accept", "accept", "reject"]},
        {"status": ["Approved", "Approved", "Skipped"]},
        {"check": ["ok", "ok", "rejected"]},
        {"was_cancelled": [False, False, True]},
        {"accepted": [1, 1, 0]},
    ],
)
def test_rejected_rows_are_a_question(suffix, verdicts):
    corpus = save(frame(["pos", "neg"], 6, **verdicts), f"a.{suffix}")
    leave_out, keep = advice(refusal(corpus))
    assert sizes(read(corpus, **leave_out)) == {"pos": 4, "neg": 4}
    assert sizes(read(corpus, **keep)) == {"pos": 6, "neg": 6}


def test_accept_and_reject_can_be_the_labels():
    assert sizes(read(save(frame(["accept", "reject"]), "a.csv"))) == {"accept": 4, "reject": 4}
