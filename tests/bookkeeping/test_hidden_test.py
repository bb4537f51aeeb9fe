"""--hide-test, --show-test and `remove`."""

import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support import outputs, read_csv, toy_reviews, write_table


def reviews_in_test():
    ids = {line.split()[0] for line in Path("splits/test.tsv").read_text().splitlines()}
    assert ids
    return [row for row in toy_reviews(100) if row[0] in ids]


def assert_no_trace(reviews):
    """No output, and nothing in the bundle, has the id or the text of one of these reviews."""
    files = outputs(Path())
    if files.pop("results/bundle.zip", None):
        with zipfile.ZipFile("results/bundle.zip") as bundle:
            packed = [name for name in bundle.namelist() if not name.startswith("source/")]
            files |= {f"packed {name}": bundle.read(name) for name in packed}
    for name, data in files.items():
        content = data.decode(errors="replace")
        assert not {row[0] for row in reviews} & set(re.findall(r"r\d+-\d+", content)), name
        texts = [form for _, text, _ in reviews for form in (text, json.dumps(text))]
        assert not [text for text in texts if text in content], name
        assert "test" not in name


def since_shown(cli):
    """What the main report says was added, changed or removed after the test was shown."""
    cli("report")
    report = Path("results/report.md").read_text()
    found = dict(re.findall(r"\*\*(\w+) after the test was shown:\*\* (.*)\.", report))
    assert bool(found) != ("No classifier was added or changed after" in report)
    return found


HIDING = [
    ["run-all", "unigrams"],
    ["cv", "nb", "--folds", 2],
    ["curve", "nb", "--seeds", 1],
    ["features"],
    ["stats"],
]


@pytest.mark.parametrize("hiding", HIDING)
@pytest.mark.parametrize("split", ["80/10/10", "80/0/20"])
def test_no_output_has_a_trace_of_a_hidden_test(cli, toy, hiding, split):
    shown = cli("run-all", "unigrams", "baseline", "--corpus", toy, "--split", split).out
    hidden = reviews_in_test()
    cli("cv", "unigrams", "--folds", 2)
    cli("evaluate", write_table(Path("copy.csv"), hidden))
    cli("bundle")
    cli(*hiding, "--hide-test")
    assert_no_trace(hidden)
    for command in (["train", "baseline"], ["cv", "nb", "--folds", 2], ["stats"], ["report"]):
        assert "test" not in cli(*command).out
    cli("bundle")
    assert_no_trace(hidden)
    assert "The test is hidden" in Path("results/report.md").read_text()
    for page in ("results/report.md", "results/cv/report.md"):
        assert re.search("python -m harness .* --hide-test", Path(page).read_text())
    assert len(read_csv(Path("results/cv/predictions.csv"))) == 200 - len(hidden)
    assert cli("train", "--show-test").out == shown
    cli("report")
    assert Path("results/cv/report.md").exists()


def test_the_command_of_hidden_folds_repeats_them(cli, toy):
    cli("train", "nb", "--corpus", toy, "--split", "70/0/30")
    cli("cv", "nb", "--folds", 2, "--hide-test")
    shutil.copy(toy, ".")
    command = Path("results/cv/report.md").read_text().split("```")[-2]
    cli(*shlex.split(command)[3:], "--workspace", "again")
    file = "results/cv/predictions.csv"
    assert Path("again", file).read_text() == Path(file).read_text()


def test_no_other_study_scores_a_hidden_test(cli, toy):
    hidden, books = toy_reviews(10, seed=1), toy_reviews(10, seed=2)
    test = write_table(Path("t.csv"), hidden)
    cli("train", "unigrams", "--corpus", toy, "--test", test, "--hide-test")
    copy = write_table(Path("u.csv"), [(i, text.upper(), y) for i, text, y in hidden])
    for command in (["evaluate", test], ["evaluate", copy], ["replicate", "--corpus", test]):
        done = cli(*command, status=1)
        assert "20 of the 20 reviews" in done.err and not done.out
    mixed = write_table(Path("books.csv"), books + hidden[:5])
    assert "Left out 5 reviews of the hidden test" in cli("evaluate", mixed).err
    assert_no_trace(hidden)
    test.rename("moved.csv")
    assert "hidden and cannot be read" in cli("evaluate", "moved.csv", status=1).err


def test_showing_it_with_one_classifier_accuses_no_other(cli, toy):
    cli("run-all", "unigrams", "nb", "--corpus", toy, "--hide-test")
    cli("train", "nb", "--show-test")
    cli("train", "unigrams")
    assert since_shown(cli) == {}


@pytest.mark.parametrize("showing", HIDING[1:])
def test_any_command_can_show_it(cli, toy, showing):
    cli("run-all", "unigrams", "nb", "--corpus", toy, "--hide-test")
    cli(*showing, "--show-test")
    assert since_shown(cli) == {}
    report = Path("results/report.md").read_text()
    assert "`train --show-test` scores it" in report and "--hide-test" not in report
    cli("train", "me")
    assert since_shown(cli) == {"Added": "me"}


@pytest.mark.parametrize("first", [["cv", "nb", "--folds", 2], ["evaluate", "t.csv"]])
def test_a_study_that_scored_its_reviews_before_it_was_hidden_has_shown_it(cli, toy, first):
    test = write_table(Path("t.csv"), toy_reviews(10, seed=1))
    cli("train", "nb", "--corpus", toy, "--split", "90/10/0")
    cli(*first)
    data = ["--test", test] if first[0] == "evaluate" else ["--split", "80/10/10", "--replace"]
    cli("train", "nb", "me", *data, "--hide-test")
    cli("train", "--show-test")
    assert since_shown(cli) == {"Added": "me"}
    assert f"first shown by `{first[0]}`" in Path("results/report.md").read_text()


def test_an_edit_before_it_is_shown_is_no_later_change(cli, toy):
    Path("words.tsv").write_text("superb\t1\n")
    cli("train", "lexicon:words=words.tsv", "nb", "--corpus", toy, "--hide-test")
    Path("words.tsv").write_text("superb\t1\ndull\t-1\n")
    cli("train", "nb", "--show-test")
    cli("train", "lexicon:words=words.tsv")
    assert since_shown(cli) == {}


def test_the_report_says_what_came_after_the_test_was_shown(cli, toy, wrapped_svmlight):
    Path("experiments.toml").write_text("x.features = ['unigrams']\ny.features = ['adjectives']")
    cli("train", "x", "y", "bigrams", "--corpus", toy, "--hide-test")
    wrapped_svmlight("svm_learn", "exit 1")
    cli("train", "--show-test")
    wrapped_svmlight("svm_learn", 'exec "$real" "$@"')
    Path("experiments.toml").write_text("x.features = ['bigrams']\ny.features = ['adjectives']")
    cli("train", "x", "y", "nb", "--hide-test")
    cli("remove", "bigrams")
    cli("train", "--show-test")
    cli("report")
    report = Path("results/report.md").read_text()
    for line in ("Added after the test was shown:** nb.", "Changed after the test was shown:** x."):
        assert line in report
    assert "Removed after the test was shown:** bigrams." in report


def test_remove(cli, toy):
    cli("run-all", "unigrams", "bigrams", "--corpus", toy)
    cli("cv", "unigrams", "bigrams", "--folds", 2)
    cli("features", "adjectives")
    assert "It has: unigrams, bigrams, adjectives" in cli("remove", "bigrams", "nb", status=2).err
    cli("remove", "bigrams", "adjectives")
    assert "bigrams" not in cli("report").out
    assert not [name for name in outputs(Path()) if "bigrams" in name or "adjectives" in name]
    assert "run-all unigrams --corpus" in Path("results/report.md").read_text()
