"""Rules for which terms enter a vocabulary, given their counts in the training documents."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from harness.arrays import Array
from harness.downloads.pins import Pin
from harness.features.counts import Counts
from harness.text.documents import Collection, Documents


class TermKind(Hashable, Protocol):
    """Anything that can be counted in texts: words, runs of characters, or a function's names."""

    @property
    def downloads(self) -> list[Pin]:
        """The public files that are needed to find these terms."""

    def counts(self, collection: Collection) -> Counts:
        """How often each such term occurs in each document."""

    def find(self, term: str, collection: Collection, row: int) -> list[int]:
        """The positions of the tokens of a term's first occurrence in a document, if known."""


class Cutoff(Protocol):
    """A rule that picks terms by their counts."""

    def columns(self, counts: Counts, totals: Array, training: Documents) -> Array:
        """The columns of the terms that are kept, commonest first."""


@dataclass(frozen=True)
class Selection:
    """The terms of one kind that pass a cut-off."""

    terms: TermKind
    cutoff: Cutoff

    def choose(self, training: Documents) -> tuple[Counts, Array, Array]:
        """Return the terms' counts, the chosen columns, and their totals in training."""
        counts = self.terms.counts(training.collection)
        totals = counts.totals(training.rows)
        columns = self.cutoff.columns(counts, totals, training)
        return counts, columns, totals[columns]


@dataclass(frozen=True)
class AtLeast:
    """The terms that occur at least so many times."""

    occurrences: int

    def columns(self, counts: Counts, totals: Array, training: Documents) -> Array:
        return counts.commonest_first(np.flatnonzero(totals >= self.occurrences), totals)


@dataclass(frozen=True)
class AsManyAs:
    """The most frequent terms, as many as another selection has."""

    other: Selection

    def columns(self, counts: Counts, totals: Array, training: Documents) -> Array:
        wanted = min(len(self.other.choose(training)[1]), int(np.count_nonzero(totals)))
        least = np.partition(totals, -wanted)[-wanted] if wanted else np.inf
        return counts.commonest_first(np.flatnonzero(totals >= least), totals)[:wanted]


@dataclass(frozen=True)
class TaggedFormsOf:
    """The word/tag pairs whose word is in another selection."""

    words: Selection
    occurrences: int

    def columns(self, counts: Counts, totals: Array, training: Documents) -> Array:
        word_counts, chosen, _ = self.words.choose(training)
        words = set(word_counts.vocabulary(chosen).words)
        columns = np.flatnonzero(totals >= self.occurrences)
        columns = columns[counts.has_word(columns, lambda pair: pair.rpartition("/")[0] in words)]
        return counts.commonest_first(columns, totals)
