"""Matches the entries of users' lists in texts, also where an entry has several tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

import numpy as np

from harness.text.rules import SPACE
from harness.text.tokeniser import tokenise
from harness.text.tokens import Column, Tokens, numbering

_JOINER = "\u00a0"  # a no-break space, which no token has


def as_terms(entries: Sequence[str]) -> list[str]:
    """Each entry, normalised and cut as a text is. One of several tokens becomes a phrase."""
    tokens, _ = tokenise(entries)
    joined = (_JOINER.join(chain.from_iterable(tokens.lines(n))) for n in range(len(entries)))
    return [term.removesuffix(_JOINER + SPACE) for term in joined]


def is_phrase(term: str) -> bool:
    """Whether a term from `as_terms` has several tokens."""
    return _JOINER in term


@dataclass(frozen=True)
class Phrases:
    """Some terms of several tokens."""

    terms: frozenset[str] = frozenset()

    @classmethod
    def among(cls, terms: Iterable[str]) -> "Phrases":
        """The phrases among some terms from `as_terms`."""
        return cls(frozenset(filter(is_phrase, terms)))

    def joined_in(self, tokens: Tokens) -> Column:
        """The words, with each phrase in place of its first token and its other tokens empty.

        Of phrases that overlap, the first wins, and then the longest.
        """
        words = tokens.words
        if not self.terms:
            return words
        starts = np.flatnonzero(words.is_where(self._beginnings.__contains__))
        ends = tokens.documents[np.searchsorted(tokens.documents, starts, side="right")]
        numbers, ids, matched_to = numbering(*words.names), words.ids.copy(), 0
        for start, end in zip(starts.tolist(), ends.tolist()):
            if start >= matched_to and (phrase := self._longest(words, start, end)):
                matched_to = start + phrase.count(_JOINER) + 1
                ids[start], ids[start + 1 : matched_to] = numbers[phrase], numbers[""]
        return Column(list(numbers), ids)

    def _longest(self, words: Column, start: int, end: int) -> str:
        """The longest phrase that begins at a token, or else an empty string."""
        run, longest = words.names[words.ids[start]], ""
        for place in range(start + 1, end):
            run += _JOINER + words.names[words.ids[place]]
            if run not in self._beginnings:
                break
            if run in self.terms:
                longest = run
        return longest

    @cached_property
    def _beginnings(self) -> set[str]:
        """Each phrase's first token, its first two tokens, and so on."""
        split = (term.split(_JOINER) for term in self.terms)
        return {run for own in split for run in accumulate(own, lambda a, b: a + _JOINER + b)}
