"""Ordinary files from other tools are read, and the others stop with a way forward."""

import json
from pathlib import Path

import pytest

from tests.reading.support import advice, frame, read, refusal, said, save, sizes, texts
from tests.support import write_files, write_table

PAIRS = list(zip(texts(8), ["pos", "neg"] * 4))
TURKISH = [f"Ürün çok güzel ama kargo yavaş değil {n},{n % 2}".encode() for n in range(3000)]


def lines(pattern, pairs=PAIRS):
    return "".join(pattern.format(n=n, text=t, label=y) + "\n" for n, (t, y) in enumerate(pairs, 1))


@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8"}])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_one_damaged_character_is_named_by_its_line(options, ending):
    damaged = [*TURKISH[:2500], b"kesik \xe2\x80,1", *TURKISH[2500:]]
    Path("a.csv").write_bytes(ending.join([b"text,label", *damaged]))
    assert "line 2502 " in refusal("a.csv", **options)


def test_one_damaged_file_among_many():
    files = {f"{['pos', 'neg'][n % 2]}/{n}.txt": line for n, line in enumerate(TURKISH[:8])}
    files["pos/cut.txt"] = TURKISH[0] + b"\n\xc3 son"
    assert "pos/cut.txt is UTF-8, but line 2 " in refusal(write_files(Path("in"), files))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("iso8859-2", "świetny film ale zakończenie było słabe i wciąż się śmieję z tą książką"),
        ("cp1257", "šis filmas labai gražus tačiau pabaiga nuobodi ir aktorių žaidimas įdomus"),
        ("cp866", "этот фильм просто великолепен и сюжет радует"),
    ],
)
def test_more_code_pages(encoding, words):
    Path("a.csv").write_bytes("".join(f"{words} {n},{n % 2}\n" for n in range(10)).encode(encoding))
    assert read("a.csv").parts["train"].documents.texts[0] == f"{words} 0"


def test_a_long_id_in_a_workbook_keeps_its_digits():
    corpus = read(save(frame(["pos", "neg"], 1, id=[570306133677760000, 12]), "a.xlsx"))
    assert corpus.parts["train"].documents.ids == ["570306133677760000", "12"]
    assert "row 2 has a number of over 15 digits" in said(corpus)


def test_parquet_structs_at_any_depth():
    reviews = frame(["pos", "neg"])
    reviews["data"] = [{"review": {"text": text, "lang": "en"}} for text in reviews.pop("text")]
    assert read(save(reviews, "a.parquet")).parts["train"].documents.texts == texts(8)


def test_text_that_spills_into_columns_without_a_heading():
    rows = [(label, text, "", "", "") for text, label in PAIRS]
    rows[2] = ("pos", "It begins", "goes on a bit", "and ends.", "")
    write_table(Path("a.csv"), rows, ("v1", "v2", "", "", ""))
    corpus = read("a.csv")
    assert sizes(corpus) == {"pos": 4, "neg": 4}
    assert "ignored the cells without a heading in 1 row (4)" in said(corpus)
    [flags] = advice(said(corpus))
    test = [("pos", "So", "good", "", ""), *(("neg", text, "", "", "") for text in texts(3, 1))]
    write_table(Path("t.csv"), test, ("v1", "v2", "", "", ""))
    whole = read("a.csv", test="t.csv", **flags)
    assert whole.parts["train"].documents.texts[2] == "It begins\ngoes on a bit\nand ends."
    assert whole.parts["test"].documents.texts[0] == "So\ngood"


@pytest.mark.parametrize(
    "names",
    [
        ("task2018.training.txt", "task2018.test.txt"),
        ("twitter-2016train-A.txt", "twitter-2016test-A.txt"),
        ("train2018.txt", "test.tsv"),
        ("cooking.train", "cooking.test"),
    ],
)
def test_the_names_of_split_files(names):
    test = list(zip(texts(2, seed=1), ["pos", "neg"]))
    files = dict(zip(names, [lines("{text}\t{label}"), lines("{text}\t{label}", test)]))
    corpus = read(write_files(Path("in"), files), split=None)
    assert {split: len(part) for split, part in corpus.parts.items()} == {"train": 8, "test": 2}


def test_parallel_files_in_split_folders():
    files = {"train/sents.txt": lines("{text}"), "train/sentiments.txt": lines("{label}")}
    assert sizes(read(write_files(Path("in"), files))) == {"pos": 4, "neg": 4}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ('"text"\t"label"', '"{n}"\t"{text}"\t"{label}"'),
        ("Urteil;Kritik", "{n};{label};{text}"),
        ("text;label;", "{n};{text};{label};"),
        ('"id","text","label"', '"{n}",10{n},"{text}","{label}"'),
    ],
)
def test_row_names_without_a_heading(header, row):
    Path("a.txt").write_text(f"{header}\n{lines(row)}")
    corpus = read("a.txt")
    assert corpus.parts["train"].documents.texts == texts(8)
    assert sizes(corpus) == {"pos": 4, "neg": 4}


def test_an_unquoted_comma_in_every_text_is_not_row_names():
    Path("a.csv").write_text("id,text,label\n" + lines("{n},Seen on day {n}, and liked,{label}"))
    assert "row 2 has 4 cells, not 3" in refusal("a.csv")


def test_fasttext_with_commas_after_the_label():
    Path("a.txt").write_text(lines("__label__{label} , title {n} , {text}"))
    assert read("a.txt").parts["train"].documents.texts[0] == f", title 1 , {PAIRS[0][0]}"


def test_twenty_classes_without_a_header():
    labels = [f"topic_{letter}" for letter in "abcdefghijklmnopqrst"]
    frame(labels)[["label", "text"]].to_csv("a.csv", header=False, index=False)
    assert sizes(read("a.csv")) == dict.fromkeys(labels, 4)


@pytest.mark.parametrize(
    ("name", "content", "seen"),
    [
        ("a.txt", lines("(3 (2 It) (4 (2 is) (4 good{n})))"), "parse trees"),
        ("a.csv", lines("'{text}',{label}"), "single quotes"),
        ("a.csv", "text,label\n" + lines("'Day {n}, it\\'s fine',{label}"), "single quotes"),
        ("a.csv", lines("'Day {n} was fine','{label}'"), "single quotes"),
        (
            "a.json",
            json.dumps({"train": PAIRS, "test": PAIRS}),
            "without field names under 'train'",
        ),
        ("a.json", json.dumps({"train": {"text": ["a"], "label": [1]}}), "under each of 'train'"),
        ("a.json", json.dumps([{"text": text} for text in texts(8)]), "seems to hold the labels"),
    ],
)
def test_an_unread_form_shows_the_dataframe_route(name, content, seen):
    Path(name).write_text(content)
    message = refusal(name)
    assert seen in message and "harness.run_all(corpus=frame)" in message
    assert "--separator" not in message and "-column" not in message
