"""A corpus that is ready for use: labelled reviews in splits, with what a report says of them."""

import logging
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from harness.classes import POLARITY
from harness.corpus.documents import Labelled
from harness.reading.markup import plain
from harness.reading.notes import Notes
from harness.reading.record import Reading
from harness.store import digest

_START_READ, _START_KEPT = 120, 24

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """Reviews by split or by fold, and the notes on how they were read."""

    parts: dict[str, Labelled]  # without the empty ones
    notes: Notes
    reading: Reading

    @cached_property
    def digests(self) -> dict[str, str]:
        """A digest of each part's ids, texts and labels."""
        return {split: part.digest for split, part in self.parts.items()}

    @cached_property
    def repeats(self) -> dict[str, int]:
        """How many reviews of each part repeat a text of an earlier part."""
        if len(self.parts) == 1:
            return dict.fromkeys(self.parts, 0)
        # Only texts that begin alike need a closer look.
        starts = {
            split: list(map(_start, part.documents.texts)) for split, part in self.parts.items()
        }
        parts_with = Counter(start for own in starts.values() for start in set(own))
        seen: set[bytes] = set()
        repeats = {}
        for split, part in self.parts.items():
            pairs = zip(part.documents.texts, starts[split])
            texts = [_without_layout(text) for text, start in pairs if parts_with[start] > 1]
            repeats[split] = sum(map(seen.__contains__, texts))
            seen.update(texts)
        return repeats

    def summary(self) -> dict[str, Any]:
        """The digests, sizes, notes and reading that run.json records."""
        splits = {
            split: _sizes(part) | {"shared": self.repeats[split], "digest": part.digest}
            for split, part in self.parts.items()
        }
        read = {"notes": self.notes.texts, "reading": self.reading.to_json()}
        return {"digest": digest(self.digests), "splits": splits, **read}

    def announce(self, name: str) -> None:
        """Say what was read."""
        log.info("Read %s:", name)
        for split, part in self.parts.items():
            sizes = list(zip(part.classes.in_words, part.class_sizes.tolist()))
            sizes = sizes[::-1] if part.classes == POLARITY else sizes
            sizes.append(("unlabelled", _sizes(part)["unlabelled"]))
            counts = [f"{size:,} {kind}" for kind, size in sizes if size]
            log.info("  %s: %s", split, ", ".join(counts))
        self.notes.log()


def split_for_errors(splits: Container[str]) -> str:
    """The one of these splits whose missed reviews the report looks into."""
    return "validation" if "validation" in splits else "test"


def _sizes(part: Labelled) -> dict[str, Any]:
    sizes = dict(zip(part.classes.names, part.class_sizes.tolist()))
    labelled = sizes if part.classes == POLARITY else {"classes": sizes}
    return labelled | {"unlabelled": len(part) - sum(sizes.values())}


def _without_layout(text: str) -> bytes:
    """Equal for a text and its copies in another case, spacing, tokenisation or markup."""
    return plain(text).lower().encode().translate(None, b" \t\n")


def _start(text: str) -> bytes:
    """The first bytes of that. They lie well before the cut, which may fall within markup."""
    start = _without_layout(text[:_START_READ])
    is_enough = len(text) <= _START_READ or len(start) >= 3 * _START_KEPT
    return (start if is_enough else _without_layout(text))[:_START_KEPT]
