"""`predict`: labels new text with a saved model."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from harness.arrays import Array
from harness.classifiers.saved_model import Model, load_model
from harness.commands.submission import read_sample
from harness.downloads.fetch import fetch
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.options import Options, ReadOptions
from harness.parallel.processes import in_background, shares, side_by_side
from harness.reading.inputs import Input
from harness.reading.plan import CorpusFormat
from harness.reading.planner import plan_new_texts
from harness.reading.reader import RawReviews, read
from harness.results.details import Reasons
from harness.results.files import read_results
from harness.results.predictions import format_scores
from harness.results.schema import MODELS, RESULTS, Results, model_file
from harness.storage.archives import in_memory, list_files, read_stream
from harness.storage.spreadsheets import to_csv
from harness.storage.workspace import Workspace

_REASONS = 10

log = logging.getLogger(__name__)


class Request(NamedTuple):
    """The options that only `predict` has."""

    by_line: bool
    explains: bool
    adds_probabilities: bool
    like: Path | None  # a sample submission


class _Answers(NamedTuple):
    scores: Array
    explanations: list[str]
    unknown_ids: list[str]  # of the texts that have none of the model's features


def predict(
    source: Path | BinaryIO, model_name: str | None, options: Options, request: Request
) -> str:
    """The predictions for a path or a stream, as CSV in the order of the input."""
    with ExitStack() as stack:
        with Workspace.read(options.run.workspace) as workspace:
            results = read_results(workspace.root, RESULTS)
            file = _find_model(model_name, workspace, results)
            # Checking a large corpus takes as long as labelling a few texts.
            why_stale = stack.enter_context(in_background(partial(_why_stale, file, workspace)))
            model = load_model(file, workspace.root)
            corpus = _training_format(model, _is_own_model(file, workspace), results)
        output = _predictions(source, model, corpus, options, request)
        if reason := why_stale():
            log.warning("%s is stale: %s. Train it again.", model.name, reason)
    return output


def _training_format(model: Model, is_own_model: bool, results: Results) -> CorpusFormat:
    """How the model's corpus was read. Older models leave their columns to the workspace."""
    corpus = results.corpus.format if results.corpus else CorpusFormat()
    if model.table is None and is_own_model:
        return corpus
    return replace(corpus, table=model.table)


def _is_own_model(file: Path, workspace: Workspace) -> bool:
    return workspace.relative(file).startswith(MODELS)


def _predictions(
    source: Path | BinaryIO, model: Model, corpus: CorpusFormat, options: Options, request: Request
) -> str:
    by_line, explains, adds_probabilities, like = request
    flags, decision = options.reading, model.decision
    sample = read_sample(like, flags, corpus, decision.classes) if like else None
    if adds_probabilities:
        model.predict_proba([])  # raises before any work if it has none
    reviews = _read(source, flags, corpus, by_line, not model.classifier.features.reads.holds_text)

    log.info("Labelling with %s.", model.name)
    answers = _answers(model, reviews, explains, options.run.jobs)
    if unknown := answers.unknown_ids:
        log.warning(
            "%s of %s had no feature that the model knows, so the label says nothing: %s.",
            f"{len(unknown):,}",
            plural(len(reviews), "text"),
            abbreviate(unknown),
        )
    predicted = decision.classes.names_of(decision.answers(answers.scores))
    if sample:
        return sample.filled_in(reviews.ids, predicted)
    scores = format_scores(decision.shown(answers.scores))
    columns = {"id": reviews.ids, "predicted": predicted, "score": scores}
    if adds_probabilities:
        for name, column in zip(model.classes, decision.probabilities(answers.scores).T):
            columns[f"p_{name}"] = format_scores(column)
    if explains:
        columns["terms"] = answers.explanations
    return to_csv([columns, *zip(*columns.values())])


def _find_model(name: str | None, workspace: Workspace, results: Results) -> Path:
    """A model's file, by its path or name. The default is `optimized`, or the only model."""
    if name and (Path(name).is_file() or name.endswith(".npz")) and ":" not in name:
        return Path(name).expanduser()
    records = results.records
    trained = [name for name, record in records.items() if not record.skipped]
    name = name or (trained[0] if len(trained) == 1 else "optimized")
    file = workspace.root / model_file(name)
    if not file.exists():
        known = f"Trained here: {abbreviate(trained, 20)}" if trained else "Nothing is trained here"
        raise UsageError(
            f"The workspace {workspace.root} has no model {name!r}. {known}. "
            "Run `train`, or name a model or its file with --model."
        )
    return file


def _why_stale(file: Path, workspace: Workspace) -> str:
    """If a file is one of the workspace's models and that model is stale, the reason."""
    if not _is_own_model(file, workspace):
        return ""
    from harness.bookkeeping.freshness import Freshness  # slow, so imported in the background

    records = Freshness.of(workspace).models.records
    reasons = {model_file(name): record.stale_because for name, record in records.items()}
    return reasons.get(workspace.relative(file), "")


def _read(
    source: Path | BinaryIO,
    flags: ReadOptions,
    corpus: CorpusFormat,
    by_line: bool,
    wants_vectors: bool,
) -> RawReviews:
    """Read the texts, and log how they were read."""
    if isinstance(source, Path):
        files = Input(str(source), list_files(source))
    else:
        files = Input("standard input", {"stdin": in_memory(read_stream(source))})
    is_piped = not isinstance(source, Path)
    reading = plan_new_texts(files, flags, corpus, by_line, is_piped, wants_vectors)
    notes = reading.notes()
    reviews = read(files, reading, notes)
    if not reviews:
        warnings = [note.text for note in notes if note.is_warning]
        raise HarnessError(" ".join(["There is no text to label.", *warnings]))
    log.info("Read %s from %s:", plural(len(reviews), "text"), files.name)
    notes.log()
    return reviews


def _answers(model: Model, reviews: RawReviews, explains: bool, jobs: int | None) -> _Answers:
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
    documents = model.documents(texts, ids)
    scores = model.fitted.score(documents)
    answers = model.decision.best_classes(scores)
    reasons = model.fitted.explain(documents, answers, _REASONS) if explains else []
    unknown = model.fitted.featureless(documents, scores)
    return _Answers(scores, list(map(_format_reasons, reasons)), unknown.ids)


def _format_reasons(reasons: Reasons) -> str:
    return "; ".join(f"{term} ({contribution:+.3f})" for term, contribution in reasons)
