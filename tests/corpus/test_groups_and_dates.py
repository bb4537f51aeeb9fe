"""--group-column and --time-column."""

import random
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import harness
from harness.corpus.dataset import Dataset
from harness.corpus.dates import parse_dates
from harness.execution.search import plan_search
from harness.options import DataOptions
from harness.report.statistics import clustered_wilson, mcnemar, sign_flip_test
from harness.studies.cross_validation import CrossValidation
from tests.support import invented_texts, read_csv, toy_reviews, write_table

HEADER = ("id", "text", "label", "extra")


def by_product(products=60, each=8):
    """Each product has a random label, and a name that all its reviews mention."""
    chance, texts = random.Random(0), iter(invented_texts(products * each))
    rows = []
    for product in range(products):
        label = chance.choice(["pos", "neg"])
        rows += [
            (f"{product}-{n}", f"{next(texts)} item{product} make{product}", label, f"p{product}")
            for n in range(each)
        ]
    return write_table(Path("a.csv"), rows, HEADER)


def test_rows_are_optimistic_and_groups_give_chance(cli):
    by_row = harness.cross_validate("nb", folds=4, corpus=by_product(), workspace="rows")
    by_group = harness.cross_validate("nb", folds=4, corpus="a.csv", group_column="extra")
    [row], [group] = by_row["accuracy"].itertuples(), by_group["accuracy"].itertuples()
    assert row.all_folds > 90 and 40 < group.all_folds < 60
    assert "holds for new rows" in Path("rows/results/cv/report.md").read_text()
    assert "Stale" not in cli("report").err
    report = Path("results/cv/report.md").read_text()
    assert "holds for new groups" in report and "--group-column extra" in report
    rows = pd.read_csv("results/cv/predictions.csv")
    assert (rows.groupby("group").split.nunique() == 1).all()
    low, high = clustered_wilson(
        (rows.label == rows.predicted).to_numpy(), rows.group.factorize()[0]
    )
    assert (group.all_folds_low, group.all_folds_high) == pytest.approx(
        (100 * low, 100 * high), abs=0.01
    )


@pytest.mark.parametrize("products", [3, 5, 60])
def test_every_split_and_held_out_sample_has_whole_groups(products):
    options = DataOptions(corpus=str(by_product(products)), group_column="extra")
    parts = Dataset(options).split.parts
    groups = [set(part.metadata["group"]) for part in parts.values()]
    assert len(groups) == 3 and sum(map(len, groups)) == products
    for training, held in plan_search(parts["train"], None, 0).rounds:
        assert not set(training.metadata["group"]) & set(held.metadata["group"])


def test_too_few_groups(cli):
    flags = ("nb", "--corpus", by_product(6, each=12), "--group-column", "extra")
    assert "allow only 6 folds" in cli("cv", *flags, status=1).err
    write_table(Path("a.csv"), [(*row, "one") for row in toy_reviews()], HEADER)
    assert "too few groups" in cli("train", *flags, status=1).err


def test_a_stock_phrase_does_not_join_all_groups():
    rows = [tuple(row.values()) for row in read_csv(by_product(40))]
    rows += [(f"s{n}", "Thanks!", "pos", f"p{n}") for n in range(40)]
    options = DataOptions(
        corpus=str(write_table(Path("a.csv"), rows, HEADER)), group_column="extra"
    )
    sizes = [len(part) for part in Dataset(options).split.parts.values()]
    assert sizes == pytest.approx([288, 36, 36], abs=20)


def test_named_splits_that_share_groups_hold_only_for_rows(cli):
    for seed, name in enumerate(["train", "test"]):
        rows = [(*row, n % 3) for n, row in enumerate(toy_reviews(20, seed))]
        write_table(Path("in", f"{name}.csv"), rows, HEADER)
    said = cli("run-all", "nb", "--corpus", "in", "--group-column", "extra").err
    assert "3 groups of the test split also have rows in an earlier one" in said
    assert "holds for new rows" in Path("results/report.md").read_text()


def test_the_interval_covers_the_truth_for_correlated_groups():
    chance, groups, covered = np.random.default_rng(0), np.repeat(np.arange(25), 20), 0
    for _ in range(1000):
        low, high = clustered_wilson(chance.random(500) < chance.beta(3, 1, 25)[groups], groups)
        covered += low <= 0.75 <= high
    assert 930 <= covered <= 975


def test_the_paired_test_is_scipys_permutation_test_and_mcnemars_for_single_rows():
    leads = np.array([3, -1, 0, 4, 2, -2, 5, 1, 1])
    expected = stats.permutation_test([leads], np.sum, permutation_type="samples").pvalue
    assert sign_flip_test(leads) == pytest.approx(expected)
    for wins, losses in ((12, 4), (330, 280)):
        leads = np.repeat([1, -1, 0], [wins, losses, 5])
        assert sign_flip_test(leads) == pytest.approx(mcnemar(wins, losses), abs=0.005)


DAYS = [datetime(2020, 11, 20, 9, 5) + timedelta(days=9 * n, hours=n) for n in range(30)]


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%Y%m%d", "%s", "%s000"),
        *(
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%-m/%-d/%y %I:%M %p",
            "%d.%m.%Y",
            "%d.%m.%y, %H:%M",
            "%m %-d, %Y",
        ),
        *("%B %-d, %Y", "%-d %b %Y", "%d-%b-%y", "%a %b %d %H:%M:%S PDT %Y", "%Y年%-m月%-d日"),
        *("%a %b %d %H:%M:%S +0000 %Y", "%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%d %H:%M:%S -0800"),
    ],
)
def test_dates_as_people_save_them(form):
    assert (np.diff(parse_dates([day.strftime(form) for day in DAYS], None, str)) > 0).all()


def test_time_zones_count():
    times = parse_dates(["2021-03-04 12:00 +0100", "2021-03-04 07:00 EST"], None, str)
    assert times[1] - times[0] == 3600


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2021", "02/01/2021"], "0 has the date '01/02/2021'.*--date-order dmy or mdy"),
        (["21-03-04", "20-03-05"], "--date-order dmy or ymd"),
        (["13/02/2021", "14/02/2021", "02/13/2021"], "2 has the date '02/13/2021'"),
        (["2021-03-04", "yesterday"], "1 has the date 'yesterday'"),
        (["March 4", "April 5"], "0 has the date 'March 4'"),
        (["2021-03-04", ""], "1 has no date"),
    ],
)
def test_dates_that_stop_a_run(cells, message):
    with pytest.raises(harness.HarnessError, match=message):
        parse_dates(cells, None, str)


def dated(form="%Y-%m-%d"):
    days = [datetime(2021, 1 + n // 10, 1 + n % 10) for n in range(100)]
    rows = [
        (str(n), text, y, days[n].strftime(form)) for n, (_, text, y) in enumerate(toy_reviews(50))
    ]
    random.Random(0).shuffle(rows)
    return write_table(Path("a.csv"), rows, HEADER)


def test_the_oldest_train_and_the_newest_test(cli):
    command = ("run-all", "nb", "--corpus", dated("%d/%m/%Y"), "--time-column", "extra")
    assert "a.csv, row" in cli(*command, status=1).err
    cli(*command, "--date-order", "dmy")
    for split, ids in {
        "train": range(80),
        "validation": range(80, 90),
        "test": range(90, 100),
    }.items():
        lines = Path(f"splits/{split}.tsv").read_text().splitlines()
        assert sorted(int(line.split()[0]) for line in lines) == list(ids)
    assert "holds for later rows" in Path("results/report.md").read_text()


def test_each_fold_and_each_search_trains_on_what_came_before(cli):
    folds = CrossValidation(4).partition(
        Dataset(DataOptions(corpus=str(dated()), time_column="extra"))
    )
    rounds = [(folds.training_for(name), held) for name, held in folds.parts.items()]
    assert [(len(training), len(held)) for training, held in rounds] == [
        (n, 20) for n in (20, 40, 60, 80)
    ]
    for training, held in rounds + plan_search(folds.pooled, None, 0).rounds:
        assert max(map(int, training.documents.ids)) < min(map(int, held.documents.ids))
    command = ("cv", "nb", "--corpus", "a.csv", "--time-column", "extra", "--folds", 4)
    cli(*command)
    assert len(read_csv(Path("results/cv/predictions.csv"))) == 80
    assert "keeps them in order" in cli(*command, "--repeats", 2, status=2).err
    assert "use `cv`" in cli("replicate", *command[2:6], status=2).err
