"""Every named classifier, with its default settings. Each is imported only when it is asked for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from harness.classifiers.base import Classifier
from harness.classifiers.lexicon import Lexicon
from harness.classifiers.svm import Svm
from harness.errors import require_extra
from harness.features import sets
from harness.features.bag import Bag
from harness.features.base import FeatureSet
from harness.features.cleaning import Cleaning
from harness.features.encoder import Encoder
from harness.features.listed import BaselineWords, ListedWords
from harness.features.optimized import Optimized

FEATURE_SETS: dict[str, FeatureSet] = {
    "unigrams": sets.Unigrams(),
    "bigrams": sets.Bigrams(),
    "unigrams_pos": sets.UnigramsPos(),
    "adjectives": sets.Adjectives(),
    "top_unigrams": sets.TopUnigrams(),
    "unigrams_bigrams": sets.UnigramsBigrams(),
    "optimized": Optimized(),
}
FIXED_SETS = ("unigrams", "bigrams", "unigrams_pos", "adjectives", "top_unigrams")
DEFAULTS = ("baseline", *FIXED_SETS, "optimized")


def _standard(learner: str, features: FeatureSet) -> Classifier:
    from harness.classifiers import standard

    classifier: Classifier = getattr(standard, learner)(features)
    return classifier


def _knn() -> Classifier:
    from harness.classifiers.knn import Knn

    return Knn(Bag(Cleaning(drop_stop_words=True, min_length=2), min_count=4))


def _logistic() -> Classifier:
    from harness.classifiers.logistic import Logistic

    return Logistic(Bag(max_features=10_000))


def _neural(network: str, words: int, **settings: Any) -> Classifier:
    require_extra("neural", "torch")
    from harness.classifiers.neural import Neural

    return Neural(Bag(Cleaning(letters_only=True), max_features=words), network, **settings)


CLASSIFIERS: dict[str, Callable[[], Classifier]] = {
    "baseline": partial(Lexicon, BaselineWords()),
    **{name: partial(Svm, features) for name, features in FEATURE_SETS.items()},
    "encoder": partial(Svm, Encoder(), c=1.0),
    "nb": partial(_standard, "NaiveBayes", sets.Unigrams()),
    "me": partial(_standard, "MaximumEntropy", sets.Unigrams()),
    "lexicon": partial(Lexicon, ListedWords()),
    "knn": _knn,
    "perceptron": partial(_standard, "Perceptron", Bag()),
    "logistic": _logistic,
    "mlp": partial(_neural, "mlp", 5_000, epochs=2),
    "cnn": partial(_neural, "cnn", 5_000, epochs=2),
    "lstm": partial(_neural, "lstm", 5_000, epochs=10),
    "nbow": partial(_neural, "nbow", 20_000, epochs=4, batch_size=50, length_percentile=98),
    "kim_cnn": partial(_neural, "kim_cnn", 20_000, epochs=3, batch_size=50, length_percentile=90),
}

# What is searched unless the user sets it. A validation split is noisy, so `optimized` has a
# few strong candidates instead of a grid; the earlier one wins a tie.
SEARCHES: dict[str, Sequence[str]] = {
    "optimized": (
        "c=1,ngrams=1,review=0.5,subjective=1,ending=0.5,verdict=0.3,negated=0.5,patterns=0.7",
        "c=1,ngrams=3,review=1,subjective=0,ending=0.4,verdict=0,negated=0,patterns=0.5",
        "c=0.5,ngrams=2,review=1,subjective=0,ending=0,verdict=0,negated=0.6,patterns=0.5",
    ),
    "knn": ("k=1/3/5/7/9/15/25,distance=ssd/angle/common",),
}
