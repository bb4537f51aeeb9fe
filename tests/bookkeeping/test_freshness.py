"""No command shows or packs a result whose inputs have changed, and none drops a current one."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest

from harness.features.sets import listed
from tests.support import outputs, read_csv, toy_reviews, write_files, write_table

EVERY_FOLDER = (["run-all", "unigrams"], ["cv", "unigrams", "--folds", 2], ["stats"], ["bundle"])


def save_as_folders(rows):
    return write_files(Path("reviews"), {f"{y}/{n}.txt": t for n, (_, t, y) in enumerate(rows)})


def save_as_table(rows):
    return write_table(Path("reviews.csv"), rows)


@pytest.fixture
def fill(cli):
    def fill(corpus):
        cli("features", "bigrams", "--corpus", corpus)
        for command in EVERY_FOLDER:
            cli(*command)

    return fill


def bundled(cli):
    with zipfile.ZipFile(cli("bundle").out.strip()) as archive:
        return {name for name in archive.namelist() if not name.startswith("source/")}


@pytest.mark.parametrize("command", [["train", "nb"], ["cv", "nb", "--folds", 2], ["stats"]])
def test_replace_leaves_nothing_of_the_old_corpus(cli, fill, toy, command):
    fill(toy)
    other = save_as_table(toy_reviews(seed=1))
    cli(*command, "--corpus", other, status=1)
    cli(*command, "--corpus", other, "--replace")
    left = outputs(Path())
    for file in Path().glob("*/.written.json"):
        left.pop(file.as_posix())
    for folder in ("results", "features", "splits"):
        shutil.rmtree(folder)
    cli(*command, "--corpus", other)
    assert left == {n: data for n, data in outputs(Path()).items() if ".written" not in n}


def test_another_split_leaves_the_folds_and_the_statistics(cli, fill, toy):
    fill(toy)
    cli("train", "nb", "--split", "50/25/25", "--replace")
    assert {"results/cv/report.html", "results/stats/corpus.csv"} < bundled(cli)


@pytest.mark.parametrize("save", [save_as_table, save_as_folders])
@pytest.mark.parametrize("command", ["report", "bundle"])
def test_a_corpus_that_was_edited_in_place(cli, fill, save, command):
    fill(save(toy_reviews()))
    before = cli("report").out
    save(toy_reviews(seed=1))
    assert "Stale" in cli("inspect", "unigrams").err
    done = cli(command, status=1)
    assert "Stale in results/cv/" in done.err
    assert not done.out
    assert not [name for name in outputs(Path()) if name.endswith((".html", ".svg", ".zip"))]
    save(toy_reviews())
    assert cli("report").out == before


def test_a_run_on_the_edited_corpus_withdraws_the_other_folders_for_good(cli, fill):
    fill(save_as_table(toy_reviews()))
    corpus = save_as_table(toy_reviews(seed=1))
    assert "Stale in results/," in cli("cv", "nb", "--folds", 2).err
    corpus.unlink()
    assert {name for name in bundled(cli) if not name.startswith("results/cv/")} == {"CONTENTS.txt"}
    assert not read_csv(Path("results/predictions.csv"))


def test_the_same_reviews_saved_anew_or_gone_are_no_change(cli, fill):
    corpus = save_as_table(toy_reviews())
    fill(corpus)
    before = cli("report").out, bundled(cli)
    write_table(corpus, toy_reviews(), delimiter=";")
    assert (cli("report").out, bundled(cli)) == before
    corpus.unlink()
    assert (cli("report").out, bundled(cli)) == before


@pytest.mark.parametrize("command", EVERY_FOLDER[:3])
def test_a_moved_corpus_is_accepted_whatever_was_run(cli, command):
    cli(*command, "--corpus", save_as_folders(toy_reviews()))
    assert "Stale" not in cli(*command, "--corpus", Path("reviews").rename("moved")).err


def test_a_workspace_moves_with_its_corpus(cli):
    cli(
        "train",
        "unigrams",
        "--corpus",
        write_table(Path("a/r.csv"), toy_reviews()),
        "--workspace",
        "a",
    )
    assert "unigrams" in cli("train", "bigrams", "--workspace", Path("a").rename("b")).out


def test_an_edited_test_set_costs_only_the_test_scores(cli, toy):
    cli("run-all", "unigrams", "--corpus", toy, "--test", save_as_table(toy_reviews(5, seed=1)))
    save_as_table(toy_reviews(5, seed=2))
    assert "test set has changed" in cli("report").err
    [row] = read_csv(Path("results/tables/accuracy.csv"))
    assert "validation" in row
    assert "test" not in row


@pytest.mark.parametrize("name", ["lexicon:words=words.tsv", "baseline"])
@pytest.mark.parametrize("command", [["report"], ["train", "nb"]])
def test_an_edited_word_list(cli, toy, monkeypatch, name, command):
    words = write_files(Path(), {"words.tsv": "superb\t1\ndull\t-1\n"}) / "words.tsv"
    monkeypatch.setattr(listed, "BASELINE_WORDS", words.absolute())
    cli("run-all", name, "nb", "--corpus", toy)
    words.write_text("superb\t-1\ndull\t1\n")
    done = cli(*command)
    assert f"{name} (words.tsv has changed)" in done.err
    assert name not in done.out
    assert "is stale" in cli("predict", "-", "--model", name, stdin=b"superb").err
    cli("train", name)
    assert "1,neg," in cli("predict", "-", "--model", name, stdin=b"superb").out


def test_the_packages_own_word_list_is_recorded_apart_from_where_it_is_installed(cli, toy):
    cli("train", "baseline", "--corpus", toy)
    assert (
        '"<harness>/features/resources/baseline_words.tsv"' in Path("results/run.json").read_text()
    )


def rewrite_predictions(change):
    file = Path("results/predictions.csv")
    header, *rows = csv.reader(file.read_text().splitlines())
    write_table(file, change(rows), header)


def test_predictions_that_a_spreadsheet_has_sorted_give_the_same_report(cli, toy):
    cli("run-all", "unigrams", "logistic", "baseline", "--corpus", toy)
    before = outputs(Path())
    rewrite_predictions(lambda rows: sorted(rows, key=lambda row: float(row[4])))
    rewrite_predictions(lambda rows: [[*r[:4], f"{float(r[4]):.9E}", r[5]] for r in rows])
    cli("report")
    assert {n for n, data in outputs(Path()).items() if data != before[n]} == {
        "results/predictions.csv"
    }


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [r for r in rows if r[0] != "baseline" or r[3] == r[5]],
        lambda rows: [[*r[:5], r[3]] if r[0] == "baseline" else r for r in rows],
        lambda rows: [*rows, rows[0]],
        lambda rows: [rows[0][:3], *rows[1:]],
    ],
)
def test_edited_predictions_are_named_and_left_out(cli, toy, change):
    before = cli("run-all", "baseline", "unigrams", "--corpus", toy).out
    rewrite_predictions(change)
    done = cli("report")
    assert "baseline (its rows in predictions.csv were edited" in done.err
    assert "baseline" not in done.out
    assert "unigrams" in done.out
    assert cli("run-all", "baseline").out == before


@pytest.mark.parametrize("name", ["run.json", "details.json", "reviews.json", "predictions.csv"])
def test_a_deleted_file_is_made_again(cli, toy, name):
    cli("run-all", "unigrams", "--corpus", toy)
    before = outputs(Path())
    Path("results", name).unlink()
    cli("report", status=1)
    cli("run-all", "unigrams")
    assert outputs(Path()) == before


@pytest.mark.parametrize("save", [save_as_table, save_as_folders])
@pytest.mark.parametrize("model", ["unigrams", "results/models/unigrams.npz"])
def test_predict_warns_once_the_labels_are_corrected(cli, save, model):
    rows = toy_reviews()
    cli("train", "unigrams", "--corpus", save(rows))
    assert "stale" not in cli("predict", "-", "--model", model, stdin=b"dull").err
    shutil.rmtree("reviews", ignore_errors=True)
    save([(*rows[0][:2], "neg"), *rows[1:]])
    assert "unigrams is stale" in cli("predict", "-", "--model", model, stdin=b"dull").err


@pytest.mark.parametrize(
    "arguments",
    [
        ["svm", "--corpus", "features/unigrams/train.dat"],
        ["svm", "--corpus", "features/unigrams"],
        ["svm", "--corpus", "copy.dat", "--test", "features/unigrams/test.dat"],
        ["unigrams:stop_words=splits/train.tsv", "--seed", 1],
    ],
)
def test_a_run_never_deletes_its_own_input(cli, arguments):
    rows = [(name, text, 1 if label == "pos" else -1) for name, text, label in toy_reviews()]
    cli("train", "unigrams", "--corpus", save_as_table(rows))
    shutil.copy("features/unigrams/train.dat", "copy.dat")
    before = outputs(Path())
    done = cli("run-all", *arguments, "--replace", status=1)
    assert outputs(Path()) == before
    assert "is an input of this run" in done.err


def test_the_reports_command_names_no_stale_classifier(cli, toy):
    Path("experiments.toml").write_text("x.features = ['bigrams']")
    cli("run-all", "unigrams", "x", "--corpus", toy)
    Path("experiments.toml").write_text("y.features = ['bigrams']")
    cli("report")
    assert "harness run-all unigrams --corpus" in Path("results/report.md").read_text()
