"""Any of the classifiers as a scikit-learn estimator on raw strings."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from harness.api.arguments import as_count, as_jobs, as_weights, refuse_function
from harness.arrays import Array
from harness.classifiers.config.definitions import Experiments
from harness.classifiers.config.spec import parse_spec
from harness.classifiers.model import checked_texts
from harness.classifiers.saved_model import save_model, saved_sets, with_resources
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError, UsageError, abbreviate
from harness.execution.evaluator import Evaluator
from harness.execution.runner import runner_for
from harness.execution.task import Outcome, Task
from harness.labels.classes import POSITIVE, Classes, LabelMap
from harness.labels.resolver import resolve_training_labels
from harness.labels.spelling import MISSING, as_typed, spelling
from harness.options import SVMLIGHT, Options
from harness.results.details import Reasons
from harness.storage.atomic import write_atomically
from harness.studies.support.selection import refuse_unsuited
from harness.svmlight.process import RunLocation
from harness.text.documents import Documents


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any of the harness's classifiers, as a scikit-learn estimator on raw strings.

    Searches and calibration use parts held out of the training texts. Nothing is written to disk.

    Args:
        name: A classifier, such as `optimized` or `unigrams+adjectives:c=0.1`.
        positive: The positive one of two labels, if they are no known pair such as pos and neg.
        seed: The seed for held-out parts and for training.
        jobs: How many jobs run at a time. The default, and -1, is one for each core.
        folder: Where experiments.toml and feature functions are looked for.
        metric: What searches and thresholds maximise: `accuracy` or `macro_f1`. The default is
            accuracy, unless that is no better than always naming the largest class.
        probabilities: Whether to calibrate probabilities, which takes up to five more fits.
        solver: What trains an SVM: `svmlight`, or `builtin`, which needs no SVMlight.

    Attributes:
        classes_: The distinct labels, sorted.
        chosen_: The settings that the classifier's search chose.

    Example:
        >>> classifier = harness.TextClassifier("unigrams").fit(reviews.text, reviews.label)
        >>> classifier.predict(["The plot is superb, and the cast is great."]).tolist()
        ['pos']
    """

    def __init__(
        self,
        name: str = "optimized",
        positive: object = None,
        seed: int = 0,
        jobs: int | None = None,
        folder: str | PathLike[str] = ".",
        metric: str | None = None,
        probabilities: bool = True,
        solver: str = SVMLIGHT,
    ) -> None:
        self.name = name
        self.positive = positive
        self.seed = seed
        self.jobs = jobs
        self.folder = folder
        self.metric = metric
        self.probabilities = probabilities
        self.solver = solver

    def fit(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> Self:
        """Train on texts, with a label for each.

        A text's weight counts in the learner's loss, and in all that is judged on held-out texts.
        Vocabularies and feature weights count each text once, unless its weight is 0.
        """
        refuse_function(self.name)
        if not isinstance(self.name, str):
            raise UsageError(f"name must be a classifier's name, not {type(self.name).__name__}.")
        spec = parse_spec(self.name, Experiments.read(Path(self.folder).expanduser().absolute()))
        refuse_unsuited(spec, on_vectors=False)
        Options.of({"metric": self.metric, "solver": self.solver})
        texts, labels, metadata = list(checked_texts(X)), np.asarray(y), {}
        if labels.shape != (len(texts),):
            raise UsageError(f"Give one label for each of the {len(texts):,} texts.")
        if sample_weight is not None:
            if not spec.classifier.takes_weights:
                raise UsageError(
                    f"{self.name} takes no sample_weight. The SVMs, nb, me and perceptron do."
                )
            weights = as_weights(sample_weight, len(texts))
            texts, labels = list(compress(texts, weights)), labels[weights > 0]
            metadata["weight"] = weights[weights > 0]
        documents = Documents.of(texts)
        try:
            distinct, indices = np.unique(labels, return_inverse=True)
        except TypeError:
            raise UsageError("The labels are of several types, or some are missing.") from None
        classes, class_indices = self._classes(distinct.tolist())
        training = Reviews(documents, class_indices[indices], classes, metadata)
        task = Task.of(
            spec,
            training,
            {},
            metric=self.metric,
            calibrates=self.probabilities,
            returns_model=True,
        )
        outcome = self._train(task)
        self.classes_, self.class_indices_ = distinct, class_indices
        self.chosen_ = {name: outcome.candidate.chosen.get(name) for name in task.spec.searched}
        model = with_resources(outcome.model(), documents.collection)
        self.model_ = replace(model, fitted=model.fitted.portable())
        self._saved_as = spec.kind, saved_sets(outcome.candidate, documents.collection)
        return self

    def decision_function(self, X: Iterable[str]) -> Array:
        """For each text: a score, above 0 for the second of two `classes_`, or one for each."""
        check_is_fitted(self)
        scores = self.model_.decision.adjusted(self.model_.score_matrix(X))[:, self.class_indices_]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Iterable[str]) -> Array:
        """The class of each text. A word list's tie is negative."""
        check_is_fitted(self)
        answers = self.model_.decision.best_classes(self.model_.score_matrix(X))
        return np.asarray(self.classes_[np.argsort(self.class_indices_)[answers]])

    @available_if(attrgetter("probabilities"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Iterable[str]) -> Array:
        """For each text, a calibrated probability for each of `classes_`."""
        check_is_fitted(self)
        return self.model_.predict_proba(X)[:, self.class_indices_]

    def explain(self, X: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, its strongest terms, and what each adds to `decision_function`."""
        check_is_fitted(self)
        reasons = self.model_.explain(X, most)
        if self.class_indices_.tolist() != [1, 0]:
            return reasons
        return [[(term, -amount) for term, amount in own] for own in reasons]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `harness predict --model` and `load_model`."""
        check_is_fitted(self)
        content = save_model(self.model_, *self._saved_as)
        write_atomically(Path(path).expanduser(), content)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _classes(self, labels: list[Any]) -> tuple[Classes, Array]:
        """The classes that some distinct labels stand for, and each label's class index."""
        keys = [spelling(str(label)) for label in labels]
        if len(keys) < 2 or MISSING & set(keys) or len(set(keys)) < len(keys):
            raise UsageError(
                "There must be two classes or more, each spelled in one way, and no missing label. "
                f"These are: {abbreviate(map(repr, labels), 10)}."
            )
        given: LabelMap = {}
        if self.positive is not None:
            if self.positive not in labels or len(labels) > 2:
                raise UsageError(f"positive must be one of two labels: {abbreviate(labels)}.")
            given[keys[labels.index(self.positive)]] = POSITIVE
        typed = {key: as_typed(str(label)) for key, label in zip(keys, labels)}
        classes, label_map = resolve_training_labels(dict.fromkeys(keys, "y"), given, typed)
        if len(classes) != len(set(label_map.values())) or len(classes) != len(keys):
            raise UsageError(f"Spell each class in one way. These are: {abbreviate(labels, 10)}.")
        return classes, np.array([label_map[key] for key in keys])

    def _train(self, task: Task) -> Outcome:
        seed, jobs = as_count("seed", self.seed), as_jobs(self.jobs)
        with runner_for([task], RunLocation(), jobs) as runner:
            [outcome] = Evaluator(runner, seed, self.solver or SVMLIGHT).evaluate([task])
        if outcome.failure:
            raise outcome.failure
        if outcome.skipped:
            raise HarnessError(f"{self.name} cannot be trained: {outcome.skipped}.")
        return outcome
