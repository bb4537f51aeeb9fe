"""Optional steps that rewrite or drop words before any classifier sees them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

from harness.downloads.fetch import fetch
from harness.downloads.pins import STOP_WORDS, Pin
from harness.features.resources.word_lists import Words
from harness.text.tokeniser import LINK
from harness.text.tokens import Column

_LINK, _MENTION, _STRETCHED = re.compile(LINK), re.compile(r"@\w*"), re.compile(r"([^\W\d])\1{2,}")


@dataclass(frozen=True)
class Cleaning:
    """The cleaning steps that are switched on."""

    letters_only: bool = False  # delete punctuation and digits
    drop_stop_words: bool = False
    stop_words: Words | None = None  # the user's own, which are dropped too
    tweets: bool = False  # one word for all mentions, one for all links, and sooo as soo
    min_length: int = 1

    @property
    def downloads(self) -> list[Pin]:
        """The public files that these steps need."""
        return [STOP_WORDS] if self.drop_stop_words else []

    def describe(self) -> list[str]:
        """The steps that are switched on, in words."""
        steps = {
            "without punctuation or digits": self.letters_only,
            "without stop words": self.drop_stop_words or self.stop_words,
            "with one word for all mentions and one for all links": self.tweets,
            f"without words of under {self.min_length} characters": self.min_length > 1,
        }
        return [step for step, is_on in steps.items() if is_on]

    def apply(self, words: Column) -> Column:
        """Clean every token. A dropped one becomes empty, so that tokens stay beside their tags."""
        return words if self == Cleaning() else words.renamed(self.clean)

    def clean(self, word: str) -> str:
        """The cleaned word, which is empty if it is dropped."""
        if self.tweets:
            if _MENTION.fullmatch(word):
                return "<user>"
            if _LINK.fullmatch(word):
                return "<link>"
            word = _STRETCHED.sub(r"\1\1", word)
        if word in self._stop_list:
            return ""
        if self.letters_only and not word.isalpha():
            word = "".join(c for c in word if unicodedata.category(c)[0] not in "PSN")
        is_dropped = len(word) < self.min_length or word in self._stop_list
        return "" if is_dropped else word

    @cached_property
    def _stop_list(self) -> frozenset[str]:
        english = english_stop_words() if self.drop_stop_words else frozenset()
        return english.union(self.stop_words or ())


@cache
def english_stop_words() -> frozenset[str]:
    """NLTK's English stop words."""
    return frozenset(fetch(STOP_WORDS)["english"].decode().split())
