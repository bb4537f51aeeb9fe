"""A column that an option declares as metadata follows its reviews into every split."""

from dataclasses import dataclass
from pathlib import Path

from harness.corpus.dataset import Dataset
from harness.options import DataOptions, Kind, option
from tests.support import toy_reviews, write_table


@dataclass(frozen=True)
class WithShop(DataOptions):
    shop_column: str | None = option(Kind.METADATA_COLUMN, "NAME", "The column of shops.")


def split(prefix="shop"):
    rows = [(*row, f"{prefix} of {row[0]}") for row in toy_reviews(20)]
    rows.insert(3, ("blank", "", "pos", "nowhere"))
    corpus = write_table(Path("a.csv"), rows, ("id", "text", "label", "seller"))
    return Dataset(WithShop(corpus=str(corpus), shop_column="seller")).split


def test_each_review_keeps_its_value():
    corpus = split()
    assert len(corpus.parts) == 3
    for part in corpus.parts.values():
        assert part.metadata["shop"].tolist() == [f"shop of {name}" for name in part.documents.ids]


def test_other_values_are_other_data():
    assert split().digest == split().digest != split("store").digest
