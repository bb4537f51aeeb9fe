"""The results folders of a workspace, and the reviews that each is made from."""

from harness.corpus import splits
from harness.corpus.source import Dataset
from harness.pipeline.saved_source import SOURCE_FILE
from harness.results import (
    ABLATION,
    CROSS_VALIDATION,
    CURVE,
    EVALUATION,
    MAIN,
    REPLICATION,
    STATISTICS,
    Results,
)
from harness.workspace import Workspace

_INNER = (CROSS_VALIDATION, STATISTICS, REPLICATION, CURVE, ABLATION)


def results_folders(workspace: Workspace) -> list[str]:
    """Every folder that may hold results."""
    evaluated = sorted((workspace.root / EVALUATION).glob("*/run.json"))
    return [MAIN, *_INNER, *(f"{EVALUATION}/{file.parent.name}" for file in evaluated)]


def own_files(workspace: Workspace, folder: str) -> list[str]:
    """The files that the harness wrote for one results folder, and not for one inside it."""
    inner = tuple(f"{other}/" for other in (*_INNER, EVALUATION) if folder == MAIN)
    paths = workspace.written(folder)
    return [path for path in paths if not path.startswith(inner) and path != SOURCE_FILE]


def overview_files(workspace: Workspace) -> list[str]:
    """The page, table and plot that set all evaluated corpora side by side."""
    return [path for path in workspace.written(EVALUATION) if path.count("/") == 2]


def digests_now(results: Results, dataset: Dataset) -> dict[str, str]:
    """The digests that a folder would record if it were made from this dataset."""
    if results.folder == MAIN or results.is_evaluation:
        return dataset.split.digests
    if results.folder in (CURVE, ABLATION) and "folds" not in results.corpus:
        return dataset.without_test.digests
    without_test = results.folder == ABLATION or bool(results.source.get("hide_test"))
    pooled = dataset.pooled("comparison", without_test)
    if results.folder in (STATISTICS, REPLICATION):
        return pooled.digests
    count, reviews = results.corpus.get("folds", len(results.split_digests)), pooled.parts["all"]
    folds = splits.folds(reviews, count, dataset.source.seed, results.corpus.get("repeats"))
    return {name: reviews[held].digest for name, held in folds.items()}
