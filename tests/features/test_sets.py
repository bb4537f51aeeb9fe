from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import harness
from harness.classifiers.config.spec import parse_spec
from harness.features.counts import count
from harness.text.documents import Documents
from harness.text.tokeniser import tokenise
from tests.support import labelled, toy_reviews

TAGGED = "the/DT writer/director/NN is/VBZ superb/JJ ./.\nthe/DT superb/NN is/VBZ duller/JJR ./."


def fitted(spec, *texts):
    features = parse_spec(spec).candidates[0].classifier.features
    reviews = labelled([(str(n), text, ("pos", "neg")[n % 2]) for n, text in enumerate(texts)])
    return features.fit(reviews)


def vector(spec, text):
    features = fitted(spec, text)
    row = features.transform(Documents.of([text])).toarray()[0]
    return dict(zip(features.names(), row.tolist()))


@pytest.mark.parametrize(
    ("spec", "terms"),
    [
        ("unigrams", ".|is|superb|the|duller|writer/director"),
        ("bigrams", "duller .|is duller|is superb|superb .|superb is|the superb"),
        ("unigrams_pos", "./.|is/VBZ|the/DT|duller/JJR|superb/JJ|superb/NN|writer/director/NN"),
        ("adjectives", "duller|superb"),
        ("top_unigrams", ".|is"),
        ("unigrams:min_count=5", ".|is|superb|the"),
    ],
)
def test_vocabularies_go_by_count_and_then_by_code_point(spec, terms):
    features = fitted(spec, *[TAGGED] * 4, "rare/JJ rare/JJ rare/JJ")
    assert features.names() == terms.split("|")


def test_only_tokens_tagged_as_adjectives_count():
    features = fitted("adjectives", *[TAGGED] * 4)
    others = Documents.of(["a/DT superb/NN one/NN", "a/DT superb/JJS one/NN"])
    assert features.transform(others).toarray().tolist() == [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("settings", "text", "expected"),
    [
        ("", "a a b", {"a": 1, "b": 1}),
        (",counts=yes", "a a b", {"a": 2, "b": 1}),
        (",counts=yes,unit_length=yes", "a a a a b b b", {"a": 0.8, "b": 0.6}),
        (",negation=true", "isn't a , b not\nc", ["isn't", "NOT_a", ",", "b", "not", "c"]),
        (",position=true", "a a b a", ["a@FIRST", "a@MIDDLE", "b@MIDDLE", "a@LAST"]),
        (",letters_only=true", "it's 42 , b2b", ["its", "bb"]),
        (",drop_stop_words=true", "the plot", ["plot"]),
        (",tweets=true", "@bob sooooo http://a.b/c 1000", ["<user>", "soo", "<link>", "1000"]),
    ],
)
def test_settings(settings, text, expected):
    expected = expected if isinstance(expected, dict) else dict.fromkeys(expected, 1)
    assert vector(f"unigrams:min_count=1{settings}", text) == pytest.approx(expected)


def test_the_paper_leaves_negation_out_of_bigrams():
    assert "not a" in vector("bigrams:min_count=1,negation=unigrams", "not a")
    assert "not NOT_a" in vector("bigrams:min_count=1,negation=true", "not a")


@given(st.lists(st.text("abc  \n", max_size=30), min_size=1, max_size=5), st.integers(1, 3))
def test_counts_are_those_of_a_plain_loop(texts, length):
    counts = count(tokenise(texts)[0], length)
    vocabulary = counts.vocabulary(np.arange(len(counts.keys)))
    matrix = counts.vectors(np.arange(len(texts)), vocabulary, as_counts=True).csr.toarray()
    for text, row in zip(texts, matrix):
        lines = [line.split() for line in text.split("\n")]
        runs = (w[n : n + length] for w in lines for n in range(len(w) - length + 1))
        assert {t: n for t, n in zip(vocabulary.terms(), row) if n} == Counter(map(" ".join, runs))


def test_the_optimized_set_names_its_terms_and_scales_each_block():
    features = fitted("optimized", *(text for _, text, _ in toy_reviews()))
    review = Documents.of([toy_reviews(seed=1)[0][1]])
    values = dict(zip(features.names(), features.transform(review).toarray()[0]))
    assert {"superb", "ending: is dull", "pattern: is <PRAISE> ,"} <= values.keys()
    for label, length in (("ending: ", 0.5), ("verdict: ", 0.3)):
        block = [value for name, value in values.items() if name.startswith(label)]
        assert np.linalg.norm(block) == pytest.approx(length, abs=1e-4)


def test_characters_are_those_of_scikit_learns_char_wb():
    texts = ["a naïve plot", "the plots thicken , naïvely", "x"]
    theirs = CountVectorizer(analyzer="char_wb", ngram_range=(2, 3))
    expected = dict(
        zip(theirs.fit(texts).get_feature_names_out(), theirs.transform(texts).T.toarray())
    )
    features = fitted("characters:longest=3,min_count=1,counts=true", *texts)
    names = [name.replace("<", " ").replace(">", " ") for name in features.names()]
    found = dict(zip(names, features.transform(Documents.of(texts)).T.toarray()))
    assert {n: v.tolist() for n, v in found.items()} == {n: v.tolist() for n, v in expected.items()}


def test_tfidf_is_scikit_learns():
    texts, new = ["a a b c", "a d d d", "b a e"], ["d a a z", "c"]
    features = fitted("unigrams:min_count=1,tfidf=true", *texts)
    theirs = TfidfVectorizer(analyzer=str.split, vocabulary=features.names()).fit(texts)
    ours = features.transform(Documents.of(new)).toarray()
    assert ours == pytest.approx(theirs.transform(new).toarray(), abs=1e-5)


@pytest.mark.parametrize(
    "content", ["The\r\n\r\n# mine\r\nIS\r\n", "the, is", "the is", "'the','is'"]
)
def test_a_stop_list_of_ones_own_travels_in_the_model(content):
    Path("stop.txt").write_text(content)
    name = "bigrams:stop_words=stop.txt,min_count=1,c=9"
    harness.TextClassifier(name).fit(["the plot is fine", "the plot is dull"], [1, 0]).save("m.npz")
    Path("stop.txt").unlink()
    [reasons] = harness.load_model("m.npz").explain(["plot is the fine"])
    assert [term for term, _ in reasons] == ["plot fine"]
