"""A test score is not flattered by reviews that the models have seen."""

from pathlib import Path

import pytest

from tests.support import toy_reviews, write_table

SEEN, UNSEEN = toy_reviews(100), toy_reviews(10, seed=1)


def test_the_training_file_is_no_test_set(cli, toy):
    done = cli("run-all", "unigrams", "--corpus", toy, "--test", toy, status=1)
    assert "200 of the 200 test reviews are also in training or validation" in done.err
    assert not done.out


def test_nor_is_the_validation_split(cli, toy):
    cli("train", "unigrams", "--corpus", toy, "--split", "90/10/0")
    ids = {line.split()[0] for line in Path("splits/validation.tsv").read_text().splitlines()}
    test = write_table(Path("t.csv"), [row for row in SEEN if row[0] in ids])
    assert "20 of the 20 test reviews" in cli("train", "--test", test, status=1).err


@pytest.mark.parametrize("copy", [str, str.upper, lambda text: text.replace(",", " ,") + "<br />"])
def test_half_is_stated_and_more_stops(cli, toy, copy):
    copies = [(name, copy(text), label) for name, text, label in SEEN]
    command = ("run-all", "unigrams", "--corpus", toy, "--test", "t.csv")
    write_table(Path("t.csv"), UNSEEN + copies[:21])
    cli(*command, status=1)
    write_table(Path("t.csv"), UNSEEN + copies[:20])
    assert "20 of the 40 test reviews are also in" in cli(*command).err
    summary = Path("results/report.md").read_text().split("\n\n")[1]
    assert "20 of those reviews are also in training or validation" in summary
