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
from harness.corpus.readers import new_texts
from harness.corpus.reviews import ReadOptions, Review
from harness.downloads.fetch import fetch
from harness.errors import HarnessError, UsageError, plural, some
from harness.experiments.executors import cores
from harness.pipeline.forking import side_by_side
from harness.pipeline.options import Options
from harness.pipeline.submission import shaped_like
from harness.predictions import decide, format_scores
from harness.results import MAIN, Results, file_stem
from harness.spreadsheets import to_csv

_REASONS = 10
_BYTES_FOR_A_PROCESS = 2**20

log = logging.getLogger(__name__)


def find_model(name: str | None, root: Path) -> Model:
    """By file or by name. With neither: `optimized`, or else the only model there is."""
    if name and (Path(name).is_file() or name.endswith(".npz")) and ":" not in name:
        return load_model(name)
    records = Results.read(root, MAIN).records
    trained = [n for n, record in records.items() if not record.skipped]
    name = name or (trained[0] if len(trained) == 1 else "optimized")
    file = root / MAIN / "models" / f"{file_stem(name)}.npz"
    if not file.exists():
        choices = f"Trained here: {some(trained, 20)}" if trained else "Nothing is trained here"
        raise UsageError(
            f"The workspace {root.absolute()} has no model {name!r}. {choices}. "
            "Run `train`, or name a model or its file with --model."
        )
    if name in records and records[name].is_stale:
        log.warning("%s was trained on an earlier state of the corpus.", name)
    return load_model(file)


def predict(
    files: Files, model: Model, options: Options, lines: bool, explain: bool, like: Path | None
) -> str:
    """The predictions as CSV, in the order of the input."""
    reading = ReadOptions(options.get("text_column"), encoding=options.get("encoding"))
    notes: list[str] = []
    shares = new_texts(files, reading, notes, lines, _processes(files, model, options.get("jobs")))
    if not shares:
        raise HarnessError(" ".join(["There is no text to label.", *notes]))
    for pin in model.classifier.features.downloads if len(shares) > 1 else ():
        fetch(pin)  # once, not in every process
    labelled = side_by_side([partial(_label, share, model, explain) for share in shares])
    ids, predicted, *others = ([*chain(*column)] for column in zip(*labelled))
    log.info("Read %s, for %s.", plural(len(ids), "text"), model.name)
    for note in notes:
        log.info("  %s", note)
    if like:
        return shaped_like(like, ids, predicted)
    header = ["id", "predicted", "score", "terms"][: 3 + explain]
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
    scores = classifier.score(model.learned, documents)
    columns = [ids, decide(scores, classifier.can_tie), format_scores(scores)]
    if explain:
        columns.append([*map(_spelled, classifier.explain(model.learned, documents, _REASONS))])
    return columns


def _spelled(reasons: Reasons) -> str:
    return "; ".join(f"{term} ({push:+.3f})" for term, push in reasons)
