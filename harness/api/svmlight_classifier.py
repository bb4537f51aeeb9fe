"""SVMlight as a scikit-learn estimator, for `Pipeline`, `GridSearchCV` and the like."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from harness import limits
from harness.arrays import Array, Sparse, distinct
from harness.parallel.processes import cores
from harness.sparse import keep_columns
from harness.svmlight.binaries import is_complete
from harness.svmlight.model import Hyperplane
from harness.svmlight.options import Kernel, LearnOptions, Signed
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import Examples, SVMLight, running_svmlight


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
    ) -> None:
        self.C = C
        self.j = j
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.bias = bias

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on a row of `X` for each label in `y`. A row's weight is a factor of its C."""
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        matrix, costs = csr_array(X), None
        if sample_weight is not None:
            costs = _checked_weights(sample_weight, len(y))
            matrix, y, costs = matrix[costs > 0], y[costs > 0], costs[costs > 0]
        self.classes_, indices = np.unique(y, return_inverse=True)
        if not 2 <= (count := len(self.classes_)) <= limits.CLASSES:
            raise ValueError(f"It takes 2 to {limits.CLASSES} classes, and got {count} class(es).")
        labellings = [np.where(indices == n, 1, -1) for n in ([1] if count == 2 else range(count))]
        # Each step of a linear problem visits every feature id, so only those in use are passed.
        is_linear = self.kernel == "linear"
        self.used_columns_ = distinct(matrix.indices[matrix.data != 0]) if is_linear else None
        names = [str(row) for row in range(len(y))]
        examples = Examples(self._passed(matrix), indices, names, costs)
        coef0 = cast(Signed | None, self.coef0)
        options = LearnOptions(
            self.C, self.j, self.kernel, self.degree, self.gamma, coef0, self.bias
        )
        with _svmlight() as svmlight:
            trained = svmlight.learn_each(examples, labellings, options)
        self.trained_ = [model._replace(inputs={}) for model in trained]
        self.intercept_ = np.array([model.function.bias for model in trained])
        return self

    @property
    def coef_(self) -> Array:
        """The weight of each feature, in one row, or in one for each of more than two classes."""
        check_is_fitted(self)
        planes = [m.function.weights for m in self.trained_ if isinstance(m.function, Hyperplane)]
        if not planes:
            raise AttributeError("Only a linear kernel has coef_.")
        weights = np.zeros((len(planes), self.n_features_in_))
        weights[:, self.used_columns_] = planes
        return weights

    def decision_function(self, X: Any) -> Array:
        """`svm_classify`'s score for each row, above 0 for the second class, or one a class."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        with _svmlight() as svmlight:
            scores = svmlight.classify_each(self.trained_, self._passed(csr_array(X)))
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


def _checked_weights(sample_weight: Any, rows: int) -> Array:
    weights = np.asarray(sample_weight, float)
    if weights.shape != (rows,) or not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError(f"sample_weight must be {rows} finite numbers, none of them below 0.")
    if not weights.any():
        raise ValueError("sample_weight must have a weight that is not zero.")
    return weights


def _svmlight() -> AbstractContextManager[SVMLight]:
    here = Path("bin").absolute()
    return running_svmlight(RunLocation(here if is_complete(here) else None), cores())
