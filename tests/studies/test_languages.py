import random
import re
from pathlib import Path

import pytest

import harness
from harness.features.traits import traits_of
from harness.text.documents import Documents
from tests.support import real_data, toy_reviews, write_table

WORDS = {  # what joins words, then praise, blame and others
    "Chinese": ("", "很好 满意 干净", "很差 失望 太吵", "房间 服务 早餐 位置"),
    "Thai": ("", "อร่อย ดีมาก สะอาด", "แย่ ช้ามาก สกปรก", "อาหาร ร้าน บริการ ห้อง"),
    "Spanish": (
        " ",
        "¡genial! buena preciosa",
        "¿mala? aburrida pésima",
        "la película es una trama",
    ),
}


def reviews(language):
    joint, *groups = WORDS[language]
    praise, blame, others = map(str.split, groups)
    chance = random.Random(0)
    return [
        (n, joint.join(chance.choices(others, k=6) + chance.choices(words, k=2)), label)
        for n in range(60)
        for words, label in ((praise, "pos"), (blame, "neg"))
    ]


@pytest.mark.parametrize("language", WORDS)
def test_what_is_english_is_skipped_and_the_rest_learns(cli, language):
    Path("mine.tsv").write_text("buena\t1\n")
    names = [
        "baseline",
        "adjectives",
        "top_unigrams",
        "unigrams",
        "optimized",
        "knn",
        "lexicon:words=mine.tsv",
    ]
    done = cli("run-all", *names, "--corpus", write_table(Path("a.csv"), reviews(language)))
    assert re.findall(r"Skipped (\w+): the reviews are not English", done.err) == names[:3]
    for name in ("unigrams", "optimized"):
        assert float(re.search(rf"{name} .*\) +([\d.]+) \S+\n", done.out)[1]) > 80
    assert "Pang" not in Path("results/report.md").read_text()
    assert "pattern: " not in Path("features/optimized/vocabulary.txt").read_text()


def test_mostly_empty_vectors_give_no_score(cli):
    rows = [(i, text if n < 20 else f"word{n}", y) for n, (i, text, y) in enumerate(toy_reviews())]
    corpus = write_table(Path("a.csv"), rows)
    refused = cli("train", "unigrams", "--corpus", corpus, "--split", "100/0/0", status=1)
    assert "60 of 80 training reviews have none of its features" in refused.err


def test_english_without_its_function_words_is_english():
    assert traits_of(Documents.of(["great movie superb cast plot", "dull story actor"])).is_english


def test_korean_words_share_letters_where_they_share_no_syllable():
    classifier = harness.TextClassifier("characters:min_count=1").fit(["좋다", "싫다"], [1, 0])
    assert classifier.predict(["조타", "시러"]).tolist() == [1, 0]


def test_a_small_corpus_is_pointed_to_the_encoder(cli, toy):
    assert "encoder" not in cli("train", "unigrams", "--corpus", toy).err
    assert "160 reviews to train on, `encoder` is likely" in cli("train", "optimized").err


@pytest.mark.parametrize(
    ("archive", "name", "better_peer"),
    [
        ("suite", "products", 81.59),
        ("suite", "chinese", 87.90),
        ("languages", "korean_films", 79.54),
    ],
)
def test_optimized_is_ahead_of_the_peers_on_real_corpora(archive, name, better_peer):
    tables = harness.run_all("optimized", corpus=real_data(f"{archive}.tar.gz") / archive / name)
    assert tables["accuracy"].test[0] > better_peer + 0.5
