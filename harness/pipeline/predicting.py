"""`predict`: labels new text with a saved model."""

import logging
import sys
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from harness.archives import Files
from harness.classifiers.base import Reasons
from harness.classifiers.catalogue import entry_for
from harness.classifiers.model import Model, load_model
from harness.corpus.documents import Documents
from harness.corpus.notes import Notes
from harness.corpus.readers import new_texts
from harness.corpus.reviews import ReadOptions, Review
from harness.downloads.fetch import fetch
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.experiments.executors import cores
from harness.pipeline.freshness import Freshness
from harness.pipeline.options import Options
from harness.pipeline.processes import side_by_side
from harness.pipeline.submission import shaped_like
from harness.predictions import format_scores, predicted_labels
from harness.results import MAIN, file_stem
from harness.spreadsheets import to_csv
from harness.workspace import Workspace

_REASONS = 10
_BYTES_FOR_A_PROCESS = 2**20

log = logging.getLogger(__name__)


def find_model(name: str | None, root: Path) -> Model:
    """Open a model by its file or its name; by default `optimized`, or the only one there is."""
    if name and (Path(name).is_file() or name.endswith(".npz")) and ":" not in name:
        return load_model(name)
    with Workspace.read(root) as workspace:
        # Labelling one text should not wait for a large corpus to be looked at.
        records = Freshness(workspace, None).results(MAIN, with_predictions=False).records
        trained = [name for name, record in records.items() if not record.skipped]
        name = name or (trained[0] if len(trained) == 1 else "optimized")
        file = workspace.root / MAIN / "models" / f"{file_stem(name)}.npz"
        if not file.exists():
            known = (
                f"Trained here: {abbreviate(trained, 20)}" if trained else "Nothing is trained here"
            )
            raise UsageError(
                f"The workspace {workspace.root} has no model {name!r}. {known}. "
                "Run `train`, or name a model or its file with --model."
            )
        if name in records and records[name].is_stale:
            log.warning("%s is stale: %s. Train it again.", name, records[name].why_stale)
        return load_model(file)


def predict(
    files: Files, model: Model, options: Options, lines: bool, explain: bool, like: Path | None
) -> str:
    """The predictions as CSV, in the order of the input."""
    reading = ReadOptions(
        options.get("text_column"),
        id_column=options.get("id_column"),
        encoding=options.get("encoding"),
    )
    notes = Notes()
    shares = new_texts(files, reading, notes, lines, _processes(files, model, options.get("jobs")))
    if not shares:
        raise HarnessError(" ".join(["There is no text to label.", *notes.texts]))
    for pin in model.classifier.features.downloads if len(shares) > 1 else ():
        fetch(pin)  # once, not in every process
    labelled = side_by_side([partial(_label, share, model, explain) for share in shares])
    ids, predicted, *others = ([*chain(*column)] for column in zip(*labelled))
    log.info("Read %s, for %s.", plural(len(ids), "text"), model.name)
    notes.log()
    if like:
        return shaped_like(like, ids, predicted)
    header = ["id", "predicted", "score"] + (["terms"] if explain else [])
    return to_csv([header, *zip(ids, predicted, *others)])


def _processes(files: Files, model: Model, jobs: int | None) -> int:
    """Only Linux forks safely, and PyTorch uses every core by itself."""
    if sys.platform != "linux" or entry_for(model.name).extra:
        return 1
    worthwhile = sum(file.size for file in files.values()) // _BYTES_FOR_A_PROCESS
    return max(1, min(jobs or cores(), worthwhile))


def _label(read: Callable[[], list[Review]], model: Model, explain: bool) -> list[list[str]]:
    """The columns of the output."""
    reviews, classifier = read(), model.classifier
    ids = [review.id for review in reviews]
    documents = Documents.of([review.text for review in reviews], ids)
    scores = model.fitted.score(documents)
    columns = [ids, predicted_labels(scores, classifier.can_tie), format_scores(scores)]
    if explain:
        columns.append([*map(_spelled, model.fitted.explain(documents, _REASONS))])
    return columns


def _spelled(reasons: Reasons) -> str:
    return "; ".join(f"{term} ({push:+.3f})" for term, push in reasons)
