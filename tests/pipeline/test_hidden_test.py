"""--hide-test, --show-test and `remove`."""

from pathlib import Path

import pytest

from tests.support import outputs, read_csv


def ids_in_test():
    return [line.split()[0] for line in Path("splits/test.tsv").read_text().splitlines()]


@pytest.mark.parametrize(
    "hiding", [["run-all", "unigrams"], ["cv", "nb", "--folds", 2], ["features"]]
)
def test_no_output_has_a_trace_of_a_hidden_test(cli, toy, hiding):
    shown = cli("run-all", "unigrams", "baseline", "--corpus", toy).out
    hidden_ids = ids_in_test()
    cli(*hiding, "--hide-test")
    for command in (["train", "baseline"], ["cv", "nb", "--folds", 2], ["stats"], ["report"]):
        assert "test" not in cli(*command).out
    for name, data in outputs(Path()).items():
        assert not [i for i in hidden_ids if f"{i}," in data.decode(errors="replace")], name
        assert "test" not in name
    assert "The test is hidden" in Path("results/report.md").read_text()
    assert len(read_csv(Path("results/cv/predictions.csv"))) == 180
    assert cli("train", "--show-test").out == shown
    assert "Stale" not in cli("report").err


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
