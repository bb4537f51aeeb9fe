"""Finds what misled a classifier on the reviews that it got wrong, and where in them it stands."""

import numpy as np

from harness.classifiers.base import Details, Fitted
from harness.corpus.corpus import split_for_errors
from harness.experiments.task import Outcome

_REVIEWS, _FEATURES = 100, 5  # the most confident misses, and the features of each


def misleading_features(outcome: Outcome, fitted: Fitted) -> Details:
    """By split and id: features, how far each pushed the wrong way, and its tokens' places."""
    split = split_for_errors(outcome.scores)
    if split not in outcome.scores:
        return {}
    reviews, scores, decision = outcome.task.scored[split], outcome.scores[split], outcome.decision
    answers = decision.answers(scores)
    wrong = np.flatnonzero((answers != reviews.labels) & (answers != 0) & (reviews.labels != 0))
    confidence = np.ptp(decision.deciding_scores(scores[wrong]), axis=1)
    rows = wrong[np.argsort(-confidence, kind="stable")[:_REVIEWS]]
    if not len(rows):
        return {}
    missed, features = reviews[rows], fitted.features
    alone = missed.documents.apart()  # far smaller than the whole corpus
    found: Details = {}
    for row, pushes in enumerate(
        fitted.misleading(missed, decision.indices(scores[rows]), _FEATURES)
    ):
        names = features.names(np.array([column for column, _ in pushes], int))
        terms = [features.term(column) for column, _ in pushes]
        places = [term[0].find(term[1], alone, row) if term else [] for term in terms]
        sizes = [round(push, 4) for _, push in pushes]
        found[missed.documents.ids[row]] = list(zip(names, sizes, places))
    return {split: found}
