"""The bag of words for kNN and logistic regression, and word sequences for the networks."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from harness.arrays import Array
from harness.features.cutoffs import AtLeast, Selection
from harness.features.sets.paper import PaperSet
from harness.text.documents import Documents
from harness.text.tokens import Tokens


@dataclass(frozen=True)
class Bag(PaperSet):
    """Counts of all words and, if asked for, of the pairs that occur at least twice."""

    counts: bool = True
    min_count: int = 1
    bigrams: bool = False

    def describe_terms(self) -> str:
        terms = "words and pairs" if self.bigrams else "words"
        return f"the {terms} that occur {self._cutoff}"

    def selections(self) -> list[Selection]:
        pairs = Selection(self.frequent_pairs.terms, AtLeast(max(self.min_count, 2)))
        return [self.frequent_words, pairs] if self.bigrams else [self.frequent_words]

    def lengths(self, documents: Documents) -> Array:
        """The number of words in each document."""
        return np.diff(self._tokens(documents).documents)[documents.rows]

    def ranks(self, vocabulary: list[str], documents: Documents, length: int) -> Array:
        """Each review's last words as frequency ranks, with 0 for padding and unknown words."""
        tokens = self._tokens(documents)
        known = {word: rank for rank, word in enumerate(vocabulary, 1)}
        ranks = np.fromiter(map(known.get, tokens.words.names, repeat(0)), np.int32)
        rows = np.zeros((len(documents), length), np.int32)
        for row, document in zip(rows, documents.rows):
            start, end = tokens.documents[document : document + 2]
            last = tokens.words.ids[max(start, end - length) : end]
            row[length - len(last) :] = ranks[last]
        return rows

    def _tokens(self, documents: Documents) -> Tokens:
        collection = documents.collection
        return collection.cached(("tokens", self.words), lambda: self.words.tokens(collection))
