"""Several text columns, --classes, --where and list indices, in every command that reads."""

import json
import shlex
import shutil
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pytest

import harness
from harness import arrays
from harness.api.arguments import as_options
from harness.options import Options
from tests.reading.support import FORMATS, advice, frame, read, refusal, said, save, sizes, texts
from tests.support import read_csv, write_files

TITLES = ["Well made indeed", "Badly made indeed", " "]
BOTH = ("--text-column", "title", "--text-column", "text")


def titled(each=20, seed=0, **columns):
    return frame(["pos", "neg"], each, seed, title=TITLES, **columns)


@pytest.mark.parametrize("suffix", FORMATS)
def test_text_columns_are_joined_as_lines_in_the_order_given(suffix):
    reviews = titled(3)
    test = save(titled(3, seed=1)[["label", "title", "text"]], "t.csv")
    corpus = read(save(reviews, f"a.{suffix}"), text_column=["title", "text"], test=test)
    first, second, third = reviews.text[:3]
    expected = [f"{TITLES[0]}\n{first}", f"{TITLES[1]}\n{second}", third]
    assert corpus.parts["train"].documents.texts[:3] == expected
    assert corpus.parts["test"].documents.texts[0].startswith(f"{TITLES[0]}\nThe ")


def test_a_test_set_needs_every_text_column():
    test = save(frame(["pos", "neg"], seed=1), "t.csv")
    message = refusal(save(titled(), "a.csv"), text_column=["title", "text"], test=test)
    assert "in column 'title' and column 'text', but t.csv has the columns text, label" in message


def test_one_text_column_is_kept_as_a_string():
    assert Options.of({"text_column": ["body"]}).data == {"text_column": "body"}


def test_unused_text_is_named_with_the_flags_that_add_it():
    corpus = save(titled(author=["Ann Lee", "Bo Chan"]), "a.csv")
    notes = said(read(corpus, group_column="author"))
    assert "The text in column 'title' is not used" in notes
    [flags] = advice(notes)
    assert flags == {"text_column": ["text", "title"]}
    assert "not used" not in said(read(corpus, **flags))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"classes": "1,3,5"}, {"1": 4, "3": 4, "5": 4}),
        ({"classes": "1=2, 5=4.0"}, {"1": 8, "5": 8}),
        ({"classes": "Low=1=2,Mid=3,High=4=5"}, {"Low": 8, "Mid": 4, "High": 8}),
        ({"classes": "pos=4=5,neg=1"}, {"pos": 8, "neg": 4}),
        ({"classes": "1=2,5", "positive": "2"}, {"pos": 8, "neg": 4}),
    ],
)
def test_classes_keeps_and_merges_labels_in_the_test_set_too(options, expected):
    stars = [1, 2, 3, 4, 5]
    corpus = read(
        save(frame(stars), "a.csv"), test=save(frame(stars, seed=1), "t.jsonl"), **options
    )
    assert sizes(corpus) == sizes(corpus, "test") == expected


def test_classes_with_commas_many_labels_and_folders():
    labels = ["Yes, very", ">=3", *(f"rare {n}" for n in range(1100))]
    reviews = pd.concat([frame(labels[2:], 1), frame(labels[:2], seed=1)])
    corpus = read(save(reviews, "a.csv"), classes='"Yes, very",">=3"')
    assert sizes(corpus) == {"Yes, very": 4, ">=3": 4}
    assert said(corpus).count("Left out") == 1
    files = {f"{'abc'[n % 3]}/{n}.txt": text for n, text in enumerate(texts(12))}
    assert sizes(read(write_files(Path("in"), files), classes="a,c")) == {"a": 4, "c": 4}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": "a,b,d"}, "No review is labelled d. The labels are"),
        ({"classes": "a=b=c"}, "at least two classes"),
        ({"classes": "a,,b"}, "--classes takes labels"),
        ({"classes": "a=b,b"}, "puts 'b' in two classes"),
        ({"classes": "a,b", "positive": "c"}, "which --classes leaves out"),
        ({"where": "lang"}, "--where takes COLUMN=VALUE"),
        ({"where": "language=en"}, "has the columns text, label, lang"),
        ({"where": "lang=fr"}, "--where left out 12 rows, with 'en', 'de' in column 'lang'"),
        ({"text_column": ["text", "1"]}, "named twice"),
    ],
)
def test_a_mistaken_flag_stops_the_run(options, message):
    assert message in refusal(save(frame(["a", "b", "c"], lang=["en", "de"]), "a.csv"), **options)


def test_a_rare_class_names_the_flag_that_leaves_it_out():
    corpus = save(pd.concat([frame([1, 3, 5]), frame([2], 1, seed=1)]), "a.csv")
    [flags] = advice(refusal(corpus))
    assert sizes(read(corpus, **flags)) == {"1": 4, "3": 4, "5": 4}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("lang=EN", [1, 4, 7, 10]),
        (["lang=en", "lang=de"], [1, 2, 4, 5, 7, 8, 10, 11]),
        (["lang=en", "sure=true"], [1, 4, 7]),
        ("3=fr", [3, 6, 9, 12]),
    ],
)
def test_where_keeps_rows_with_their_row_numbers(suffix, where, ids):
    reviews = frame(["pos", "neg"], 6, lang=["en", "de", "fr"], sure=[True] * 9 + [False] * 3)
    corpus = read(save(reviews, f"a.{suffix}"), where=where)
    assert corpus.parts["train"].documents.ids == list(map(str, ids))
    assert "--where left out" in said(corpus) and "empty row" not in said(corpus)


def test_where_on_splits_on_a_test_set_without_the_column_and_on_folders():
    corpus = save(frame(["pos", "neg"], 6, split=["train", "train", "unsup"]), "a.csv")
    both = read(corpus, where="split=train", test=save(frame(["pos", "neg"], seed=1), "t.csv"))
    assert sizes(both) == sizes(both, "test") == {"pos": 4, "neg": 4}
    assert "Ignored --where for the columns that are missing from t.csv" in said(both)
    folders = write_files(Path("in"), {"pos/a.txt": "good", "neg/b.txt": "bad"})
    assert "--where needs a table" in refusal(folders, where="a=b")


def annotated():
    return [
        {
            "data": {"review": {"text": text}},
            "votes": [{"choices": [["neg", "pos"][n % 2]]}] * 4 + [{"choices": ["ab"[n % 2]]}],
            "tags": ["x", ["one", "two"][n % 2]],
        }
        for n, text in enumerate(texts(8))
    ]


@pytest.mark.parametrize("form", ["jsonl", "parquet", "DataFrame"])
@pytest.mark.parametrize(
    ("path", "labels"),
    [("votes.0.choices", "neg pos"), ("Votes.4.choices.0", "a b"), ("tags.1", "one two")],
)
def test_a_number_in_a_path_picks_from_a_list(form, path, labels):
    reviews = pd.DataFrame(annotated())
    file = (
        as_options({"corpus": reviews}).data["corpus"]
        if form == "DataFrame"
        else save(reviews, f"a.{form}")
    )
    corpus = read(file, label_column=path)
    assert sizes(corpus) == dict.fromkeys(labels.split(), 4)
    assert corpus.parts["train"].documents.texts == texts(8)


def test_several_annotations_are_a_question():
    message = refusal(save(pd.DataFrame(annotated()), "a.jsonl"))
    assert "'votes.0.choices'" in message and "'votes.1.choices'" in message


def test_flags_are_remembered_and_the_printed_command_reproduces_the_run(cli):
    reviews = frame(["Yes", "No", "Y", "N", "?!"], 20, title=TITLES, lang=["en", "en", "de"])
    flags = (*BOTH, "--classes", "Yes=Y,No=N", "--where", "lang=en", "--where", "lang=fr")
    cli("train", "nb", "--corpus", save(reviews, "a.csv"), *flags)
    assert "texts in column 'title' and column 'text'" in cli("run-all", "nb", "unigrams").err
    command = shlex.split(json.loads(Path("results/run.json").read_text())["command"])
    assert shlex.join(command[3:]) in Path("results/report.md").read_text()
    cli(*command[3:], "--workspace", "again")
    assert read_csv(Path("again/results/predictions.csv")) == read_csv(
        Path("results/predictions.csv")
    )
    assert "--text-column would change" in cli("train", "--text-column", "text", status=1).err

    cleared = cli("features", "unigrams", "--where", "", "--replace", "--workspace", "again")
    assert "--where left out" not in cleared.err and "Merged labels" in cleared.err

    other = frame(["Ja", "Nein", "Egal"], seed=1, title=TITLES, lang=["de", "de", "de", "fr"])
    evaluate = ("evaluate", save(other, "b.csv"), "nb")
    assert "--classes" in cli(*evaluate, status=1).err
    done = cli(*evaluate, "--classes", "Yes=Ja,No=Nein", "--where", "lang=de")
    assert "test: 3 'No', 3 'Yes'" in done.err
    assert "b.csv has the columns" in cli(*evaluate, "--where", "land=de", status=2).err


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"text_column": ["title", 2]}, {"text_column": ("title", "2")}),
        ({"text_column": pd.Index(["title"])}, {"text_column": "title"}),
        ({"classes": [1, 3, "5=4", "a, b"]}, {"classes": '1,3,5=4,"a, b"'}),
        ({"classes": {"pos": [4, 5], "neg": 1, ">=3": []}}, {"classes": 'pos=4=5,neg=1,">=3"'}),
        (
            {"where": {"lang": ["en", "de"], "ok": True}},
            {"where": ("lang=en", "lang=de", "ok=True")},
        ),
        ({"where": ["lang=en"]}, {"where": "lang=en"}),
    ],
)
def test_lists_and_dicts_as_keywords(keywords, flags):
    assert as_options(keywords).data == flags


def test_the_python_api_with_dataframes():
    keywords = {
        "text_column": ["title", "text"],
        "where": {"lang": "en"},
        "classes": ["pos", "neg"],
    }
    harness.run_all("nb", corpus=titled(30, lang=["en", "en", "de"]), **keywords)
    assert sum(len(path.read_text().splitlines()) for path in Path("splits").glob("*.tsv")) == 40
    tables = harness.evaluate(titled(6, seed=1, lang=["en", "de", "de"]), where={"lang": "en"})
    assert tables["accuracy"].classifier.tolist() == ["nb"]
    [file] = Path("results/evaluate").glob("*/predictions.csv")
    assert [row["id"] for row in read_csv(file)] == ["1", "4", "7", "10"]


def test_predict_reads_the_columns_that_the_model_file_remembers(cli):
    cli("train", "unigrams", "--corpus", save(titled(), "a.csv"), *BOTH, "--workspace", "w")
    shutil.copy("w/results/models/unigrams.npz", "model.npz")
    new = titled(1, seed=1, lang=["en", "de"])
    expected = harness.load_model("model.npz").score(new.title + "\n" + new.text)
    for model in (("--model", "model.npz"), ("--workspace", "w")):
        out = cli("predict", save(new[["lang", "title", "text"]], "new.jsonl"), *model).out
        assert [float(line.split(",")[2]) for line in out.split()[1:]] == pytest.approx(expected)
        assert (
            cli("predict", "new.jsonl", *model, "--where", "lang=de").out.split()[1:]
            == out.split()[2:]
        )
        lacking = ("predict", save(new[["text", "lang"]], "lacking.csv"), *model)
        assert "name them with --text-column" in cli(*lacking, status=1).err
        assert len(cli(*lacking, "--text-column", "text").out.split()) == 3
        assert len(cli("predict", "-", *model, stdin=b"Well made").out.split()) == 2


def test_predict_takes_another_column_only_if_training_had_no_choice(cli):
    new = titled(2, seed=1)
    cli("train", "nb", "--corpus", save(titled(), "a.csv"), "--text-column", "title")
    for renamed in (new[["text"]], new[["text"]].rename(columns={"text": "review"})):
        stopped = cli("predict", save(renamed, "new.csv"), status=1)
        assert "The training texts were in column 'title'" in stopped.err
    cli("train", "nb", "--corpus", save(frame(["pos", "neg"], 20), "b.csv"), "--replace")
    assert "no such column, so column 'review' is used" in cli("predict", "new.csv").err


def test_a_model_without_columns_in_its_header_uses_the_workspace(cli):
    cli("train", "nb", "--corpus", save(titled(), "a.csv"), "--text-column", "title")
    saved = arrays.read_npz(Path("results/models/nb.npz"))
    header = arrays.to_json(saved["header"])
    del header["table"]
    Path("results/models/nb.npz").write_bytes(
        arrays.to_npz(saved | {"header": arrays.from_json(header)})
    )
    assert "texts in column 'title'" in cli("predict", "a.csv").err


@pytest.mark.parametrize(
    ("name", "noun"),
    [("product_id", "group"), ("SentenceId", "group"), ("asin", "group"), ("kfold", "fold")],
)
def test_a_column_that_looks_like_groups_is_named(name, noun):
    corpus = save(frame(["pos", "neg"], 6, **{name: [7, 8, 9]}), "a.csv")
    notes = said(read(corpus))
    assert f"The rows may form 3 {noun}s, by column {name!r}" in notes
    [flags] = advice(notes)
    grouped = read(corpus, **flags)
    assert grouped.parts["train"].metadata["group"].tolist() == ["7", "8", "9"] * 4
    assert "--group-column" not in said(grouped)


def test_unique_ids_and_class_ids_are_not_groups():
    reviews = frame(["pos", "neg"], 6, user_id=range(12), label_id=[1, 0])
    assert "--group-column" not in said(read(save(reviews, "a.csv")))


def test_the_group_column_can_be_the_ids_or_a_filter():
    corpus = save(frame(["pos", "neg"], 6, shop=["a", "b", "c"]), "a.csv")
    flags = {"group_column": "shop", "id_column": "shop", "where": ["shop=a", "shop=c"]}
    part = read(corpus, **flags).parts["train"]
    assert part.metadata["group"].tolist() == ["a", "c"] * 4
    assert part.documents.ids[:2] == ["a", "c"]


@pytest.mark.parametrize("form", ["xlsx", "parquet", "DataFrame"])
@pytest.mark.parametrize("when", [date(2024, 3, 1), datetime(2024, 3, 1, 10, 30)])
def test_typed_dates_keep_their_time(form, when):
    reviews = frame(["pos", "neg"], written=[when])
    file = (
        as_options({"corpus": reviews}).data["corpus"]
        if form == "DataFrame"
        else save(reviews, f"a.{form}")
    )
    times = read(file, time_column="written").parts["train"].times
    assert set(times) == {pd.Timestamp(when).timestamp()}
