"""Finds the features that misled a classifier on the reviews that the report shows."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from harness.arrays import Array
from harness.classifiers.base import Fitted
from harness.classifiers.saved_model import load_model
from harness.corpus.corpus import split_for_errors
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError
from harness.labels.classes import TIE_NAME
from harness.report.errors.misses import MOST_MISSED, missed_reviews
from harness.report.run import Answers
from harness.results.details import MisleadingFeature
from harness.results.schema import Results, model_file
from harness.studies.support.experiment import Experiment
from harness.text.documents import Documents

_FEATURES = 5


def explain_misses(experiment: Experiment) -> None:
    """Explain each most-missed review, for the most accurate linear classifier that missed it."""
    results, split = experiment.results, split_for_errors(experiment.corpus.parts)
    answers = _answers(results, split)
    for name, wrong_answers in _unexplained(results, split, answers).items():
        with suppress(HarnessError):  # an earlier model may lack its function's files by now
            _explain(experiment, name, split, wrong_answers)


def _explain(experiment: Experiment, name: str, split: str, wrong_answers: dict[str, str]) -> None:
    part = experiment.corpus.parts[split]
    missed = part[np.array([review in wrong_answers for review in part.documents.ids])]
    fitted, ids = experiment.fitted.get(name), missed.documents.ids
    if fitted is None:  # it was trained by an earlier run
        if not experiment.workspace.is_intact(model_file(name)):
            return
        model = load_model(experiment.workspace.root / model_file(name))
        fitted = model.fitted
        missed = replace(missed, documents=model.documents(missed.documents.texts, ids))
    answers = np.array([part.classes.names.index(wrong_answers[review]) for review in ids])
    found = _misleading_features(fitted, missed, answers)
    experiment.results.details[name].misleading.setdefault(split, {}).update(zip(ids, found))


def _answers(results: Results, split: str) -> dict[str, Answers]:
    assert results.corpus
    rows = defaultdict(list)
    for row in results.predictions:
        if row.split == split and row.label:
            rows[row.classifier].append(row)
    classes = results.corpus.format.classes
    return {name: Answers.of(rows[name], classes) for name in results.scored if name in rows}


def _unexplained(
    results: Results, split: str, answers: dict[str, Answers]
) -> dict[str, dict[str, str]]:
    """For each classifier, the reviews that it has yet to explain, with its wrong answers."""
    details = results.details
    linear = {name for name, own in details.items() if own.strongest is not None or own.word_list}
    wanted: dict[str, dict[str, str]] = defaultdict(dict)
    for review, names in islice(missed_reviews(answers).items(), MOST_MISSED):
        for name in sorted(names, key=lambda name: -answers[name].right):
            answer = str(answers[name].predicted[answers[name].row_of(review)])
            if name in linear and answer != TIE_NAME:
                if review not in details[name].misleading.get(split, {}):
                    wanted[name][review] = answer
                break
    return wanted


def _misleading_features(
    fitted: Fitted, missed: Reviews, answers: Array
) -> list[list[MisleadingFeature]]:
    """For each review, the features behind its wrong answer, and where they stand in it."""
    alone = missed.documents.apart()  # far smaller than the whole corpus
    if missed.documents.collection.has_forgotten:
        missed = replace(missed, documents=Documents(alone, np.arange(len(missed))))
    found = []
    for row, contributions in enumerate(fitted.misleading(missed, answers, _FEATURES)):
        names = fitted.features.names(np.array([column for column, _ in contributions], int))
        terms = [fitted.features.term(column) for column, _ in contributions]
        places = [term[0].find(term[1], alone, row) if term else [] for term in terms]
        sizes = [round(contribution, 4) for _, contribution in contributions]
        found.append(list(map(MisleadingFeature, names, sizes, places)))
    return found
