"""Which column holds what: by its name before its content, or else by a question."""

from pathlib import Path

import pytest

from harness import HarnessError
from harness.corpus.dataset import Dataset
from harness.options import DataOptions
from tests.support import toy_reviews, write_table

ROWS = toy_reviews(10)
VALUES = {
    "text": lambda n: ROWS[n][1],
    "long": lambda n: f"Edition {n} comes in a card sleeve, with a booklet and a map. " * 9,
    "label": lambda n: ROWS[n][2],
    "binary": lambda n: 1 - n % 2,
    "stars": lambda n: [5, 1, 4, 2][n % 4],
    "flag": lambda n: n % 3 == 0,
    "votes": lambda n: n % 3 % 2,
    "date": lambda n: f"Mon Apr {n + 1:02} 22:19:45 PDT 2009",
    "mail": lambda n: f"person{n}@example.org",
    "same": lambda n: "NO_QUERY",
}
STARS = {"positive": "4,5", "negative": "1,2"}


def table(columns, has_header=True, name="a.csv", rows=range(20)):
    """`columns` is such as `review:text overall:stars`: each name with its kind of values."""
    names, kinds = zip(*(column.split(":") for column in columns.split()))
    cells = [[VALUES[kind](n) for kind in kinds] for n in rows]
    return str(write_table(Path(name), cells, names if has_header else None))


def training(corpus, **options):
    part = Dataset(DataOptions(corpus=corpus, split="100/0/0", **options)).split.parts["train"]
    return list(zip(part.documents.ids, part.documents.texts, part.labels.tolist()))


EXPECTED = [(str(n + 1), text, int(y == "pos")) for n, (_, text, y) in enumerate(ROWS)]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ("overall:stars verified:flag reviewerID:mail reviewText:text summary:long", STARS),
        ("userName:mail content:text score:stars thumbsUpCount:votes replyContent:long", STARS),
        ("marketplace:same star_rating:stars helpful_votes:votes review_body:text", STARS),
        ("product_description:long review:text label:label", {}),
        ("Email_ID:mail Beschreibung:long Comment:text Urteil:label", {}),
        ("text:text selected_text:long sentiment:label rating:stars", {}),
        ("text:text label:binary label_text:label", {}),
        ("airline_sentiment:label retweet_count:votes text:text tweet_created:date", {}),
        ("text:text review:label", {}),
        ("Kritik:text Note:stars", STARS),
        ("Отзыв:text Оценка:binary is_verified:flag", {}),
        ("a:long b:text c:votes d:binary", {"text_column": "B", "label_column": "4"}),
        (
            "id:mail text:text label:label split:votes",
            {"id_column": "none", "split_column": "none"},
        ),
    ],
)
def test_the_right_columns(columns, options):
    assert training(table(columns), **options) == EXPECTED


def test_without_a_header():
    assert training(table("a:stars b:date c:same d:mail e:text", False), **STARS) == EXPECTED


@pytest.mark.parametrize(
    ("columns", "question"),
    [
        ("Beschreibung:long Kritik:text label:label", "'Beschreibung': 'Edition 0.*--text-column"),
        ("text:text review:long label:label", "'text'.*'review'.*--text-column"),
        ("text:text Note:stars Gekauft:flag", "'Note': '5', '1'.*'Gekauft'.*--label-column"),
        ("text:text class:votes rating:stars", "'class'.*'rating'.*--label-column"),
        ("text:text verified:flag", "No column.*--label-column"),
    ],
)
def test_a_question_shows_the_candidates_and_names_the_flag(columns, question):
    with pytest.raises(HarnessError, match=f"(?s){question}"):
        training(table(columns))


def test_a_first_row_that_may_be_a_header_or_not():
    header = ("Tell us what you thought of it, all in all.", "Verdict")
    corpus = str(write_table(Path("a.csv"), [row[1:] for row in ROWS], header))
    with pytest.raises(HarnessError, match="--header or --no-header"):
        training(corpus)
    assert training(corpus, header=True) == EXPECTED
    assert len(training(corpus, header=False, positive="pos", negative="neg,verdict")) == 21


def test_the_record_is_printed_and_kept_for_the_test_set_and_for_predict(cli):
    columns = "a:long b:text c:votes d:stars"
    flags = ("--text-column", "b", "--label-column", "d", "--positive", "4,5", "--negative", "1,2")
    corpus = table(columns, rows=range(12))
    said = cli("train", "unigrams", "--corpus", corpus, "--split", "100/0/0", *flags).err
    assert "texts in column 'b', labels in column 'd'" in said
    assert "'4', '5' are positive; '1', '2' are negative" in said
    test = table("d:stars c:votes b:text a:long", name="t.csv", rows=range(12, 20))
    assert "test: 4 positive, 4 negative" in cli("train", "--test", test).err
    assert "texts in column 'b'" in cli("predict", test).err
