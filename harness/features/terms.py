"""The kinds of term that can be counted."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from harness.arrays import Array, spread
from harness.downloads.pins import OPINION_LEXICON, SUBJECTIVITY, TAGGER, Pin
from harness.features import marks
from harness.features.cleaning import Cleaning
from harness.features.counts import Counts, count
from harness.features.resources.lexicons import opinion_words
from harness.features.resources.subjectivity import subjectivity
from harness.text.documents import Collection
from harness.text.phrases import Phrases
from harness.text.tokens import Column, Tokens

Scope = Literal["review", "adjectives", "opening", "ending", "verdict", "subjective"]

OPINION_CLASSES = {1: "<PRAISE>", -1: "<BLAME>"}
_ADJECTIVE_TAGS = {"JJ", "JJR", "JJS"}
_NO_CLEANING = Cleaning()
_STEM_LETTERS = 4
_STARTS_AT = {"ending": 0.75, "verdict": 0.9}


@dataclass(frozen=True)
class Terms:
    """A kind of term: how many words, from which part of a review, and with which marks."""

    length: int = 1  # words in a row, within a sentence
    scope: Scope = "review"  # the tokens that count
    cleaning: Cleaning = field(default_factory=Cleaning)
    opinion_classes: bool = False  # superb as <PRAISE>, and only the runs with such a word
    stems: bool = False  # güzeldi as guze
    negation: bool = False  # NOT_good
    position: bool = False  # good@LAST
    tagged: bool = False  # good/JJ
    phrases: Phrases = field(default_factory=Phrases)  # each counts as one word

    @property
    def downloads(self) -> list[Pin]:
        """The public files that are needed to find these terms."""
        needs = {
            TAGGER: self.tagged or self.scope == "adjectives",
            SUBJECTIVITY: self.scope == "subjective",
            OPINION_LEXICON: self.opinion_classes,
        }
        return [*self.cleaning.downloads, *(pin for pin, is_needed in needs.items() if is_needed)]

    def counts(self, collection: Collection) -> Counts:
        """How often each such term occurs in each document."""
        return collection.cached(self, lambda: self._count(self.tokens(collection)))

    def tokens(self, collection: Collection) -> Tokens:
        """The tokens that these terms are made of: cleaned, marked, and within the scope."""
        tokens, kept = self._all_tokens(collection)
        return tokens if kept is None else tokens.where(kept)

    def find(self, term: str, collection: Collection, row: int) -> list[int]:
        """The positions of the tokens of a term's first occurrence in a document."""
        wanted = term.split(" ")
        for words, places in self.sentences(collection, row):
            for start in (n for n, word in enumerate(words) if word == wanted[0]):
                if words[start : start + len(wanted)] == wanted:
                    return places[start : start + len(wanted)]
        return []

    def sentences(self, collection: Collection, row: int) -> list[tuple[list[str], list[int]]]:
        """One document's sentences, each as its counted words and their positions in the text."""
        key = "all tokens", replace(self, length=1)
        tokens, kept = collection.cached(key, lambda: self._all_tokens(collection))
        first, last = tokens.documents[row : row + 2]
        places = np.arange(last - first) if kept is None else np.flatnonzero(kept[first:last])
        words = [tokens.words.names[n] for n in tokens.words.ids[first + places].tolist()]
        starts = tokens.sentences[slice(*np.searchsorted(tokens.sentences, [first, last + 1]))]
        bounds = pairwise(np.searchsorted(places, starts - first).tolist())
        return [(words[start:end], places[start:end].tolist()) for start, end in bounds]

    def _all_tokens(self, collection: Collection) -> tuple[Tokens, Array | None]:
        """Every token, cleaned and marked, and a mask of those that count (None for all)."""
        tokens = collection.tokens
        words = self.phrases.joined_in(tokens)
        words = self.cleaning.stop_phrases.joined_in(tokens.with_words(words))
        if self.cleaning != _NO_CLEANING:  # a dropped word becomes empty, and stays beside its tag
            words = words.renamed(self.cleaning.cleaner(collection.resources))
        kept = None if self.scope == "review" else self._in_scope(collection)
        if "" in words.names:
            kept = words.is_where(bool) if kept is None else kept & words.is_where(bool)
        return tokens.with_words(self._marked(words, collection)), kept

    def _count(self, tokens: Tokens) -> Counts:
        if not self.opinion_classes:
            return count(tokens, self.length)
        is_class = tokens.words.is_where(set(OPINION_CLASSES.values()).__contains__)
        return count(tokens, self.length, around=is_class)

    def _marked(self, words: Column, collection: Collection) -> Column:
        if self.opinion_classes or self.stems:
            key = "names", replace(self, length=1, scope="review")
            names = collection.cached(
                key, lambda: Column.of(self._new_names(words.names, collection))
            )
            words = words.mapped_to(names)
        if self.negation:
            words = words.paired(marks.negation(collection.tokens), lambda word, mark: mark + word)
        if self.position:
            words = words.paired(marks.position(collection.tokens), str.__add__)
        if self.tagged:
            words = words.paired(collection.tags, "{}/{}".format)
        return words

    def _new_names(self, words: Iterable[str], collection: Collection) -> Iterable[str]:
        if self.opinion_classes:
            sides = collection.resources.get(opinion_words)
            words = (OPINION_CLASSES[sides[word]] if word in sides else word for word in words)
        return map(_stem, words) if self.stems else words

    def _in_scope(self, collection: Collection) -> Array:
        if self.scope == "adjectives":
            return collection.tags.is_where(_ADJECTIVE_TAGS.__contains__)
        if self.scope == "subjective":
            return spread(subjectivity(collection) > 0, collection.tokens.sentences)
        if self.scope == "opening":
            return ~collection.tokens.is_past(0.25)
        return collection.tokens.is_past(_STARTS_AT[self.scope])


def _stem(word: str) -> str:
    """A word's first letters, without the accents that people often leave off."""
    if not word.isascii():
        word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.replace("ı", "i")))
        word = unicodedata.normalize("NFC", word)
    return word[:_STEM_LETTERS]
