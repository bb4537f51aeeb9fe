"""A corpus that is ready for a study: reviews in splits or folds, with notes on their reading."""

import logging
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.arrays import Array
from harness.corpus.duplicates import find_copies
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError
from harness.labels.classes import POLARITY
from harness.reading.notes import Notes
from harness.reading.plan import CorpusFormat
from harness.storage.hashing import digest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """Reviews in named parts. All parts share one collection of documents, and none is empty."""

    name: str  # its path, or the name of a public corpus
    parts: dict[str, Reviews]
    notes: Notes
    format: CorpusFormat

    @property
    def training(self) -> Reviews:
        """The training split. It is empty if there is none, since a word list needs none."""
        return self.parts.get("train") or next(iter(self.parts.values()))[:0]

    @property
    def digests(self) -> dict[str, str]:
        """The hashes that decide whether results are stale: one for each part."""
        return {name: part.digest for name, part in self.parts.items()}

    @property
    def digest(self) -> str:
        """One hash for the whole corpus."""
        return digest(self.digests)

    @cached_property
    def overlap(self) -> Mapping[str, int]:
        """How many texts of each part are also in an earlier one. A part is absent if unknown."""
        copies = find_copies([part.documents.texts for part in self.parts.values()])
        return {name: int(is_copy.sum()) for name, is_copy in zip(self.parts, copies)}

    def check_held_out(self) -> None:
        """Raise if most test texts were trained on. Note smaller overlaps, and a one-class test."""
        for split, earlier in (("validation", "training"), ("test", "training or validation")):
            copies = self.overlap.get(split)
            if not copies:
                continue
            size = len(self.parts[split])
            found = f"The texts of {copies:,} of the {size:,} {split} reviews are also in {earlier}"
            if split == "test" and 2 * copies > size:
                raise HarnessError(
                    f"{found}, so a score on them would be too optimistic. Test on other reviews. "
                    "To label these all the same, use `predict`."
                )
            self.notes.warn(f"{found}.")
        test = self.parts.get("test")
        if test and np.count_nonzero(test.class_sizes) == 1:
            only = test.classes.in_words[test.class_sizes.argmax()]
            self.notes.warn(
                f"All labelled test reviews are {only}, so their accuracy is that of one class "
                "only. If the label stands for 'unknown', blank it."
            )

    def announce(self) -> None:
        """Log the size of each class in each part, and the notes."""
        log.info("Read %s:", self.name)
        for name, part in self.parts.items():
            sizes = list(zip(part.classes.in_words, part.class_sizes.tolist()))
            if part.classes == POLARITY:
                sizes.reverse()
            sizes.append(("unlabelled", part.unlabelled))
            log.info("  %s: %s", name, ", ".join(f"{n:,} {kind}" for kind, n in sizes if n))
        self.notes.log()


@dataclass(frozen=True)
class Folds(Corpus):
    """A corpus whose parts are the held-out reviews of each fold."""

    pooled: Reviews

    @cached_property
    def overlap(self) -> Mapping[str, int]:
        return {}

    def training_for(self, fold: str) -> Reviews:
        """The reviews of the other folds."""
        return self.pooled[self._is_in_a_fold & ~self._is_in(self.parts[fold])]

    def announce(self) -> None:
        Corpus(self.name, {"all": self.pooled}, self.notes, self.format).announce()

    @cached_property
    def _is_in_a_fold(self) -> Array:
        return np.asarray(np.logical_or.reduce([self._is_in(p) for p in self.parts.values()]))

    def _is_in(self, part: Reviews) -> Array:
        return np.isin(self.pooled.documents.rows, part.documents.rows)


def split_for_errors(splits: Container[str]) -> str:
    """The split whose misclassified reviews the report analyses."""
    return "validation" if "validation" in splits else "test"
