"""SVMlight as a scikit-learn estimator, for `Pipeline`, `GridSearchCV` and the like."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from harness.arrays import Array
from harness.svmlight.binaries import is_complete
from harness.svmlight.process import Site
from harness.svmlight.runner import SVMLight, learn_command


class SVMLightClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear SVM for two classes, trained by `svm_learn` and scored by `svm_classify`.

    `C` and `j` are its options -c and -j; None keeps its defaults.
    """

    def __init__(self, C: float | None = None, j: float | None = None) -> None:
        self.C = C
        self.j = j

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        if (count := len(self.classes_)) != 2:
            raise ValueError(
                f"Only binary classification is supported. The labels have {count} class(es)."
            )
        names, command = [str(row) for row in range(len(y))], learn_command(self.C, self.j)
        self.trained_ = _svmlight().learn(csr_array(X), 2 * indices - 1, names, command)
        weights, bias = self.trained_.hyperplane
        self.coef_, self.intercept_ = weights[None, :], np.array([bias])
        return self

    def decision_function(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return _svmlight().classify(self.trained_, csr_array(X))

    def predict(self, X: Any) -> Array:
        is_second = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_second.astype(int)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


def _svmlight() -> SVMLight:
    here = Path("bin").absolute()
    return SVMLight(site=Site(binaries=here if is_complete(here) else None))
