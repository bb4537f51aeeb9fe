"""Any of the classifiers as a scikit-learn estimator on raw strings."""

import tempfile
from collections.abc import Iterable
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from harness.arrays import Array
from harness.classes import POLARITY, Classes
from harness.classifiers.base import Fitted, Reasons
from harness.classifiers.definitions import Experiments
from harness.classifiers.model import Model, as_documents, save_model
from harness.classifiers.spec import parse_spec
from harness.classifiers.svm import FittedSvm
from harness.corpus.documents import Labelled
from harness.errors import HarnessError, UsageError, abbreviate
from harness.experiments.evaluator import Evaluator
from harness.experiments.executors import runner_for
from harness.experiments.task import Outcome, Products, Task
from harness.pipeline.arguments import as_count
from harness.pipeline.choosing import refuse_unsuited
from harness.pipeline.options import check_options
from harness.reading.labels import as_typed, pairs_with, spelling
from harness.reading.own_classes import own_classes
from harness.store import write_atomically
from harness.workspace import Workspace


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier by its name, such as `optimized` or `unigrams+adjectives:c=0.1`.

    A search is judged, and probabilities are calibrated, on parts held out of the training texts;
    `probabilities=False` saves those fits. `positive` names the positive one of two labels.
    `folder` is where experiments.toml is looked for; nothing is written there.
    """

    def __init__(
        self,
        name: str = "optimized",
        positive: object = None,
        seed: int = 0,
        jobs: int | None = None,
        folder: str | PathLike[str] = ".",
        metric: str = "accuracy",
        probabilities: bool = True,
    ) -> None:
        self.name = name
        self.positive = positive
        self.seed = seed
        self.jobs = jobs
        self.folder = folder
        self.metric = metric
        self.probabilities = probabilities

    def fit(self, X: Iterable[str], y: Any) -> Self:
        """Train on texts, with a label for each."""
        if not isinstance(self.name, str):
            raise UsageError(f"name must be a classifier's name, not {type(self.name).__name__}.")
        spec = parse_spec(self.name, Experiments.read(Path(self.folder).expanduser().absolute()))
        refuse_unsuited(spec, on_vectors=False)
        check_options({"metric": self.metric})
        documents, labels = as_documents(X), np.asarray(y)
        if labels.shape != (len(documents),):
            raise UsageError(f"Give one label for each of the {len(documents):,} texts.")
        try:
            distinct, indices = np.unique(labels, return_inverse=True)
        except TypeError:
            raise UsageError("The labels are of several types, or some are missing.") from None
        classes, codes = self._classes(distinct.tolist())
        training = Labelled(documents, codes[indices], classes)
        task = Task.of(spec, training, {}, metric=self.metric, calibrates=self.probabilities)
        outcome, fitted = self._train(task)
        self.classes_, self.places_ = distinct, classes.indices(codes)
        self.chosen_ = {name: outcome.candidate.chosen.get(name) for name in task.spec.searched}
        classifier = outcome.candidate.classifier
        self.model_ = Model(spec.name, classifier, fitted, outcome.calibrated(fitted))
        self._saved_as = task.spec, outcome.candidate
        return self

    def decision_function(self, X: Iterable[str]) -> Array:
        """For each text: a score, above 0 for the second of two `classes_`, or one for each."""
        check_is_fitted(self)
        scores = self.model_.decision.deciding_scores(self.model_.score(X))[:, self.places_]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Iterable[str]) -> Array:
        """The class of each text. A word list's tie is negative."""
        check_is_fitted(self)
        places = self.model_.decision.indices(self.model_.score(X))
        return np.asarray(self.classes_[np.argsort(self.places_)[places]])

    @available_if(attrgetter("probabilities"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Iterable[str]) -> Array:
        """For each text, a calibrated probability for each of `classes_`."""
        check_is_fitted(self)
        return self.model_.predict_proba(X)[:, self.places_]

    def explain(self, X: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, the terms that move it most, with what each adds to its score."""
        check_is_fitted(self)
        return self.model_.explain(X, most)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `harness predict --model` and `load_model`."""
        check_is_fitted(self)
        content = save_model(*self._saved_as, self.model_.fitted, self.model_.decision)
        write_atomically(Path(path).expanduser(), content)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _classes(self, labels: list[Any]) -> tuple[Classes, Array]:
        """The classes that some distinct labels stand for, and each label's code."""
        keys = [spelling(str(label)) for label in labels]
        if len(keys) < 2 or not all(keys) or len(set(keys)) < len(keys):
            raise UsageError(
                "There must be two classes or more, each spelled in one way, and no missing label. "
                f"These are: {abbreviate(map(repr, labels), 10)}."
            )
        if self.positive is not None:
            if self.positive not in labels or len(labels) > 2:
                raise UsageError(f"positive must be one of two labels: {abbreviate(labels)}.")
            return POLARITY, np.array([1 if label == self.positive else -1 for label in labels])
        for pair in pairs_with(keys):
            if len(keys) == 2 and pair[keys[0]] != pair[keys[1]]:
                return POLARITY, np.array([pair[key] for key in keys])
        classes, codes = own_classes({key: as_typed(str(x)) for key, x in zip(keys, labels)})
        return classes, np.array([codes[key] for key in keys])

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
