"""What the evaluator is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from harness.arrays import Array
from harness.blobs import Blob
from harness.classifiers.base import Details
from harness.classifiers.candidates import Candidate
from harness.classifiers.spec import Spec
from harness.corpus.documents import Documents, Labelled
from harness.experiments.search import Trial


@dataclass(frozen=True)
class Task:
    """One classifier to train, with the reviews to train it on and those to score."""

    spec: Spec
    training: Labelled
    scored: dict[str, Labelled]  # by split or fold
    validation: Labelled | None = None  # judges its search
    cutoff_documents: Documents | None = None


class Products(NamedTuple):
    """What is made of a final model: the report's details, and files by their paths."""

    details: Details
    files: dict[str, Blob]


@dataclass
class Outcome:
    """The scores of one classifier on one task, with the search trials that chose its settings."""

    task: Task
    candidate: Candidate
    trials: list[Trial] = field(default_factory=list)
    judged_on: str = ""
    scores: dict[str, Array] = field(default_factory=dict)
    features: int = 0
    skipped: str = ""  # why
    failure: Exception | None = None
    fit_key: str = ""
    products: Products = field(default_factory=lambda: Products({}, {}))
