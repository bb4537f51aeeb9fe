"""Maps a review's tokens back to its original text, for quoting and highlighting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, chain, groupby, pairwise
from typing import NamedTuple

from harness.plain_text import without_controls
from harness.text.markup import plain
from harness.text.rules import CURRENT_RULES

_CONTEXT_TOKENS = 14
_FARTHEST = 40  # characters between two tokens, as where a tag stands between


class Passage(NamedTuple):
    """Some tokens of one sentence."""

    sentence: int
    start: int
    end: int


class Quotation(NamedTuple):
    """A passage, with some of the words around it."""

    before: str
    cue: str
    after: str


@dataclass(frozen=True)
class ReviewText:
    """A text, and its sentences as tokens."""

    raw: str
    sentences: list[list[str]]

    @cached_property
    def text(self) -> str:
        """The text with its markup resolved."""
        return without_controls(plain(self.raw, keeps_quotes=True))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each token starts and ends in `text`. One that is not found has no length."""
        forms = {ord(letter): _folded(letter) for letter in set(self.text)}
        folded, at = self.text.translate(forms), 0
        origins: Sequence[int] = range(len(folded))
        if any(len(form) != 1 for form in forms.values()):
            origins = [n for n, letter in enumerate(self.text) for _ in forms[ord(letter)]]
        spans: list[tuple[int, int]] = []
        for word in chain.from_iterable(self.sentences):
            token = word if word.isascii() else "".join(map(_folded, word))
            while folded[at : at + 1].isspace():
                at += 1
            start = folded.find(token, at, at + _FARTHEST + len(token))
            if start < 0 or not token:
                spans.append((spans[-1][1],) * 2 if spans else (0, 0))
            else:
                at = start + len(token)
                spans.append((origins[start], origins[at - 1] + 1))
        return spans

    @cached_property
    def _firsts(self) -> list[int]:
        return list(accumulate(map(len, self.sentences), initial=0))

    def quote(self, passage: Passage) -> Quotation:
        """A passage in the author's own spelling."""
        spans = self.spans[slice(*self._firsts[passage.sentence : passage.sentence + 2])]
        first, last = max(0, passage.start - _CONTEXT_TOKENS), passage.end + _CONTEXT_TOKENS
        start, end = spans[passage.start][0], spans[passage.end - 1][1]
        before = ("… " if first > 0 else "") + self.text[spans[first][0] : start]
        after = self.text[end : spans[:last][-1][1]] + (" …" if last < len(spans) else "")
        return Quotation(before, self.text[start:end], after)

    def marked(self, marks: Mapping[int, Sequence[int]]) -> list[list[tuple[str, Sequence[int]]]]:
        """For each sentence, its stretches of text, each with the marks that its tokens have."""
        sentences, at = [], 0
        for first, last in pairwise(self._firsts):
            stretches: list[tuple[str, Sequence[int]]] = []
            for own, group in groupby(range(first, last), lambda token: marks.get(token, ())):
                tokens = list(group)
                start, end = max(at, self.spans[tokens[0]][0]), self.spans[tokens[-1]][1]
                stretches += [(self.text[at:start], ()), (self.text[start:end], own)]
                at = end
            sentences.append(stretches)
        return [*sentences, [(self.text[at:], ())]]


@cache
def _folded(letter: str) -> str:
    return CURRENT_RULES.folded(plain(letter).lower()).replace("ς", "σ")
