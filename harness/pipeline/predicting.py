"""`predict`: labels new text with a saved model."""

import logging
from pathlib import Path

from harness.archives import Files
from harness.classifiers.base import Reasons
from harness.classifiers.model import Model, load_model
from harness.corpus.documents import Documents
from harness.corpus.readers import read_new_texts
from harness.corpus.reviews import ReadOptions
from harness.errors import HarnessError, UsageError, plural, some
from harness.pipeline.options import Options
from harness.pipeline.submission import shaped_like
from harness.predictions import decide, format_scores
from harness.results import MAIN, Results, file_stem
from harness.spreadsheets import to_csv

_REASONS = 10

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
    reviews = read_new_texts(files, reading, notes, lines)
    log.info("Read %s, for %s.", plural(len(reviews), "text"), model.name)
    for note in notes:
        log.info("  %s", note)
    if not reviews:
        raise HarnessError("There is no text to label.")
    ids = [review.id for review in reviews]
    documents, classifier = Documents.of([review.text for review in reviews], ids), model.classifier
    scores = classifier.score(model.learned, documents)
    predicted = decide(scores, classifier.can_tie)
    if like:
        return shaped_like(like, ids, predicted)
    columns = {"id": ids, "predicted": predicted, "score": format_scores(scores)}
    if explain:
        columns["terms"] = [*map(_spelled, classifier.explain(model.learned, documents, _REASONS))]
    return to_csv([columns, *zip(*columns.values())])


def _spelled(reasons: Reasons) -> str:
    return "; ".join(f"{term} ({push:+.3f})" for term, push in reasons)
