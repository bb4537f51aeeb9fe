from collections import Counter

import pytest

from harness import HarnessError, TextClassifier, load_model
from harness.features.resources.lexicons import read_word_list
from harness.features.resources.word_lists import Words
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
    ("positive", "message"), [("good\nbad", "both have bad"), ("good\nso good\nnot bad", "a comma")]
)
def test_plain_lists_that_are_unclear(tmp_path, positive, message):
    write_files(tmp_path, {"p": positive, "n": "bad"})
    with pytest.raises(HarnessError, match=message):
        TextClassifier("baseline:positive=p,negative=n").fit(["a", "b"], [1, 0])


def scores(name, texts):
    labels = [number % 2 for number in range(len(texts))]
    TextClassifier(name).fit(texts, labels).save("model.npz")
    return load_model("model.npz").score(texts).tolist()


@pytest.mark.parametrize(
    ("entry", "matched", "unmatched"),
    [
        ("İyi", "ÇOK İYİ!", "iyiydi"),
        ("sıkıcı", "SIKICI", "sıkı"),
        ("❤️", "i❤it", "i it"),
        ("好看", "这个很好看的", "好难看"),
        ("อร่อย", "อาหารอร่อยมาก", "อร่ อย"),
        ("کیفیت", "\u200fكيفيت", "كيف"),
        ("Over the top", "so over  the TOP.", "over the moon on top"),
        ("A.1", "it is a.1", "a 1"),
    ],
)
def test_entries_are_cut_as_texts_are(tmp_path, entry, matched, unmatched):
    write_files(tmp_path, {"w": f"{entry}\t2\n", "p": f"{entry},\n", "n": "zzz"})
    assert scores("lexicon:words=w", [matched, unmatched]) == [2, 0]
    assert scores("baseline:positive=p,negative=n", [matched, unmatched]) == [1, 0]


def test_the_longest_phrase_counts_and_its_words_do_not(tmp_path):
    write_files(
        tmp_path, {"w": "good\t1\nnot good\t-2\nnot good at all\t-4\n好看\t1\n不好看\t-1\n"}
    )
    texts = ["not good at first, then good", "not good at all", "it is not", "good", "不好看"]
    for cleaning in ("", ",drop_stop_words=true,letters_only=true"):
        assert scores(f"lexicon:words=w{cleaning}", texts) == [-1, -4, 0, 1, -1]


def test_stop_words_of_several_tokens(tmp_path):
    write_files(tmp_path, {"stop": "酒店\nİçin\nas well\n"})
    texts = ["酒店好酒 IÇIN", "as well as bad"]
    fitted = TextClassifier("unigrams:min_count=1,stop_words=stop").fit(texts, [1, 0])
    assert sorted(fitted.model_.fitted.features.names()) == ["as", "bad", "好", "酒"]


@pytest.mark.parametrize(
    ("content", "count"),
    [("a an the of", 4), ("a an the of to\nis it at on in\n", 10), ("rất tốt,\nkhá hay,\n", 2)],
)
def test_spaces_between_words_and_within_phrases(tmp_path, content, count):
    assert len(Words.read(write_files(tmp_path, {"w": content}) / "w")) == count
