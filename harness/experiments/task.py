"""What the evaluator is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from harness.arrays import Array
from harness.blobs import Blob
from harness.classifiers.base import Details, Fitted
from harness.classifiers.candidates import Candidate
from harness.classifiers.model import Model
from harness.classifiers.spec import Spec
from harness.corpus.documents import Documents, Labelled
from harness.decisions import Decision, HeldOut
from harness.experiments.search import Trial


class Saved(NamedTuple):
    """A model from a file, with that file's digest."""

    model: Model
    digest: str


@dataclass(frozen=True)
class Task:
    """One classifier to train, with the reviews to train it on and those to score."""

    spec: Spec
    training: Labelled
    scored: dict[str, Labelled]  # by split or fold
    validation: Labelled | None = None  # judges its search
    cutoff_documents: Documents | None = None
    metric: str = "accuracy"  # what settings and decisions are chosen for
    calibrates: bool = False  # even without validation, on parts held out of training
    saved: Saved | None = None  # scores in place of a model that is trained

    @classmethod
    def of(cls, spec: Spec, training: Labelled, scored: dict[str, Labelled], **rest: Any) -> Self:
        """A task for those of a classifier's candidates that suit the training reviews."""
        return cls(spec.suited_to(training), training, scored, **rest)


class Products(NamedTuple):
    """What is made of a final model: the report's details, and files by their paths."""

    details: Details
    files: dict[str, Blob]


@dataclass
class Outcome:
    """The scores of one classifier on one task, with the search trials that chose its settings."""

    task: Task
    candidate: Candidate
    decision: Decision
    trials: list[Trial] = field(default_factory=list)
    judged_on: str = ""
    held_out: HeldOut | None = None  # the winner's scores in the search
    scores: dict[str, Array] = field(default_factory=dict)
    features: int = 0
    skipped: str = ""  # why
    failure: Exception | None = None
    fit_key: str = ""
    products: Products = field(default_factory=lambda: Products({}, {}))

    @classmethod
    def of_first_candidate(cls, task: Task) -> Self:
        """The outcome, not yet scored, where nothing is chosen."""
        first = task.spec.candidates[0]
        if task.saved:
            return cls(task, first, task.saved.model.decision)
        return cls(task, first, Decision(task.training.classes, first.classifier.can_tie))

    def calibrated(self, fitted: Fitted) -> Decision:
        """Its decision, with probabilities if any reviews were held out."""
        held, validation = self.held_out, self.task.validation
        if held is None and validation:
            held = HeldOut(fitted.score(validation.documents), validation.labels)
        return self.decision.calibrated(held) if held else self.decision
