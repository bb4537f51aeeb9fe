"""A block is one group of a feature set's columns: fitted on training reviews, applied to any."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from harness.arrays import Array, Arrays, nest, unnest
from harness.corpus.reviews import Reviews
from harness.downloads.pins import Pin
from harness.features.counts import Vocabulary
from harness.features.cutoffs import Selection, TermKind
from harness.sparse import Rows, joined
from harness.text.documents import Documents

Term = tuple[TermKind, str]


class FittedBlock(Protocol):
    """A fitted block, which turns documents into its group of columns."""

    @property
    def totals(self) -> Array:
        """Each column's count in the documents that cut-offs were counted in."""

    def transform(self, documents: Documents) -> Rows:
        """A row for each document."""

    def names(self, columns: Array) -> list[str]:
        """The terms that these columns stand for."""

    def term(self, column: int) -> Term | None:
        """The term that a column counts, if it counts one."""

    def to_arrays(self) -> Arrays:
        """The arrays that a saved model holds for this object."""


@runtime_checkable
class Pretrained(Protocol):
    """A fitted block that may depend on a pretrained model, which no saved model holds."""

    def load_pretrained(self) -> None:
        """Load that model now. Raises if it is missing or has changed."""


class Block(Protocol):
    """The definition of a group of columns."""

    @property
    def downloads(self) -> list[Pin]:
        """The pinned downloads that are needed to compute these features."""

    def fit(self, training: Reviews, cutoff_documents: Documents) -> FittedBlock:
        """Choose the columns and fit their weights."""

    def restore(self, arrays: Arrays) -> FittedBlock:
        """The fitted block that saved these arrays."""


@dataclass(frozen=True)
class TermBlock:
    """A column for each term, holding its presence or its count."""

    selection: Selection
    counts: bool = False

    @property
    def downloads(self) -> list[Pin]:
        return self.selection.terms.downloads

    def fit(self, training: Reviews, cutoff_documents: Documents) -> "FittedTerms":
        counts, columns, totals = self.selection.choose(cutoff_documents)
        return FittedTerms(self, counts.vocabulary(columns), totals)

    def restore(self, arrays: Arrays) -> "FittedTerms":
        return FittedTerms(self, Vocabulary.from_arrays(arrays), arrays["totals"])


@dataclass(frozen=True)
class FittedTerms:
    """A term block with its vocabulary."""

    block: TermBlock
    vocabulary: Vocabulary
    totals: Array

    def transform(self, documents: Documents) -> Rows:
        counts = self.block.selection.terms.counts(documents.collection)
        return counts.vectors(documents.rows, self.vocabulary, self.block.counts)

    def names(self, columns: Array) -> list[str]:
        return self.vocabulary.terms(columns)

    def term(self, column: int) -> Term:
        words = [self.vocabulary.words[n] for n in self.vocabulary.parts[column]]
        return self.block.selection.terms, " ".join(words)

    def to_arrays(self) -> Arrays:
        return self.vocabulary.to_arrays() | {"totals": self.totals}


@dataclass(frozen=True)
class SideBySide:
    """Several fitted blocks, concatenated horizontally."""

    parts: Sequence[FittedBlock]

    @classmethod
    def restore(cls, blocks: Sequence[Block], arrays: Arrays) -> "SideBySide":
        """The fitted forms of these blocks, from the arrays that they saved together."""
        return cls([block.restore(unnest(str(n), arrays)) for n, block in enumerate(blocks)])

    @cached_property
    def totals(self) -> Array:
        return np.concatenate([part.totals for part in self.parts])

    def transform(self, documents: Documents) -> Rows:
        return joined([part.transform(documents) for part in self.parts])

    def names(self, columns: Array) -> list[str]:
        names, start = np.empty(len(columns), object), 0
        for part in self.parts:
            end = start + len(part.totals)
            is_here = (start <= columns) & (columns < end)
            names[is_here] = part.names(columns[is_here] - start)
            start = end
        return list(names)

    def term(self, column: int) -> Term | None:
        for part in self.parts:
            if column < len(part.totals):
                return part.term(column)
            column -= len(part.totals)
        return None

    def to_arrays(self) -> Arrays:
        arrays = {"totals": self.totals}
        for number, part in enumerate(self.parts):
            arrays |= nest(str(number), part.to_arrays())
        return arrays
