"""Texts that are analysed once, however many splits, folds and classifiers look at them."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from harness import limits
from harness.arrays import Array
from harness.classes import POLARITY, Classes
from harness.corpus import tagger
from harness.corpus.tokeniser import tokenise, tokenise_on_all_cores
from harness.corpus.tokens import Column, Tokens, number, numbering
from harness.errors import HarnessError
from harness.store import digest

T = TypeVar("T")

_CHARACTERS_AT_ONCE = 2**23


@dataclass(eq=False)
class Collection:
    """All texts of a run. What is worked out here for one text never depends on another."""

    ids: Sequence[str]
    texts: Sequence[str]
    cuts_scripts: bool = True  # as `tokenise` takes it
    _known: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict, repr=False)

    def cached(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` returns. It runs once for each key, however many threads ask."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._known:
                self._known[key] = work()
            return cast(T, self._known[key])

    @property
    def tokens(self) -> Tokens:
        """The words and sentences of all texts."""
        return self._tokenised()[0]

    @property
    def tags(self) -> Column:
        """Each token's part of speech: as the text gives it, or else from the tagger."""
        return self.cached("tags", self._tag)

    @property
    def carries_tags(self) -> bool:
        """Whether any text comes with its own tags."""
        return self._tokenised()[1] is not None

    def tokenise_now(self, jobs: int | None) -> None:
        """Find the tokens on several cores. That forks, so it must come before threads start."""
        self.cached("tokens", lambda: tokenise_on_all_cores(self.texts, jobs, self.cuts_scripts))

    def __getstate__(self) -> dict[str, Any]:
        """Only the texts travel; a worker works the rest out for itself."""
        return vars(self) | {"_known": {}, "_locks": {}}

    def _tokenised(self) -> tuple[Tokens, Column | None]:
        return self.cached("tokens", lambda: tokenise(self.texts, self.cuts_scripts))

    def _tag(self) -> Column:
        tokens, given = self._tokenised()
        if given is None:
            return tagger.tag(tokens)
        if given.ids.all():
            return given
        guessed, names = tagger.tag(tokens), numbering(*given.names)
        ids = np.where(given.ids, given.ids, number(guessed.names, names).take(guessed.ids))
        return Column(list(names), ids)


@dataclass(frozen=True, eq=False)
class Documents:
    """Some of a collection's texts. They carry no labels, so scoring cannot see any."""

    collection: Collection
    rows: Array

    @classmethod
    def of(
        cls, texts: Sequence[str], ids: Sequence[str] | None = None, cuts_scripts: bool = True
    ) -> "Documents":
        """All of a new collection of these texts. Their ids are by default 1, 2 and so on."""
        ids = [str(n) for n in range(1, len(texts) + 1)] if ids is None else ids
        for name, text in zip(ids, texts):
            if len(text) > limits.REVIEW_CHARACTERS:
                raise HarnessError(
                    f"Review {name} has {len(text):,} characters; "
                    f"the limit is {limits.REVIEW_CHARACTERS:,}."
                )
        return cls(Collection(ids, texts, cuts_scripts), np.arange(len(texts)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: Array | slice) -> "Documents":
        return Documents(self.collection, self.rows[rows])

    def __getstate__(self) -> dict[str, Any]:
        return {"collection": self.collection, "rows": self.rows}

    def apart(self) -> Collection:
        """These alone as a collection, which keeps their tags if they have been found."""
        whole = self.collection
        part = Collection(self.ids, self.texts, whole.cuts_scripts)
        if tags := whole._known.get("tags"):
            part._known["tags"] = Column(tags.names, tags.ids[whole.tokens.places_of(self.rows)])
        return part

    def batches(self) -> list[slice]:
        """Runs of the documents that are small enough to be worked on at once."""
        count = sum(map(len, self.texts)) // _CHARACTERS_AT_ONCE + 1
        size = len(self) // count + 1
        return [slice(start, start + size) for start in range(0, max(len(self), 1), size)]

    @cached_property
    def ids(self) -> list[str]:
        """Each document's id."""
        return [self.collection.ids[row] for row in self.rows.tolist()]

    @cached_property
    def texts(self) -> list[str]:
        """Each document's text, as it was read."""
        return [self.collection.texts[row] for row in self.rows.tolist()]

    @cached_property
    def digest(self) -> str:
        """A digest of the ids and texts, in their order."""
        return digest(self.ids, *map(str.encode, self.texts))


@dataclass(frozen=True, eq=False)
class Labelled:
    """Documents with their labels."""

    documents: Documents
    labels: Array  # the codes of their classes, or 0 where unknown
    classes: Classes = POLARITY

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Array | slice) -> "Labelled":
        return Labelled(self.documents[rows], self.labels[rows], self.classes)

    @cached_property
    def digest(self) -> str:
        """A digest of the documents and their labels."""
        own = [] if self.classes == POLARITY else [self.classes]
        return digest(self.documents.digest, self.labels.astype(np.int8).tobytes(), *own)

    @property
    def class_sizes(self) -> Array:
        """The number of reviews in each class."""
        return self.classes.sizes(self.labels)
