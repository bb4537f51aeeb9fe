"""Separates a reviewer's opinions from plot summary, as Pang and Lee did in 2004.

Naive Bayes learns this from their subjectivity corpus, which has no polarity labels.
"""

from dataclasses import replace

import numpy as np

from harness.arrays import Array, Arrays, look_up, nest, unnest
from harness.downloads.fetch import fetch
from harness.downloads.pins import SUBJECTIVITY
from harness.downloads.resources import Resource
from harness.features.counts import Vocabulary, count
from harness.reading.formats.decoding import split_lines
from harness.sparse import row_sums
from harness.storage.cache import Cache, cache_folder
from harness.storage.hashing import code_version, digest
from harness.text.documents import Collection
from harness.text.rules import NO_RULES
from harness.text.tokeniser import tokenise
from harness.text.tokens import Tokens

# Opinions come in runs, so each sentence also gets this much of its neighbours' scores.
_NEIGHBOURS_SHARE = 0.6
_LENGTHS = 1, 2  # of its terms


def subjectivity(collection: Collection) -> Array:
    """For each sentence, a score that is above 0 if it reads as an opinion."""
    return collection.cached("subjectivity", lambda: _score(collection))


def _score(collection: Collection) -> Array:
    tokens = collection.tokens
    by_sentence = replace(tokens, documents=tokens.sentences)
    own = np.zeros(len(tokens.sentences) - 1)
    for length, (vocabulary, log_odds) in zip(_LENGTHS, collection.resources.get(naive_bayes)):
        counts = count(by_sentence, length)
        places = counts.places(vocabulary)
        weights = np.where(places < 0, 0, log_odds.take(places))
        own += row_sums(look_up(weights, counts.matrix.indices), counts.matrix.indptr)
    share = _NEIGHBOURS_SHARE * ~np.isin(tokens.sentences[1:-1], tokens.documents)
    scores = own.copy()
    scores[1:] += share * own[:-1]
    scores[:-1] += share * own[1:]
    return scores


def _to_arrays() -> Arrays:
    key = digest(SUBJECTIVITY.digest, code_version())
    return Cache(cache_folder() / "subjectivity").remember(key, _learn_all)


def _from_arrays(stored: Arrays) -> list[tuple[Vocabulary, Array]]:
    """For each length, its terms and the log odds that each gives for an opinion."""
    parts = (unnest(str(length), stored) for length in _LENGTHS)
    return [(Vocabulary.from_arrays(part), part["log_odds"]) for part in parts]


naive_bayes = Resource(SUBJECTIVITY, _to_arrays, _from_arrays)


def _learn_all() -> Arrays:
    plots, opinions = (split_lines(data.decode().strip()) for data in fetch(SUBJECTIVITY).values())
    tokens, _ = tokenise([*plots, *opinions], NO_RULES)  # saved models rely on these
    is_opinion = np.repeat([0, 1], [len(plots), len(opinions)])
    learned: Arrays = {}
    for length in _LENGTHS:
        learned |= nest(str(length), _learn(tokens, is_opinion, length))
    return learned


def _learn(tokens: Tokens, is_opinion: Array, length: int) -> Arrays:
    counts = count(tokens, length)
    presence = counts.matrix.csr.sign()
    columns = np.flatnonzero(presence.sum(axis=0))
    opinion, plot = (1.0 + (side @ presence)[columns] for side in (is_opinion, 1 - is_opinion))
    log_odds = np.log(opinion / opinion.sum()) - np.log(plot / plot.sum())
    return counts.vocabulary(columns).to_arrays() | {"log_odds": log_odds}
