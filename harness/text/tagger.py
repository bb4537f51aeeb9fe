"""Part-of-speech tags from NLTK's perceptron weights, decoded for all sentences at once."""

import pickle
from collections.abc import Iterable
from itertools import pairwise, repeat
from pathlib import Path

import numpy as np
import scipy

from harness import arrays
from harness.arrays import Array, Arrays, nest, run_starts, spread, unnest
from harness.downloads.fetch import fetch
from harness.downloads.pins import TAGGER
from harness.downloads.resources import Resource, Resources
from harness.storage.cache import Cache, cache_folder
from harness.storage.hashing import digest
from harness.text.tokens import Column, Tokens

_BEFORE, _AFTER = ["-START-", "-START2-"], ["-END-", "-END2-"]
_TAG_AND_WORD = "i-1 tag+i word"
_UNDECIDED = -1
_AT_ONCE = 2048  # tokens; their scores then fit in the processor's cache


def tag(tokens: Tokens, resources: Resources) -> Column:
    """Each token's part of speech.

    A tag depends on the two before it, unless the word has only one tag. So tokens form short
    chains between such words, and each step takes one from every chain.
    """
    scorer = _Scorer(resources.get(perceptron), tokens.words.names)
    sentences = np.arange(len(tokens.sentences) - 1, dtype=np.int32)
    # Each sentence gets two places of padding on either side.
    places = np.arange(len(tokens), dtype=np.int32) + spread(4 * sentences + 2, tokens.sentences)
    words = np.empty(len(tokens) + 4 * len(sentences), np.int32)
    words[places] = tokens.words.ids
    starts, ends = tokens.sentences[:-1] + 4 * sentences, tokens.sentences[1:] + 4 * sentences + 2
    for n, padding in enumerate((starts, starts + 1, ends, ends + 1)):
        words[padding] = len(tokens.words.names) + n
    tags = scorer.fixed_tags.take(words)

    undecided = np.flatnonzero(tags == _UNDECIDED)
    chains = np.append(np.flatnonzero(np.diff(undecided, prepend=-3) > 2), len(undecided))
    steps = np.arange(len(undecided)) - spread(chains[:-1], chains)
    order = np.argsort(steps.astype(np.min_scalar_type(steps.max(initial=0))), kind="stable")
    cuts = {*run_starts(steps[order]).tolist(), *range(0, len(order), _AT_ONCE), len(order)}
    for start, end in pairwise(sorted(cuts)):
        batch = undecided[order[start:end]]
        tags[batch] = scorer.best_tags(words, tags, batch)
    return Column(scorer.tags, tags[places])


class _Perceptron:
    """The perceptron's weights, with a row for each feature and a column for each tag."""

    def __init__(self, stored: Arrays) -> None:
        self.tags = arrays.to_words(stored["tags"])
        self.weights = arrays.to_sparse(unnest("weights", stored), len(self.tags)).toarray()
        self.paired_rows = stored["paired_rows"]
        self.paired_forms = _numbered_from_1(stored["paired_forms"])
        self.fixed = dict(
            zip(arrays.to_words(stored["fixed_words"]), stored["fixed_tags"].tolist())
        )
        self._features = _numbered_from_1(stored["features"])
        history = [*self.tags, *_BEFORE]
        pairs = [(nearer, farther) for nearer in history for farther in history]
        self.history = self.weights[self._features["bias"]] + self.sum(
            ("i-1 tag", [nearer for nearer, _ in pairs]),
            ("i-2 tag", [farther for _, farther in pairs]),
            ("i tag+i-2 tag", map(" ".join, pairs)),
        )

    def rows(self, template: str, values: Iterable[str]) -> Array:
        names = map(f"{template} ".__add__, values)
        return np.fromiter(map(self._features.get, names, repeat(0)), np.intp)

    def sum(self, *features: tuple[str, Iterable[str]]) -> Array:
        first, *others = (self.rows(*feature) for feature in features)
        total: Array = self.weights.take(first, 0)
        for rows in others:
            total += self.weights.take(rows, 0)
        return total


class _Scorer:
    """A perceptron with each word's features summed in advance, for one corpus."""

    def __init__(self, model: _Perceptron, words: list[str]) -> None:
        self.tags, self._weights, self._history = model.tags, model.weights, model.history
        # NLTK counts -START- as the nearer tag, though as the farther word.
        padding_tags = [len(self.tags) + 1, len(self.tags), 0, 0]
        self.fixed_tags = np.array(
            [*map(model.fixed.get, words, repeat(_UNDECIDED)), *padding_tags], "i1"
        )

        forms = [*map(_normal_form, words), *_BEFORE, *_AFTER]
        endings = [form[-3:] for form in forms]
        self._own = model.sum(
            ("i word", forms[: len(words)]),
            ("i suffix", [word[-3:] for word in words]),
            ("i pref1", [word[:1] for word in words]),
        )
        self._previous = model.sum(("i-1 word", forms), ("i-1 suffix", endings))
        self._next = model.sum(("i+1 word", forms), ("i+1 suffix", endings))
        self._second_previous = model.rows("i-2 word", forms)
        self._second_next = model.rows("i+2 word", forms)
        self._paired_form = np.fromiter(map(model.paired_forms.get, forms, repeat(0)), np.intp)
        self._paired_rows = model.paired_rows

    def best_tags(self, words: Array, tags: Array, places: Array) -> Array:
        word, previous_tag = words[places], tags[places - 1].astype(np.intp)
        scores = self._own.take(word, 0)
        scores += self._previous.take(words[places - 1], 0)
        scores += self._next.take(words[places + 1], 0)
        scores += self._history.take(previous_tag * (len(self.tags) + 2) + tags[places - 2], 0)
        scores += self._weights.take(self._second_previous[words[places - 2]], 0)
        scores += self._weights.take(self._second_next[words[places + 2]], 0)
        scores += self._weights.take(self._paired_rows[self._paired_form[word], previous_tag], 0)
        return np.asarray(scores.argmax(axis=1))


def _numbered_from_1(words: Array) -> dict[str, int]:
    return {word: n for n, word in enumerate(arrays.to_words(words), 1)}


def _normal_form(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS"
    return word


def _to_arrays() -> Arrays:
    key = digest(TAGGER.digest, Path(__file__).read_bytes())
    return Cache(cache_folder() / "tagger").remember(key, _convert)


def _convert() -> Arrays:
    """NLTK's dictionaries as arrays. Row 0 stands for any feature without weights."""
    [checked] = fetch(TAGGER).values()
    features, fixed, classes = pickle.loads(checked)
    tags = sorted(classes, reverse=True)  # NLTK gives a tie to the last tag in the alphabet
    columns = {name: n for n, name in enumerate([*tags, *_BEFORE])}
    # The weights have three decimals, so thousandths add up exactly, in any order.
    weights = np.zeros((len(features) + 1, len(tags)), np.int32)
    paired: dict[str, list[int]] = {}
    for row, (feature, by_tag) in enumerate(features.items(), 1):
        for name, weight in by_tag.items():
            weights[row, columns[name]] = round(1000 * weight)
        if feature.startswith(_TAG_AND_WORD):
            previous, form = feature.removeprefix(_TAG_AND_WORD).split()
            paired.setdefault(form, [0] * len(columns))[columns[previous]] = row
    return {
        "tags": arrays.from_words(tags),
        "features": arrays.from_words(features),
        **nest("weights", arrays.from_sparse(scipy.sparse.csr_array(weights))),
        "fixed_words": arrays.from_words(fixed),
        "fixed_tags": np.array([columns[name] for name in fixed.values()]),
        "paired_forms": arrays.from_words(paired),
        "paired_rows": np.array([[0] * len(columns), *paired.values()], np.int32),
    }


perceptron = Resource(TAGGER, _to_arrays, _Perceptron)
