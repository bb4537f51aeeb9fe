"""What was stored in format 3 must open in every later version, and give what it gave then."""

import shutil
from pathlib import Path

import pytest

from tests.support import read_csv

STORED = Path(__file__).with_name("format-3")


@pytest.mark.parametrize("gone", [[], ["toy.csv", "books.csv"]])
def test_a_workspace_with_groups_and_reading_flags_gives_the_same_tables(cli, gone):
    shutil.copytree(STORED, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns(*gone))
    tables = list(Path().glob("results/**/tables/*.csv"))
    for table in tables:
        table.unlink()
    assert "Stale" not in cli("report").err
    for table in tables:  # a later version may add columns
        before = read_csv(STORED / table)
        was_left_empty = table.stem == "significance" and not before  # for want of unigrams
        for old, new in zip(before, read_csv(table), strict=not was_left_empty):
            assert old.items() <= new.items(), table
    report = Path("results/report.md").read_text()
    assert "--text-column title --text-column text --group-column film --where lang=en" in report
    assert "**Added after the test was shown:** nb.\n" in report


def test_a_run_adds_to_that_workspace_and_loses_nothing(cli):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    Path("toy.csv").write_text(Path("toy.csv").read_text() + "\n")  # so the reviews are compared
    before = read_csv(Path("results/predictions.csv"))
    assert "Stale" not in cli("train", "bigrams").err + cli("report").err
    assert read_csv(Path("results/predictions.csv"))[: len(before)] == before
