"""Sentiment classification with SVMlight: feature files, experiments and the report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.errors import HarnessError
from harness.version import __version__

if TYPE_CHECKING:
    from harness.api.functions import ablate, cross_validate, curve, evaluate, replicate, run_all
    from harness.api.svmlight_classifier import SVMLightClassifier
    from harness.api.text_classifier import TextClassifier
    from harness.classifiers.saved_model import load_model
    from harness.features.user.functions import Review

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
    "SVMLightClassifier": "harness.api.svmlight_classifier",
    "TextClassifier": "harness.api.text_classifier",
    "Review": "harness.features.user.functions",
    "load_model": "harness.classifiers.saved_model",
    **dict.fromkeys(
        ["ablate", "cross_validate", "curve", "evaluate", "replicate", "run_all"],
        "harness.api.functions",
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
