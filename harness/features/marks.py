"""Marks that depend on a word's context: negation, and position in the review."""

import numpy as np

from harness.arrays import Array, run_starts
from harness.text.tokeniser import PUNCTUATION
from harness.text.tokens import Column, Tokens

NEGATED = "NOT_"

_NEGATIONS = {"not", "no", "never", "cannot"}
_DENIALS = {  # model-chosen
    *("nothing", "none", "neither", "nor", "without", "hardly", "barely"),
    *("lack", "lacks", "lacking", "dont", "cant", "didnt", "doesnt", "wont", "isnt", "wasnt", "'t"),
}
_DENIAL_REACH = 5  # words


def negation(tokens: Tokens) -> Column:
    """`NOT_` for every word between a negation word and the next punctuation mark."""
    negates = tokens.words.is_where(_negates)
    is_punctuation = tokens.words.is_where(set(PUNCTUATION).__contains__)
    return Column(["", NEGATED], _scopes(tokens, negates, is_punctuation).view(np.int8))


def is_denied(tokens: Tokens) -> Array:
    """For each token, whether it closely follows a negation, or a word such as `hardly`."""
    denies = tokens.words.is_where(lambda word: _negates(word) or word in _DENIALS)
    in_scope = _scopes(tokens, denies, tokens.words.is_where({*PUNCTUATION, "but"}.__contains__))
    is_near = np.zeros(len(tokens), bool)
    for step in range(1, _DENIAL_REACH + 1):
        is_near[step:] |= denies[:-step]
    return np.asarray(in_scope & is_near)


def position(tokens: Tokens) -> Column:
    """The first quarter, the middle half or the last quarter of the review."""
    part = tokens.is_past(0.25).view(np.int8) + tokens.is_past(0.75)
    return Column(["@FIRST", "@MIDDLE", "@LAST"], part)


def _negates(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def _scopes(tokens: Tokens, opens: Array, closes: Array) -> Array:
    """The tokens after an opening one, up to a closing one or the end of the sentence."""
    stops = np.append(closes, True)
    stops[tokens.sentences] = True
    ends, starts = np.flatnonzero(stops), np.flatnonzero(opens) + 1
    changes = np.zeros(len(stops), np.int8)
    # Of the scopes that end at one place, the first covers the others.
    own_ends = ends[np.searchsorted(ends, starts)]
    firsts = run_starts(own_ends)
    changes[starts[firsts]] += 1
    changes[own_ends[firsts]] -= 1
    return np.cumsum(changes[:-1], dtype=np.int8).view(bool)
