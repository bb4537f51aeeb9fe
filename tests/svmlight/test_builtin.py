"""The built-in solver must give SVMlight's scores, or an error."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.svm import SVC

from harness import HarnessError, SVMLightClassifier
from harness.svmlight import coordinate_descent
from tests.support import noisy_counts


@settings(max_examples=40)
@given(
    seed=st.integers(0, 1000),
    C=st.sampled_from([None, 1e-6, 0.001, 0.05, 2]),
    j=st.sampled_from([None, 0.4, 3]),
    bias=st.booleans(),
    is_weighted=st.booleans(),
)
def test_the_scores_are_svmlights(seed, C, j, bias, is_weighted):
    matrix, labels, weights = noisy_counts(seed)
    theirs, ours = (
        SVMLightClassifier(C, j, bias=bias, solver=solver)
        .fit(matrix, labels, weights if is_weighted else None)
        .decision_function(matrix)
        for solver in ("svmlight", "builtin")
    )
    assert ours == pytest.approx(theirs, abs=0.01 * max(1, *np.abs(theirs)))


def test_with_every_alpha_at_its_limit_the_bias_is_in_the_middle():
    points, labels = np.array([[0, 1], [0.5, 0], [2, 1], [3, 0]]), [0, 0, 1, 1]
    expected = SVC(kernel="linear", C=0.01).fit(points, labels).decision_function(points)
    ours = SVMLightClassifier(C=0.01, solver="builtin").fit(points, labels)
    assert ours.decision_function(points) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("columns", [[2], [0, 1, 2, 3]])
def test_a_few_unscaled_measurements(columns):
    points, labels = load_iris(return_X_y=True)
    points, labels = points[:, columns], labels == 2
    expected = SVC(kernel="linear", C=1, tol=1e-5).fit(points, labels).decision_function(points)
    ours = SVMLightClassifier(C=1, solver="builtin").fit(points, labels)
    assert ours.decision_function(points) == pytest.approx(expected, abs=0.02)


def test_no_convergence_is_an_error(monkeypatch):
    monkeypatch.setattr(coordinate_descent, "_MOST_WORK_IF_SMALL", 0)
    with pytest.raises(HarnessError, match="did not converge"):
        SVMLightClassifier(C=100, solver="builtin").fit(*load_breast_cancer(return_X_y=True))


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"solver": "builtin", "kernel": "rbf"}, "needs SVMlight"), ({"solver": "own"}, "one of")],
)
def test_what_it_cannot_do_is_refused(settings, message):
    with pytest.raises(HarnessError, match=message):
        SVMLightClassifier(**settings).fit([[0, 1], [1, 0]], [0, 1])
