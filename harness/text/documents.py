"""Texts that are tokenised and tagged once, however many splits and classifiers use them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, TypeVar

import numpy as np

from harness import limits
from harness.arrays import Array
from harness.downloads.resources import Resources
from harness.errors import HarnessError
from harness.parallel.memo import Memo
from harness.parallel.processes import cores
from harness.storage.hashing import digest
from harness.text import tagger
from harness.text.rules import CURRENT_RULES, TokenRules
from harness.text.tokeniser import tokenise
from harness.text.tokens import Column, Tokens, number, numbering

T = TypeVar("T")

_CHARACTERS_AT_ONCE, _LARGE_FROM_CHARACTERS = 2**17, 2**23


@dataclass(eq=False)
class Collection:
    """All texts of a run, with a cache of their tokens, tags and counts.

    What is computed for one text never depends on another, so test texts cannot affect training.
    """

    ids: Sequence[str]
    texts: Sequence[str]
    rules: TokenRules = CURRENT_RULES
    resources: Resources = field(default_factory=Resources)  # those of a saved model, if any
    threads: int = 1  # that may work on its features at once
    has_forgotten: bool = False  # some of what it had computed
    _memo: Memo = field(default_factory=Memo)
    _for_workers: set[Hashable] = field(default_factory=set, repr=False)

    holds_text: ClassVar[bool] = True

    def cached(self, key: Hashable, work: Callable[[], T], for_workers: bool = False) -> T:
        """What `work` returns. It runs once for each key, however many threads ask.

        With `for_workers`, the value is sent to a cluster's workers, which cannot compute it.
        """
        if for_workers:
            self._for_workers.add(key)
        return self._memo.get(key, work)

    def forget(self, kind: type) -> None:
        """Drop the cached values of one type, except those that must be computed only once."""
        for key, value in list(self._memo.values.items()):
            if isinstance(value, kind) and key not in self._for_workers:
                self._memo.forget(key)
        self.has_forgotten = True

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

    def prepare(self, jobs: int | None) -> None:
        """Tokenise, and use several cores from now on. This may fork, so call it before threads."""
        self.threads = jobs or cores()
        self._tokenised()

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets the texts, and computes most other values for itself."""
        known = {key: self._memo.values[key] for key in self._for_workers}
        return vars(self) | {"_memo": known}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _memo=Memo(state["_memo"]))

    def _tokenised(self) -> tuple[Tokens, Column | None]:
        return self.cached("tokens", lambda: tokenise(self.texts, self.rules, self.threads))

    def _tag(self) -> Column:
        tokens, given = self._tokenised()
        if given is None:
            return tagger.tag(tokens, self.resources)
        if given.ids.all():
            return given
        guessed, names = tagger.tag(tokens, self.resources), numbering(*given.names)
        ids = np.where(given.ids, given.ids, number(guessed.names, names).take(guessed.ids))
        return Column(list(names), ids)


@dataclass(frozen=True, eq=False)
class Documents:
    """Some of a collection's texts. They carry no labels, so scoring cannot see any."""

    collection: Collection
    rows: Array

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        ids: Sequence[str] | None = None,
        rules: TokenRules = CURRENT_RULES,
        kind: type[Collection] = Collection,
        resources: Resources | None = None,
    ) -> "Documents":
        """All of a new collection of these texts. Their ids are by default 1, 2 and so on."""
        ids = [str(n) for n in range(1, len(texts) + 1)] if ids is None else ids
        for name, text in zip(ids, texts):
            if len(text) > limits.REVIEW_CHARACTERS:
                raise HarnessError(
                    f"Review {name} has {len(text):,} characters; "
                    f"the limit is {limits.REVIEW_CHARACTERS:,}."
                )
        return cls(kind(ids, texts, rules, resources or Resources()), np.arange(len(texts)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: Array | slice) -> "Documents":
        return Documents(self.collection, self.rows[rows])

    def __getstate__(self) -> dict[str, Any]:
        return {"collection": self.collection, "rows": self.rows}

    def apart(self) -> Collection:
        """A new collection of only these documents. It reuses their tags if those are known."""
        whole = self.collection
        part = type(whole)(self.ids, self.texts, whole.rules, whole.resources)
        if tags := whole._memo.values.get("tags"):
            own = tags.ids[whole.tokens.places_of(self.rows)]
            part.cached("tags", lambda: Column(tags.names, own))
        return part

    def batches(self) -> list["Documents"]:
        """The documents in runs that are small enough to vectorise at once."""
        if len(self) < 2:
            return [self]
        ends = np.cumsum(self.lengths)
        cuts = np.searchsorted(ends, np.arange(0, ends[-1], _CHARACTERS_AT_ONCE))
        return [self[start:end] for start, end in pairwise([*sorted({0, *cuts.tolist()}), None])]

    @property
    def are_empty(self) -> Array:
        """A mask of the texts that have no token."""
        if not self.collection.holds_text:
            return np.zeros(len(self), bool)
        bounds = self.collection.tokens.documents
        return np.asarray(bounds[self.rows] == bounds[self.rows + 1])

    @property
    def is_large(self) -> bool:
        """Whether work on them takes long enough to be worth sharing among threads."""
        return bool(self.lengths.sum() > _LARGE_FROM_CHARACTERS)

    @property
    def lengths(self) -> Array:
        """The number of characters in each document."""
        texts = self.collection.texts
        whole = self.collection.cached("lengths", lambda: np.fromiter(map(len, texts), int))
        return np.asarray(whole[self.rows])

    @cached_property
    def ids(self) -> list[str]:
        """Each document's id."""
        return [self.collection.ids[row] for row in self.rows.tolist()]

    @cached_property
    def texts(self) -> list[str]:
        """Each document's text, as it was read."""
        return [self.collection.texts[row] for row in self.rows.tolist()]

    @property
    def comparable_texts(self) -> list[str]:
        """The texts for finding copies. Vectors are hashed, as similar digits make no copy."""
        if self.collection.holds_text:
            return self.texts
        return [digest(line)[:20] for line in self.texts]

    @cached_property
    def digest(self) -> str:
        """A digest of the ids and texts, in their order."""
        return digest(self.ids, *map(str.encode, self.texts))
