"""The feature sets of Pang, Lee and Vaithyanathan (2002)."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Literal

from harness.features.base import FeatureSet
from harness.features.blocks import Block, TermBlock
from harness.features.cutoffs import AsManyAs, AtLeast, Selection, TaggedFormsOf
from harness.features.terms import Terms
from harness.text.documents import Collection


@dataclass(frozen=True)
class PaperSet(FeatureSet):
    """A set of terms, with the paper's variations as its settings."""

    counts: bool = False  # frequency instead of presence
    negation: Literal["false", "true", "unigrams"] = "false"  # the paper has no NOT_ in bigrams
    position: bool = False

    @abstractmethod
    def selections(self) -> list[Selection]:
        """The kinds of term that it has, each with its cut-off."""

    def blocks(self) -> list[Block]:
        return [TermBlock(selection, self.counts or self.tfidf) for selection in self.selections()]

    def _describe_options(self) -> list[str]:
        marks = []
        if self.negation != "false":
            marks.append("with NOT_ after a negation")
        if self.position:
            marks.append("marked by their position")
        return marks + super()._describe_options()

    def english_resources(self, collection: Collection) -> list[str]:
        negation = ["negation words"] if self.negation != "false" else []
        return super().english_resources(collection) + negation

    @property
    def words(self) -> Terms:
        """Single words, cleaned and marked as the settings say."""
        negation = self.negation != "false"
        return Terms(cleaning=self.cleaning, negation=negation, position=self.position)

    @property
    def frequent_words(self) -> Selection:
        """The N words that pass the cut-off."""
        return Selection(self.words, AtLeast(self.min_count))

    @property
    def frequent_pairs(self) -> Selection:
        """The N most frequent pairs of words."""
        pairs = replace(self.words, length=2, negation=self.negation == "true")
        return Selection(pairs, AsManyAs(self.frequent_words))

    @property
    def frequent_adjectives(self) -> Selection:
        """The M words that pass the cut-off as adjectives."""
        return Selection(replace(self.words, scope="adjectives"), AtLeast(self.min_count))


class Unigrams(PaperSet):
    """The N words that occur at least four times."""

    def describe_terms(self) -> str:
        return f"the words that occur {self._cutoff}"

    def selections(self) -> list[Selection]:
        return [self.frequent_words]


class Bigrams(PaperSet):
    """The N most frequent pairs of words."""

    def describe_terms(self) -> str:
        return f"the commonest pairs of words, as many as there are words that occur {self._cutoff}"

    def selections(self) -> list[Selection]:
        return [self.frequent_pairs]


class UnigramsBigrams(PaperSet):
    """Those N words and those N pairs together."""

    def describe_terms(self) -> str:
        return f"the words that occur {self._cutoff}, and as many of the commonest pairs"

    def selections(self) -> list[Selection]:
        return [self.frequent_words, self.frequent_pairs]


@dataclass(frozen=True)
class UnigramsPos(PaperSet):
    """Each unigram, with each part of speech that it is seen to have."""

    min_pair_count: int = 1

    def describe_terms(self) -> str:
        return f"the words that occur {self._cutoff}, each with its part of speech"

    def selections(self) -> list[Selection]:
        pairs = replace(self.words, tagged=True)
        return [Selection(pairs, TaggedFormsOf(self.frequent_words, self.min_pair_count))]


class Adjectives(PaperSet):
    """The M words that occur at least four times as adjectives."""

    def describe_terms(self) -> str:
        return f"the words that occur {self._cutoff} as adjectives"

    def selections(self) -> list[Selection]:
        return [self.frequent_adjectives]

    def why_empty(self) -> str:
        return f"no adjective occurs {self.min_count} times in the training reviews"


class TopUnigrams(Adjectives):
    """The M most frequent words."""

    def describe_terms(self) -> str:
        return f"the commonest words, as many as there are adjectives that occur {self._cutoff}"

    def selections(self) -> list[Selection]:
        return [Selection(self.words, AsManyAs(self.frequent_adjectives))]

    def english_resources(self, collection: Collection) -> list[str]:
        tagger = [] if collection.carries_tags else ["tagger, which sets its number of words"]
        return super().english_resources(collection) + tagger
