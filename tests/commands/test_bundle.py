"""A bundle holds what its reader needs, and nothing private."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

import harness
from tests.support import read_csv, toy_reviews, write_files, write_table


def bundle(cli, *arguments):
    with zipfile.ZipFile(cli("bundle", *arguments).out.strip()) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_its_contents(cli, toy):
    cli("train", "--corpus", toy)
    files = bundle(cli)
    assert [name for name in files if name.endswith(".dat")] == ["features/unigrams/train.dat"]
    assert {"results/report.html", "source/harness/features/sets/paper.py", "source/Makefile"} < {
        *files
    }
    assert not [n for n in files if any(w in n for w in ("svm_learn", "reviews.json", ".model"))]
    assert all(name in files["CONTENTS.txt"].decode() for name in list(files)[1:])


def test_added_files_and_no_feature_file(cli, toy, tmp_path):
    write_files(Path(), {"essay.pdf": "mine", "code/a/b.py": "pass", "far/data.zip": "as it is"})
    cli("train", "nb", "--corpus", toy)
    files = bundle(cli, "--add", "essay.pdf", "--add", "code", "--add", tmp_path / "far/data.zip")
    assert [files[n] for n in ("essay.pdf", "code/a/b.py", "data.zip")] == [
        b"mine",
        b"pass",
        b"as it is",
    ]
    assert "no such file" in cli("bundle", "--add", "nowhere", status=2).err


def test_no_absolute_path_and_its_command_runs_where_it_is_unpacked(
    cli, toy, tmp_path, monkeypatch
):
    lists = {"secret/a/w.tsv": "superb\t1", "secret/b/w.tsv": "dull\t-1", "own/x.tsv": "lame\t-1"}
    write_files(Path(), lists | {"packed/y.tsv": "great\t1"})
    archive = shutil.make_archive("secret/lists", "zip", "packed")
    paths = [tmp_path / "secret/a/w.tsv", "../secret/b/w.tsv", "../own/x.tsv", f"{archive}/y.tsv"]
    names = [f"lexicon:words={path}" for path in paths]
    test = write_table(tmp_path / "secret" / "t.csv", toy_reviews(5, seed=1))
    Path("workspace").mkdir()
    monkeypatch.chdir("workspace")
    tables = harness.run_all(names, corpus=toy, test=test)
    assert list(tables["accuracy"].classifier) == names
    cli("cv", names[0], "--folds", 2)
    cli("stats")
    files = bundle(cli)
    for name, data in files.items():
        for private in ("secret", tmp_path.name, str(toy.parent)):
            assert private not in name + data.decode(errors="replace"), name
    monkeypatch.chdir(write_files(tmp_path / "unpacked", files))
    shutil.copy(toy, ".")
    shutil.copy(test, ".")
    cli(*shlex.split(files["results/report.md"].decode().split("```")[-2])[3:], "--workspace", "w")
    assert (
        Path("w/results/tables/accuracy.csv").read_bytes() == files["results/tables/accuracy.csv"]
    )


@pytest.mark.parametrize(
    ("column", "value", "flags", "first_id"),
    [
        ("contact", "person{}@example.org", [], "1"),
        ("contact", "person{}@example.org", ["--id-column", "contact"], "person0@example.org"),
        ("review_id", "R{}", [], "R0"),
        ("entry", "70{}", [], "700"),
    ],
)
def test_where_ids_come_from(cli, column, value, flags, first_id):
    rows = [(value.format(n), text, y) for n, (_, text, y) in enumerate(toy_reviews())]
    corpus = write_table(Path("a.csv"), rows, header=(column, "text", "label"))
    cli("train", "unigrams", "baseline", "--corpus", corpus, "--split", "100/0/0", *flags)
    assert read_csv(Path("results/predictions.csv"))[0]["id"] == first_id
    is_leaked = any(b"@example.org" in data for data in bundle(cli).values())
    assert is_leaked == bool(flags)
    echoed = cli("predict", corpus, "--model", "unigrams").out.splitlines()[1]
    assert echoed.startswith(f"{value.format(0)},")


def test_the_whole_workspace_can_be_added(cli):
    corpus = write_table(Path("a.csv"), toy_reviews())
    cli("run-all", "unigrams", "--corpus", corpus)
    without = bundle(cli)
    tooling = [".env", "venv/pyvenv.cfg", "venv/lib/x.py", "bin/svm_learn", "__pycache__/a.pyc"]
    write_files(Path(), dict.fromkeys(["essay.md", "results/mine.txt", *tooling], "mine"))
    assert bundle(cli, "--add", ".").keys() - without.keys() == {"essay.md", "results/mine.txt"}
    assert "Left out 1 file of the corpus: a.csv" in cli("bundle", "--add", ".").err
    assert "a.csv" in bundle(cli, "--add", "a.csv")


@pytest.mark.parametrize("is_honest", [True, False])
def test_a_teacher_checks_the_figures_where_it_is_unzipped(cli, toy, monkeypatch, is_honest):
    cli("run-all", "unigrams", "nb", "--corpus", toy, "--hide-test")
    cli("cv", "nb", "--folds", 2)
    files = bundle(cli)
    if not is_honest:
        table = files["results/tables/accuracy.csv"].decode()
        files["results/tables/accuracy.csv"] = re.sub(r"(unigrams,+)[\d.]+", r"\g<1>99.9", table)
    monkeypatch.chdir(write_files(Path("unzipped").absolute(), files))
    shutil.copy(toy, ".")
    hidden = write_table(Path("hidden.csv"), toy_reviews(10, seed=7))
    commands = [
        files[f"results/{folder}report.md"].decode().split("```")[-2].strip()
        for folder in ("", "cv/")
    ]
    for arguments in (["report"], ["evaluate", hidden]):
        said = cli(*arguments, status=1).err
        assert "unzipped bundle" in said and commands[0] in said and "edited" not in said
    said = cli(*shlex.split(commands[0])[3:]).err
    assert ("reproduces the figures in 2 rows" in said) == is_honest
    assert ("unigrams, validation: 99.9 handed in" in said) != is_honest
    assert Path("handed-in/results/report.html").read_bytes() == files["results/report.html"]
    assert "reproduces the figures in 1 row of" in cli(*shlex.split(commands[1])[3:]).err
    assert re.search(r"unigrams +\d", cli("evaluate", hidden).out)
