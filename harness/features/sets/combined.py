"""Several feature sets side by side, each with its own settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.arrays import Array, Arrays, nest, unnest
from harness.corpus.reviews import Reviews
from harness.downloads.pins import Pin
from harness.features.base import NO_SETTING, FeatureSet, FittedFeatures
from harness.features.blocks import Block, Term
from harness.sparse import Rows
from harness.text.documents import Collection, Documents

OF_THE_WHOLE = ("max_features", "unit_length")  # any other setting of the whole is each part's


@dataclass(frozen=True)
class SetBlock:
    """A whole feature set as one block of another."""

    features: FeatureSet
    name: str
    prefix: str  # of its features' names, where they could be taken for another part's

    @property
    def downloads(self) -> list[Pin]:
        return self.features.downloads

    def fit(self, training: Reviews, cutoff_documents: Documents) -> "_FittedSet":
        return _FittedSet(self.features.fit(training, cutoff_documents), self.prefix)

    def restore(self, arrays: Arrays) -> "_FittedSet":
        return _FittedSet(self.features.restore(unnest("set", arrays)), self.prefix)


@dataclass(frozen=True)
class _FittedSet:
    features: FittedFeatures
    prefix: str

    @property
    def totals(self) -> Array:
        return self.features.totals

    def transform(self, documents: Documents) -> Rows:
        return Rows.of(self.features.transform(documents))

    def names(self, columns: Array) -> list[str]:
        return [self.prefix + name for name in self.features.names(columns)]

    def term(self, column: int) -> Term | None:
        return self.features.term(column)

    def load_pretrained(self) -> None:
        self.features.load_pretrained()

    def to_arrays(self) -> Arrays:
        return nest("set", self.features.to_arrays())


@dataclass(frozen=True)
class Combined(FeatureSet):
    """The features of all its parts."""

    parts: tuple[SetBlock, ...] = field(default=(), metadata=NO_SETTING)

    @property
    def files(self) -> list[Path]:
        return [path for part in self.parts for path in part.features.files]

    def used_downloads(self, collection: Collection) -> list[Pin]:
        used = (pin for part in self.parts for pin in part.features.used_downloads(collection))
        return list(dict.fromkeys(used))

    def data_files(self, collection: Collection) -> dict[Path, str]:
        files: dict[Path, str] = {}
        for part in self.parts:
            files |= part.features.data_files(collection)
        return files

    @property
    def pretrained_models(self) -> list[str]:
        return [name for part in self.parts for name in part.features.pretrained_models]

    @property
    def model_revision(self) -> str:
        return "".join(part.features.model_revision for part in self.parts)

    def describe_terms(self) -> str:
        return "; and ".join(part.features.describe() for part in self.parts)

    def describe(self) -> str:
        return "; all ".join([self.describe_terms(), *self._describe_options()])

    def parts_left_out(self) -> dict[str, FeatureSet]:
        return {
            part.name: replace(self, parts=self.parts[:n] + self.parts[n + 1 :])
            for n, part in enumerate(self.parts)
        }

    def describe_parts(self) -> dict[str, str]:
        return {part.name: part.features.describe() for part in self.parts}

    def english_resources(self, collection: Collection) -> list[str]:
        used = [part.features.english_resources(collection) for part in self.parts]
        return list(dict.fromkeys(name for names in used for name in names))

    def caveat(self, texts: Sequence[str]) -> str:
        return max(part.features.caveat(texts) for part in self.parts)

    def check(self) -> None:
        for part in self.parts:
            part.features.check()

    def blocks(self) -> list[Block]:
        return list(self.parts)
