"""`predict`: labels new text with a saved model."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from harness.classifiers.model import Model
from harness.classifiers.saved_model import load_model
from harness.commands.output import Rows, Writer, check_output, writing
from harness.commands.submission import read_sample
from harness.errors import UsageError, abbreviate, plural
from harness.options import Options
from harness.parallel.processes import in_background, in_processes
from harness.reading.kept_columns import KeptColumns
from harness.reading.new_texts import NewTexts, TextBatch
from harness.reading.plan import CorpusFormat
from harness.results.details import Reasons
from harness.results.files import read_results
from harness.results.schema import MODELS, RESULTS, Results, model_file
from harness.storage.workspace import Workspace

_REASONS, _IDS_NAMED = 10, 5

log = logging.getLogger(__name__)


class Request(NamedTuple):
    """The options that only `predict` has."""

    by_line: bool = False
    explains: bool = False
    adds_probabilities: bool = False
    keeps_columns: bool = False
    like: Path | None = None  # a sample submission
    output: Path | None = None


class _Answers(NamedTuple):
    rows: Rows
    unknown_ids: list[str]  # of the texts that have none of the model's features
    empty_ids: list[str]


def predict(
    source: Path | BinaryIO,
    model_name: str | None,
    options: Options,
    request: Request,
    stdout: BinaryIO,
) -> None:
    """Label the texts of a path or a stream, and write the answers in the order of the input."""
    if request.output:
        inputs = [path for path in (source, request.like) if isinstance(path, Path)]
        check_output(request.output, bool(request.like), inputs)
    with ExitStack() as stack:
        with Workspace.read(options.run.workspace) as workspace:
            results = read_results(workspace.root, RESULTS)
            file = _find_model(model_name, workspace, results)
            # Checking a large corpus takes as long as labelling a few texts.
            why_stale = stack.enter_context(in_background(partial(_why_stale, file, workspace)))
            model = load_model(file, workspace.root)
            corpus = _training_format(model, _is_own_model(file, workspace), results)
        flags, wants_vectors = options.reading, not model.classifier.features.reads.holds_text
        texts = NewTexts(
            source, flags, corpus, request.by_line, wants_vectors, request.keeps_columns
        )
        classes = model.decision.classes
        sample = read_sample(request.like, flags, corpus, classes) if request.like else None
        if request.adds_probabilities:
            model.predict_proba([])  # raises before any work if it has none
        with writing(request.output, stdout, sample, texts.is_live) as writer:
            _label_all(texts, model, request, writer, options.run.jobs)
        if reason := why_stale():
            log.warning("%s is stale: %s. Train it again.", model.name, reason)


def _training_format(model: Model, is_own_model: bool, results: Results) -> CorpusFormat:
    """How the model's corpus was read. Older models leave their columns to the workspace."""
    corpus = results.corpus.format if results.corpus else CorpusFormat()
    if model.table is None and is_own_model:
        return corpus
    return replace(corpus, table=model.table)


def _is_own_model(file: Path, workspace: Workspace) -> bool:
    return workspace.relative(file).startswith(MODELS)


def _find_model(name: str | None, workspace: Workspace, results: Results) -> Path:
    """A model's file, by its path or name. The default is `optimized`, or the only model."""
    if name and (Path(name).is_file() or name.endswith(".npz")) and ":" not in name:
        return Path(name).expanduser()
    records = results.records
    trained = [
        name for name, record in records.items() if not (record.skipped or record.is_outside)
    ]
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


def _label_all(
    texts: NewTexts, model: Model, request: Request, writer: Writer, jobs: int | None
) -> None:
    label = partial(_label, model, request, writer.encode_terms)
    batches, kept = texts.batches(), deque[KeptColumns]()
    total, unknown, empty = 0, _Tally(), _Tally()

    def until_a_pause(first: TextBatch) -> Iterator[tuple[list[str], list[str]]]:
        for batch in chain([first], batches):
            if batch.texts:
                kept.append(batch.kept)  # only this process needs them
                yield batch.ids, batch.texts
            if batch.is_before_pause:
                return

    for number, first in enumerate(batches):
        if not number:
            log.info("Labelling with %s.", model.name)
        for answers in in_processes(label, until_a_pause(first), model.processes(jobs)):
            writer.write(answers.rows._replace(kept=kept.popleft()))
            total += len(answers.rows.ids)
            unknown.add(answers.unknown_ids)
            empty.add(answers.empty_ids)
    unknown.warn(total, "had no feature that the model knows, so the label says nothing")
    empty.warn(total, "had no text, and so got no label")


class _Tally:
    """Counts some of the texts, and remembers the first few ids."""

    def __init__(self) -> None:
        self._count, self._ids = 0, list[str]()

    def add(self, ids: list[str]) -> None:
        self._count, self._ids = self._count + len(ids), [*self._ids, *ids][:_IDS_NAMED]

    def warn(self, total: int, what: str) -> None:
        if self._count:
            others = self._count - len(self._ids)
            named = ", ".join(self._ids) + (f" and {others:,} more" if others else "")
            log.warning("%s of %s %s: %s.", f"{self._count:,}", plural(total, "text"), what, named)


def _label(
    model: Model,
    request: Request,
    encode_terms: Callable[[Reasons], object],
    batch: tuple[list[str], list[str]],
) -> _Answers:
    ids, texts = batch
    documents, decision = model.documents(texts, ids), model.decision
    scores, is_empty = model.fitted.score(documents), documents.are_empty
    numbers = {"score": decision.shown(scores)}
    if request.adds_probabilities:
        numbers |= zip((f"p_{name}" for name in model.classes), decision.probabilities(scores).T)
    terms = None
    if request.explains:
        reasons = model.fitted.explain(documents, decision.best_classes(scores), _REASONS)
        terms = [encode_terms([] if blank else own) for own, blank in zip(reasons, is_empty)]
    rows = Rows(
        ids,
        [name or None for name in decision.classes.names_of(model.answers(documents, scores))],
        {name: np.where(is_empty, np.array(None), own).tolist() for name, own in numbers.items()},
        terms,
    )
    unknown = model.fitted.featureless(documents[~is_empty], scores[~is_empty])
    return _Answers(rows, unknown.ids, documents[is_empty].ids)
