"""Counts of the words in a fixed list. Training data does not affect the list."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.arrays import Arrays, unnest
from harness.corpus.reviews import Reviews
from harness.downloads.pins import VADER, Pin
from harness.downloads.resources import Resources
from harness.errors import SettingError, abbreviate
from harness.features.base import FeatureSet, FittedFeatures
from harness.features.blocks import Block, FittedTerms, SideBySide, TermBlock
from harness.features.counts import Vocabulary
from harness.features.cutoffs import AtLeast, Selection
from harness.features.marks import NEGATED
from harness.features.resources.lexicons import read_word_list, vader_words
from harness.features.resources.word_lists import Words
from harness.features.terms import Terms
from harness.storage.hashing import PACKAGE
from harness.text.documents import Collection, Documents
from harness.text.phrases import Phrases

BASELINE_WORDS = PACKAGE / "features" / "resources" / "baseline_words.tsv"


@dataclass(frozen=True)
class ListedWords(FeatureSet):
    """The words of a user's list, or else of VADER's lexicon."""

    words: Path | None = None  # a file of word<TAB>score lines
    positive: Words | None = None  # or else words that score +1,
    negative: Words | None = None  # and words that score -1
    negation: bool = False  # a word in a negation's scope scores the opposite

    fixed = ("min_count", "max_features", "unit_length", "tfidf")

    @property
    def scores_file(self) -> Path | None:
        """The file of word<TAB>score lines, if the words come from one."""
        return self.words

    @property
    def files(self) -> list[Path]:
        paths = [self.scores_file, *(side.path for side in (self.positive, self.negative) if side)]
        return super().files + [path for path in paths if path]

    def used_downloads(self, collection: Collection) -> list[Pin]:
        has_own_words = self.scores_file or self.positive
        return super().used_downloads(collection) + ([] if has_own_words else [VADER])

    def describe_terms(self) -> str:
        if self.positive and self.negative:
            return f"{len(self.positive)} positive and {len(self.negative)} negative words"
        if self.scores_file == BASELINE_WORDS:
            return f"{len(read_word_list(BASELINE_WORDS))} words that a language model chose"
        return f"the words in {self.words.name}" if self.words else "the words in VADER's lexicon"

    def describe(self) -> str:
        negation = ["with the opposite score after a negation"] if self.negation else []
        return ", ".join([self.describe_terms(), *negation, *self._describe_options()])

    def english_resources(self, collection: Collection) -> list[str]:
        own = [] if self.words or self.positive else ["word list"]
        negation = ["negation words"] if self.negation else []
        return super().english_resources(collection) + own + negation

    def check(self) -> None:
        if bool(self.positive) != bool(self.negative) or (self.positive and self.words):
            raise SettingError(
                "Give either words, or both positive and negative.", "words", "positive", "negative"
            )
        if both := set(self.positive or ()) & set(self.negative or ()):
            raise SettingError(
                f"positive and negative both have {abbreviate(sorted(both))}.",
                "positive",
                "negative",
            )

    def word_scores(self) -> dict[str, float]:
        """Each listed word, cleaned as the reviews' words are, with its score."""
        if self.positive and self.negative:
            listed = dict.fromkeys(self.positive, 1.0) | dict.fromkeys(self.negative, -1.0)
        else:
            listed = read_word_list(self.scores_file) if self.scores_file else vader_words()
        clean = self.cleaning.cleaner(Resources())
        scores = {clean(word): score for word, score in listed.items()}
        scores.pop("", None)
        if self.negation:
            scores |= {NEGATED + word: -score for word, score in scores.items()}
        return scores

    def blocks(self) -> list[Block]:
        return [self._block(())]

    def fit(self, training: Reviews, cutoff_documents: Documents | None = None) -> FittedFeatures:
        vocabulary = Vocabulary.of_words(list(self.word_scores()))
        block = self._block(vocabulary.words)
        counts = block.selection.terms.counts(training.documents.collection)
        vectors = counts.vectors(training.documents.rows, vocabulary, as_counts=True)
        totals = vectors.csr.astype(int).sum(axis=0)
        blocks = SideBySide([FittedTerms(block, vocabulary, totals)])
        return FittedFeatures(self, blocks, np.arange(len(vocabulary), dtype=np.int32))

    def restore(self, arrays: Arrays) -> FittedFeatures:
        listed = Vocabulary.from_arrays(unnest("0", arrays)).words
        blocks = SideBySide.restore([self._block(listed)], arrays)
        return FittedFeatures(self, blocks, arrays["order"])

    def _block(self, listed: Iterable[str]) -> TermBlock:
        terms = Terms(cleaning=self.cleaning, negation=self.negation, phrases=Phrases.among(listed))
        return TermBlock(Selection(terms, AtLeast(1)), counts=True)


class BaselineWords(ListedWords):
    """Twenty positive and twenty negative words, model-chosen before any result was seen."""

    @property
    def scores_file(self) -> Path | None:
        return None if self.positive else self.words or BASELINE_WORDS
