"""SVMlight as a scikit-learn estimator, for `Pipeline`, `GridSearchCV` and the like."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from harness.arrays import Array, distinct, keep_columns
from harness.svmlight.binaries import is_complete
from harness.svmlight.options import LearnOptions
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import SVMLight


class SVMLightClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear SVM for two classes, trained by `svm_learn` and scored by `svm_classify`.

    `C` and `j` are its options -c and -j; None keeps its defaults.
    """

    def __init__(self, C: float | None = None, j: float | None = None) -> None:
        self.C = C
        self.j = j

    def fit(self, X: Any, y: Any) -> Self:
        """Train on a row of `X` for each label in `y`."""
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        if (count := len(self.classes_)) != 2:
            raise ValueError(
                f"Only binary classification is supported. The labels have {count} class(es)."
            )
        # Each of SVMlight's steps visits every feature id, so it is given only those in use.
        matrix = csr_array(X)
        self.used_columns_ = distinct(matrix.indices[matrix.data != 0])
        matrix = keep_columns(matrix, self.used_columns_)
        names, options = [str(row) for row in range(len(y))], LearnOptions(self.C, self.j)
        self.trained_ = _svmlight().learn(matrix, 2 * indices - 1, names, options)
        self.intercept_ = np.array([self.trained_.hyperplane.bias])
        return self

    @property
    def coef_(self) -> Array:
        """The weight of each feature, in one row."""
        check_is_fitted(self)
        weights = np.zeros((1, self.n_features_in_))
        weights[0, self.used_columns_] = self.trained_.hyperplane.weights
        return weights

    def decision_function(self, X: Any) -> Array:
        """`svm_classify`'s score for each row, above 0 for the second of `classes_`."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return _svmlight().classify(self.trained_, keep_columns(csr_array(X), self.used_columns_))

    def predict(self, X: Any) -> Array:
        """The class of each row."""
        is_second = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_second.astype(int)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


def _svmlight() -> SVMLight:
    here = Path("bin").absolute()
    return SVMLight(location=RunLocation(binaries=here if is_complete(here) else None))
