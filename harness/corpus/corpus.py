"""A corpus that is ready for a study: reviews in splits or folds, with notes on their reading."""

import logging
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from harness.arrays import Array, distinct, offsets
from harness.corpus.duplicates.groups import Copies, in_earlier_part
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError, abbreviate, plural
from harness.labels.classes import POLARITY, UNLABELLED
from harness.parallel.processes import in_background
from harness.reading.notes import Notes
from harness.reading.plan import CorpusFormat
from harness.storage.hashing import digest

log = logging.getLogger(__name__)


class HoldsFor(StrEnum):
    """What a held-out score predicts the accuracy on."""

    NEW_ROWS = "new rows"
    NEW_GROUPS = "new groups"
    LATER_ROWS = "later rows"


@dataclass(frozen=True)
class Corpus:
    """Reviews in named parts. All parts share one collection of documents, and none is empty."""

    name: str  # its path, or the name of a public corpus
    parts: dict[str, Reviews]
    notes: Notes
    format: CorpusFormat
    is_in_time_order: bool = field(default=False, kw_only=True)  # the parts were cut by date
    hidden_ids: frozenset[str] = field(default=frozenset(), kw_only=True)  # of a hidden test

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
        """How many texts of each part have a copy in an earlier one, where that is known."""
        bounds = offsets(list(map(len, self.parts.values())))
        copies = in_earlier_part(np.split(self._copy_groups, bounds[1:-1]))
        return {name: int(is_copy.sum()) for name, is_copy in zip(self.parts, copies)}

    @property
    def holds_for(self) -> HoldsFor:
        """What a score on the last part says something about."""
        *earlier, last = self.parts.values()
        if earlier and last.groups is not None and not self._shared_groups:
            return HoldsFor.NEW_GROUPS
        if self.is_in_time_order:
            return HoldsFor.LATER_ROWS
        return HoldsFor.NEW_ROWS

    def note_conflicting_copies(self) -> None:
        """Warn of copies that have different labels. No test review is named."""
        parts = list(self.parts.values())
        labels = np.concatenate([part.labels for part in parts])
        groups = self._copy_groups
        pairs = distinct((groups * len(parts[0].classes) + labels)[labels != UNLABELLED])
        found, counts = np.unique(pairs // len(parts[0].classes), return_counts=True)
        is_conflicting = np.isin(groups, found[counts > 1]) & (labels != UNLABELLED)
        if not is_conflicting.any():
            return
        ids = [
            name
            for split, part in self.parts.items()
            if split != "test"
            for name in part.documents.ids
        ]
        examples = defaultdict(list)
        for row in np.flatnonzero(is_conflicting[: len(ids)]).tolist():
            examples[groups[row]].append(ids[row])
        listed = [abbreviate(names, 3) for names in examples.values() if len(names) > 1][:3]
        self.notes.warn(
            f"{is_conflicting.sum():,} reviews are copies or near copies with conflicting labels"
            + (f", such as {'; '.join(listed)}." if listed else ".")
        )

    def find_copies_beside(self, other_work: Callable[[], None]) -> None:
        """Look for copies in another process, while this one does other work."""
        if any(part.copies is None for part in self.parts.values()):
            with in_background(lambda: self._copy_groups) as found:
                other_work()
                vars(self)["_copy_groups"] = found()

    @cached_property
    def _copy_groups(self) -> Array:
        """The groups of copies over all parts, as far as they span parts or labels."""
        parts = list(self.parts.values())
        known = [part.copies for part in parts if part.copies is not None]
        if len(known) == len(parts):
            return np.concatenate(known)
        sides = [part.labels.astype(int) * len(parts) + n for n, part in enumerate(parts)]
        texts = [text for part in parts for text in part.documents.comparable_texts]
        return Copies(texts).groups(np.concatenate(sides))

    @cached_property
    def _shared_groups(self) -> int:
        """How many groups of the last part are also in an earlier one."""
        *earlier, last = (
            set(part.metadata.get("group", ())) - {""} for part in self.parts.values()
        )
        return len(last & set().union(*earlier))

    def check_held_out(self) -> None:
        """Raise if most test texts were trained on. Note smaller overlaps, and a one-class test."""
        for split, earlier in (("validation", "training"), ("test", "training or validation")):
            copies = self.overlap.get(split)
            if not copies:
                continue
            size = len(self.parts[split])
            found = (
                f"The texts of {copies:,} of the {size:,} {split} reviews are also in {earlier}, "
                "as copies or near copies"
            )
            if split == "test" and 2 * copies > size:
                raise HarnessError(
                    f"{found}, so a score on them would be too optimistic. Test on other reviews. "
                    "To label these all the same, use `predict`."
                )
            self.notes.warn(f"{found}.")
        if shared := self._shared_groups:
            last = list(self.parts)[-1]
            self.notes.warn(
                f"{plural(shared, 'group')} of the {last} split also have rows in an earlier one."
            )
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
    is_training: dict[str, Array]  # for each fold, a mask of `pooled`

    @cached_property
    def overlap(self) -> Mapping[str, int]:
        return {}

    @property
    def holds_for(self) -> HoldsFor:
        if self.pooled.groups is not None:
            return HoldsFor.NEW_GROUPS
        return HoldsFor.NEW_ROWS if self.pooled.times is None else HoldsFor.LATER_ROWS

    def training_for(self, fold: str) -> Reviews:
        """The reviews that a fold is trained on."""
        return self.pooled[self.is_training[fold]]

    def announce(self) -> None:
        Corpus(self.name, {"all": self.pooled}, self.notes, self.format).announce()


def split_for_errors(splits: Container[str]) -> str:
    """The split whose misclassified reviews the report analyses."""
    return "validation" if "validation" in splits else "test"
