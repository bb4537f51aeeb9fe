"""What a word's place in its review adds to it: negation, and position."""

import numpy as np

from harness.arrays import Array, spread
from harness.corpus.tokeniser import PUNCTUATION
from harness.corpus.tokens import Column, Tokens

NEGATED = "NOT_"

_NEGATIONS = {"not", "no", "never", "cannot"}


def negation(tokens: Tokens) -> Column:
    """`NOT_` for every word between a negation word and the next punctuation mark."""
    negates = tokens.words.is_where(lambda word: word in _NEGATIONS or word.endswith("n't"))
    is_punctuation = tokens.words.is_where(set(PUNCTUATION).__contains__)
    return Column(["", NEGATED], _scopes(tokens, negates, is_punctuation).view(np.int8))


def position(tokens: Tokens) -> Column:
    """The first quarter, the middle half or the last quarter of the review."""
    part = tokens.is_past(0.25).view(np.int8) + tokens.is_past(0.75)
    return Column(["@FIRST", "@MIDDLE", "@LAST"], part)


def _scopes(tokens: Tokens, opens: Array, closes: Array) -> Array:
    """The tokens after an opening one, up to a closing one or the end of the sentence."""
    stops = np.append(closes, True)
    stops[tokens.sentences] = True
    stretches = np.flatnonzero(stops)
    opened = np.cumsum(opens, dtype=np.int32) - opens
    return np.asarray(opened > spread(opened[stretches[:-1]], stretches))
