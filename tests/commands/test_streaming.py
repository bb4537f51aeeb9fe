"""`predict` on input that does not fit in one batch, and the files that it writes."""

import csv
import datetime
import gzip
import io
import json
import select
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harness
from harness.reading import new_texts
from harness.reading.formats import parquet, streams
from harness.text import batches
from tests.support import PROJECT, read_csv, toy_reviews, write_table

GOOD, BAD = "The plot is superb, and great.", "The plot is dull, and awful."
REVIEWS = pd.DataFrame(toy_reviews(60, seed=3), columns=["id", "text", "label"])
REVIEWS.loc[::7, "text"] += '\nOne more line, with "quotes" and 好看.'


@pytest.fixture(scope="module")
def model(tmp_path_factory, toy):
    workspace = tmp_path_factory.mktemp("trained")
    harness.run_all("optimized", corpus=toy, workspace=workspace)
    return workspace / "results/models/optimized.npz"


@pytest.fixture
def predict(cli, model):
    return lambda *arguments, **options: cli("predict", *arguments, "--model", model, **options)


@pytest.fixture
def make_batches_small(monkeypatch):
    def patch():
        monkeypatch.setattr(new_texts, "_HEAD_BYTES", 6000)
        for module in (batches, streams, parquet):
            monkeypatch.setattr(module, "BATCH_CHARACTERS", 1001)

    return patch


SAVE = {
    "a.csv": lambda path: REVIEWS.to_csv(path, index=False),
    "no-ids.csv": lambda path: REVIEWS[["text", "label"]].to_csv(path, index=False),
    "excel.csv": lambda path: REVIEWS.to_csv(
        path, index=False, sep=";", encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "utf16.tsv": lambda path: REVIEWS.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "a.csv.gz": lambda path: REVIEWS.to_csv(path, index=False),
    "a.jsonl": lambda path: REVIEWS.to_json(path, orient="records", lines=True),
    "a.parquet": lambda path: REVIEWS.to_parquet(path, row_group_size=50, compression=None),
}


@pytest.mark.parametrize("name", SAVE)
def test_batches_give_the_answers_of_the_whole(predict, model, make_batches_small, name):
    SAVE[name](name)
    flags = "--explain", "--probabilities", "--keep"
    whole = predict(name, *flags)
    make_batches_small()
    streamed = predict(name, *flags, "--jobs", 2)
    assert "in batches" in streamed.err and "in batches" not in whole.err
    assert streamed.out == whole.out
    rows = list(csv.DictReader(io.StringIO(streamed.out)))
    assert [row["predicted"] for row in rows] == harness.load_model(model).predict(REVIEWS.text)
    assert [row["label"] for row in rows] == list(REVIEWS.label)


def test_a_long_list_gives_the_scores_of_its_texts_one_by_one(model, make_batches_small):
    loaded = harness.load_model(model)
    one_by_one = [loaded.score([text])[0] for text in REVIEWS.text]
    make_batches_small()
    assert loaded.score(iter(REVIEWS.text)) == pytest.approx(one_by_one)
    with pytest.raises(harness.HarnessError, match="Text 121 is None"):
        loaded.predict([*REVIEWS.text, None])


@pytest.mark.parametrize("guess", ["ascii", "cp1252"])
def test_a_beginning_in_ascii_does_not_garble_the_rest(
    predict, make_batches_small, monkeypatch, guess
):
    make_batches_small()
    # A few control characters make chardet take a long ASCII text for a code page.
    monkeypatch.setattr(new_texts, "find_encoding", lambda files: guess)
    write_table(
        Path("a.csv"), [*[(n, GOOD) for n in range(400)], (400, "Très “bon”")], ("id", "text")
    )
    assert predict("a.csv", "--keep").out.endswith(",Très “bon”\n")


def damaged(ending):
    return REVIEWS.to_csv(index=False).encode() + ending


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", damaged(b"x,one, cell, too many,pos\n"), "row 122"),
        ("a.csv", damaged(b'x,"never closed,pos\n'), "row 122"),
        ("a.csv", damaged(b"x,caf\xe9,pos\n"), "line 140"),
        ("a.csv", damaged(b"x,a\0b,pos\n"), "line 140"),
        ("a.csv.gz", gzip.compress(damaged(b""))[:-20], "cannot be read"),
        ("a.jsonl", REVIEWS.to_json(orient="records", lines=True).encode() + b'{"id": ', "121"),
    ],
    ids=["wide row", "open quote", "encoding", "zero byte", "cut archive", "cut JSON"],
)
def test_a_late_fault_leaves_no_output(predict, make_batches_small, name, content, message):
    make_batches_small()
    Path(name).write_bytes(content)
    Path("out.csv").write_text("the last good result")
    assert message in predict(name, "--output", "out.csv", status=1).err
    assert Path("out.csv").read_text() == "the last good result"
    assert predict(name, status=1).out == ""
    predict(name, "--output", "out.parquet", status=1)
    assert {path.name for path in Path().iterdir()} == {name, "out.csv"}


def test_lines_are_answered_as_they_arrive(model):
    command = [sys.executable, "-m", "harness", "predict", "-", "--lines", "--model", model]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=PROJECT, bufsize=0, **pipes) as process:

        def next_line():
            assert select.select([process.stdout], [], [], 60)[0], "it is still waiting"
            return process.stdout.readline().decode()

        try:
            process.stdin.write(f"{GOOD}\n".encode())
            assert next_line() == "id,predicted,score\n"
            assert next_line().startswith("1,pos,")
            process.stdin.write(f"\n{BAD}\n".encode())
            assert next_line().startswith("3,neg,")
        finally:
            process.stdin.close()
    assert process.returncode == 0


def test_json_lines_and_parquet_hold_exact_values(predict, model):
    kept = {
        "stars": pa.array([5, None], pa.int8()),
        "note": ["=1+1", "a\x1bb"],
        "day": [datetime.date(2021, 3, 4), None],
        "score": [0.1, 1e-20],
    }
    pq.write_table(pa.table({"id": ["-a", "=b"], "text": [GOOD, BAD], **kept}), "in.parquet")
    for name in ("out.parquet", "out.jsonl"):
        assert predict("in.parquet", "--keep", "--explain", "--output", name).out == ""
    table = pq.read_table("out.parquet")
    assert table.column_names[:4] == ["id", "predicted", "score", "terms"]
    assert table.schema.field("stars").type == pa.int8()
    records = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    loaded = harness.load_model(model)
    for rows in (table.to_pylist(), records):
        assert [row["id"] for row in rows] == ["-a", "=b"]
        assert [row["score"] for row in rows] == loaded.score([GOOD, BAD]).tolist()
        assert [row["input_score"] for row in rows] == kept["score"]
        assert [(row["stars"], row["note"]) for row in rows] == [(5, "=1+1"), (None, "a\x1bb")]
        assert [tuple(x.values()) for x in rows[0]["terms"]] == loaded.explain([GOOD])[0]
    assert table["day"].to_pylist() == kept["day"]
    assert records[0]["day"] == "2021-03-04"


def test_csv_guards_formulas_and_counts_them(predict):
    write_table(
        Path("in.csv"), [("-a", GOOD, "=1+1"), ("b", BAD, "-5")], ("id", "text", "comment_code")
    )
    said = predict("in.csv", "--keep", "--output", "out.csv").err
    rows = read_csv(Path("out.csv"))
    assert [(row["id"], row["comment_code"]) for row in rows] == [("'-a", "'=1+1"), ("b", "-5")]
    assert "2 cells got a leading apostrophe" in said


def test_a_submission_has_plain_ids_as_they_came(predict):
    ids = ["-Xk3fA9", "@a.b_c", "=cmd()", "-1+cmd"]
    write_table(Path("in.csv"), [(name, GOOD) for name in ids], ("id", "text"))
    Path("sample.csv").write_text("id,label\nx,pos\n")
    out = predict("in.csv", "--like", "sample.csv").out
    assert out == "id,label\n-Xk3fA9,pos\n@a.b_c,pos\n'=cmd(),pos\n'-1+cmd,pos\n"


def test_an_empty_text_gets_no_label(predict, model):
    write_table(Path("in.csv"), [("a", GOOD), ("b", ""), ("c", " <br /> ")], ("id", "text"))
    done = predict("in.csv", "--probabilities", "--explain")
    assert done.out.splitlines()[2:] == ["b,,,,,", "c,,,,,"]
    assert "2 of 3 texts had no text, and so got no label: b, c." in done.err
    predict("in.csv", "--output", "out.parquet")
    assert pq.read_table("out.parquet")["predicted"].to_pylist() == ["pos", None, None]
    assert harness.load_model(model).predict(["", GOOD, " \n"]) == ["", "pos", ""]


@pytest.mark.parametrize(
    ("output", "message"),
    [("out.xlsx", "must end in"), ("in.csv", "is an input"), ("no/out.csv", "folder that exists")],
)
def test_outputs_that_are_refused(predict, output, message):
    before = write_table(Path("in.csv"), toy_reviews(2)).read_bytes()
    assert message in predict("in.csv", "--output", output, status=2).err
    assert Path("in.csv").read_bytes() == before
