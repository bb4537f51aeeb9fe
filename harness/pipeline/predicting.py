"""`predict`: labels new text with a saved model."""

import logging
from dataclasses import fields
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from harness.archives import in_memory, list_files, read_stream
from harness.arrays import Array
from harness.classifiers.base import Reasons
from harness.classifiers.model import Model, load_model
from harness.corpus.documents import Documents
from harness.downloads.fetch import fetch
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.features.given import Given
from harness.pipeline.freshness import Freshness
from harness.pipeline.options import Options, workspace_root
from harness.pipeline.saved_source import asked_for
from harness.pipeline.submission import read_sample
from harness.predictions import format_scores, predicted_labels
from harness.processes import shares, side_by_side
from harness.reading.inputs import Input
from harness.reading.options import ReadOptions
from harness.reading.reader import Reviews, read
from harness.reading.record import Reading
from harness.reading.understanding import understand_new_texts
from harness.results import MAIN, Results, file_stem
from harness.spreadsheets import to_csv
from harness.workspace import Workspace

_REASONS = 10

log = logging.getLogger(__name__)


class _Answers(NamedTuple):
    scores: Array
    explanations: list[str]
    unknown_ids: list[str]  # of the texts that have none of the model's features


def predict(
    source: Path | BinaryIO,
    model_name: str | None,
    options: Options,
    by_line: bool,
    explains: bool,
    adds_probabilities: bool,
    like: Path | None,
) -> str:
    """The predictions for a path or a stream, as CSV in the order of the input."""
    with Workspace.read(workspace_root(options)) as workspace:
        # Labelling one text should not wait for a large corpus to be looked at.
        results = Freshness(workspace, None).results(MAIN, with_predictions=False)
        model = _find_model(model_name, workspace, results)
    corpus = Reading.from_json(results.corpus.get("reading", {}))
    names = {field.name for field in fields(ReadOptions)}
    flags = ReadOptions(**{n: value for n, value in asked_for(options).items() if n in names})
    sample = read_sample(like, flags, corpus.meanings, model.decision.classes) if like else None
    if adds_probabilities:
        model.predict_proba([])  # raises before any work if it has none
    reviews = _read(source, flags, corpus, by_line, isinstance(model.classifier.features, Given))

    log.info("Labelling with %s.", model.name)
    answers = _answers(model, reviews, explains, options.get("jobs"))
    if unknown := answers.unknown_ids:
        log.warning(
            "%s of %s had no feature that the model knows, so the label says nothing: %s.",
            f"{len(unknown):,}",
            plural(len(reviews), "text"),
            abbreviate(unknown),
        )
    predicted = predicted_labels(answers.scores, model.decision)
    if sample:
        return sample.filled_in(reviews.ids, predicted)
    scores = format_scores(model.decision.shown(answers.scores))
    columns = {"id": reviews.ids, "predicted": predicted, "score": scores}
    if adds_probabilities:
        for name, column in zip(model.classes, model.decision.probabilities(answers.scores).T):
            columns[f"p_{name}"] = format_scores(column)
    if explains:
        columns["terms"] = answers.explanations
    return to_csv([columns, *zip(*columns.values())])


def _find_model(name: str | None, workspace: Workspace, results: Results) -> Model:
    """Open a model by its file or its name; by default `optimized`, or the only one there is."""
    if name and (Path(name).is_file() or name.endswith(".npz")) and ":" not in name:
        return load_model(name, workspace.root)
    records = results.records
    trained = [name for name, record in records.items() if not record.skipped]
    name = name or (trained[0] if len(trained) == 1 else "optimized")
    file = workspace.root / MAIN / "models" / f"{file_stem(name)}.npz"
    if not file.exists():
        known = f"Trained here: {abbreviate(trained, 20)}" if trained else "Nothing is trained here"
        raise UsageError(
            f"The workspace {workspace.root} has no model {name!r}. {known}. "
            "Run `train`, or name a model or its file with --model."
        )
    if name in records and records[name].is_stale:
        log.warning("%s is stale: %s. Train it again.", name, records[name].why_stale)
    return load_model(file, workspace.root)


def _read(
    source: Path | BinaryIO, flags: ReadOptions, corpus: Reading, by_line: bool, wants_vectors: bool
) -> Reviews:
    """Read the texts, and say what was read."""
    if isinstance(source, Path):
        files = Input(str(source), list_files(source))
    else:
        files = Input("standard input", {"stdin": in_memory(read_stream(source))})
    is_piped = not isinstance(source, Path)
    reading = understand_new_texts(files, flags, corpus, by_line, is_piped, wants_vectors)
    notes = reading.notes()
    reviews = read(files, reading, notes)
    if not reviews:
        warnings = [note.text for note in notes if note.is_warning]
        raise HarnessError(" ".join(["There is no text to label.", *warnings]))
    log.info("Read %s from %s:", plural(len(reviews), "text"), files.name)
    notes.log()
    return reviews


def _answers(model: Model, reviews: Reviews, explains: bool, jobs: int | None) -> _Answers:
    """Score the texts, with a share for each process if there are many."""
    processes = 1 if model.classifier.uses_pytorch else jobs  # PyTorch uses every core itself
    parts = shares(reviews.texts, processes)
    if len(parts) > 1:
        for pin in model.classifier.features.downloads:
            fetch(pin)  # once, not in every process
    work = [partial(_label, model, explains, reviews.ids[at], reviews.texts[at]) for at in parts]
    scores, explanations, unknown_ids = zip(*side_by_side(work))
    return _Answers(np.concatenate(scores), [*chain(*explanations)], [*chain(*unknown_ids)])


def _label(model: Model, explains: bool, ids: list[str], texts: list[str]) -> _Answers:
    documents = Documents.of(texts, ids, model.cuts_scripts)
    scores = model.fitted.score(documents)
    answers = model.decision.indices(scores)
    reasons = model.fitted.explain(documents, answers, _REASONS) if explains else []
    unknown = model.fitted.featureless(documents, scores)
    return _Answers(scores, list(map(_spelled, reasons)), unknown.ids)


def _spelled(reasons: Reasons) -> str:
    return "; ".join(f"{term} ({push:+.3f})" for term, push in reasons)
