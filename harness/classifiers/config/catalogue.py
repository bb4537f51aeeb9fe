"""Every named classifier, as data. Its code is imported only when it is asked for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from harness.defaults import MULTILINGUAL_MODEL

_MANY = 10**12
_ANY = range(_MANY)


class CorpusCondition(NamedTuple):
    """The kind of training set on which a search tries some settings. By default, any."""

    is_english: bool | None = None
    has_spaces: bool | None = None
    tokens: range = _ANY  # in the median review
    reviews: range = _ANY
    classes: range = _ANY


class SearchEntry(NamedTuple):
    """Settings that a classifier's own search tries."""

    settings: str = ""
    condition: CorpusCondition = CorpusCondition()


class Entry(NamedTuple):
    """A named classifier: its learner, its feature set and its own settings."""

    learner: str  # a class in harness.classifiers.learners
    features: str  # a class in harness.features
    settings: Mapping[str, Any] = {}
    search: tuple[SearchEntry, ...] = (
        SearchEntry(),
    )  # what is tried, as far as the user does not set it
    extra: str = ""
    takes_features: bool = False  # in place of its own
    not_english: Mapping[str, Any] = {}  # its own settings for other languages


def _network(name: str, words: int, **settings: Any) -> Entry:
    own = {"network": name, "max_features": words, "letters_only": True}
    return Entry("neural.Neural", "sets.bag.Bag", own | settings, extra="neural")


GIVEN = "sets.given.Given"  # the vectors of a corpus that is already in SVMlight's format
FEATURE_SETS = {
    "unigrams": "sets.paper.Unigrams",
    "bigrams": "sets.paper.Bigrams",
    "unigrams_pos": "sets.paper.UnigramsPos",
    "adjectives": "sets.paper.Adjectives",
    "top_unigrams": "sets.paper.TopUnigrams",
    "unigrams_bigrams": "sets.paper.UnigramsBigrams",
    "characters": "sets.characters.Characters",
    "optimized": "sets.optimized.Optimized",
    "encoder": "encoder.feature_set.Encoder",
}

# A validation split is noisy, so these are a few strong candidates, not a grid.
_RETELLING = "c=1,ngrams=1,review=0.5,subjective=1,ending=0.5,verdict=0.3,negated=0.5,patterns=0.7"
_LONG = "c=1,ngrams=3,review=1,subjective=0,ending=0.4,verdict=0,negated=0,patterns=0.5"
_BROAD = "subjective=0,verdict=0,opinion_boost=1,power=0.4,idf=1"
_ANY_LANGUAGE = f"{_BROAD},negated=0,patterns=0"
_WITH_LETTERS = "ngrams=2,review=1,ending=0.4,opening=0.4,characters=1,stems=0.7"
_MOSTLY_LETTERS = "ngrams=2,review=0.75,ending=0.3,opening=0.3,characters=1.25,stems=0.5"
_ENGLISH = f"{_BROAD},{_WITH_LETTERS},negated=0.4,patterns=0.7,lexicons=0.3"
_SPACED = f"{_ANY_LANGUAGE},{_WITH_LETTERS}"
_SPACED_SHORT = f"{_ANY_LANGUAGE},{_MOSTLY_LETTERS}"
_UNSPACED = f"{_ANY_LANGUAGE},ngrams=3,review=1,ending=0.25,opening=0.25"
_SHORT_TEXTS, _LONG_TEXTS = range(150), range(100, _MANY)
_OTHER_SPACED = CorpusCondition(is_english=False, has_spaces=True)


def _broad(settings: str, condition: CorpusCondition, c: float = 0.3) -> tuple[SearchEntry, ...]:
    """Candidates for C: a larger one for few or long reviews, and a smaller one for very many."""
    return (
        SearchEntry(f"c={c},{settings}", condition),
        SearchEntry(f"c=1,{settings}", condition._replace(reviews=range(2_000))),
        SearchEntry(
            f"c=1,{settings}", condition._replace(tokens=range(100, condition.tokens.stop))
        ),
        SearchEntry(f"c=0.1,{settings}", condition._replace(reviews=range(30_000, _MANY))),
    )


_OPTIMIZED = (
    SearchEntry(_RETELLING, CorpusCondition(is_english=True, tokens=_LONG_TEXTS)),
    SearchEntry(_LONG, CorpusCondition(is_english=True, tokens=range(60, _MANY))),
    *_broad(_ENGLISH, CorpusCondition(is_english=True, tokens=_SHORT_TEXTS)),
    *_broad(_SPACED_SHORT, _OTHER_SPACED._replace(tokens=range(60))),
    *_broad(_SPACED, _OTHER_SPACED._replace(tokens=range(60, _MANY))),
    *_broad(_UNSPACED, CorpusCondition(is_english=False, has_spaces=False), c=0.5),
)
_LAYERS = f"model={MULTILINGUAL_MODEL},output=layers"
# The fewer the labels, the more the pretrained model's block should weigh.
_BLOCK_WEIGHTS = {
    "pretrained=1,c=0.1": range(2_000),
    "pretrained=0.5,c=0.3": range(2_000),
    "pretrained=0.4,c=0.2": range(2_000, _MANY),
    "pretrained=0.2,c=0.3": range(500, _MANY),
}


def _multilingual(settings: str, has_spaces: bool) -> list[SearchEntry]:
    return [
        SearchEntry(
            f"{weight},{_LAYERS},{settings}",
            CorpusCondition(is_english=False, has_spaces=has_spaces, reviews=reviews),
        )
        for weight, reviews in _BLOCK_WEIGHTS.items()
    ]


_ENCODER = (
    SearchEntry("", CorpusCondition(is_english=True, tokens=_LONG_TEXTS, classes=range(3))),
    SearchEntry(
        "output=state",
        CorpusCondition(is_english=True, tokens=_LONG_TEXTS, classes=range(3, _MANY)),
    ),
    SearchEntry(
        f"c=0.1,output=state,pretrained=0.8,{_ENGLISH}",
        CorpusCondition(is_english=True, tokens=range(100)),
    ),
    *_multilingual(_SPACED_SHORT, has_spaces=True),
    *_multilingual(_UNSPACED, has_spaces=False),
)

CLASSIFIERS = {
    "baseline": Entry("lexicon.Lexicon", "sets.listed.BaselineWords"),
    **{name: Entry("svm.Svm", features) for name, features in FEATURE_SETS.items()},
    "optimized": Entry("svm.Svm", "sets.optimized.Optimized", {"stack": True}, _OPTIMIZED),
    "encoder": Entry(
        "svm.Svm", "encoder.feature_set.Encoder", {"c": 1.0, "stack": True}, _ENCODER, "encoder"
    ),
    "svm": Entry("svm.Svm", GIVEN, takes_features=True),
    "nb": Entry("standard.NaiveBayes", "sets.paper.Unigrams", takes_features=True),
    "me": Entry("standard.MaximumEntropy", "sets.paper.Unigrams", takes_features=True),
    "lexicon": Entry("lexicon.Lexicon", "sets.listed.ListedWords"),
    "knn": Entry(
        "knn.Knn",
        "sets.bag.Bag",
        {"drop_stop_words": True, "min_length": 2, "min_count": 4},
        search=(SearchEntry("k=1/3/5/7/9/15/25,distance=ssd/angle/common"),),
        not_english={"drop_stop_words": False, "min_length": 1},
        takes_features=True,
    ),
    "perceptron": Entry("standard.Perceptron", "sets.bag.Bag", takes_features=True),
    "logistic": Entry(
        "logistic.Logistic", "sets.bag.Bag", {"max_features": 10_000}, takes_features=True
    ),
    "mlp": _network("mlp", 5_000, epochs=2),
    "cnn": _network("cnn", 5_000, epochs=2),
    "lstm": _network("lstm", 5_000, epochs=10),
    "nbow": _network("nbow", 20_000, epochs=4, batch_size=50, length_percentile=98.0),
    "kim_cnn": _network("kim_cnn", 20_000, epochs=3, batch_size=50, length_percentile=90.0),
}
