"""The same reviews, saved in many forms, must read alike; or else the message names the cause."""

import bz2
import gzip
import json
import lzma
import os
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from harness import HarnessError
from harness.corpus.dataset import Dataset
from harness.options import DataOptions
from tests.support import real_data, toy_reviews, write_files, write_table

ROWS = toy_reviews(6)
ROWS[2] = ("q", '"A lone quote; it costs 8 €, and isn\'t "fair".', "pos")
PAIRS = [(text, label) for _, text, label in ROWS]
LONG = {"pos": "Positive", "neg": "NEGATIVE "}


def read(path, **options):
    corpus = Dataset(DataOptions(corpus=str(path), **options)).split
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


def each_line(pattern, names=("pos", "neg")):
    rows = ((text, names[label == "neg"]) for text, label in PAIRS)
    return "".join(pattern.format(text=text, label=label) + "\n" for text, label in rows)


def by_pandas(method, name, **options):
    getattr(pd.DataFrame(PAIRS, columns=["text", "label"]), method)(name, **options)
    return name


def escaped(pattern, quote):
    texts = ((text.replace('"', quote).replace(". ", ".\\n"), label) for text, label in PAIRS)
    return "".join(pattern.format(text, label) for text, label in texts)


def mixed_encodings():
    encodings = ["utf-8", "cp1252", "utf-16", "utf-8-sig"]
    files = {f"{y}/{i}.txt": t.encode(encodings[n % 4]) for n, (i, t, y) in enumerate(ROWS)}
    return write_files(Path("in"), files)


def hard_links():
    write_files(Path("in"), {"a/.original": ROWS[0][1]})
    first = folders() / "pos" / f"{ROWS[0][0]}.txt"
    first.unlink()
    os.link("in/a/.original", first)
    return shutil.make_archive("a", "xztar", "in")


FORMS = {
    "mixed encodings": mixed_encodings,
    "hard links": hard_links,
    "fastText": lambda: saved("a.train", each_line("__label__{label} {text}", "10")),
    "fastText, label last": lambda: saved("a.txt", each_line("{text} __label__{label}")),
    "label, space, text": lambda: saved("a.txt", each_line("{label} {text}", ("1", "-1"))),
    "text@label": lambda: saved("a.txt", each_line("{text}@{label}", ("positive", "negative"))),
    "parallel files": lambda: write_files(
        Path("in"), {"x_train.txt": each_line("{text}"), "y_train.txt": each_line("{label}", "10")}
    ),
    "parallel tables": lambda: (
        (
            write_table(Path("in/reviews.csv"), [[text] for text, _ in PAIRS], ["review"]),
            write_table(Path("in/labels.csv"), [[label] for _, label in PAIRS], ["label"]),
        )[0].parent
    ),
    "bzip2": lambda: saved("a.tsv.bz2", bz2.compress(tab_separated("1", "0").encode())),
    "xz in a folder": lambda: write_files(
        Path("in"), {"a.tsv.xz": lzma.compress(tab_separated("1", "0").encode())}
    ),
    "parquet": lambda: by_pandas("to_parquet", "a.parquet"),
    "pandas' csv": lambda: by_pandas("to_csv", "a.csv"),
    "pandas' numbered header": lambda: write_table(Path("a.csv"), PAIRS, header=(0, 1)),
    **{
        f"pandas' json by {orient}": lambda orient=orient: by_pandas(
            "to_json", "a.json", orient=orient
        )
        for orient in ("columns", "index", "records", "split", "table", "values")
    },
    "nested json": lambda: saved(
        "a.json", json.dumps({"data": [{"review": {"text": t, "label": y}} for t, y in PAIRS]})
    ),
    "backslash quotes": lambda: saved("a.tsv", escaped('"{}"\t{}\n', '\\"')),
    "backslash and doubled quotes": lambda: saved("a.csv", escaped('"{}","{}"\n', '\\""')),
    "carriage returns of a workbook": lambda: write_table(
        Path("a.csv"), [(i, t.replace(". ", "._x000D_\n"), y) for i, t, y in ROWS]
    ),
    "a stray copy": lambda: write_files(
        Path("in"), {"r.pos": lines("pos"), "r copy.pos": lines("pos"), "r.neg": lines("neg")}
    ),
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
        DataOptions(corpus=str(write_table(Path("a.csv"), rows, header=("text", "y"))))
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
        ({"a.csv": "text,label\na b,pos\nwell, no,neg\nc d,neg\n"}, "row 3 has 3 cells"),
        ({"a.csv": 'text,label\n"a, b",pos\n"c d,neg\ne f",pos\n"g, h",neg\n'}, "row 3.*quotation"),
        (
            {"a.csv": "en,fr,label\na b c,d e f,pos\ng h i,j k l,neg\n"},
            "(?s)'en': 'a b c'.*'fr'.*--text-column",
        ),
        ({"a.csv": "text,label\na b,pos\nc d,neg\ne f,-\n"}, "'-'.*row 4"),
        ({"a.csv": "text,label\na b,pos\nc d,neg\ne f,0\n"}, "'0'.*row 4"),
        ({"a.csv": "text,label,split\na b,1,train\nc d,0,\ne f,0,test\n"}, "row 3.*--split-column"),
        ({"a.csv": "text,label,split\na b,1,0\nc d,0,1\n"}, "row 2.*--split-column"),
        ({"a.csv": 'text,stars\na,5\nb,1\n"c,5\nd,1\ne",5\nf,1\n'}, "row 4.*--quoting"),
        ({"a.arff": "% films\n@RELATION films\n"}, "ARFF"),
        ({"a.pos": "<review>\n<text>a</text>\n</review>\n", "a.neg": "b"}, "markup"),
        ({"a.xml": '<?xml version="1.0"?><r/>'}, "markup"),
        ({"a.pdf": "%PDF-1.7"}, "PDF"),
        ({"a.txt": "__label__1 a\n__label__0 __label__1 b\n"}, "row 2 has more than one label"),
        ({"texts.txt": "a\nb\nc\n", "labels.txt": "1\n0\n"}, "3 rows.*2 labels"),
        ({"a.pos": "a\nb\nc", "a 2.pos": "a\nb\nd", "a.neg": "e"}, "a.pos and a 2.pos"),
        ({"a.parquet": "PAR1"}, "Parquet"),
        ({"a.csv.xz": "not one"}, "archive"),
        ({"a.csv": "text,ann,bob\na b,pos,pos\nc d,neg,pos\n"}, "--label-column"),
        ({"a.jsonl": '{"text": "a", "label": 1}\n{"text"\n'}, "row 2 is not JSON"),
        ({"a.xlsx": "not one"}, "workbook"),
        ({"fresh/a.txt": "a", "rotten/b.txt": "b"}, "'fresh' has 1 review.*fresh/a.txt"),
        ({"a.txt": "a", "b.txt": "b"}, "no labelled reviews"),
        ({f"{c}/{y}/a.txt": "a" for c in "xz" for y in ("pos", "neg")}, "(?s)several.*in/x.*in/z"),
        ({"pos/a.txt": "a b".encode("utf-16-le"), "neg/b.txt": "b"}, "--encoding"),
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


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "этот фильм просто великолепен и сюжет радует"),
        ("gb18030", "这部 电影 让人 感动 而且 故事 值得 再看"),
        ("cp932", "この 映画 は とても 面白い と 思い ます"),
        ("cp1254", "ürün çok güzel ama kargo yavaş değil teşekkürler"),
    ],
)
def test_other_code_pages(encoding, words):
    text = "".join(f"{words} {n},{n % 2}\n" for n in range(10))
    assert read(saved("a.csv", text.encode(encoding)))[0] == read(saved("b.csv", text))[0]


def test_a_typed_backslash_is_no_escape():
    rows = [(r"see C:\new\table :-\ ", "pos"), (r"good\bad", "neg")]
    corpus = Dataset(DataOptions(corpus=str(write_table(Path("a.csv"), rows, ("text", "y"))))).split
    assert corpus.parts["train"].documents.texts == [text for text, _ in rows]


def test_a_tag_file_supersedes_its_twin():
    files = {"POS/a.txt": "Raw", "POS/a.tag": "Good\tJJ\n-LRB-\t-LRB-\n", "NEG/b.txt": "bad"}
    reviews, notes = read(write_files(Path("in"), files), split="100/0/0")
    assert reviews == {"train": [([["bad"]], 0), ([["good", "("]], 1)]}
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
    corpus = Dataset(DataOptions(corpus=str(real_data(name) / inside))).split
    assert {split: len(part) for split, part in corpus.parts.items()} == sizes
