"""Counts of the words in a given list, which no training data has a say in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.corpus.documents import Documents, Labelled
from harness.features.base import FeatureSet, FittedFeatures
from harness.features.blocks import Block, FittedTerms, SideBySide, TermBlock
from harness.features.counts import Vocabulary
from harness.features.cutoffs import AtLeast, Selection
from harness.features.terms import Terms
from harness.features.wordlists import read_word_list, vader_words

BASELINE_WORDS = Path(__file__).with_name("baseline_words.tsv")


@dataclass(frozen=True)
class ListedWords(FeatureSet):
    """The words of a user's list, or else of VADER's lexicon."""

    words: Path | None = None  # a file of word<TAB>score lines

    @property
    def files(self) -> list[Path]:
        return [self.words] if self.words else []

    def word_scores(self) -> dict[str, float]:
        """Each listed word, cleaned as the reviews' words are, with its score."""
        listed = read_word_list(self.files[0]) if self.files else vader_words()
        scores = {self.cleaning.clean(word): score for word, score in listed.items()}
        scores.pop("", None)
        return scores

    def blocks(self) -> list[Block]:
        return [self._block]

    def fit(self, training: Labelled, cutoff_documents: Documents | None = None) -> FittedFeatures:
        vocabulary = Vocabulary.of_words(list(self.word_scores()))
        counts = self._block.selection.terms.counts(training.documents.collection)
        totals = counts.matrix[training.documents.rows].sum(axis=0)[counts.columns(vocabulary)]
        blocks = SideBySide([FittedTerms(self._block, vocabulary, totals)])
        return FittedFeatures(self, blocks, np.arange(len(vocabulary), dtype=np.int32))

    @property
    def _block(self) -> TermBlock:
        return TermBlock(Selection(Terms(cleaning=self.cleaning), AtLeast(1)), counts=True)


class BaselineWords(ListedWords):
    """Twenty positive and twenty negative words, model-chosen before any result was seen."""

    @property
    def files(self) -> list[Path]:
        return [self.words or BASELINE_WORDS]
