"""Optional steps that rewrite or drop words before any classifier sees them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from harness.downloads.pins import STOP_WORDS, Pin
from harness.downloads.resources import Resources
from harness.features.resources.lexicons import english_stop_words
from harness.features.resources.word_lists import Words
from harness.text.phrases import Phrases, is_phrase
from harness.text.tokeniser import LINK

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

    def cleaner(self, resources: Resources) -> Callable[[str], str]:
        """A function that cleans a word. It gives an empty one for a word that is dropped."""
        english = resources.get(english_stop_words) if self.drop_stop_words else set()
        return partial(self._clean, english, self._own_stop_words)

    def _clean(self, english: set[str], own: set[str], word: str) -> str:
        if is_phrase(word):  # it was matched as the text has it
            return "" if word in own else word
        if self.tweets:
            if _MENTION.fullmatch(word):
                return "<user>"
            if _LINK.fullmatch(word):
                return "<link>"
            word = _STRETCHED.sub(r"\1\1", word)
        if word in english or word in own:
            return ""
        if self.letters_only and not word.isalpha():
            word = "".join(c for c in word if unicodedata.category(c)[0] not in "PSN")
        is_dropped = len(word) < self.min_length or word in english or word in own
        return "" if is_dropped else word

    @cached_property
    def stop_phrases(self) -> Phrases:
        """The user's stop words that have several tokens."""
        return Phrases.among(self._own_stop_words)

    @cached_property
    def _own_stop_words(self) -> set[str]:
        return set(self.stop_words or ())
