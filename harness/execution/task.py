"""What the evaluator is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from harness.arrays import Array
from harness.classifiers.base import Fitted
from harness.classifiers.config.candidates import Candidate
from harness.classifiers.config.spec import Spec
from harness.classifiers.decision import Decision, HeldOut
from harness.classifiers.model import Model
from harness.corpus.reviews import Reviews
from harness.parallel.memo import Memo
from harness.results.details import Trial
from harness.text.documents import Documents


class SavedModel(NamedTuple):
    """A model from a file, with that file's hash."""

    model: Model
    digest: str


@dataclass(frozen=True, eq=False)
class Task:
    """One classifier to train, with the reviews to train it on and those to score."""

    spec: Spec
    training: Reviews
    scored: dict[str, Reviews]  # by split or fold
    validation: Reviews | None = None  # without it, a search holds out parts of training
    cutoff_documents: Documents | None = None
    metric: str | None = "accuracy"  # what is tuned for; None is accuracy unless that is useless
    calibrates: bool = False  # hold reviews out for probabilities, even without a search
    returns_model: bool = False
    on_fitted: Callable[["Outcome"], None] | None = None  # is called while that model scores
    is_optional: bool = False  # if it is skipped, the classifier's other tasks still count
    saved: SavedModel | None = None  # is scored in place of a new model

    @classmethod
    def of(cls, spec: Spec, training: Reviews, scored: dict[str, Reviews], **rest: Any) -> Self:
        """A task with only those of a classifier's candidates that suit the training reviews."""
        return cls(spec.suited_to(training), training, scored, **rest)

    @cached_property
    def scored_documents(self) -> Documents:
        """The documents of all scored parts, one part after another."""
        rows = [np.empty(0, int), *(part.documents.rows for part in self.scored.values())]
        return Documents(self.training.documents.collection, np.concatenate(rows))


@dataclass
class Outcome:
    """The scores of one classifier on one task, with the search trials that chose its settings."""

    task: Task
    candidate: Candidate
    decision: Decision
    trials: list[Trial] = field(default_factory=list)
    judged_on: str = ""
    chose_macro_f1: bool = False  # since accuracy did not beat the majority rate
    held_out: HeldOut | None = None  # the winner's scores in the search
    fitted: Fitted | None = None  # if the task returns its model
    memo: Memo | None = None  # of the winning trial, until that model is fitted
    fit_key: str = ""
    scores: dict[str, Array] = field(default_factory=dict)
    features: int = 0
    skipped: str = ""  # the reason, if it could not be trained
    failure: Exception | None = None

    @classmethod
    def without_search(cls, task: Task) -> Self:
        """The outcome, not yet scored, of a task's first candidate."""
        first = task.spec.candidates[0]
        if task.saved:
            return cls(task, first, task.saved.model.decision, fitted=task.saved.model.fitted)
        return cls(task, first, Decision(task.training.classes, first.classifier.can_tie))

    @property
    def has_scores(self) -> bool:
        """Whether it was neither skipped nor failed."""
        return not (self.skipped or self.failure)

    def model(self) -> Model:
        """The trained model. It has calibrated probabilities if any reviews were held out."""
        assert self.fitted, "the task must have `returns_model`"
        decision = self.decision.calibrated(self.held_out) if self.held_out else self.decision
        return Model(self.task.spec.name, self.candidate.classifier, self.fitted, decision)
