"""Estimates a training set's language and text length, which decide what a search tries."""

from typing import NamedTuple

import numpy as np

from harness.features.resources.lexicons import opinion_words
from harness.text.documents import Documents
from harness.text.tokeniser import tokenise
from harness.text.tokens import Tokens

_SAMPLE, _CHARACTERS = 300, 1000  # the texts that are looked at, and how much of each
# Model-chosen: common in English, where they make up a quarter of all words, and rare elsewhere.
_FUNCTION_WORDS = {
    *("the", "and", "of", "to", "is", "it", "that", "this", "with", "for", "was", "but", "not"),
    *("you", "my", "have", "are", "be", "they", "very", "what", "from", "it's", "were", "your"),
}
_LEAST_FUNCTION_WORDS, _LEAST_OPINION_WORDS = 0.1, 0.05  # as shares of all words


class Traits(NamedTuple):
    """The size, the length of text and the language of some training reviews."""

    reviews: int
    tokens: int  # the median in a review, as far as is looked at
    is_english: bool
    has_spaces: bool  # between its words, as Chinese and Thai have not


def traits_of(documents: Documents) -> Traits:
    """Estimate the traits of some documents from an evenly spaced sample."""
    sample = documents[:: len(documents) // _SAMPLE + 1]
    key = "traits", len(documents), sample.rows.tobytes()
    return documents.collection.cached(key, lambda: _judge(sample.texts, len(documents)))


def _judge(texts: list[str], count: int) -> Traits:
    if not texts:
        return Traits(0, 0, is_english=True, has_spaces=True)
    texts = [text[:_CHARACTERS] for text in texts]
    tokens, _ = tokenise(texts)
    words = int(tokens.words.is_where(lambda word: word[:1].isalpha()).sum())
    has_spaces = words <= 2 * sum(len(text.split()) for text in texts)
    median = int(np.median(np.diff(tokens.documents)))
    return Traits(count, median, _is_english(tokens, words), has_spaces)


def _is_english(tokens: Tokens, words: int) -> bool:
    """Test for function words, or for opinion words in case stop words were removed."""
    if tokens.words.is_where(_FUNCTION_WORDS.__contains__).sum() >= _LEAST_FUNCTION_WORDS * words:
        return True
    opinions = tokens.words.is_where(opinion_words().__contains__)
    return bool(opinions.sum() >= _LEAST_OPINION_WORDS * words)
