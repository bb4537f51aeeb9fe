import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize, scale
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from harness import HarnessError, SVMLightClassifier
from tests.support import PROJECT, toy_reviews


def test_in_a_pipeline_and_a_grid_search():
    _, texts, labels = zip(*toy_reviews(noise=0))
    pipeline = make_pipeline(TfidfVectorizer(), SVMLightClassifier())
    search = GridSearchCV(pipeline, {"svmlightclassifier__C": [0.1, 10]}, cv=3).fit(texts, labels)
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert list(best.predict(["a superb plot", "a dull plot"])) == ["pos", "neg"]
    by_hand = best[0].transform(texts) @ best[1].coef_[0] + best[1].intercept_
    assert best.decision_function(texts) == pytest.approx(by_hand, abs=1e-5)


def test_unused_features_never_reach_svmlight():
    _, texts, labels = zip(*toy_reviews())
    hashed = HashingVectorizer(n_features=2**28).transform(texts)
    used = np.unique(hashed.indices)
    narrow = csr_array((hashed.data, np.searchsorted(used, hashed.indices), hashed.indptr))
    wide_svm, narrow_svm = (SVMLightClassifier().fit(X, labels) for X in (hashed, narrow))
    assert wide_svm.svmlight_models_[0][0] == narrow_svm.svmlight_models_[0][0]
    assert np.array_equal(wide_svm.coef_[0, used], narrow_svm.coef_[0])
    unseen = HashingVectorizer(n_features=2**28).transform(["superb and unheard-of", "unheard-of"])
    assert wide_svm.decision_function(unseen)[1] == pytest.approx(wide_svm.intercept_[0])


@pytest.mark.parametrize("unit", [1, 1000, 0.001])
def test_one_real_valued_feature_gives_svcs_hyperplane(unit):
    iris = load_iris()
    petals, is_virginica = unit * iris.data[50:, 2:3], iris.target[50:] == 2
    ours = SVMLightClassifier(C=unit**-2).fit(petals, is_virginica)
    theirs = SVC(kernel="linear").fit(petals / unit, is_virginica)
    assert unit * ours.coef_ == pytest.approx(theirs.coef_, abs=0.01)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=0.05)


@parametrize_with_checks(
    [SVMLightClassifier()],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": "asks for 1e-7, which SVC misses too"
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


CANCER = load_breast_cancer()
X, Y = normalize(scale(CANCER.data)), CANCER.target


@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 2, "gamma": 0.5, "coef0": 1},
        {"kernel": "rbf", "gamma": 2},
        {"kernel": "sigmoid", "gamma": 0.1, "coef0": -0.5},
    ],
)
@pytest.mark.parametrize("weights", [None, np.resize([1, 0, 3, 0.25], 400)])
def test_kernels_and_weights_give_svcs_scores(options, weights):
    ours, theirs = (
        kind(C=2, **options).fit(X[:400], Y[:400], sample_weight=weights).decision_function(X[400:])
        for kind in (SVMLightClassifier, SVC)
    )
    assert ours == pytest.approx(theirs, abs=0.01)


def test_the_unbiased_hyperplane_is_liblinears():
    ours = SVMLightClassifier(C=1, bias=False).fit(X, Y)
    theirs = LinearSVC(loss="hinge", fit_intercept=False, tol=1e-8, max_iter=10**6).fit(X, Y)
    assert ours.intercept_ == 0
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=0.01)


def test_one_unscaled_column_passes_the_check_of_its_scores():
    radius = CANCER.data[:, :1]
    ours, theirs = (kind(C=1, kernel="linear").fit(radius, Y) for kind in (SVMLightClassifier, SVC))
    assert ours.decision_function(radius) == pytest.approx(
        theirs.decision_function(radius), abs=0.05
    )


@pytest.mark.parametrize("solver", ["svmlight", "builtin"])
@pytest.mark.parametrize(("dtype", "value"), [(bool, 1), (np.uint8, 200), (np.int8, 100)])
def test_booleans_and_small_integers_are_numbers(solver, dtype, value):
    dummies = pd.get_dummies(pd.DataFrame(X[:, :3] > 0).astype(str)) * value
    ours, expected = (
        SVMLightClassifier(solver=solver).fit(table, Y).decision_function(table)
        for table in (dummies.astype(dtype), dummies.astype(float))
    )
    assert ours == pytest.approx(expected)
    assert np.mean((ours > 0) == Y) > 0.8


def test_a_forked_childs_exit_leaves_the_fitted_model():
    code = """
import os, sys, harness
svm = harness.SVMLightClassifier().fit([[0, 1], [1, 0]], ["a", "b"])
if not os.fork():
    sys.exit()
os.wait()
print(*svm.predict([[0, 2], [2, 0]]))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=PROJECT) == b"a b\n"


def test_a_kernel_with_no_solution_is_not_blamed_on_the_disk():
    with pytest.raises(HarnessError, match="kernel is no dot product") as raised:
        SVMLightClassifier(kernel="poly", degree=2, coef0=-1).fit(X, Y)
    assert "disk" not in str(raised.value)
