"""What a workspace keeps, replaces and refuses, from one command to the next."""

import shlex
import shutil
from pathlib import Path

import pytest

import harness
from harness.defaults import DEFAULT_CLASSIFIERS
from tests.support import outputs, read_csv, toy_reviews, write_table


def classifiers():
    return {row["classifier"] for row in read_csv(Path("results/predictions.csv"))}


def test_runs_are_byte_identical_whatever_the_jobs_and_the_path(toy):
    odd = Path("-é ü $(x) 'q'", "a" * 150, "b" * 150)
    harness.run_all(corpus=toy, jobs=1, workspace="one")
    harness.run_all(corpus=toy, jobs=4, workspace=odd)
    assert outputs(Path("one")) == outputs(odd)


def test_the_reports_own_command_reproduces_the_run(cli, toy):
    cli("run-all", "unigrams:c=0.1/1", "nb", "--corpus", toy, "--split", "60/20/20", "--seed", 3)
    command = Path("results/report.md").read_text().split("```")[-2]
    shutil.copy(toy, ".")
    cli(*shlex.split(command)[3:], "--workspace", "again")
    file = "results/predictions.csv"
    assert Path("again", file).read_bytes() == Path(file).read_bytes()


def test_a_run_touches_only_its_own_classifiers(cli, toy, wrapped_svmlight):
    cli("train", "unigrams", "--corpus", toy)
    cli("train", "unigrams:c=0.1", "baseline")
    assert classifiers() == {"unigrams", "unigrams:c=0.1", "baseline"}
    before = outputs(Path())
    shutil.rmtree("features/unigrams")
    wrapped_svmlight("svm_learn", "exit 1")
    cli("train", "unigrams")
    assert outputs(Path()) == before


@pytest.mark.parametrize("other", [("--seed", 1), ("--split", "50/25/25"), ("--corpus", "b.csv")])
def test_other_data_needs_another_workspace_or_replace(cli, toy, other):
    write_table(Path("b.csv"), toy_reviews(seed=1))
    cli("train", "unigrams", "--corpus", toy)
    before = outputs(Path())
    message = cli("train", "bigrams", *other, status=1).err
    assert "--workspace" in message
    assert "--replace" in message
    assert outputs(Path()) == before
    cli("train", "bigrams", *other, "--replace")
    assert classifiers() == {"bigrams"}
    assert not [name for name in outputs(Path()) if "unigrams" in name]


def test_a_moved_corpus_or_a_spelled_out_default_is_no_change(cli, toy):
    cli("train", "unigrams", "--corpus", toy)
    cli("train", "bigrams", "--corpus", shutil.copy(toy, "moved.csv"), "--split", "80/10/10")
    assert classifiers() == {"unigrams", "bigrams"}


def test_results_of_a_changed_corpus_are_stale_and_never_mixed(cli):
    corpus = write_table(Path("a.csv"), toy_reviews())
    cli("train", "unigrams", "bigrams", "--corpus", corpus)
    write_table(corpus, toy_reviews(seed=1))
    assert "Stale" in cli("run-all", "unigrams").err
    assert classifiers() == {"unigrams"}
    assert "`bigrams` is stale" in Path("results/report.md").read_text()
    assert not Path("features/bigrams").exists()
    assert "bigrams is stale" in cli("predict", "-", "--model", "bigrams", stdin=b"good").err


def test_a_changed_test_set_leaves_no_old_test_scores(cli, toy):
    test = write_table(Path("t.csv"), toy_reviews(5, seed=1))
    cli("train", "unigrams", "bigrams", "--corpus", toy, "--test", test)
    write_table(test, toy_reviews(5, seed=2))
    cli("run-all", "unigrams")
    rows = [row for row in read_csv(Path("results/predictions.csv")) if row["split"] == "test"]
    assert {(row["classifier"], row["id"][:2]) for row in rows} == {("unigrams", "r2")}
    assert "pending** for bigrams" in Path("results/report.md").read_text()


def test_a_test_set_without_labels_gets_predictions_and_no_accuracy(toy):
    test = write_table(Path("t.csv"), [(i, text, "") for i, text, _ in toy_reviews(5, seed=1)])
    assert "test" not in harness.run_all("unigrams", corpus=toy, test=test)["accuracy"]
    rows = [row for row in read_csv(Path("results/predictions.csv")) if row["split"] == "test"]
    assert [row["label"] for row in rows] == [""] * 10
    assert {row["predicted"] for row in rows} == {"pos", "neg"}


def test_a_set_without_features_is_skipped_and_the_rest_run(cli):
    rows = [
        (f"the {word} {n}", y) for n in range(10) for word, y in (("cat", "pos"), ("dog", "neg"))
    ]
    done = cli("run-all", "--corpus", write_table(Path("a.csv"), rows, header=None))
    assert "Skipped adjectives: no adjective occurs 4 times" in done.err
    assert classifiers() == {"baseline", "unigrams", "bigrams", "unigrams_pos", "optimized"}


def test_a_folder_with_a_corpus_name_is_the_users_own(cli):
    write_table(Path("polarity/a.csv"), toy_reviews())
    assert "train: 32 positive" in cli("features", "unigrams", "--corpus", "polarity").err


def test_the_workspace_may_be_the_corpus_folder(cli):
    write_table(Path("a.csv"), toy_reviews())
    first = cli("run-all", "unigrams", "--corpus", ".").out
    assert cli("run-all", "unigrams").out == first


def test_report_needs_only_results_and_keeps_the_users_writing(cli, toy, monkeypatch):
    cli("run-all", "unigrams", "baseline", "--corpus", toy, "--workspace", "w")
    shutil.copytree("w/results", "results")
    shutil.rmtree("results/tables")
    monkeypatch.setenv("SVMLIGHT_BIN", "nowhere")
    assert r"\begin{tabular}" in cli("report", "--format", "latex_raw").out
    assert outputs(Path()).items() <= outputs(Path("w")).items()
    assert Path("results/tables/accuracy.csv").exists()
    Path("notes.md").write_text("## Discussion\n\nOur *own* words.")
    Path("results/report.md").write_text("edited by hand")
    cli("report")
    assert "Our <em>own</em> words." in Path("results/report.html").read_text()
    assert Path("results/report.edited-1.md").read_text() == "edited by hand"


def test_run_all_with_a_late_test_set_runs_the_usual_classifiers_too(cli, toy):
    cli("train", "nb", "--corpus", toy, "--split", "90/10/0")
    cli("run-all", "--test", write_table(Path("t.csv"), toy_reviews(5, seed=1)))
    rows = read_csv(Path("results/predictions.csv"))
    assert {r["classifier"] for r in rows if r["split"] == "test"} == {"nb", *DEFAULT_CLASSIFIERS}


def test_a_report_on_a_model_that_has_learned_nothing(cli):
    texts = [f"the film is good and bad, number {n % 5} of {n}" for n in range(40)]
    corpus = write_table(
        Path("a.csv"), [(t, y) for t in texts for y in ("pos", "neg")], header=None
    )
    cli("run-all", "--corpus", corpus)
    assert "All its weights are zero" in Path("results/report.md").read_text()
