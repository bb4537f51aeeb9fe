"""Finds the features that misled a classifier, and their positions in the reviews."""

from dataclasses import replace

import numpy as np

from harness.classifiers.base import Fitted
from harness.corpus.corpus import split_for_errors
from harness.execution.task import Outcome
from harness.labels.classes import TIE, UNLABELLED
from harness.results.details import MisleadingFeature
from harness.text.documents import Documents

_REVIEWS, _FEATURES = 100, 5  # the most confident misses, and the features of each


def misleading_features(
    outcome: Outcome, fitted: Fitted
) -> dict[str, dict[str, list[MisleadingFeature]]]:
    """The features behind a model's most confident errors, by split and then by review id."""
    split = split_for_errors(outcome.scores)
    if split not in outcome.scores:
        return {}
    reviews, scores, decision = outcome.task.scored[split], outcome.scores[split], outcome.decision
    answers = decision.answers(scores)
    wrong = np.flatnonzero(
        (answers != reviews.labels) & (answers != TIE) & (reviews.labels != UNLABELLED)
    )
    confidence = np.ptp(decision.adjusted(scores[wrong]), axis=1)
    rows = wrong[np.argsort(-confidence, kind="stable")[:_REVIEWS]]
    if not len(rows):
        return {}
    missed, features = reviews[rows], fitted.features
    alone = missed.documents.apart()  # far smaller than the whole corpus
    if missed.documents.collection.has_forgotten:
        missed = replace(missed, documents=Documents(alone, np.arange(len(missed))))
    found = {}
    for row, contributions in enumerate(fitted.misleading(missed, answers[rows], _FEATURES)):
        names = features.names(np.array([column for column, _ in contributions], int))
        terms = [features.term(column) for column, _ in contributions]
        places = [term[0].find(term[1], alone, row) if term else [] for term in terms]
        sizes = [round(contribution, 4) for _, contribution in contributions]
        found[missed.documents.ids[row]] = list(map(MisleadingFeature, names, sizes, places))
    return {split: found}
