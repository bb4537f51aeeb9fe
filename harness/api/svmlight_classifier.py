"""SVMlight as a scikit-learn estimator, for `Pipeline`, `GridSearchCV` and the like."""

import logging
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from harness import limits
from harness.api.arguments import as_weights
from harness.arrays import Array, Sparse, distinct
from harness.errors import SettingError
from harness.options import BUILTIN, SVMLIGHT, Options
from harness.parallel.processes import cores
from harness.sparse import keep_columns
from harness.svmlight import builtin
from harness.svmlight.binaries import is_complete
from harness.svmlight.examples import canonical
from harness.svmlight.model import Function, Hyperplane
from harness.svmlight.options import Kernel, LearnOptions, Signed
from harness.svmlight.problem import problems
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import SVMLight, Trained, running_svmlight
from harness.svmlight.warm_start import why_slow

_FLOATS = np.float64, np.float32  # Booleans and integers become the first

log = logging.getLogger(__name__)


class SVMLightClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An SVM that is trained by `svm_learn` and scored by `svm_classify`.

    More than two classes are trained one-vs-rest. An argument of None keeps SVMlight's default.

    Args:
        C: The cost of a training error, against the width of the margin (`-c`).
        j: How much more an error on a positive example costs (`-j`).
        kernel: `linear`, `poly`, `rbf` or `sigmoid` (`-t`).
        degree: The degree of the `poly` kernel (`-d`).
        gamma: The `rbf` kernel's gamma (`-g`), or the factor on the dot product (`-s`).
        coef0: The constant of the `poly` and `sigmoid` kernels (`-r`).
        bias: Whether the hyperplane has an intercept (`-b`).
        solver: `svmlight`, or `builtin`, which needs no SVMlight and has only the linear kernel.

    Attributes:
        classes_: The distinct labels, sorted.
        intercept_: The bias of each binary problem.
        coef_: With a linear kernel, the weights of each binary problem.

    Example:
        >>> svm = harness.SVMLightClassifier(C=1).fit([[0, 1], [1, 0]], ["neg", "pos"])
        >>> svm.predict([[2, 0]]).tolist()
        ['pos']
    """

    def __init__(
        self,
        C: float | None = None,
        j: float | None = None,
        kernel: Kernel = "linear",
        degree: int | None = None,
        gamma: float | None = None,
        coef0: float | None = None,
        bias: bool = True,
        solver: str = SVMLIGHT,
    ) -> None:
        self.C = C
        self.j = j
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.bias = bias
        self.solver = solver

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on a row of `X` for each label in `y`. A row's weight is a factor of its C."""
        Options.of({"solver": self.solver})
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=_FLOATS)
        check_classification_targets(y)
        matrix, costs = csr_array(X), None
        if sample_weight is not None:
            costs = as_weights(sample_weight, len(y))
            matrix, y, costs = matrix[costs > 0], y[costs > 0], costs[costs > 0]
        self.classes_, indices = np.unique(y, return_inverse=True)
        if not 2 <= (count := len(self.classes_)) <= limits.CLASSES:
            raise ValueError(f"It takes 2 to {limits.CLASSES} classes, and got {count} class(es).")
        labellings = [np.where(indices == n, 1, -1) for n in ([1] if count == 2 else range(count))]
        # Each step of a linear problem visits every feature id, so only those in use are passed.
        is_linear = self.kernel == "linear"
        self.used_columns_ = distinct(matrix.indices[matrix.data != 0]) if is_linear else None
        names = [str(row) for row in range(len(y))]
        coef0 = cast(Signed | None, self.coef0)
        options = LearnOptions(
            self.C, self.j, self.kernel, self.degree, self.gamma, coef0, self.bias
        )
        binary = problems(self._passed(matrix), labellings, names, options, costs)
        # SVMlight's models are held in memory, since a temporary file would not outlive a fork.
        self.svmlight_models_: list[tuple[bytes, Function]] = []
        self.functions_: list[Function]
        if self.solver == BUILTIN:
            if reason := builtin.why_unsupported(options):
                raise SettingError(f"This cannot be trained: {reason}.", "kernel")
            self.functions_ = [x.hyperplane for x in builtin.solve_each(binary, cores())]
        else:
            if reason := why_slow(len(y), matrix.nnz, options):
                log.warning("SVMLightClassifier will be slow: %s.", reason)
            with _svmlight() as svmlight:
                trained = svmlight.learn_each(binary)
            self.svmlight_models_ = [(own.model.read(), own.function) for own in trained]
            self.functions_ = [own.in_simplest_form(options) for own in trained]
        self.intercept_ = np.array([function.bias for function in self.functions_])
        return self

    @property
    def coef_(self) -> Array:
        """The weight of each feature, in one row, or in one for each of more than two classes."""
        check_is_fitted(self)
        planes = [f.weights for f in self.functions_ if isinstance(f, Hyperplane)]
        if not planes:
            raise AttributeError("Only a linear kernel has coef_.")
        weights = np.zeros((len(planes), self.n_features_in_))
        weights[:, self.used_columns_] = planes
        return weights

    def decision_function(self, X: Any) -> Array:
        """The score for each row, above 0 for the second class, or one a class."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS, reset=False)
        matrix = canonical(self._passed(csr_array(X)))
        if self.svmlight_models_:
            with _svmlight() as svmlight:
                trained = [
                    Trained(svmlight.as_file([content]), function, [], {})
                    for content, function in self.svmlight_models_
                ]
                scores = svmlight.classify(trained, matrix)
        else:
            scores = np.column_stack([function.scores(matrix) for function in self.functions_])
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
        """The class of each row."""
        scores = self.decision_function(X)
        indices = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[indices])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _passed(self, matrix: Sparse) -> Sparse:
        return matrix if self.used_columns_ is None else keep_columns(matrix, self.used_columns_)


def _svmlight() -> AbstractContextManager[SVMLight]:
    here = Path("bin").absolute()
    return running_svmlight(RunLocation(here if is_complete(here) else None), cores())
