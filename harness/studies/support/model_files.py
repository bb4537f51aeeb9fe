"""The files that a hold-out run leaves for people: splits, feature files and models."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from harness.classifiers.learners.svm import FittedSvm
from harness.classifiers.multiclass import Reduction
from harness.classifiers.saved_model import save_model, saved_sets
from harness.corpus.corpus import Corpus, split_for_errors
from harness.execution.task import Outcome
from harness.features.base import FittedFeatures
from harness.features.traits import traits_of
from harness.reading.detection.names import SPLITS
from harness.results.files import REVIEWS, to_json
from harness.results.schema import MODELS, RESULTS, QuotedReviews, file_stem, model_file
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


def feature_files(
    workspace: Workspace,
    corpus: Corpus,
    name: str,
    features: FittedFeatures,
    reduction: Reduction,
    ready: dict[Path, TempFile],
) -> dict[str, TempFile]:
    """A set's vocabulary and feature files, by path. Those in `ready` are not written again."""
    files = ready | {Path("vocabulary.txt"): TempFile(_vocabulary(features), workspace.scratch)}
    for split, part in corpus.parts.items():
        paths = [Path(problem, f"{split}.dat") for problem in reduction.problems]
        for path, labels in zip(paths, reduction.labellings(part.labels)):
            if path in files:
                continue
            if paths[0] in files:
                with files[paths[0]].open() as lines:
                    files[path] = TempFile(relabelled(lines, labels), workspace.scratch)
            else:
                matrix, ids = features.transform(part.documents), part.documents.ids
                files[path] = TempFile(format_examples(matrix, labels, ids), workspace.scratch)
    return {f"features/{file_stem(name)}/{file.as_posix()}": files[file] for file in sorted(files)}


def model_files(workspace: Workspace, corpus: Corpus, outcome: Outcome) -> dict[str, TempFile]:
    """A trained model's saved file, SVMlight's model and the feature files, by their paths."""
    spec, model = outcome.task.spec, outcome.model()
    fitted, classifier = model.fitted, model.classifier
    sets = saved_sets(outcome.candidate, corpus.training.documents.collection)
    saved = save_model(replace(model, table=corpus.format.table), spec.kind, sets)
    files = {model_file(spec.name): TempFile([saved], workspace.scratch)}
    reduction = classifier.reduction(corpus.format.classes)
    ready: dict[Path, TempFile] = {}
    if isinstance(fitted, FittedSvm):
        for problem, trained in zip(reduction.problems, fitted.trained):
            files[f"{Path(MODELS, file_stem(spec.name), problem)}.model"] = trained.model
            ready |= {Path(problem, name): file for name, file in trained.inputs.items()}
    if classifier.writes_feature_files:
        files |= feature_files(workspace, corpus, spec.name, fitted.features, reduction, ready)
    for file in files.values():
        file.digest  # noqa: B018 (cached now, while the model is still scoring)
    return files


def _vocabulary(features: FittedFeatures) -> Iterator[bytes]:
    for start in range(0, len(features), _TERMS_AT_ONCE):
        some = slice(start, start + _TERMS_AT_ONCE)
        columns = count(start + 1), features.totals[some].tolist(), features.names(some)
        yield "".join(map("{}\t{}\t{}\n".format, *columns)).encode()
