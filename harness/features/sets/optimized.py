"""The optimized set: weighted n-grams of the whole review, and of the parts that matter most."""

from dataclasses import dataclass, replace
from typing import Any

from harness.errors import SettingError
from harness.features.base import FeatureSet
from harness.features.blocks import Block, TermBlock
from harness.features.cutoffs import AtLeast, Selection
from harness.features.sets.characters import CharacterRuns
from harness.features.sets.lexicon_sums import LexiconSums
from harness.features.terms import Scope, Terms
from harness.features.weighting import WeightedBlock

_BLOCKS = {
    "review": "the whole text",
    "subjective": "its opinion sentences",
    "opening": "its first quarter",
    "ending": "its last quarter",
    "verdict": "its last tenth",
    "negated": "words marked for negation",
    "patterns": "patterns such as “too <PRAISE>”",
    "stems": "the beginnings of words",
    "characters": "runs of characters",
    "lexicons": "sums over two opinion lexicons",
}
_WEIGHTS = {  # with the value at which each has no effect
    "power": (0.0, "how well they tell the classes apart"),
    "idf": (0.0, "their rarity"),
    "opinion_boost": (1.0, "having an opinion word"),
}


@dataclass(frozen=True)
class Optimized(FeatureSet):
    """Weighted blocks, each scaled to the length that its setting gives; 0 leaves it out."""

    min_count: int = 2
    ngrams: int = 1  # the longest term in the block for the whole review
    review: float = 0.5
    subjective: float = 1.0  # sentences that give opinions, not plot
    ending: float = 0.5  # the last quarter
    verdict: float = 0.3  # the last tenth
    negated: float = 0.5  # words with NOT_ in a negation's scope
    patterns: float = 0.7  # "too <PRAISE>", "<BLAME> but <PRAISE>"
    opening: float = 0.0  # the first quarter
    characters: float = 0.0  # character n-grams of length 3 to 5
    stems: float = 0.0  # words' first four letters, alone and in pairs
    lexicons: float = 0.0  # the weight of the lexicon scores
    opinion_boost: float = 1.5
    power: float = 0.6
    idf: float = 0.0

    fixed = ("tfidf",)  # its terms have weights of their own

    def describe_terms(self) -> str:
        used = [f"{words} ({name})" for name, words in _BLOCKS.items() if getattr(self, name)]
        weights = [
            f"{w} ({name})" for name, (off, w) in _WEIGHTS.items() if getattr(self, name) != off
        ]
        weighted = f", weighted by {' and '.join(weights)}," if weights else ""
        return f"words and short phrases{weighted} in blocks for {', '.join(used)}"

    def describe(self) -> str:
        return ", ".join([self.describe_terms(), *self._describe_options()])

    def parts_left_out(self) -> dict[str, FeatureSet]:
        absent: dict[str, Any] = dict.fromkeys(_BLOCKS, 0.0)
        absent |= {name: off for name, (off, _) in _WEIGHTS.items()}
        used = {name: value for name, value in absent.items() if getattr(self, name) != value}
        variants = {name: replace(self, **{name: value}) for name, value in used.items()}
        return {name: variant for name, variant in variants.items() if variant.blocks()}

    def describe_parts(self) -> dict[str, str]:
        meanings = {name: f"the block of features for {words}" for name, words in _BLOCKS.items()}
        for name, (_, words) in _WEIGHTS.items():
            meanings[name] = f"the weighting of terms by {words}"
        return {name: meanings[name] for name in Optimized.parts_left_out(self)}

    def check(self) -> None:
        if self.ngrams > 3:
            raise SettingError("ngrams can be 1, 2 or 3.", "ngrams")
        if not self.blocks():
            raise SettingError("At least one block needs a length above 0.", *_BLOCKS)

    def blocks(self) -> list[Block]:
        plain = Terms(cleaning=self.cleaning)
        opinions: Scope = "subjective" if self.subjective else "review"
        negated = replace(plain, scope=opinions, negation=True)
        patterns = replace(plain, scope=opinions, opinion_classes=True)
        runs = Selection(CharacterRuns(plain, 3, 5), AtLeast(self.min_count))
        blocks = [
            self._block("", self.review, plain, range(1, self.ngrams + 1)),
            self._block("subjective: ", self.subjective, replace(plain, scope="subjective")),
            self._block("ending: ", self.ending, replace(plain, scope="ending")),
            self._block("verdict: ", self.verdict, replace(plain, scope="verdict")),
            self._block("negation: ", self.negated, negated, range(1, 2)),
            self._block("pattern: ", self.patterns, patterns, range(2, 4)),
            self._block("opening: ", self.opening, replace(plain, scope="opening"), range(1, 2)),
            self._block("stem: ", self.stems, replace(plain, stems=True)),
            self._weighted("letters: ", self.characters, [runs]),
        ]
        sums = [LexiconSums(self.lexicons)] if self.lexicons else []
        return [*(block for block in blocks if block.length), *sums]

    def _block(
        self, prefix: str, length: float, terms: Terms, sizes: range = range(1, 3)
    ) -> WeightedBlock:
        cutoff = AtLeast(self.min_count)
        selections = [Selection(replace(terms, length=size), cutoff) for size in sizes]
        return self._weighted(prefix, length, selections)

    def _weighted(self, prefix: str, length: float, selections: list[Selection]) -> WeightedBlock:
        parts = [TermBlock(selection) for selection in selections]
        return WeightedBlock(parts, length, prefix, self.power, self.opinion_boost, self.idf)
