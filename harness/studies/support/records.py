"""Turns a classifier's outcomes into its record, its details and its rows of predictions."""

import platform
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import metadata
from itertools import repeat
from pathlib import Path

from harness.classifiers.config.catalogue import CLASSIFIERS
from harness.classifiers.config.settings import saved_settings
from harness.classifiers.config.spec import Spec
from harness.classifiers.saved_model import saved_sets
from harness.corpus.reviews import Reviews
from harness.errors import EXTRAS
from harness.execution.task import Outcome
from harness.features.traits import traits_of
from harness.results.details import Details
from harness.results.predictions import Prediction, format_score
from harness.results.schema import Record
from harness.storage.workspace import Workspace
from harness.version import __version__

# In a script without spaces, what a description calls words are characters.
_WORDS = re.compile(r'(?P<kept>".*?"|(?:stop|within|one) word)|\bword')
_installed_version = cache(metadata.version)


def empty_record(
    workspace: Workspace, spec: Spec, data_files: dict[Path, str] | None = None, skipped: str = ""
) -> Record:
    """A record of what a classifier is made from, with no scores."""
    files = spec.file_digests | (data_files or {})
    inputs = {workspace.relative(path): content for path, content in files.items()}
    learner = CLASSIFIERS[spec.kind].learner.partition(".")[0]
    record = Record(spec.kind, learner, inputs=inputs, table=spec.table, skipped=skipped)
    record.data_files = [workspace.relative(path) for path in data_files or ()]
    return record


def scored_record(workspace: Workspace, outcomes: list[Outcome], is_folded: bool) -> Record:
    """The record of a classifier that was evaluated once, or once for each fold."""
    first = outcomes[0]
    spec, classifier = first.task.spec, first.candidate.classifier
    collection = first.task.training.documents.collection
    data_files: dict[Path, str] = {}
    for candidate in spec.candidates:
        data_files |= candidate.classifier.features.data_files(collection)
    skipped = next((outcome.skipped for outcome in outcomes if outcome.skipped), "")
    record = empty_record(workspace, spec, data_files, skipped)
    record.settings = saved_settings(classifier)
    if first.candidate.sets:
        record.settings["sets"] = saved_sets(first.candidate, None)
    if is_folded:  # each fold chose for itself
        record.settings |= dict.fromkeys(spec.searched, "searched")
    record.features = round(sum(outcome.features for outcome in outcomes) / len(outcomes))
    record.description, record.versions = _description(outcomes), _versions(spec)
    record.judged_on, record.fit_key = first.judged_on, first.fit_key
    record.chose_macro_f1 = any(outcome.chose_macro_f1 for outcome in outcomes)
    record.commands = first.fitted.commands() if first.fitted and not skipped else []
    record.caveat = "" if skipped else classifier.features.caveat(collection.texts)
    return record


def search_details(details: Details, outcomes: list[Outcome], is_folded: bool) -> Details:
    """Add what was chosen on held-out reviews to a classifier's details."""
    if is_folded:
        trials = [
            replace(trial, split=fold)
            for outcome in outcomes
            for fold in outcome.task.scored
            for trial in outcome.trials
        ]
        return replace(details, trials=trials)
    [outcome] = outcomes
    split = "validation" if outcome.task.validation else "train"
    decision = outcome.decision
    return replace(
        details,
        trials=[replace(trial, split=split) for trial in outcome.trials],
        is_stacked=decision.stack is not None,
        offsets=[] if decision.offsets is None else decision.offsets.tolist(),
    )


def prediction_rows(outcome: Outcome) -> list[Prediction]:
    """An outcome's rows of predictions.csv."""
    name, decision, rows = outcome.task.spec.name, outcome.decision, []
    for split, part in outcome.task.scored.items():
        scores = outcome.scores[split]
        answers = decision.classes.names_of(decision.answers(scores))
        shown = map(format_score, decision.shown(scores).tolist())
        rows += predictions_for(name, split, part, answers, shown)
    return rows


def predictions_for(
    name: str, split: str, part: Reviews, answers: Iterable[str], scores: Iterable[str]
) -> list[Prediction]:
    """One classifier's rows of predictions.csv for one split."""
    columns = part.documents.ids, part.classes.names_of(part.labels), scores, answers
    groups = part.metadata.get("group", repeat(""))
    return [Prediction(name, split, *cells) for cells in zip(*columns, groups)]


def _description(outcomes: list[Outcome]) -> str:
    """Describe the classifier. Where folds chose different settings, describe the commonest."""
    classifiers = Counter(outcome.candidate.classifier for outcome in outcomes)
    varies = " That was its search's commonest choice." if len(classifiers) > 1 else ""
    classifier, training = classifiers.most_common(1)[0][0], outcomes[0].task.training.documents
    description = classifier.describe()
    counts_tokens = classifier.needs_training and training.collection.holds_text
    if counts_tokens and not traits_of(training).has_spaces:
        description = _WORDS.sub(lambda found: found["kept"] or "character", description)
    return description + varies


def _versions(spec: Spec) -> dict[str, str]:
    libraries = ["numpy", "scipy", *spec.classifier.libraries]
    if spec.classifier.features.is_pretrained:
        libraries += EXTRAS["encoder"]
    used = {name: _installed_version(name) for name in libraries}
    return {"harness": __version__, "python": platform.python_version(), **used}
