"""Decides whether two texts are near copies, by the longest common subsequence of their words."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from rapidfuzz.distance.LCSseq import similarity as common_words

from harness.corpus.duplicates.normalising import words

_MOST_CHARACTERS = 10_000  # of a text that are aligned, since alignment takes quadratic time
_FEWEST_COMMON, _ENOUGH_COMMON = 3, 12  # words
_FEWEST_BYTES = 18
_SAMPLE, _FREQUENT_SHARE, _FREQUENT_FROM = 300, 0.3, 5  # of texts


class Likeness(IntEnum):
    """How alike two texts are."""

    DIFFERENT = 0
    EDITED = 1  # two words of the shorter, or up to a quarter of it, are not in the longer
    CONTAINED = 2  # the longer has 19 in 20 of its words, as after a prefix or a cut


class Aligner:
    """Compares texts of one corpus. Words that very many of its texts have are no evidence."""

    def __init__(self, texts: Sequence[str]) -> None:
        sample = texts[:: len(texts) // _SAMPLE + 1]
        texts_with = Counter(w for text in sample for w in set(words(text[:_MOST_CHARACTERS])))
        limit = max(_FREQUENT_SHARE * len(sample), _FREQUENT_FROM)
        self._frequent = {word for word, count in texts_with.items() if count > limit}

    def likeness(self, first: str, second: str) -> Likeness:
        """How alike two texts are."""
        shorter, longer = words(first[:_MOST_CHARACTERS]), words(second[:_MOST_CHARACTERS])
        if len(shorter) > len(longer):
            shorter, longer = longer, shorter
        common = common_words(shorter, longer)
        missing = len(shorter) - common
        if missing > max(2, len(shorter) / 4):
            return Likeness.DIFFERENT
        # A stock phrase is contained in many longer texts, and is a copy of none.
        is_long_enough = common >= _FEWEST_COMMON and sum(map(len, shorter)) >= _FEWEST_BYTES
        is_substantial = is_long_enough and common >= min(len(longer) / 3, _ENOUGH_COMMON)
        if is_substantial and 20 * missing <= len(shorter):
            return Likeness.CONTAINED
        shorter, longer = self._rare(shorter), self._rare(longer)
        if not missing and shorter and shorter == longer:  # they differ by a common signature
            return Likeness.CONTAINED
        # Texts from one template are alike only in their frequent words.
        common = common_words(shorter, longer)
        fewest = _FEWEST_COMMON if missing <= 2 else 2 * _FEWEST_COMMON
        if is_substantial and common >= max(fewest, 2 * (len(shorter) - common)):
            return Likeness.EDITED
        return Likeness.DIFFERENT

    def _rare(self, text: list[bytes]) -> list[bytes]:
        return [word for word in text if word not in self._frequent]
