"""The files that a hold-out run leaves for people: splits, feature files and models."""

import json
from collections.abc import Iterator
from itertools import count

from harness.blobs import Blob
from harness.classifiers.base import Fitted
from harness.classifiers.model import save_model
from harness.classifiers.svm import FittedSvm
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Labelled
from harness.experiments.task import Outcome, Products
from harness.features.base import FittedFeatures
from harness.predictions import LABELS
from harness.reading.names import SPLITS
from harness.results import MAIN, file_stem
from harness.spreadsheets import to_csv
from harness.svmlight.examples import format_examples
from harness.workspace import Workspace


def stage_splits(workspace: Workspace, corpus: Corpus) -> None:
    """Stage the lists of each split's ids and labels."""
    for split in SPLITS:
        if part := corpus.parts.get(split):
            rows = zip(part.documents.ids, map(LABELS.get, part.labels.tolist()))
            workspace.stage(f"splits/{split}.tsv", to_csv(rows, "\t"))
        else:
            workspace.discard(f"splits/{split}.tsv")


def stage_reviews(workspace: Workspace, corpus: Corpus) -> None:
    """Stage the texts of the one split whose errors the report looks into."""
    split = "validation" if "validation" in corpus.parts else "test"
    documents = corpus.parts[split].documents if split in corpus.parts else None
    texts = dict(zip(documents.ids, documents.texts)) if documents else {}
    workspace.stage(f"{MAIN}/reviews.json", json.dumps({"split": split, "texts": texts}))


def prepare_features(
    workspace: Workspace,
    corpus: Corpus,
    name: str,
    features: FittedFeatures,
    ready: dict[str, Blob],
) -> dict[str, Blob]:
    """A set's vocabulary and a feature file for each split, by path. Some files may be `ready`."""
    lines = map("{}\t{}\t{}\n".format, count(1), features.totals.tolist(), features.names())
    files = ready | {"vocabulary.txt": Blob(["".join(lines).encode()], workspace.scratch)}
    for split, part in corpus.parts.items():
        if f"{split}.dat" not in files:
            files[f"{split}.dat"] = Blob(_examples(features, part), workspace.scratch)
    return {f"features/{file_stem(name)}/{file}": files[file] for file in sorted(files)}


def prepare_model(
    workspace: Workspace, corpus: Corpus, outcome: Outcome, fitted: Fitted
) -> Products:
    """A model's files, and what the report needs to know of it."""
    spec, ready = outcome.task.spec, {}
    stem = f"{MAIN}/models/{file_stem(spec.name)}"
    files = {f"{stem}.npz": Blob([save_model(spec, outcome.candidate, fitted)], workspace.scratch)}
    if isinstance(fitted, FittedSvm):
        files[f"{stem}.model"], ready = fitted.trained.model, fitted.trained.inputs
    if outcome.candidate.classifier.writes_feature_files:
        files |= prepare_features(workspace, corpus, spec.name, fitted.features, ready)
    for file in files.values():
        file.digest  # noqa: B018 (worked out now, while SVMlight is scoring)
    return Products(fitted.details(corpus.parts), files)


def _examples(features: FittedFeatures, reviews: Labelled) -> Iterator[bytes]:
    for batch in reviews.documents.batches():
        part = reviews[batch]
        yield from format_examples(
            features.transform(part.documents), part.labels, part.documents.ids
        )
