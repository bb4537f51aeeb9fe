"""Every named classifier, as data. Its code is imported only when it is asked for."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Tried(NamedTuple):
    """Settings that a classifier's own search tries."""

    settings: str = ""
    longest_texts: int | None = None  # the median length, in words, that they are meant for


class Entry(NamedTuple):
    """A named classifier: its learner, its feature set and its own settings."""

    learner: str  # a class in harness.classifiers
    features: str  # a class in harness.features
    settings: Mapping[str, Any] = {}
    search: tuple[Tried, ...] = (Tried(),)  # what is tried, as far as the user does not set it
    extra: str = ""
    takes_features: bool = False  # in place of its own


def _network(name: str, words: int, **settings: Any) -> Entry:
    own = {"network": name, "max_features": words, "letters_only": True}
    return Entry("neural.Neural", "bag.Bag", own | settings, extra="neural")


GIVEN = "given.Given"  # the vectors of a corpus that is already in SVMlight's format
FEATURE_SETS = {
    "unigrams": "sets.Unigrams",
    "bigrams": "sets.Bigrams",
    "unigrams_pos": "sets.UnigramsPos",
    "adjectives": "sets.Adjectives",
    "top_unigrams": "sets.TopUnigrams",
    "unigrams_bigrams": "sets.UnigramsBigrams",
    "characters": "characters.Characters",
    "optimized": "optimized.Optimized",
    "encoder": "encoder.Encoder",
}

# A validation split is noisy, so these are a few strong candidates, not a grid: one for long
# reviews that retell the plot, one for large corpora, and one for short texts.
_OPTIMIZED = (
    Tried("c=1,ngrams=1,review=0.5,subjective=1,ending=0.5,verdict=0.3,negated=0.5,patterns=0.7"),
    Tried("c=1,ngrams=3,review=1,subjective=0,ending=0.4,verdict=0,negated=0,patterns=0.5"),
    Tried(
        "c=0.5,ngrams=2,review=1,subjective=0,ending=0,verdict=0,negated=0.6,patterns=0.5",
        longest_texts=100,
    ),
)

CLASSIFIERS = {
    "baseline": Entry("lexicon.Lexicon", "listed.BaselineWords"),
    **{name: Entry("svm.Svm", features) for name, features in FEATURE_SETS.items()},
    "optimized": Entry("svm.Svm", "optimized.Optimized", search=_OPTIMIZED),
    "encoder": Entry("svm.Svm", "encoder.Encoder", {"c": 1.0}, extra="encoder"),
    "svm": Entry("svm.Svm", GIVEN, takes_features=True),
    "nb": Entry("standard.NaiveBayes", "sets.Unigrams", takes_features=True),
    "me": Entry("standard.MaximumEntropy", "sets.Unigrams", takes_features=True),
    "lexicon": Entry("lexicon.Lexicon", "listed.ListedWords"),
    "knn": Entry(
        "knn.Knn",
        "bag.Bag",
        {"drop_stop_words": True, "min_length": 2, "min_count": 4},
        search=(Tried("k=1/3/5/7/9/15/25,distance=ssd/angle/common"),),
        takes_features=True,
    ),
    "perceptron": Entry("standard.Perceptron", "bag.Bag", takes_features=True),
    "logistic": Entry(
        "logistic.Logistic", "bag.Bag", {"max_features": 10_000}, takes_features=True
    ),
    "mlp": _network("mlp", 5_000, epochs=2),
    "cnn": _network("cnn", 5_000, epochs=2),
    "lstm": _network("lstm", 5_000, epochs=10),
    "nbow": _network("nbow", 20_000, epochs=4, batch_size=50, length_percentile=98.0),
    "kim_cnn": _network("kim_cnn", 20_000, epochs=3, batch_size=50, length_percentile=90.0),
}
