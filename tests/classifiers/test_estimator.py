import pickle

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from harness import SVMLightClassifier
from tests.support import toy_reviews


def test_in_a_pipeline_and_a_grid_search():
    _, texts, labels = zip(*toy_reviews(noise=0))
    pipeline = make_pipeline(TfidfVectorizer(), SVMLightClassifier())
    search = GridSearchCV(pipeline, {"svmlightclassifier__C": [0.1, 10]}, cv=3).fit(texts, labels)
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert list(best.predict(["a superb plot", "a dull plot"])) == ["pos", "neg"]
    by_hand = best[0].transform(texts) @ best[1].coef_[0] + best[1].intercept_
    assert best.decision_function(texts) == pytest.approx(by_hand, abs=1e-5)


@parametrize_with_checks(
    [SVMLightClassifier()],
    expected_failed_checks=lambda _: {"check_fit2d_1feature": "svm_learn gets stuck on this data"},
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)
