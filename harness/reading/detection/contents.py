"""Judges a column by its values: are they labels, numbers, codes or prose?"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from harness import limits
from harness.errors import abbreviate
from harness.labels.pairs import KNOWN_LABELS, pairs_with
from harness.labels.spelling import MISSING, spelling
from harness.reading.detection.names import split_named

_NEARLY_ALL = 0.9
_SENTENCE_MARK = re.compile(r"[.!?,;。！？，]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def is_short(cell: str) -> bool:
    """Whether a cell could be a name or a label: a few words, and not a sentence."""
    return len(cell.encode()) <= 40 and len(cell.split()) <= 3 and not is_sentence(cell)


def is_sentence(cell: str) -> bool:
    """Whether a cell has sentence punctuation. A number and `Review.Text` do not count."""
    has_mark = bool(_SENTENCE_MARK.search(cell)) and not _NUMBER.fullmatch(cell)
    return has_mark and not re.fullmatch(r"\w+(\.\w+)+", cell)


@dataclass(frozen=True)
class Content:
    """A sample of one column's values, without the blank ones."""

    values: list[str]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], column: int) -> "Content":
        """One column of these rows; -1 is the last cell of each."""
        cells = (row[column].strip() for row in rows if column < len(row))
        return cls([cell for cell in cells if cell])

    @cached_property
    def labels(self) -> Counter[str]:
        """How often each label occurs. Empty if the values are too varied or long for labels."""
        distinct = Counter(self.values)
        if len(distinct) > 4 * limits.CLASSES:
            return Counter()
        found: Counter[str] = Counter()
        for value, count in distinct.items():
            if is_short(value):
                found[spelling(value)] += count
        known = sum(count for label, count in found.items() if label in KNOWN_LABELS)
        is_repetitive = len(found) <= min(limits.CLASSES, len(self.values) / 2)
        are_short = found.total() >= _NEARLY_ALL * len(self.values)
        for label in MISSING:
            del found[label]
        return found if (are_short and is_repetitive) or 2 * known > len(self.values) else Counter()

    @cached_property
    def is_numeric(self) -> bool:
        """Whether nearly all values are numbers."""
        return self._share(sum(map(bool, map(_NUMBER.fullmatch, self.values)))) >= _NEARLY_ALL

    @cached_property
    def shape(self) -> str | None:
        """The pattern that nearly all values share, such as `0-0-0` for dates, if there is one."""
        shapes = Counter(_shape(value) for value in self.values if len(value) <= 40)
        for shape, count in shapes.most_common(1):
            is_usual = count > 2 and self._share(count) >= _NEARLY_ALL
            if is_usual and "0" in shape and not is_sentence(shape):
                return shape
        return None

    @cached_property
    def has_words(self) -> bool:
        """Whether it could hold texts at all."""
        are_labels = bool(self.labels) and self.labels.keys() & KNOWN_LABELS.keys()
        return not are_labels and any(re.search(r"[^\W\d]", value) for value in self.values)

    @cached_property
    def is_prose(self) -> bool:
        """Whether the values are varied phrases, and not labels."""
        return self.has_phrases and not self.labels

    @cached_property
    def has_phrases(self) -> bool:
        """Whether many values are several words, and not dates or codes."""
        values = self.values[:200]
        several = sum(" " in value or not (value.isascii() or is_short(value)) for value in values)
        characters = "".join(value[:100] for value in values)
        is_wordy = 5 * sum(map(str.isdigit, characters)) < len(characters)
        return is_wordy and 10 * several >= 3 * len(values)

    @cached_property
    def names_splits(self) -> bool:
        """Whether most values are names of splits, such as `train` and `test`."""
        named = sum(count for label, count in self.labels.items() if split_named(label))
        return self._share(named) > 0.5

    @property
    def is_key(self) -> bool:
        """Whether the values are labels, numbers or codes, and so not pieces of cut prose."""
        return bool(self.labels) or self.is_numeric or self.shape is not None

    def has_like(self, cell: str) -> bool | None:
        """Whether a cell resembles these values. None if that cannot be told."""
        cell = cell.strip()
        label = spelling(cell[:80])
        if label in MISSING or not self.values:
            return None
        if self.is_numeric:
            return bool(_NUMBER.fullmatch(cell))
        if self.labels:
            return label in self.labels or bool(pairs_with([label, *self.labels]))
        if self.shape is not None:
            return _shape(cell) == self.shape or (None if "0" in _shape(cell) else False)
        return None if self._could_name(cell) else True

    def examples(self) -> str:
        """A few of the values, for a message."""
        shown = [value[:40] + "…" * (len(value) > 40) for value in dict.fromkeys(self.values)]
        return abbreviate(map(repr, shown[:3])) + ", …" * (len(shown) > 3) or "no values"

    def _could_name(self, cell: str) -> bool:
        """Whether a cell could be the heading of this prose: short, or a form's question."""
        if is_short(cell):
            return True
        if len(cell) > 100:
            return False
        if cell.endswith(("?", ":")):
            return self._share(sum(value.endswith(cell[-1]) for value in self.values)) < 0.25
        return not is_sentence(cell) and self._share(sum(map(is_sentence, self.values))) >= 0.8

    def _share(self, count: int) -> float:
        return count / len(self.values) if self.values else 0


def _shape(value: str) -> str:
    return re.sub(r"\d+", "0", value)
