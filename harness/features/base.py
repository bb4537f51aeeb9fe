"""The base class of feature sets. Its blocks form one matrix, with the commonest terms first."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import methodcaller
from pathlib import Path
from typing import ClassVar

import numpy as np

from harness.arrays import Array, Arrays, Sparse, largest_first
from harness.corpus.reviews import Reviews
from harness.downloads.pins import OPINION_LEXICON, STOP_WORDS, SUBJECTIVITY, TAGGER, VADER, Pin
from harness.errors import TooLittleData
from harness.features.blocks import Block, Pretrained, SideBySide, Term
from harness.features.cleaning import Cleaning
from harness.features.weighting import inverse_document_frequency, scale_rows
from harness.parallel.threads import map_in_order
from harness.sparse import Rows, renumbered, sort_rows, stacked
from harness.text.documents import Collection, Documents

# Rounded values keep feature files short and readable. Saved models round in the same way.
_DECIMALS = 5

_RESOURCES = {
    TAGGER: "tagger",
    STOP_WORDS: "stop words",
    SUBJECTIVITY: "subjectivity corpus",
    OPINION_LEXICON: "opinion lexicon",
    VADER: "VADER lexicon",
}

NO_SETTING = {"is_setting": False}  # marks a field that says what a set is, not how it is tuned


@dataclass(frozen=True)
class FittedFeatures:
    """A feature set with its vocabulary and weights: it turns documents into vectors."""

    definition: "FeatureSet"
    blocks: SideBySide
    column_order: Array  # for each feature, its column among the blocks'
    idf: Array | None = None  # each feature's inverse document frequency, for TF-IDF values

    def __len__(self) -> int:
        return len(self.column_order)

    @property
    def width(self) -> int:
        """The number of columns that `transform` gives."""
        return len(self)

    @property
    def totals(self) -> Array:
        """Each feature's count in training."""
        return np.asarray(self.blocks.totals[self.column_order])

    def transform(self, documents: Documents) -> Sparse:
        """A row for each document, and a column for each feature."""
        return stacked(self.batches(documents))

    def batches(self, documents: Documents) -> Iterator[Sparse]:
        """The rows of `transform`, a few at a time."""
        # A pretrained model makes batches of its own.
        parts = [documents] if self.definition.is_pretrained else documents.batches()
        return map_in_order(self._vectors, parts, documents.collection.threads)

    def unweighted(self, documents: Documents) -> Rows:
        """The blocks' values, in the features' order."""
        matrix = renumbered(self.blocks.transform(documents), self._new_columns, len(self))
        sort_rows(matrix)
        return matrix

    def _vectors(self, documents: Documents) -> Sparse:
        matrix = self.unweighted(documents)
        if self.idf is not None:
            matrix.data *= self.idf.take(matrix.indices)
        if self.definition.unit_length or self.idf is not None:
            scale_rows(matrix, 1)
        if (matrix.data != 1).any():
            matrix.data[:] = matrix.data.astype(float).round(_DECIMALS)
            if not matrix.data.all():
                matrix.csr.eliminate_zeros()
        return matrix.csr

    @cached_property
    def _new_columns(self) -> Array:
        """For each of the blocks' columns, its feature, or -1 if it is cut off."""
        columns = np.full(len(self.blocks.totals), -1, np.int32)
        columns[self.column_order] = np.arange(len(self))
        return columns

    def names(self, columns: Array | slice = slice(None)) -> list[str]:
        """The terms that these features stand for; by default, all."""
        return self.blocks.names(self.column_order[columns])

    def term(self, column: int) -> Term | None:
        """The term that a feature counts, if it counts one."""
        return self.blocks.term(int(self.column_order[column]))

    def load_pretrained(self) -> None:
        """Load any pretrained model now. Raises if it is missing or has changed."""
        for part in self.blocks.parts:
            if isinstance(part, Pretrained):
                part.load_pretrained()

    def to_arrays(self) -> Arrays:
        """The arrays that a saved model holds for this object."""
        idf = {} if self.idf is None else {"idf": self.idf}
        return self.blocks.to_arrays() | {"order": self.column_order} | idf


@dataclass(frozen=True)
class FeatureSet(ABC):
    """The definition of a feature set. Its fields are its settings."""

    cleaning: Cleaning = field(default_factory=Cleaning)
    min_count: int = 4
    max_features: int | None = None
    unit_length: bool = False
    tfidf: bool = False  # counts times smoothed inverse document frequency, at unit length

    fixed: ClassVar[tuple[str, ...]] = ()  # fields that are not offered as settings
    reads: ClassVar[type[Collection]] = Collection  # texts, or else vectors

    @abstractmethod
    def blocks(self) -> list[Block]:
        """The groups of columns that the feature set consists of."""

    @abstractmethod
    def describe_terms(self) -> str:
        """Describe the terms, such as "the words that occur at least 4 times"."""

    def describe(self) -> str:
        """Describe the feature set in one line, with the settings that change its vectors."""
        kind = "counts" if getattr(self, "counts", False) else "presence"
        terms = f"the {'TF-IDF' if self.tfidf else kind} of {self.describe_terms()}"
        return ", ".join([terms, *self._describe_options()])

    def _describe_options(self) -> list[str]:
        options = self.cleaning.describe()
        if self.max_features:
            options.append(f"cut to the {self.max_features:,} commonest")
        if self.unit_length:
            options.append("at unit length")
        return options

    @property
    def _cutoff(self) -> str:
        return f"at least {self.min_count} times" if self.min_count > 1 else "at all"

    @property
    def downloads(self) -> list[Pin]:
        """The pinned downloads that are needed to compute these features."""
        return list(dict.fromkeys(pin for block in self.blocks() for pin in block.downloads))

    def used_downloads(self, collection: Collection) -> list[Pin]:
        """The pinned downloads that were used on these texts, which may have come with tags."""
        return [pin for pin in self.downloads if pin != TAGGER or not collection.carries_tags]

    @property
    def files(self) -> list[Path]:
        """The user's files and folders that the features depend on, such as a word list."""
        stop_words = self.cleaning.stop_words
        return [stop_words.path] if stop_words and stop_words.path else []

    def data_files(self, collection: Collection) -> dict[Path, str]:
        """Run its feature functions, if it has any. Returns the hashes of the files they read."""
        return {}

    @property
    def pretrained_models(self) -> list[str]:
        """The names of the pretrained models that any features come from."""
        return []

    @property
    def is_pretrained(self) -> bool:
        """Whether any feature comes from a pretrained model."""
        return bool(self.pretrained_models)

    @property
    def model_revision(self) -> str:
        """The commit or hash of the pretrained model, if there is one."""
        return ""

    def parts_left_out(self) -> dict[str, "FeatureSet"]:
        """For ablation: the set without each of its parts, by the part's name."""
        return {}

    def describe_parts(self) -> dict[str, str]:
        """What each of the parts in `parts_left_out` is."""
        return {}

    def english_resources(self, collection: Collection) -> list[str]:
        """The names of the English-only resources that the set would use on these texts."""
        return [_RESOURCES[pin] for pin in FeatureSet.used_downloads(self, collection)]

    def caveat(self, texts: Sequence[str]) -> str:
        """The reason, if any, why scores on these texts may be too optimistic."""
        return ""

    def check(self) -> None:  # noqa: B027
        """Raise if these settings cannot run."""

    def why_empty(self) -> str:
        """The reason to give where the training reviews yield no feature."""
        return f"no word occurs {self.min_count} times in the training reviews"

    def fit(self, training: Reviews, cutoff_documents: Documents | None = None) -> FittedFeatures:
        """Choose the features. Cut-offs count in training, unless `cutoff_documents` is given."""
        counted_in = cutoff_documents or training.documents
        threads = training.documents.collection.threads if training.documents.is_large else 1
        fit_block = methodcaller("fit", training, counted_in)
        blocks = SideBySide(list(map_in_order(fit_block, self.blocks(), threads)))
        if not len(blocks.totals):
            raise TooLittleData(self.why_empty())
        commonest_first = largest_first(blocks.totals)[: self.max_features]
        fitted = FittedFeatures(self, blocks, commonest_first.astype(np.int32))
        if not self.tfidf:
            return fitted
        columns = fitted.unweighted(training.documents).indices
        frequencies = np.bincount(columns, minlength=len(fitted))
        idf = inverse_document_frequency(frequencies, len(training))
        return replace(fitted, idf=idf.astype(np.float32))

    def restore(self, arrays: Arrays) -> FittedFeatures:
        """The fitted features that saved these arrays."""
        blocks = SideBySide.restore(self.blocks(), arrays)
        return FittedFeatures(self, blocks, arrays["order"], arrays.get("idf"))
