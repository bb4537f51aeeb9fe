"""The tokeniser's rules for text that is not ASCII. A saved model keeps those it trained with."""

import re
import unicodedata
from dataclasses import dataclass

SPACE = "␣"  # the token for a space, in scripts that have none between their words

_HANGUL_SYLLABLES = re.compile("[\uac00-\ud7a3]+")


@dataclass(frozen=True)
class TokenRules:
    """Which rules apply. With none, all that is not ASCII counts as letters."""

    splits_scripts: bool = True  # emoji, punctuation, and the characters of Chinese or Thai
    folds_spellings: bool = True  # as `folding.fold` does
    marks_spaces: bool = True  # in Thai, they end a phrase as a comma does in English
    splits_syllables: bool = True  # character n-grams take Korean's syllables apart

    def folded(self, text: str) -> str:
        """A lower-case text with one spelling for each word."""
        if text.isascii() or not self.folds_spellings:
            return text
        from harness.folding import fold  # slow to import

        return fold(text)

    def spaced(self, chunk: str, sentence_end: str) -> str:
        """A chunk of text with spaces around its tokens, and a mark after each sentence."""
        from harness.text import scripts  # slow to import

        if self.marks_spaces and scripts.ends_a_phrase(chunk):
            chunk += SPACE
        return scripts.spaced(chunk, sentence_end) if self.splits_scripts else chunk

    def letters(self, word: str) -> str:
        """A word as the letters that character n-grams are made of."""
        if word.isascii() or not self.splits_syllables:
            return word
        return _HANGUL_SYLLABLES.sub(lambda run: unicodedata.normalize("NFD", run[0]), word)


CURRENT_RULES = TokenRules()
NO_RULES = TokenRules(False, False, False, False)
