"""The `encoder` set: the `optimized` features, and a pretrained model's output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from harness.arrays import Array, Arrays, from_json, to_json
from harness.corpus.reviews import Reviews
from harness.defaults import ENGLISH_MODEL
from harness.downloads.pins import SUBJECTIVITY, Pin
from harness.features.base import FeatureSet
from harness.features.blocks import Block, Term
from harness.features.encoder.model_outputs import (
    ModelOutputs,
    Output,
    model_folder,
    model_version,
)
from harness.features.encoder.tuning_data import tuned_on
from harness.features.sets.optimized import Optimized
from harness.sparse import Rows
from harness.text.documents import Collection, Documents

_EMBEDDING_LENGTH = 3  # times that of a single verdict


@dataclass(frozen=True)
class Encoder(Optimized):
    """The optimized set, and one more block for a pretrained model's outputs."""

    model: str = ENGLISH_MODEL  # a name on Hugging Face, or a folder
    revision: str | None = None
    output: Output = "verdict"
    pretrained: float = 0.2  # the length of the model's block
    pieces: int = 600  # the most word pieces of a review that the model reads

    @property
    def files(self) -> list[Path]:
        folder = model_folder(self.model)
        return super().files + ([folder] if folder else [])

    @property
    def pretrained_models(self) -> list[str]:
        return [self.model]

    @property
    def model_revision(self) -> str:
        return model_version(self.model, self.revision)

    def describe_terms(self) -> str:
        if not self.pretrained:
            return super().describe_terms()
        return f"{super().describe_terms()}, and the output of {Path(self.model).name} (pretrained)"

    def parts_left_out(self) -> dict[str, FeatureSet]:
        return {"pretrained": replace(self, pretrained=0.0)} | super().parts_left_out()

    def describe_parts(self) -> dict[str, str]:
        return {"pretrained": f"the output of {Path(self.model).name}"} | super().describe_parts()

    def english_resources(self, collection: Collection) -> list[str]:
        if self.model == ENGLISH_MODEL:
            return [f"model {ENGLISH_MODEL}"]
        # For the model, that corpus only picks among the sentences of a text that is too long.
        used = super().english_resources(collection)
        return [name for name in used if self.subjective or name != "subjectivity corpus"]

    def caveat(self, texts: Sequence[str]) -> str:
        if corpus := self.pretrained and tuned_on(self.model, texts):
            return f"its model was tuned on {corpus}, labels included, and these reviews are of it"
        return ""

    def blocks(self) -> list[Block]:
        if not self.pretrained:
            return super().blocks()
        block = PretrainedBlock(
            self.model, self.revision, self.output, self.pretrained, self.pieces
        )
        return [block, *super().blocks()]


@dataclass(frozen=True)
class PretrainedBlock:
    """The model's outputs, standardised over the training reviews."""

    model: str
    revision: str | None
    output: Output
    length: float
    pieces: int

    @property
    def downloads(self) -> list[Pin]:
        return [] if self.output == "layers" else [SUBJECTIVITY]

    def fit(self, training: Reviews, cutoff_documents: Documents) -> "StandardisedOutputs":
        source = self._outputs(model_version(self.model, self.revision))
        outputs = source.of(training.documents)
        width, deviation = outputs.shape[1], outputs.std(axis=0)
        length = self.length * (_EMBEDDING_LENGTH / np.sqrt(width) if width > 1 else 1)
        scale = length / np.where(deviation > 1e-6, deviation, np.inf)
        totals = np.full(width, len(training), np.int32)
        return StandardisedOutputs(source, outputs.mean(axis=0), scale, totals)

    def restore(self, arrays: Arrays) -> "StandardisedOutputs":
        source = self._outputs(to_json(arrays["version"]))
        return StandardisedOutputs(source, arrays["mean"], arrays["scale"], arrays["totals"])

    def _outputs(self, version: str) -> ModelOutputs:
        return ModelOutputs(self.model, version, self.output, self.pieces)


@dataclass(frozen=True)
class StandardisedOutputs:
    """A model's outputs, with their mean and their scale in training."""

    outputs: ModelOutputs
    mean: Array
    scale: Array
    totals: Array

    def transform(self, documents: Documents) -> Rows:
        return Rows.of_dense(
            ((self.outputs.of(documents) - self.mean) * self.scale).astype(np.float32)
        )

    def names(self, columns: Array) -> list[str]:
        if len(self.mean) == 1:
            return ["model: verdict"] * len(columns)
        return [f"model: dimension {n + 1}" for n in columns]

    def term(self, column: int) -> Term | None:
        return None

    def load_pretrained(self) -> None:
        self.outputs.reader()

    def to_arrays(self) -> Arrays:
        version = from_json(self.outputs.version)
        return {"version": version, "mean": self.mean, "scale": self.scale, "totals": self.totals}
