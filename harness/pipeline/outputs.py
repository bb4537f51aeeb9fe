"""The files that a hold-out run leaves for people: splits, feature files and models."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from harness.arrays import Array
from harness.blobs import Blob
from harness.classifiers.base import Fitted
from harness.classifiers.model import save_model
from harness.classifiers.multiclass import Reduction, reduce
from harness.classifiers.svm import FittedSvm
from harness.corpus.corpus import Corpus, split_for_errors
from harness.corpus.documents import Documents
from harness.experiments.task import Outcome, Products
from harness.features.base import FittedFeatures
from harness.features.traits import traits_of
from harness.reading.names import SPLITS
from harness.results import MAIN, file_stem
from harness.spreadsheets import to_csv
from harness.svmlight.examples import format_examples, relabelled
from harness.workspace import Workspace

_TERMS_AT_ONCE = 2**18


def stage_lists(workspace: Workspace, corpus: Corpus) -> None:
    """Stage the lists of each split's ids and labels, and the texts that the report may quote."""
    _stage_reviews(workspace, corpus)
    for split in SPLITS:
        if part := corpus.parts.get(split):
            rows = zip(part.documents.ids, part.classes.named(part.labels))
            workspace.stage(f"splits/{split}.tsv", to_csv(rows, "\t"))
        else:
            workspace.discard(f"splits/{split}.tsv")


def _stage_reviews(workspace: Workspace, corpus: Corpus) -> None:
    """Only those of the one split whose errors are looked into."""
    split = split_for_errors(corpus.parts)
    documents = corpus.parts[split].documents if split in corpus.parts else None
    texts = dict(zip(documents.ids, documents.texts)) if documents else {}
    training = None if corpus.reading.holds_vectors else corpus.parts.get("train")
    is_english = traits_of(training.documents).is_english if training else True
    saved = {"split": split, "texts": texts, "is_english": is_english}
    workspace.stage(f"{MAIN}/reviews.json", json.dumps(saved))


def prepare_features(
    workspace: Workspace,
    corpus: Corpus,
    name: str,
    features: FittedFeatures,
    reduction: Reduction,
    ready: dict[Path, Blob],
) -> dict[str, Blob]:
    """A set's vocabulary, and each problem's file for each split, by path. Some may be `ready`."""
    files = ready | {Path("vocabulary.txt"): Blob(_vocabulary(features), workspace.scratch)}
    for split, part in corpus.parts.items():
        paths = [Path(problem, f"{split}.dat") for problem in reduction.problems]
        for path, labels in zip(paths, reduction.labellings(part.labels)):
            if path in files:
                continue
            if paths[0] in files:
                with files[paths[0]].open() as lines:
                    files[path] = Blob(relabelled(lines, labels), workspace.scratch)
            else:
                files[path] = Blob(_examples(features, part.documents, labels), workspace.scratch)
    return {f"features/{file_stem(name)}/{file.as_posix()}": files[file] for file in sorted(files)}


def prepare_model(
    workspace: Workspace, corpus: Corpus, outcome: Outcome, fitted: Fitted
) -> Products:
    """A model's files, and what the report needs to know of it."""
    spec, reduction = outcome.task.spec, reduce(corpus.reading.classes)
    ready: dict[Path, Blob] = {}
    stem = Path(MAIN, "models", file_stem(spec.name))
    saved = save_model(spec, outcome.candidate, fitted, outcome.calibrated(fitted))
    files = {f"{stem}.npz": Blob([saved], workspace.scratch)}
    if isinstance(fitted, FittedSvm):
        reduction = fitted.reduction
        for problem, trained in zip(reduction.problems, fitted.trained):
            files[f"{stem / problem}.model"] = trained.model
            ready |= {Path(problem, name): file for name, file in trained.inputs.items()}
    if outcome.candidate.classifier.writes_feature_files:
        files |= prepare_features(workspace, corpus, spec.name, fitted.features, reduction, ready)
    for file in files.values():
        file.digest  # noqa: B018 (worked out now, while SVMlight is scoring)
    return Products(fitted.details(corpus.parts), files)


def _vocabulary(features: FittedFeatures) -> Iterator[bytes]:
    for start in range(0, len(features), _TERMS_AT_ONCE):
        some = slice(start, start + _TERMS_AT_ONCE)
        columns = count(start + 1), features.totals[some].tolist(), features.names(some)
        yield "".join(map("{}\t{}\t{}\n".format, *columns)).encode()


def _examples(features: FittedFeatures, documents: Documents, labels: Array) -> Iterator[bytes]:
    for batch in documents.batches():
        part = documents[batch]
        yield from format_examples(features.transform(part), labels[batch], part.ids)
