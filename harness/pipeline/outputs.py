"""The files that a hold-out run leaves for people: splits, feature files and models."""

import json
from itertools import count

from harness.classifiers.base import Details, Fitted
from harness.classifiers.model import save_model
from harness.classifiers.svm import FittedSvm
from harness.corpus.corpus import Corpus
from harness.experiments.evaluator import Outcome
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


def stage_features(
    workspace: Workspace, corpus: Corpus, name: str, features: FittedFeatures
) -> list[str]:
    """Stage a set's vocabulary and a feature file for each split. Returns their paths."""
    folder = f"features/{file_stem(name)}"
    paths = [f"{folder}/vocabulary.txt"]
    lines = map("{}\t{}\t{}\n".format, count(1), features.totals.tolist(), features.names())
    workspace.stage(paths[0], "".join(lines))
    for split, part in corpus.parts.items():
        matrix = features.transform(part.documents)
        paths.append(f"{folder}/{split}.dat")
        workspace.stage(paths[-1], format_examples(matrix, part.labels, part.documents.ids))
    return paths


def stage_model(workspace: Workspace, corpus: Corpus, outcome: Outcome, fitted: Fitted) -> Details:
    """Stage a model's files. Returns what the report needs to know of it, and their paths."""
    spec = outcome.task.spec
    stem = f"{MAIN}/models/{file_stem(spec.name)}"
    paths = [f"{stem}.npz"]
    workspace.stage(paths[0], save_model(spec, outcome.candidate, fitted))
    if isinstance(fitted, FittedSvm):
        paths.append(f"{stem}.model")
        workspace.stage(paths[-1], fitted.trained.model)
    if outcome.candidate.classifier.writes_feature_files:
        paths += stage_features(workspace, corpus, spec.name, fitted.features)
    return fitted.details(corpus.parts) | {"files": paths}
