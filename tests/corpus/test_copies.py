"""Near copies stay together, count as overlap, and do not chain."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.corpus.dataset import Dataset
from harness.corpus.duplicates.groups import Copies
from harness.corpus.splits import folds
from harness.execution.search import plan_search
from harness.options import DataOptions
from tests.support import invented_texts, labelled, toy_reviews, write_table


def replaced(text, count):
    words = text.split() if " " in text else list(text)
    for place in random.Random(text).sample(range(len(words)), count):
        words[place] = words[place - 1][::-1]
    return (" " if " " in text else "").join(words)


KINDS = {
    "retweet": lambda text: f"RT @someone{len(text)}: {text}",
    "prefix": lambda text: f"Update after a week: {text}",
    "signature": lambda text: f"{text} Sent from my phone",
    "link": lambda text: f"{text} https://example.org/{len(text)}",
    "punctuation": lambda text: re.sub("[,.，。]", "", text),
    "two words": lambda text: replaced(text, 2),
    "cut end": lambda text: text[: 2 * len(text) // 3] + "…",
    "retweet with a cut end": lambda text: f"RT @a: {text[: 3 * len(text) // 4]}…",
}
SCRIPTS = ["Latin", "Cyrillic", "Chinese", "Thai"]


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("kind", KINDS)
def test_each_text_is_with_its_copy_and_with_no_other(kind, script):
    texts = invented_texts(200, script)
    groups = Copies([*texts, *map(KINDS[kind], texts)]).groups()
    assert (groups[:200] == groups[200:]).mean() >= 0.98
    assert len(set(groups[:200])) == 200


@pytest.mark.parametrize("kind", KINDS)
def test_random_labels_give_chance(kind):
    chance, rows = random.Random(0), []
    for text in invented_texts(400):
        label = chance.choice(["pos", "neg"])
        rows += [(text, label), (KINDS[kind](text), label)]
    corpus = write_table(Path("a.csv"), rows, ("text", "label"))
    tables = harness.cross_validate("nb:min_count=1", folds=4, corpus=corpus)
    assert 43 < tables["accuracy"].all_folds[0] < 57


def test_copies_stay_together_in_splits_and_inside_training():
    texts = invented_texts(300)
    rows = [
        (f"{n}-{copy}", KINDS[kind](text), ["pos", "neg"][n % 2])
        for n, text in enumerate(texts)
        for copy, kind in enumerate(["prefix", "punctuation", "cut end"])
    ]

    def originals(reviews):
        return {name.partition("-")[0] for name in reviews.documents.ids}

    parts = Dataset(DataOptions(corpus=str(write_table(Path("a.csv"), rows)))).split.parts
    assert [len(originals(part)) for part in parts.values()] == [240, 30, 30]
    reviews = labelled(rows)
    rounds = plan_search(reviews, None, 0).rounds
    rounds += [(reviews[a], reviews[b]) for a, b in folds(reviews, 3, 0, repeats=2).values()]
    assert len(rounds) == 11
    assert not [held for training, held in rounds if originals(training) & originals(held)]


@pytest.mark.parametrize("command", [["train", "nb", "--test"], ["evaluate"]])
def test_the_training_file_with_a_sentence_added_is_no_test_set(cli, command):
    rows = [(text, ["pos", "neg"][n % 2]) for n, text in enumerate(invented_texts(100))]
    corpus = write_table(Path("a.csv"), rows, ("text", "label"))
    cli("train", "nb:min_count=1", "--corpus", corpus, "--split", "100/0/0")
    longer = [(f"{text} I saw it on a rainy Sunday.", label) for text, label in rows]
    done = cli(*command, write_table(Path("t.csv"), longer, ("text", "label")), status=1)
    assert "100 of the 100 test reviews are also in training" in done.err


def test_named_splits_stay_and_their_near_copies_are_counted():
    texts = invented_texts(60)
    test = [*texts[50:], *map(KINDS["cut end"], texts[:4])]
    for name, own in (("train", texts[:50]), ("test", test)):
        rows = [(text, ["pos", "neg"][n % 2]) for n, text in enumerate(own)]
        write_table(Path("in", f"{name}.csv"), rows, ("text", "label"))
    corpus = Dataset(DataOptions(corpus="in")).split
    assert corpus.parts["test"].documents.texts == test
    assert corpus.overlap == {"train": 0, "test": 4}


@pytest.mark.parametrize("command", [["train", "--split", "100/0/0"], ["cv", "--folds", 2]])
def test_copies_with_conflicting_labels_are_reported(cli, command):
    texts = invented_texts(40)
    rows = [(f"r{n}", text, ["pos", "neg"][n % 2]) for n, text in enumerate(texts)]
    rows += [
        ("same", KINDS["prefix"](texts[0]), "pos"),
        ("other", KINDS["prefix"](texts[1]), "pos"),
    ]
    said = cli(*command, "nb:min_count=1", "--corpus", write_table(Path("a.csv"), rows)).err
    assert "2 reviews are copies or near copies with conflicting labels, such as r1, other." in said


def test_stock_phrases_and_templates_do_not_chain():
    texts, chance = invented_texts(300), random.Random(0)
    phrases = ["would buy it again", "fast and safe delivery", "good value for money", "thanks"]
    stocked = [f"{chance.choice(phrases)} {text} {chance.choice(phrases)}" for text in texts]
    assert len(set(Copies([*phrases, *stocked]).groups())) == 304
    chain = [
        " ".join(texts[0].split()[:2] + " ".join(texts).split()[n : n + 12]) for n in range(400)
    ]
    assert np.bincount(Copies(chain).groups()).max() <= 20
    assert len(set(Copies([text for _, text, _ in toy_reviews(100)]).groups())) == 200


def test_the_order_of_a_file_does_not_count():
    texts = invented_texts(100)
    texts += [KINDS[kind](text) for text in texts[:30] for kind in KINDS]
    forwards, backwards = Copies(texts).groups(), Copies(texts[::-1]).groups()[::-1]
    assert np.array_equal(forwards, backwards)


def test_a_corpus_that_grows_keeps_nearly_the_same_splits():
    rows = [(str(n), text, ["pos", "neg"][n % 2]) for n, text in enumerate(invented_texts(2200))]
    splits = []
    for size in (2000, 2200):
        parts = Dataset(
            DataOptions(corpus=str(write_table(Path("a.csv"), rows[:size])))
        ).split.parts
        splits.append({name: split for split, part in parts.items() for name in part.documents.ids})
    assert np.mean([split == splits[1][name] for name, split in splits[0].items()]) > 0.98
