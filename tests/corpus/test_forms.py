"""The same reviews, saved in many forms, must read alike; or else the message names the cause."""

import gzip
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from harness import HarnessError
from harness.corpus.source import Dataset, Source
from tests.support import real_data, toy_reviews, write_files, write_table

ROWS = toy_reviews(6)
ROWS[2] = ("q", '"A lone quote; it costs 8 €, and isn\'t "fair".', "pos")
PAIRS = [(text, label) for _, text, label in ROWS]
LONG = {"pos": "Positive", "neg": "NEGATIVE "}


def read(path, **options):
    corpus = Dataset(Source(corpus=str(path), **options)).split
    reviews = {
        split: sorted(
            (part.documents.collection.tokens.lines(row), label)
            for row, label in zip(part.documents.rows, part.labels)
        )
        for split, part in corpus.parts.items()
    }
    return reviews, " ".join(corpus.notes.texts)


def saved(name, content):
    return write_files(Path(), {name: content}) / name


def folders(names=None, encoding="utf-8", root="in"):
    names = names or {"pos": "pos", "neg": "neg"}
    return write_files(Path(root), {f"{names[y]}/{i}.txt": t.encode(encoding) for i, t, y in ROWS})


def littered():
    litter = [".DS_Store", "pos/._r.txt", "neg/Thumbs.db", "README", "unsup/0.txt", "urls_pos.txt"]
    return write_files(folders(), dict.fromkeys([*litter, "__MACOSX/pos/x.txt", "meta.csv"], "x"))


def workbook():
    book = openpyxl.Workbook()
    for row in [["Reviews"], [], ["Label", "Review"], *([float(y == "pos"), t] for t, y in PAIRS)]:
        book.active.append(row)
    book.save("in.xlsx")
    return "in.xlsx"


def lines(label):
    return "".join(f"{text}\r\n" for text, y in PAIRS if y == label)


def tab_separated(positive, negative):
    return "".join(f"{t}\t{positive if y == 'pos' else negative}\n" for t, y in PAIRS)


FORMS = {
    "folders": folders,
    "other spellings": lambda: folders({"pos": "Positive reviews", "neg": "NEG"}),
    "numbered folders": lambda: folders({"pos": "1", "neg": "0"}),
    "cp1252": lambda: folders(encoding="cp1252"),
    "utf-16": lambda: folders(encoding="utf-16"),
    "utf-8 with a mark": lambda: folders(encoding="utf-8-sig"),
    "litter": littered,
    "zip": lambda: shutil.make_archive("a", "zip", ".", littered()),
    "tar": lambda: shutil.make_archive("a", "gztar", littered()),
    "semicolons": lambda: write_table(Path("a.csv"), ROWS, delimiter=";"),
    "bars": lambda: write_table(Path("a.csv"), ROWS, delimiter="|"),
    "no header": lambda: write_table(Path("a.csv"), PAIRS, header=None),
    "header in other words": lambda: write_table(Path("a.csv"), PAIRS, header=("Kritik", "Urteil")),
    "title and gaps": lambda: write_table(
        Path("a.csv"),
        [("", ""), ("Review ", " SENTIMENT"), *((t, LONG[y]) for t, y in PAIRS), ("", "")],
        header=("Film reviews, spring", ""),
    ),
    "lone quotes": lambda: saved("a.tsv", tab_separated("1", "0")),
    "tabs in a .txt": lambda: saved("a.txt", tab_separated("+1", "-1").encode("utf-16")),
    "gzip": lambda: saved("a.tsv.gz", gzip.compress(tab_separated("TRUE", "false").encode())),
    "numpy's numbers": lambda: saved("a.tsv", tab_separated("1.000e+00", "0,0")),
    "json lines": lambda: saved(
        "a.jsonl",
        "\n".join(
            json.dumps({"sentence": t.replace(" ", "\x85", 1), "y": y}, ensure_ascii=False)
            for t, y in PAIRS
        ),
    ),
    "xlsx": workbook,
    "a review a line": lambda: write_files(
        Path("in"), {"r.pos": lines("pos").replace(" ", "\u2028", 1), "r.neg": lines("neg")}
    ),
    "a file a class": lambda: write_files(
        Path("in"), {"positive.txt": lines("pos"), "negative.txt": lines("neg")}
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_reviews_in_the_same_splits(form):
    expected, _ = read(write_table(Path("clean.csv"), ROWS))
    assert sum(map(len, expected.values())) == len(ROWS)
    assert read(FORMS[form]())[0] == expected


def test_a_table_of_very_long_texts():
    rows = [('one; "two", three. ' * 40_000 + label, label) for label in ("pos", "neg")]
    corpus = Dataset(
        Source(corpus=str(write_table(Path("a.csv"), rows, header=("text", "y"))))
    ).split
    assert corpus.parts["train"].documents.texts == [text for text, _ in rows]


def test_a_quoted_text_may_span_lines():
    rows = [(i, text.replace(". ", ".\n"), label) for i, text, label in ROWS]
    assert read(write_table(Path("a.csv"), rows))[0] == read(write_table(Path("b.csv"), ROWS))[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "text,label\n"}, "no reviews"),
        ({"a.csv": ""}, "no reviews"),
        ({"a.csv": "text,label\nfine film,pos\ngood one,pos\n"}, "no negative reviews"),
        ({"a.csv": "text,label\na b,pos\nc d,neg\ne f,neutral\n"}, "'neutral'.*row 4.*--negative"),
        ({"a.csv": "text,label\na b,1\nc d,2\n"}, "1, 2.*--positive"),
        ({"a.csv": "text,label\na b,1\nc d,0\ne f,-1\n"}, "-1, 0, 1.*--negative"),
        ({"a.csv": "text,label\na b,pos\nwell, no,neg\nc d,neg\n"}, "row 3 has 3 cells"),
        ({"a.csv": 'text,label\n"a, b",pos\n"c d,neg\ne f",pos\n"g, h",neg\n'}, "row 3.*quotation"),
        ({"a.csv": "en,fr,label\na b c,d e f,pos\ng h i,j k l,neg\n"}, "--text-column"),
        ({"a.csv": "text,ann,bob\na b,pos,pos\nc d,neg,pos\n"}, "--label-column"),
        ({"a.jsonl": '{"text": "a", "label": 1}\n{"text"\n'}, "row 2 is not JSON"),
        ({"a.xlsx": "not one"}, "workbook"),
        ({"pos/a.txt": "a", "neg/b.txt": "b", "neutral/c.txt": "c"}, "'neutral'"),
        ({"fresh/a.txt": "a", "rotten/b.txt": "b"}, "fresh, rotten.*--positive"),
        ({"a.txt": "a", "b.txt": "b"}, "no labelled reviews"),
        ({f"{c}/{y}/a.txt": "a" for c in "xz" for y in ("pos", "neg")}, "(?s)several.*in/x.*in/z"),
        ({"pos/a.txt": "a b".encode("utf-16-le"), "neg/b.txt": "b"}, "--encoding"),
        (
            {"pos/a.txt": "面白い、映画".encode("shift_jis"), "neg/b.txt": "b"},
            "pos/a.txt.*--encoding",
        ),
        ({"pos/a.txt": "a " * 1_000_001, "neg/b.txt": "b"}, "limit is 2,000,000"),
    ],
)
def test_a_refusal_names_the_cause(files, message):
    with pytest.raises(HarnessError, match=message):
        read(write_files(Path("in"), files))


def test_flags_settle_what_is_ambiguous():
    expected, _ = read(write_table(Path("clean.csv"), ROWS))
    stars = [(t[::-1], t, "5" if y == "pos" else "1", "1") for t, y in PAIRS] + [
        ("a", "b", "3", "1")
    ]
    table = write_table(Path("a.csv"), stars, header=("fr", "en", "mark", "seen"))
    flags = {"text_column": "EN", "label_column": "3", "positive": "5", "negative": "1"}
    reviews, notes = read(table, **flags)
    assert reviews == expected
    assert "Left out 1 row (labelled '3'): a.csv, row 14" in notes
    assert read(folders({"pos": "fresh", "neg": "rotten"}), positive="Fresh")[0] == expected
    assert read(folders(encoding="utf-16-le", root="le"), encoding="utf-16-le")[0] == expected


def test_nothing_vanishes_or_merges_in_silence():
    rows = [*ROWS, ("x", "no label here", "NA"), ("y", " ", "pos"), ("q", "a second q", "neg")]
    reviews, notes = read(write_table(Path("a.csv"), rows), split="100/0/0")
    assert len(reviews["train"]) == len(ROWS) + 1
    for said in ("(no label): a.csv, row 14", "(no text): a.csv, row 15", "repeated id: q~2"):
        assert said in notes


def test_a_tag_file_supersedes_its_twin():
    files = {"POS/a.txt": "Raw", "POS/a.tag": "Good\tJJ\n-LRB-\t-LRB-\n", "NEG/b.txt": "bad"}
    reviews, notes = read(write_files(Path("in"), files), split="100/0/0")
    assert reviews == {"train": [([["bad"]], -1), ([["good", "("]], 1)]}
    assert "superseded" in notes


@pytest.mark.parametrize(
    ("name", "inside", "sizes"),
    [
        ("polarity_v1.tar.gz", "", {"train": 1120, "validation": 140, "test": 140}),
        ("tagged_columns.tar.gz", "", {"train": 1600, "validation": 200, "test": 200}),
        ("knn_and_lexicon.zip", "Data/kNN", {"train": 180, "test": 20}),
        ("aclImdb.tar.gz", "", {"train": 25_000, "test": 25_000}),
    ],
)
def test_real_corpora(name, inside, sizes):
    corpus = Dataset(Source(corpus=str(real_data(name) / inside))).split
    assert {split: len(part) for split, part in corpus.parts.items()} == sizes
