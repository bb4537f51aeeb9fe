"""Counts of the words in a given list, which no training data has a say in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.arrays import Arrays, nest
from harness.corpus.documents import Documents, Labelled
from harness.features.base import FeatureSet
from harness.features.blocks import Block, TermBlock
from harness.features.counts import Vocabulary
from harness.features.cutoffs import AtLeast, Selection
from harness.features.terms import Terms
from harness.features.wordlists import read_word_list, vader_words
from harness.store import digest

BASELINE_WORDS = Path(__file__).with_name("baseline_words.tsv")


@dataclass(frozen=True)
class ListedWords(FeatureSet):
    words: Path | None = None  # a file of word<TAB>score lines

    def default_words(self) -> dict[str, float]:
        return vader_words()

    def outside_inputs(self) -> str:
        return digest(read_word_list(self.words)) if self.words else ""

    def blocks(self) -> list[Block]:
        return [TermBlock(Selection(Terms(cleaning=self.cleaning), AtLeast(1)), counts=True)]

    def fit(self, training: Labelled, counted: Documents | None = None) -> Arrays:
        listed = read_word_list(self.words) if self.words else self.default_words()
        scores = {self.cleaning.clean(word): score for word, score in listed.items()}
        scores.pop("", None)
        vocabulary = Vocabulary.of_words(list(scores))
        counts = Terms(cleaning=self.cleaning).counts(training.documents.collection)
        totals = counts.matrix[training.documents.rows].sum(axis=0)[counts.columns(vocabulary)]
        return nest("0", vocabulary.to_arrays() | {"totals": totals}) | {
            "totals": totals,
            "order": np.arange(len(scores), dtype=np.int32),
            "scores": np.array(list(scores.values())),
        }


class BaselineWords(ListedWords):
    """Twenty positive and twenty negative words, model-chosen before any result was seen."""

    def default_words(self) -> dict[str, float]:
        return read_word_list(BASELINE_WORDS)
