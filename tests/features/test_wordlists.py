from collections import Counter

import pytest

from harness import HarnessError, TextClassifier
from harness.features.resources.lexicons import read_word_list
from harness.features.sets.listed import BASELINE_WORDS
from tests.support import write_files


def test_the_baseline_has_twenty_words_a_side():
    assert Counter(read_word_list(BASELINE_WORDS).values()) == {1: 20, -1: 20}


@pytest.mark.parametrize(
    "content",
    [
        "good\t+1\nbad\t-0.5\n",
        "\ufeffWord\tScore\r\nGood \t1\r\n\r\n# mine\r\nbad\t3\r\nBAD\t−0,5",
        "good,1\nbad,-.5\n".encode("utf-16"),
        "good 1\n\t0.4\nbad  -5e-1\n",
    ],
)
def test_lists_as_people_save_them(tmp_path, content):
    assert read_word_list(write_files(tmp_path, {"w": content}) / "w") == {"good": 1, "bad": -0.5}


@pytest.mark.parametrize("line", ["bad", "bad\tlow", "bad\t1e999"])
def test_a_wrong_line_is_named(tmp_path, line):
    with pytest.raises(HarnessError, match="line 2"):
        read_word_list(write_files(tmp_path, {"w": f"good\t1\n{line}\n"}) / "w")


def test_two_plain_lists_with_negation(tmp_path):
    write_files(tmp_path, {"p": "; a comment\ngood\nfine\n", "n": "bad, Dull"})
    texts = ["good and fine", "not good , but fine and dull", "isn't bad"]
    for negation, expected in (("false", [2, 1, -1]), ("true", [2, -1, 1])):
        baseline = TextClassifier(f"baseline:positive=p,negative=n,negation={negation}")
        assert baseline.fit(texts, [1, 0, 1]).decision_function(texts).tolist() == expected


@pytest.mark.parametrize(
    ("positive", "message"), [("good\nbad", "both have bad"), ("good\nfine\nnot bad", "one word")]
)
def test_plain_lists_that_are_unclear(tmp_path, positive, message):
    write_files(tmp_path, {"p": positive, "n": "bad"})
    with pytest.raises(HarnessError, match=message):
        TextClassifier("baseline:positive=p,negative=n").fit(["a", "b"], [1, 0])
