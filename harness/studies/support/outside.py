"""Files that stand in for classifiers: an outside system's answers, or a saved model."""

from collections import Counter
from collections.abc import Set
from itertools import repeat
from pathlib import Path

import numpy as np

from harness.classifiers.saved_model import load_model
from harness.corpus.corpus import Corpus
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.labels.classes import UNLABELLED
from harness.labels.spelling import spelling
from harness.reading.answers import Answer, read_answers
from harness.results.details import Details
from harness.results.predictions import Prediction, format_score
from harness.results.schema import OUTSIDE, Record
from harness.storage.archives import content_digest
from harness.studies.support.experiment import Experiment
from harness.studies.support.records import predictions_for

_UNCHECKED = "if that model was trained or tuned on these reviews, which cannot be checked"


def enter_file(experiment: Experiment, name: str, path: Path, apart: Set[str]) -> None:
    """Score a file on the held-out splits, and enter it in the results under a name.

    `apart` has the hashes of the splits whose overlap with the scored reviews has been checked.
    """
    workspace, corpus = experiment.workspace, experiment.corpus
    if not path.is_file():
        raise UsageError(f"There is no classifier or file {name}.")
    workspace.protect([path])
    record = Record(OUTSIDE, OUTSIDE, inputs={workspace.relative(path): content_digest(path)})
    if path.suffix.lower() == ".npz":
        rows = _rows_of_model(name, path, record, experiment, apart)
    else:
        record.description = "An outside system, of which only the answers in this file are known."
        rows = _rows_of_answers(name, read_answers(path, corpus.format), corpus)
    experiment.results.put(name, record, Details(), rows)


def _held_out(corpus: Corpus, name: str) -> dict[str, Reviews]:
    parts = {s: part for s, part in corpus.parts.items() if s != "train" and part.class_sizes.any()}
    if not parts:
        raise HarnessError(f"No labelled reviews are held out, so {name} cannot be scored.")
    return parts


def _rows_of_model(
    name: str, path: Path, record: Record, experiment: Experiment, apart: Set[str]
) -> list[Prediction]:
    model, corpus = load_model(path, experiment.workspace.root), experiment.corpus
    classes, decision = corpus.format.classes, model.decision
    by_spelling = {spelling(own): own for own in classes.names}
    if by_spelling.keys() != set(map(spelling, model.classes)):
        raise HarnessError(
            f"{name} has the classes {abbreviate(model.classes, 10)}, and these reviews have "
            f"{abbreviate(classes.names, 10)}."
        )
    if model.classifier.features.reads.holds_text == corpus.format.holds_vectors:
        raise HarnessError(f"Only one of {name} and this corpus is for SVMlight's vectors.")
    # With two classes, a score above 0 has to mean the corpus's second.
    is_turned = len(classes) == 2 and spelling(model.classes[1]) != spelling(classes.names[1])
    record.description = f"A saved model that was not trained here. {model.classifier.describe()}"
    record.features, rows = len(model.fitted.features), []
    for split, part in _held_out(corpus, name).items():
        scores = model.score_matrix(part.documents.texts)
        answers = decision.classes.names_of(decision.answers(scores))
        shown = map(format_score, (decision.shown(scores) * (-1 if is_turned else 1)).tolist())
        rows += predictions_for(
            name, split, part, [by_spelling.get(spelling(x), x) for x in answers], shown
        )
        if part.documents.digest in model.learned_from:
            record.judged_on = split
    is_apart = bool(model.learned_from) and set(model.learned_from) <= apart
    record.caveat = model.classifier.features.caveat(part.documents.texts)
    if model.classifier.needs_training and not is_apart:
        record.caveat = record.caveat or _UNCHECKED
    return rows


def _rows_of_answers(name: str, answers: list[Answer], corpus: Corpus) -> list[Prediction]:
    """It must answer the last split that is scored. It may answer validation too."""
    held_out, rows = _held_out(corpus, name), []
    by_split = _by_split(name, answers, corpus, last := list(held_out)[-1])
    for split, part in held_out.items():
        given = by_split.get(split, {})
        if not given and split != last:
            continue
        part = part[part.labels != UNLABELLED]
        if missing := [review for review in part.documents.ids if review not in given]:
            count = plural(len(missing), f"{split} review")
            raise HarnessError(f"{name} has no answer for {count}: {abbreviate(missing)}.")
        labels = np.array([given[review] for review in part.documents.ids])
        rows += predictions_for(name, split, part, part.classes.names_of(labels), repeat(""))
    return rows


def _by_split(
    name: str, answers: list[Answer], corpus: Corpus, last: str
) -> dict[str, dict[str, int]]:
    """The answers by split and then by id. Ids that several splits have need a column `split`."""
    ids = {split: frozenset(part.documents.ids) for split, part in corpus.parts.items()}
    ids.setdefault("test", corpus.hidden_ids)
    splits_of = {review: split for split, own in ids.items() for review in own}
    if len(splits_of) < sum(map(len, ids.values())):
        splits_of = dict.fromkeys(ids[last], last)
        unplaced = {answer.id for answer in answers if not answer.split}
        others = [split for split, own in ids.items() if split != last and own == unplaced]
        if unplaced and others:
            raise HarnessError(
                f"The ids in {name} are those of the {others[0]} split, but the {last} split is "
                "scored and has such ids too. Give it a column `split` that says which is meant."
            )
    placed = [(a.split or splits_of.get(a.id, ""), a.id, a.label) for a in answers]
    if unknown := [review for split, review, _ in placed if review not in ids.get(split, ())]:
        raise HarnessError(
            f"{name} has {plural(len(unknown), 'id')} that no {last} review has: "
            f"{abbreviate(unknown)}. Those of the {last} reviews are such as "
            f"{abbreviate(corpus.parts[last].documents.ids[:3])}."
        )
    counts = Counter((split, review) for split, review, _ in set(placed))
    if repeated := sorted(review for (_, review), count in counts.items() if count > 1):
        raise HarnessError(
            f"{name} has different answers for the same id: {abbreviate(repeated)}. If those are "
            "of different splits, give it a column `split`."
        )
    by_split: dict[str, dict[str, int]] = {}
    for split, review, label in placed:
        by_split.setdefault(split, {})[review] = label
    return by_split
