"""The files that a hold-out run leaves for people: splits, feature files and models."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from harness import limits
from harness.classifiers.learners.svm import FittedSvm
from harness.classifiers.multiclass import Reduction
from harness.classifiers.saved_model import save_model, saved_sets, with_resources
from harness.corpus.corpus import Corpus, split_for_errors
from harness.execution.task import Outcome, Task
from harness.features.base import FittedFeatures
from harness.features.traits import traits_of
from harness.options import SVMLIGHT
from harness.reading.detection.names import SPLITS
from harness.results.files import REVIEWS, to_json
from harness.results.schema import MODELS, RESULTS, QuotedReviews, Results, file_stem, model_file
from harness.storage.spreadsheets import to_csv
from harness.storage.temp_files import TempFile
from harness.storage.workspace import Workspace
from harness.svmlight.examples import format_examples, relabelled

_TERMS_AT_ONCE = 2**18


def stage_lists(workspace: Workspace, corpus: Corpus) -> None:
    """Stage the lists of each split's ids and labels, and the texts that the report may quote."""
    _stage_reviews(workspace, corpus)
    for split in SPLITS:
        if part := corpus.parts.get(split):
            rows = zip(part.documents.ids, part.classes.names_of(part.labels))
            workspace.stage(f"splits/{split}.tsv", to_csv(rows, "\t"))
        else:
            workspace.discard(f"splits/{split}.tsv")


def _stage_reviews(workspace: Workspace, corpus: Corpus) -> None:
    """Stage the texts of the one split whose errors the report analyses."""
    split = split_for_errors(corpus.parts)
    documents = corpus.parts[split].documents if split in corpus.parts else None
    texts = dict(zip(documents.ids, documents.texts)) if documents else {}
    training = corpus.training.documents
    is_english = not training.collection.holds_text or traits_of(training).is_english
    saved = QuotedReviews(split, texts, is_english)
    workspace.stage(f"{RESULTS}/{REVIEWS}", to_json(saved, indent=None))


class ModelFiles(NamedTuple):
    """A classifier's files, by their paths in the workspace."""

    files: dict[str, TempFile]
    are_withheld: bool = False  # only the first problem has its large files


def feature_files(
    workspace: Workspace,
    corpus: Corpus,
    name: str,
    features: FittedFeatures,
    reduction: Reduction,
    ready: dict[Path, TempFile],
    most_bytes: float = math.inf,
) -> ModelFiles:
    """A set's vocabulary and feature files. Those in `ready` are not written again."""
    files = ready | {Path("vocabulary.txt"): TempFile(_vocabulary(features), workspace.scratch)}
    first, *others = reduction.problems
    firsts = {split: Path(first, f"{split}.dat") for split in corpus.parts}
    for split, part in corpus.parts.items():
        if firsts[split] not in files:
            matrix, labels = features.transform(part.documents), reduction.labellings(part.labels)
            lines = format_examples(matrix, labels[0], part.documents.ids)
            files[firsts[split]] = TempFile(lines, workspace.scratch)
    size = len(reduction.problems) * sum(files[path].size for path in firsts.values())
    are_withheld = bool(others) and size > most_bytes
    if not are_withheld:
        for split, part in corpus.parts.items():
            for problem, own in zip(others, reduction.labellings(part.labels)[1:]):
                with files[firsts[split]].open() as text:
                    copy = TempFile(relabelled(text, own), workspace.scratch)
                files[Path(problem, f"{split}.dat")] = copy
    folder = f"features/{file_stem(name)}"
    by_path = {f"{folder}/{file.as_posix()}": files[file] for file in sorted(files)}
    return ModelFiles(by_path, are_withheld)


def model_files(
    workspace: Workspace, corpus: Corpus, results: Results, outcome: Outcome
) -> ModelFiles:
    """A trained model's saved file, SVMlight's models and the feature files."""
    spec, model = outcome.task.spec, outcome.model()
    fitted, classifier = model.fitted, model.classifier
    collection = corpus.training.documents.collection
    model, sets = with_resources(model, collection), saved_sets(outcome.candidate, collection)
    seen = tuple(part.documents.digest for split, part in corpus.parts.items() if split != "test")
    saved = save_model(
        replace(model, table=corpus.format.table, learned_from=seen), spec.kind, sets
    )
    files = {model_file(spec.name): TempFile([saved], workspace.scratch)}
    reduction = classifier.reduction(corpus.format.classes)
    trained = dict(zip(reduction.problems, fitted.trained)) if isinstance(fitted, FittedSvm) else {}
    is_asked, of_features = results.has_asked_for_files(spec.name), ModelFiles({})
    if classifier.writes_feature_files and (is_asked or results.solver == SVMLIGHT):
        ready = (
            _ready_files(workspace, outcome.task, fitted) if isinstance(fitted, FittedSvm) else {}
        )
        limit = math.inf if is_asked else limits.PER_CLASS_FILES_BYTES
        of_features = feature_files(
            workspace, corpus, spec.name, fitted.features, reduction, ready, limit
        )
    if not of_features.are_withheld:  # each model has a copy of its support vectors
        for problem, own in trained.items():
            files[f"{Path(MODELS, file_stem(spec.name), problem)}.model"] = own.model
    files |= of_features.files
    for file in files.values():
        file.digest  # noqa: B018 (cached now, while the model is still scoring)
    return ModelFiles(files, of_features.are_withheld)


def _ready_files(workspace: Workspace, task: Task, fitted: FittedSvm) -> dict[Path, TempFile]:
    """The feature files that SVMlight has read, or that need only their labels."""
    problems = fitted.reduction.problems
    files = {
        Path(problem, name): file
        for problem, trained in zip(problems, fitted.trained)
        for name, file in trained.inputs.items()
    }
    if examples := fitted.written.get(task.scored_documents):
        lines = _lines_of(examples.files)
        for split, part in task.scored.items():
            labels = fitted.reduction.labellings(part.labels)[0]
            own = relabelled(islice(lines, len(part)), labels)
            files[Path(problems[0], f"{split}.dat")] = TempFile(own, workspace.scratch)
    return files


def _lines_of(files: list[TempFile]) -> Iterator[bytes]:
    for file in files:
        with file.open() as lines:
            yield from lines


def _vocabulary(features: FittedFeatures) -> Iterator[bytes]:
    for start in range(0, len(features), _TERMS_AT_ONCE):
        some = slice(start, start + _TERMS_AT_ONCE)
        columns = count(start + 1), features.totals[some].tolist(), features.names(some)
        yield "".join(map("{}\t{}\t{}\n".format, *columns)).encode()
