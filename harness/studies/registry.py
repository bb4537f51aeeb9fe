"""Every kind of study, in the order in which their reports are rebuilt."""

from harness.results.files import read_results
from harness.storage.workspace import Workspace
from harness.studies.ablation import Ablation
from harness.studies.base import Study
from harness.studies.corpus_statistics import CorpusStatistics
from harness.studies.cross_validation import CrossValidation
from harness.studies.curve import LearningCurve
from harness.studies.holdout import Holdout
from harness.studies.replication import Replication
from harness.studies.transfer import Transfer

STUDIES: tuple[type[Study], ...] = (
    Holdout,
    CrossValidation,
    CorpusStatistics,
    Replication,
    LearningCurve,
    Ablation,
    Transfer,
)


def saved_studies(workspace: Workspace) -> list[Study]:
    """The studies that have results in a workspace."""
    return [
        kind.restore(read_results(workspace.root, folder), workspace)
        for kind in STUDIES
        for folder in kind.saved_folders(workspace.root)
    ]
