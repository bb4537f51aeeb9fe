import csv
import io
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import arrays
from harness.parallel import processes
from tests.support import toy_reviews, write_files, write_table

GOOD, BAD = "The plot is superb, and great.", "The plot is dull, and awful."


@pytest.fixture(scope="module")
def trained(tmp_path_factory, toy):
    workspace = tmp_path_factory.mktemp("trained")
    harness.run_all(["optimized", "unigrams"], corpus=toy, workspace=workspace)
    return workspace


@pytest.fixture
def predict(cli, trained):
    def predict(*arguments, **options):
        out = cli("predict", *arguments, "--workspace", trained, **options).out
        return list(csv.reader(io.StringIO(out)))

    return predict


@pytest.mark.parametrize(
    ("files", "arguments", "ids"),
    [
        ({"a.txt": f"{GOOD}\n{GOOD}\n"}, ["a.txt"], ["a.txt"]),
        ({"a.txt": f"{GOOD}\n\n{BAD}\n"}, ["a.txt", "--lines"], ["1", "3"]),
        ({"d/2.txt": GOOD, "d/10.txt": BAD, "d/.DS_Store": "x"}, ["d"], ["2.txt", "10.txt"]),
        ({"d/neg/a.txt": GOOD, "d/pos/a.txt": BAD}, ["d"], ["neg/a.txt", "pos/a.txt"]),
        ({"a.csv": f'id,text\n009,"{GOOD}"\n009,"{BAD}"\n'}, ["a.csv"], ["009", "009"]),
        ({"a.csv": f"ID\tsentiment\tsentence\n7\t \t{GOOD}\n3\t \t{BAD}\n"}, ["a.csv"], ["7", "3"]),
        ({"a.csv": f"text\n{GOOD}\n{BAD}\n"}, ["a.csv"], ["1", "2"]),
        ({"a.csv": f"{GOOD}\n{BAD}\n"}, ["a.csv"], ["1", "2"]),
        ({"a.csv": f'"{GOOD}"\n"{BAD}"\n'}, ["a.csv"], ["1", "2"]),
        ({"a.csv": f'text\n"{GOOD}"\n\n\n"{BAD}"\n'}, ["a.csv"], ["1", "4"]),
        ({"a.csv": f'Zeile;Kritik\n5;"{GOOD}"\n6;"{BAD}"\n'}, ["a.csv"], ["5", "6"]),
        ({"a.csv": f'Kritik\n"{GOOD}"\n"{BAD}"\n'}, ["a.csv", "--header"], ["1", "2"]),
        ({"a.csv": f'sep=,\ntext\n"{GOOD}"\n"{BAD}"\n'}, ["a.csv", "--header"], ["1", "2"]),
        ({"a.csv": f'7,"{GOOD}"\n9,"{BAD}"\n'}, ["a.csv"], ["7", "9"]),
        ({"a.txt": f"__label__0 {GOOD}\n__label__1 {BAD}\n"}, ["a.txt"], ["1", "2"]),
        ({"a.jsonl": f'{{"id": "=x", "text": "{GOOD}"}}'}, ["a.jsonl"], ["'=x"]),
    ],
)
def test_the_inputs_own_ids_and_order(predict, files, arguments, ids):
    write_files(Path(), files)
    header, *rows = predict(*arguments)
    _, *expected = predict("-", stdin=f"{GOOD}\n{BAD}\n".encode())
    assert header == ["id", "predicted", "score"]
    assert [row[:2] for row in rows] == [list(pair) for pair in zip(ids, ["pos", "neg"])]
    if len(rows) == 2:
        assert [row[2] for row in rows] == [row[2] for row in expected]


@pytest.mark.parametrize("header", ["", "Review text\n"])
@pytest.mark.parametrize("quote", ["", '"'])
def test_no_text_in_a_list_is_taken_for_a_header_or_cut_at_a_separator(predict, header, quote):
    texts = ["It is superb; truly", "great review, dull plot", "no, thanks", "awful"]
    Path("a.csv").write_text(
        header + "".join(f"{quote * (',' in t)}{t}{quote * (',' in t)}\n" for t in texts)
    )
    rows = predict("a.csv")
    assert len(rows) == 5
    assert rows == predict("-", stdin="\n".join(texts).encode())


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("ID\tsentiment\n1\tpos\n", "ID\tsentiment\n1\tpos\n2\tneg\n"),
        ("id,y\n1,-1.0\n", "id,y\n1,1.0\n2,-1.0\n"),
        ("id,y\n1,+\n", "id,y\n1,+\n2,-\n"),
        ("1,GOOD\n2,GOOD\n3,GOOD\n", "1,GOOD\n2,BAD\n"),
        ("id;y\n1;0\n2;0\n", "id;y\n1;1\n2;0\n"),
        ("Label,Id\nPositive,a\nPositive,b\nPositive,c\n", "Label,Id\nPositive,1\nNegative,2\n"),
    ],
)
def test_like_a_sample_submission(cli, trained, sample, expected):
    Path("sample.csv").write_text(sample)
    arguments = ("predict", "-", "--like", "sample.csv", "--workspace", trained)
    assert cli(*arguments, stdin=f"{GOOD}\n{BAD}".encode()).out == expected


@pytest.mark.parametrize("label", ["1", "fresh", "0.5"])
def test_a_sample_whose_spelling_is_unclear(cli, trained, label):
    Path("sample.csv").write_text(f"id,y\n1,{label}\n")
    arguments = ("predict", "-", "--like", "sample.csv", "--workspace", trained)
    assert "--positive and --negative" in cli(*arguments, stdin=b"dull", status=1).err
    out = cli(*arguments, "--positive", label, "--negative", "Rotten", stdin=BAD.encode()).out
    assert out == "id,y\n1,Rotten\n"


def test_a_sample_with_the_corpus_own_labels(cli):
    rows = [(i, text, 2 if y == "pos" else 1) for i, text, y in toy_reviews()]
    cli("train", "unigrams", "--corpus", write_table(Path("a.csv"), rows), "--positive", 2)
    Path("sample.csv").write_text("id,y\n1,1\n")
    out = cli("predict", "-", "--like", "sample.csv", stdin=f"{GOOD}\n{BAD}".encode()).out
    assert out == "id,y\n1,2\n2,1\n"


@pytest.mark.parametrize(
    "lines",
    [
        ["Great acting, class", "I hate it, so sad"],
        ["good film", "bad film", "good plot", "bad plot"],
        ["1 star, and dull", "5 stars, and superb", "1 star, and lame", "5 stars, and great"],
        ["superb, thanks", "dull, thanks", "great, thanks", "lame, thanks"],
        ["review", '"dull', 'plot"'],
    ],
)
def test_lines_that_only_look_like_a_table(predict, trained, lines):
    Path("a.txt").write_text("\n".join(lines))
    scores = harness.load_model(trained / "results/models/optimized.npz").score(lines)
    for rows in (predict("a.txt", "--lines"), predict("-", stdin="\n".join(lines).encode())):
        assert [float(row[2]) for row in rows[1:]] == pytest.approx(scores)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", f'Kritik\n"{GOOD}"\n"{BAD}"\n', "--header or --no-header"),
        ("a.csv", f'Spring export\n\ntext\n"{GOOD}"\n', "row 3 of a.csv is a header"),
        ("a.csv", "Kritik, Kunde\nwar gut, Frau A\nwar schlecht, Herr B\n", "--separator ','"),
        ("a.txt", "pos a\nneg b\npos c\nneg d\n", "--separator space, or --lines"),
        ("test.dat", "# toy\n+1 1:1 7:0.5 # a\n-1 2:1\n", "SVMlight's format"),
        ("a.txt", "<reviews><review>a</review></reviews>", "markup"),
    ],
)
def test_what_predict_asks_about_or_refuses(cli, trained, name, content, message):
    Path(name).write_text(content)
    assert message in cli("predict", name, "--workspace", trained, status=1).err


def test_it_says_what_it_read_and_which_texts_it_knows_nothing_of(cli, trained):
    Path("a.csv").write_text(f'id,text\na,"{GOOD}"\nb,qqq\nc,\n')
    said = cli("predict", "a.csv", "--workspace", trained).err
    assert said.index("texts in column 'text'") < said.index("Labelling")
    assert "1 of 3 texts had no feature that the model knows, so the label says nothing: b." in said


@pytest.mark.parametrize("form", ["in", "in.csv"])
def test_several_processes_give_the_same_rows_and_the_same_errors(
    predict, cli, trained, monkeypatch, form
):
    monkeypatch.setattr(processes, "_CHARACTERS_FOR_A_PROCESS", 1)
    write_files(Path("in"), {f"{name}.txt": text for name, text, _ in toy_reviews(10)})
    write_table(Path("in.csv"), toy_reviews(10))
    alone, shared = (predict(form, "--explain", "--jobs", jobs) for jobs in (1, 3))
    assert len(alone) == 21
    assert alone == shared
    write_files(Path("in"), {"z.txt": b"\0"})
    assert "z.txt" in cli("predict", "in", "--jobs", 3, "--workspace", trained, status=1).err


def test_the_explanation_adds_up_to_the_score(predict, trained):
    assert (
        "superb (+" in predict("-", "--explain", "--model", "unigrams", stdin=GOOD.encode())[1][3]
    )
    model = harness.load_model(trained / "results/models/optimized.npz")
    [reasons], (score, bias) = model.explain([GOOD], most=1000), model.score([GOOD, ""])
    assert sum(push for _, push in reasons) + bias == pytest.approx(score)


def test_a_model_file_needs_neither_workspace_nor_svmlight(cli, trained, monkeypatch):
    shutil.copy(trained / "results/models/unigrams.npz", "copy.npz")
    monkeypatch.setenv("SVMLIGHT_BIN", "nowhere")
    monkeypatch.setenv("HARNESS_CACHE", "empty")
    assert "1,neg," in cli("predict", "-", "--model", "copy.npz", stdin=BAD.encode()).out
    assert [path.name for path in Path().iterdir()] == ["copy.npz"]


def test_files_that_are_no_whole_model(trained):
    file = trained / "results/models/unigrams.npz"
    saved = arrays.read_npz(file)
    newer = arrays.from_json(arrays.to_json(saved["header"]) | {"format": 99})
    write_files(Path(), {"cut.npz": file.read_bytes()[:-99], "text.npz": "text"})
    Path("newer.npz").write_bytes(arrays.to_npz(saved | {"header": newer}))
    np.savez("pickled.npz", header=np.array([{}]))
    for name in ("cut", "text", "pickled", "newer"):
        with pytest.raises(
            harness.HarnessError, match="newer" if name == "newer" else "not a whole"
        ):
            harness.load_model(f"{name}.npz")


def test_the_api_takes_lists_of_strings(trained):
    model = harness.load_model(trained / "results/models/unigrams.npz")
    assert model.predict([GOOD, BAD]) == ["pos", "neg"]
    assert model.predict([]) == []
    for wrong in (GOOD, [GOOD, None]):
        with pytest.raises(harness.HarnessError):
            model.predict(wrong)


def test_no_control_character_reaches_the_terminal(cli):
    alarm = "\x1b]0;x\x07\x9b2j\u202e"
    rows = [(f"{i}{alarm}", f"{text} {y}{alarm}", y) for i, text, y in toy_reviews()]
    trained = cli("train", "unigrams", "--corpus", write_table(Path("a.csv"), rows))
    done = cli("predict", "a.csv", "--explain")
    assert "x  2j" in done.out
    assert not set("\x1b\x07\x9b\u202e") & set(done.out + done.err + trained.out + trained.err)
