"""Users' own features: a function that gets a review, and returns names or names with numbers."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from harness.arrays import Array, offsets
from harness.corpus.reviews import Reviews
from harness.downloads.pins import TAGGER, Pin
from harness.errors import HarnessError, abbreviate
from harness.features.base import NO_SETTING, FeatureSet
from harness.features.blocks import Block, FittedTerms, TermBlock
from harness.features.cleaning import Cleaning
from harness.features.counts import Counts, Vocabulary
from harness.features.cutoffs import AtLeast, Selection
from harness.features.user.code import UserFunction
from harness.features.user.data_files import recording
from harness.parallel import cancellation
from harness.sparse import Rows, renumbered
from harness.svmlight.examples import LARGEST_VALUE
from harness.text.documents import Collection, Documents
from harness.text.tokens import Column

_TOO_LARGE = 100  # times the value of a word

log = logging.getLogger(__name__)


class Review:
    """What a feature function is given. It has no label and no id.

    Args:
        text: A text, for trying a function by hand.

    Example:
        >>> harness.Review("Not good. Too long!").sentences
        [['not', 'good', '.'], ['too', 'long', '!']]
    """

    def __init__(self, text: str) -> None:
        self._collection, self._row = Collection(["1"], [text]), 0

    @classmethod
    def _in_collection(cls, collection: Collection, row: int) -> "Review":
        review = cls.__new__(cls)
        review._collection, review._row = collection, row
        return review

    @property
    def text(self) -> str:
        """The review as it was read."""
        return self._collection.texts[self._row]

    @cached_property
    def sentences(self) -> list[list[str]]:
        """Each sentence as a list of words, in lower case. Punctuation marks are words too."""
        return self._collection.tokens.lines(self._row)

    @cached_property
    def words(self) -> list[str]:
        """The words of all sentences."""
        return [word for sentence in self._collection.tokens.lines(self._row) for word in sentence]

    @cached_property
    def tags(self) -> list[str]:
        """The part of speech of each of `words`."""
        start, end = self._collection.tokens.documents[self._row : self._row + 2]
        with recording(None):  # the tagger's files are not the user's
            tags = self._collection.tags
        return [tags.names[n] for n in tags.ids[start:end].tolist()]


@dataclass(frozen=True)
class _Found(Counts):
    """A function's names, with the numbers that came with some of them."""

    numbers: Rows  # laid out as `matrix` is, with NaN where a name came alone
    data_files: dict[Path, str]  # the hashes of the files that the function read
    uses_tags: bool
    has_returned: bool  # anything but None

    def vectors(self, rows: Array, vocabulary: Vocabulary, as_counts: bool) -> Rows:
        matrix = super().vectors(rows, vocabulary, as_counts)
        numbers = renumbered(self.numbers[rows], self.places(vocabulary), len(vocabulary)).data
        matrix.data = np.where(np.isnan(numbers), matrix.data, numbers)
        return matrix


@dataclass(frozen=True)
class FunctionTerms:
    """The names that a function returns, as terms that can be counted."""

    function: UserFunction

    @property
    def downloads(self) -> list[Pin]:
        """No download is known in advance. The tagger is fetched if the function asks for tags."""
        return []

    def counts(self, collection: Collection) -> _Found:
        """What the function finds in each document. It runs once for each, even if it fails."""
        found = collection.cached(
            self, lambda: self._found_or_failure(collection), for_workers=True
        )
        if isinstance(found, HarnessError):
            raise found
        return found

    def find(self, term: str, collection: Collection, row: int) -> list[int]:
        """No positions, since a function does not say where its features occur."""
        return []

    def _found_or_failure(self, collection: Collection) -> _Found | HarnessError:
        try:
            return self._find(collection)
        except HarnessError as failure:
            return failure

    def _find(self, collection: Collection) -> _Found:
        has_words = np.diff(collection.tokens.documents).tolist()
        names: list[str] = []
        counts: list[int] = []
        numbers: list[float] = []
        sizes, uses_tags, has_returned = [], False, False
        who = f"{self.function.file}:{self.function.name}"
        with self.function.loaded() as (function, data_files):
            for row, name in enumerate(collection.ids):
                cancellation.check()
                try:
                    review = Review._in_collection(collection, row)
                    returned = function(review) if has_words[row] else None
                    uses_tags |= "tags" in vars(review)
                    has_returned |= returned is not None
                    alone, numbered = _understood(returned)
                except _WrongReturn as wrong:
                    raise HarnessError(f"For review {name}, {who} returned {wrong}.") from None
                except (Exception, SystemExit) as error:
                    raise self.function.failure(error, f"on review {name}") from error
                names += [*alone, *numbered]
                counts += [*alone.values(), *[1] * len(numbered)]
                numbers += [*[math.nan] * len(alone), *numbered.values()]
                sizes.append(len(alone) + len(numbered))
        terms = Column.of(names).renamed(lambda name: f"{self.function.name}: {_on_one_line(name)}")
        layout = terms.ids, offsets(sizes), len(terms.names)
        matrix = Rows(np.array(counts, np.int32), *layout)
        values = Rows(np.array(numbers, np.float32), *layout)
        return _Found(
            terms.names,
            1,
            np.arange(len(terms.names)),
            matrix,
            values,
            data_files,
            uses_tags,
            has_returned,
        )


@dataclass(frozen=True)
class FunctionSet(FeatureSet):
    """The names that a user's function returns at least four times."""

    counts: bool = False  # frequency instead of presence, for names without numbers
    function: UserFunction = field(kw_only=True, metadata=NO_SETTING)

    fixed = tuple(Cleaning.__annotations__)  # the function sees the review as it is

    @property
    def files(self) -> list[Path]:
        return self.function.paths

    def data_files(self, collection: Collection) -> dict[Path, str]:
        return FunctionTerms(self.function).counts(collection).data_files

    def used_downloads(self, collection: Collection) -> list[Pin]:
        uses_tags = FunctionTerms(self.function).counts(collection).uses_tags
        return [TAGGER] if uses_tags and not collection.carries_tags else []

    def describe_terms(self) -> str:
        summary = f' ("{self.function.summary}")' if self.function.summary else ""
        return f"what {self.function.file}:{self.function.name} returns {self._cutoff}{summary}"

    def check(self) -> None:
        self.function.check()

    def why_empty(self) -> str:
        name = self.function.name
        return (
            f"no feature that {name} returns occurs {self.min_count} times in the training reviews"
        )

    def blocks(self) -> list[Block]:
        selection = Selection(FunctionTerms(self.function), AtLeast(self.min_count))
        return [_FunctionBlock(selection, self.counts or self.tfidf)]


class _FunctionBlock(TermBlock):
    """A function's features. Fitting them catches two mistakes that would pass unnoticed."""

    def fit(self, training: Reviews, cutoff_documents: Documents) -> FittedTerms:
        terms, collection = self.selection.terms, training.documents.collection
        assert isinstance(terms, FunctionTerms)
        found, who = terms.counts(collection), f"{terms.function.file}:{terms.function.name}"
        if not found.has_returned:
            raise HarnessError(f"{who} returned None for every review. Did you forget `return`?")
        fitted = super().fit(training, cutoff_documents)
        collection.cached((terms, "scale"), lambda: _warn_of_large_values(fitted, training))
        return fitted


def _warn_of_large_values(fitted: FittedTerms, training: Reviews) -> None:
    vectors = fitted.transform(training.documents)
    counts = np.bincount(vectors.indices, minlength=vectors.width)
    sizes = np.bincount(vectors.indices, np.abs(vectors.data), vectors.width) / counts.clip(1)
    if len(large := np.flatnonzero(sizes >= _TOO_LARGE)):
        largest_first = large[np.argsort(-sizes[large])]
        log.warning(
            "The feature %s is about %s on average, where a word's presence is 1. So large a value "
            "drowns the other features. Divide it by a typical value, or take its logarithm.",
            abbreviate(map(repr, fitted.names(largest_first)), 3),
            f"{sizes.max():,.0f}",
        )


class _WrongReturn(Exception):
    pass


def _understood(returned: object) -> tuple[Counter[str], dict[str, float]]:
    """Split what a function returned into plain names with their counts, and names with values."""
    if returned is None:
        return Counter(), {}
    if isinstance(returned, str | bytes) or not isinstance(returned, Iterable):
        raise _WrongReturn(f"{returned!r:.40}, not a list of names or a dictionary of numbers")
    items: list[Any] = list(returned.items() if isinstance(returned, Mapping) else returned)
    if all(isinstance(item, str) for item in items):
        return Counter(items), {}
    numbered: dict[str, float] = {}
    for item in items:
        is_words = isinstance(item, tuple) and all(isinstance(part, str) for part in item)
        if is_words and not isinstance(returned, Mapping):
            raise _WrongReturn(
                f"the tuple {item!r:.40} as a name. Make each name one string, as with "
                '" ".join(pair)'
            )
        if not (isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str)):
            raise _WrongReturn(f"{item!r:.40} among its names, which must all be strings")
        name, value = item
        if not (isinstance(value, Real | np.bool_) and abs(value) <= LARGEST_VALUE):  # type: ignore[operator]
            raise _WrongReturn(f"{value!r:.40} for {name!r}, not a finite number within ±1e15")
        numbered[name] = numbered.get(name, 0) + float(value)
    return Counter(), {name: value for name, value in numbered.items() if value}


def _on_one_line(name: str) -> str:
    """Escape a feature's name for the vocabulary file. Different names stay different."""
    return name if name.isprintable() and "\\" not in name else repr(name)[1:-1]
