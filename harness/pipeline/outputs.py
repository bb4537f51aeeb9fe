"""The files that a hold-out run leaves for people: splits, feature files and models."""

import json
from typing import Any

import numpy as np

from harness.arrays import Arrays
from harness.classifiers.model import save_model
from harness.classifiers.svm import MODEL_FILE
from harness.corpus.source import Corpus
from harness.corpus.splits import SPLITS
from harness.experiments.evaluator import Outcome
from harness.features.base import FeatureSet
from harness.predictions import LABELS
from harness.results import MAIN, file_stem
from harness.spreadsheets import to_csv
from harness.svmlight.examples import format_examples
from harness.workspace import Workspace


def stage_splits(workspace: Workspace, corpus: Corpus) -> None:
    for split in SPLITS:
        if part := corpus.parts.get(split):
            rows = zip(part.documents.ids, map(LABELS.get, part.labels.tolist()))
            workspace.stage(f"splits/{split}.tsv", to_csv(rows, "\t"))
        else:
            workspace.discard(f"splits/{split}.tsv")


def stage_reviews(workspace: Workspace, corpus: Corpus) -> None:
    """The texts of the one split whose errors the report looks into."""
    split = "validation" if "validation" in corpus.parts else "test"
    documents = corpus.parts[split].documents if split in corpus.parts else None
    texts = dict(zip(documents.ids, documents.texts)) if documents else {}
    workspace.stage(f"{MAIN}/reviews.json", json.dumps({"split": split, "texts": texts}))


def stage_features(
    workspace: Workspace, corpus: Corpus, name: str, features: FeatureSet, learned: Arrays
) -> list[str]:
    folder = f"features/{file_stem(name)}"
    paths = [f"{folder}/vocabulary.txt"]
    numbers = np.arange(1, len(learned["order"]) + 1).tolist()
    lines = map(
        "{}\t{}\t{}\n".format, numbers, features.totals(learned).tolist(), features.names(learned)
    )
    workspace.stage(paths[0], "".join(lines))
    for split, part in corpus.parts.items():
        matrix = features.transform(learned, part.documents)
        paths.append(f"{folder}/{split}.dat")
        workspace.stage(paths[-1], format_examples(matrix, part.labels, part.documents.ids))
    return paths


def stage_model(
    workspace: Workspace, corpus: Corpus, outcome: Outcome, learned: Arrays
) -> dict[str, Any]:
    """Returns what the report needs to know of the model, and the paths of its files."""
    spec, classifier = outcome.task.spec, outcome.candidate.classifier
    stem = f"{MAIN}/models/{file_stem(spec.name)}"
    paths = [f"{stem}.npz"]
    workspace.stage(paths[0], save_model(spec, outcome.candidate, learned))
    if MODEL_FILE in learned:
        paths.append(f"{stem}.model")
        workspace.stage(paths[-1], learned[MODEL_FILE].tobytes())
    if classifier.writes_feature_files:
        paths += stage_features(workspace, corpus, spec.name, classifier.features, learned)
    return classifier.details(learned, corpus.parts) | {"files": paths}
