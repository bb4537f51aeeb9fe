"""Sentiment classification with SVMlight: feature files, experiments and the report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.errors import HarnessError
from harness.version import __version__

if TYPE_CHECKING:
    from harness.classifiers.estimator import SVMLightClassifier
    from harness.classifiers.model import load_model
    from harness.features.functions import Review
    from harness.pipeline.api import ablate, cross_validate, curve, evaluate, replicate, run_all
    from harness.pipeline.text_classifier import TextClassifier

__all__ = [
    "HarnessError",
    "Review",
    "SVMLightClassifier",
    "TextClassifier",
    "__version__",
    "ablate",
    "cross_validate",
    "curve",
    "evaluate",
    "load_model",
    "replicate",
    "run_all",
]

# Imported on first use, so that `--help` does not wait for numpy.
_HOMES = {
    "SVMLightClassifier": "harness.classifiers.estimator",
    "TextClassifier": "harness.pipeline.text_classifier",
    "Review": "harness.features.functions",
    "load_model": "harness.classifiers.model",
    **dict.fromkeys(
        ["ablate", "cross_validate", "curve", "evaluate", "replicate", "run_all"],
        "harness.pipeline.api",
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
