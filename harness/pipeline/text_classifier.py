"""Any of the classifiers as a scikit-learn estimator on raw strings."""

import tempfile
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from harness.arrays import Array
from harness.classifiers.base import Fitted, Reasons
from harness.classifiers.definitions import Experiments
from harness.classifiers.model import Model, as_documents, save_model
from harness.classifiers.spec import Spec, parse_spec
from harness.classifiers.svm import FittedSvm
from harness.corpus.documents import Labelled
from harness.errors import HarnessError, UsageError, abbreviate
from harness.experiments.evaluator import Evaluator
from harness.experiments.executors import runner_for
from harness.experiments.task import Outcome, Products, Task
from harness.pipeline.arguments import as_count
from harness.pipeline.choosing import refuse_unsuited
from harness.reading.labels import pairs_with, spelling
from harness.store import write_atomically
from harness.workspace import Workspace


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier by its name, such as `optimized` or `unigrams+adjectives:c=0.1`.

    A search is judged inside the training texts. `positive` names the positive label of a pair
    that is not known. `folder` is where experiments.toml is looked for; nothing is written there.
    """

    def __init__(
        self,
        name: str = "optimized",
        positive: object = None,
        seed: int = 0,
        jobs: int | None = None,
        folder: str | PathLike[str] = ".",
    ) -> None:
        self.name = name
        self.positive = positive
        self.seed = seed
        self.jobs = jobs
        self.folder = folder

    def fit(self, X: Iterable[str], y: Any) -> Self:
        """Train on texts, with a label of one of two classes for each."""
        if not isinstance(self.name, str):
            raise UsageError(f"name must be a classifier's name, not {type(self.name).__name__}.")
        spec = parse_spec(self.name, Experiments.read(Path(self.folder).expanduser().absolute()))
        refuse_unsuited(spec, on_vectors=False)
        documents, labels = as_documents(X), np.asarray(y)
        if labels.shape != (len(documents),):
            raise UsageError(f"Give one label for each of the {len(documents):,} texts.")
        try:
            classes = np.unique(labels)
        except TypeError:
            raise UsageError("The labels are of several types, or some are missing.") from None
        if len(classes) != 2 or not all(spelling(str(label)) for label in classes):
            raise UsageError(f"There must be two classes, not: {abbreviate(classes, 10)}.")
        positive, spellings = self._positive_class(classes.tolist(), spec)
        sides = np.where(labels == classes[positive], 1, -1).astype(np.int8)
        outcome, fitted = self._train(Task(spec, Labelled(documents, sides), {}))
        self.classes_, self.sign_ = classes, 1 if positive else -1
        self.chosen_ = {name: outcome.candidate.chosen.get(name) for name in spec.searched}
        self.model_ = Model(spec.name, outcome.candidate.classifier, fitted, spellings)
        self._saved_as = spec, outcome.candidate
        return self

    def decision_function(self, X: Iterable[str]) -> Array:
        """A score for each text, above 0 for the second of `classes_`."""
        check_is_fitted(self)
        return self.sign_ * self.model_.score(X)

    def predict(self, X: Iterable[str]) -> Array:
        """The class of each text. A score of 0, such as a word list's tie, is negative."""
        check_is_fitted(self)
        negative_first = self.classes_[:: self.sign_]
        return np.asarray(negative_first[(self.model_.score(X) > 0).astype(int)])

    def explain(self, X: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, the terms that move it most, with what each adds towards positive."""
        check_is_fitted(self)
        return self.model_.explain(X, most)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `harness predict --model` and `load_model`."""
        check_is_fitted(self)
        content = save_model(*self._saved_as, self.model_.fitted, self.model_.spellings)
        write_atomically(Path(path).expanduser(), content)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_class = False
        return tags

    def _positive_class(self, classes: list[Any], spec: Spec) -> tuple[int, dict[str, str]]:
        """Its index, and the spellings that a saved model needs where neither is known as such."""
        if self.positive is not None:
            if self.positive not in classes:
                raise UsageError(f"positive must be one of {abbreviate(classes)}.")
            return classes.index(self.positive), {}
        labels = [spelling(str(label)) for label in classes]
        for pair in pairs_with(labels):
            if pair[labels[0]] != pair[labels[1]]:
                return int(pair[labels[1]] == 1), {}
        if not spec.candidates[0].classifier.needs_training:
            raise UsageError(f"A word list must know which of {abbreviate(classes)} is `positive`.")
        return 1, {"neg": str(classes[0]), "pos": str(classes[1])}

    def _train(self, task: Task) -> tuple[Outcome, Fitted]:
        kept = []

        def keep(_: Outcome, fitted: Fitted) -> Products:
            kept.append(fitted.kept if isinstance(fitted, FittedSvm) else fitted)
            return Products({}, {})

        seed, jobs = as_count("seed", self.seed), self.jobs and as_count("jobs", self.jobs)
        with (
            tempfile.TemporaryDirectory() as folder,
            Workspace.open(Path(folder)) as workspace,
            runner_for(workspace, [task], jobs, None) as runner,
        ):
            [outcome] = Evaluator(
                workspace, runner, seed, on_fitted=keep, stores_fits=False
            ).evaluate([task])
        if outcome.failure:
            raise outcome.failure
        if outcome.skipped:
            raise HarnessError(f"{self.name} cannot be trained: {outcome.skipped}.")
        return outcome, kept[0]
