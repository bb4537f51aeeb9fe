"""Separates a reviewer's opinions from plot summary, as Pang and Lee did in 2004.

Naive Bayes learns this from their subjectivity corpus, which has no polarity labels.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from harness.arrays import Array, Arrays
from harness.downloads.fetch import fetch
from harness.downloads.pins import SUBJECTIVITY
from harness.features.counts import Vocabulary, count
from harness.reading.formats.decoding import split_lines
from harness.sparse import product
from harness.storage.cache import Cache, cache_folder
from harness.storage.hashing import code_version, digest
from harness.text.documents import Collection
from harness.text.tokeniser import tokenise
from harness.text.tokens import Tokens

# Opinions come in runs, so each sentence also gets this much of its neighbours' scores.
_NEIGHBOURS_SHARE = 0.6


def subjectivity(collection: Collection) -> Array:
    """For each sentence, a score that is above 0 if it reads as an opinion."""
    return collection.cached("subjectivity", lambda: _score(collection.tokens))


def _score(tokens: Tokens) -> Array:
    by_sentence = replace(tokens, documents=tokens.sentences)
    own = np.zeros(len(tokens.sentences) - 1)
    for length in (1, 2):
        vocabulary, log_odds = _naive_bayes(length)
        counts = count(by_sentence, length)
        weights = np.append(log_odds, 0).take(counts.places(vocabulary))
        own += product(counts.matrix.sign(), weights)
    share = _NEIGHBOURS_SHARE * ~np.isin(tokens.sentences[1:-1], tokens.documents)
    scores = own.copy()
    scores[1:] += share * own[:-1]
    scores[:-1] += share * own[1:]
    return scores


@cache
def _naive_bayes(length: int) -> tuple[Vocabulary, Array]:
    """The terms of one length, with the log odds that each gives for an opinion."""
    key = digest(SUBJECTIVITY.digest, length, code_version())
    learned = Cache(cache_folder() / "subjectivity").remember(key, lambda: _learn(length))
    return Vocabulary.from_arrays(learned), learned["log_odds"]


def _learn(length: int) -> Arrays:
    tokens, is_opinion = _corpus()
    counts = count(tokens, length)
    presence = counts.matrix.sign()
    columns = np.flatnonzero(presence.sum(axis=0))
    opinion, plot = (1.0 + (side @ presence)[columns] for side in (is_opinion, 1 - is_opinion))
    log_odds = np.log(opinion / opinion.sum()) - np.log(plot / plot.sum())
    return counts.vocabulary(columns).to_arrays() | {"log_odds": log_odds}


@cache
def _corpus() -> tuple[Tokens, Array]:
    plots, opinions = (split_lines(data.decode().strip()) for data in fetch(SUBJECTIVITY).values())
    tokens, _ = tokenise([*plots, *opinions], cuts_scripts=False)  # saved models rely on these
    return tokens, np.repeat([0, 1], [len(plots), len(opinions)])
