"""A trained classifier as one file, which needs neither its corpus nor SVMlight.

It holds no code. For a user's function it names the file and its digest.
"""

import zipfile
import zlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from harness import arrays
from harness.archives import check_expansion
from harness.arrays import Array
from harness.classes import Classes
from harness.classifiers.assembly import NamedSet, assemble, built_in_set
from harness.classifiers.base import Classifier, Fitted, Reasons
from harness.classifiers.candidates import Candidate
from harness.classifiers.settings import configured, saved_settings
from harness.classifiers.spec import Spec
from harness.corpus.documents import Documents
from harness.decisions import Decision
from harness.errors import HarnessError, UsageError
from harness.features.base import FeatureSet
from harness.features.functions import FunctionSet
from harness.features.user_code import UserFunction
from harness.predictions import predicted_labels
from harness.reading.decoding import printable
from harness.version import __version__

FORMAT = 2


@dataclass(frozen=True)
class Model:
    """A trained classifier that labels strings."""

    name: str
    classifier: Classifier
    fitted: Fitted
    decision: Decision
    cuts_scripts: bool = True  # as the tokeniser did when it was trained

    @property
    def classes(self) -> list[str]:
        """Its labels, in the order of the columns of `score` and `predict_proba`."""
        return list(self.decision.classes.names)

    def predict(self, texts: Iterable[str]) -> list[str]:
        """A label for each text; a word list can also answer `tie`."""
        return predicted_labels(self.score(texts), self.decision)

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """A row of calibrated probabilities for each text."""
        return self.decision.probabilities(self.score(texts))

    def score(self, texts: Iterable[str]) -> Array:
        """For each text: a score, above 0 for the second of two classes, or one for each class."""
        if documents := as_documents(texts, self.cuts_scripts):
            return self.fitted.score(documents)
        return np.empty(0 if len(self.classes) == 2 else (0, len(self.classes)))

    def explain(self, texts: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, the terms that move its score most, with what each adds."""
        if not isinstance(most, int) or most < 1:
            raise UsageError(f"most must be a whole number from 1, not {most!r}.")
        if not (documents := as_documents(texts, self.cuts_scripts)):
            return []
        answers = self.decision.indices(self.fitted.score(documents))
        return self.fitted.explain(documents, answers, most)


def as_documents(texts: Iterable[str], cuts_scripts: bool = True) -> Documents:
    """A caller's strings, with a clear error for anything that only looks like a list of them."""
    if getattr(texts, "ndim", 1) > 1:
        raise UsageError('Give one column of texts, such as df["text"], not a table.')
    if isinstance(texts, str | bytes | Mapping | Set) or not isinstance(texts, Iterable):
        raise UsageError(f"Give a list of texts, not one {type(texts).__name__}.")
    listed: list[Any] = list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise UsageError(f"Text {number} is {text!r:.40}, not a string.")
    return Documents.of([printable(text) for text in listed], None, cuts_scripts)


def save_model(spec: Spec, candidate: Candidate, fitted: Fitted, decision: Decision) -> bytes:
    """The content of a model's `.npz` file."""
    header = {
        "format": FORMAT,
        "written_by": __version__,
        "name": spec.name,
        "kind": spec.kind,
        "sets": [saved_set(*named) for named in candidate.sets],
        "settings": saved_settings(candidate.classifier),
        "classes": asdict(decision.classes),
        "downloads": _pinned(candidate.classifier),
    }
    learned = fitted.to_arrays() | arrays.nest("decision", decision.to_arrays())
    return arrays.to_npz({"header": arrays.from_json(header), **learned})


def saved_set(name: str, features: FeatureSet) -> dict[str, Any]:
    """One of a classifier's feature sets, as JSON."""
    saved: dict[str, Any] = {"name": name, "settings": saved_settings(features)}
    if isinstance(features, FunctionSet):
        saved["files"] = dict(features.function.digests)
    return saved


def load_model(path: str | PathLike[str], workspace: str | PathLike[str] | None = None) -> Model:
    """Open a saved model, without running any code.

    The file of a feature function must be in `workspace`. That is by default the one in whose
    `results/models/` the model lies, or else the current folder.
    """
    if not isinstance(path, str | PathLike) or not isinstance(workspace, str | PathLike | None):
        raise UsageError("load_model takes the paths of a model's file and of a workspace.")
    file = Path(path).expanduser()
    if not file.is_file():
        raise UsageError(f"There is no model file {file}.")
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_expansion(file, file.stat().st_size, size)
        saved = arrays.read_npz(file)
        header = arrays.to_json(saved["header"])
        if header["format"] > FORMAT:
            raise HarnessError(f"{file} is from a newer harness ({header['written_by']}). Upgrade.")
        root = Path(workspace).expanduser() if workspace else _workspace_of(file)
        classifier = assemble(header["kind"], _sets(header, root.absolute()), header["settings"])
        if header["downloads"] != _pinned(classifier):
            raise HarnessError(f"{file} was trained with other downloads than this harness pins.")
        classes = Classes.from_json(header.get("classes"))
        decision = Decision(classes, classifier.can_tie, **arrays.unnest("decision", saved))
        fitted = classifier.restore(saved, classes)
        return Model(header["name"], classifier, fitted, decision, header["format"] > 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise HarnessError(
            f"{file} is not a whole saved model ({error}). Those end in .npz."
        ) from error


def _sets(header: dict[str, Any], root: Path) -> list[NamedSet]:
    if name := header.get("features"):  # as version 1.0.0 named the one set of nb or me
        return [(name, configured(built_in_set(name), header["settings"]))]
    sets: list[NamedSet] = []
    for saved in header.get("sets", []):
        features: FeatureSet
        if "files" in saved:
            file, _, name = saved["name"].partition(":")
            features = FunctionSet(
                function=UserFunction(file, name, (*saved["files"].items(),), root)
            )
            features.check()
        else:
            features = built_in_set(saved["name"])
        sets.append((saved["name"], configured(features, saved["settings"])))
    return sets


def _workspace_of(file: Path) -> Path:
    folder = file.absolute().parent
    return folder.parents[1] if folder.parts[-2:] == ("results", "models") else Path()


def _pinned(classifier: Classifier) -> dict[str, str]:
    return {pin.name: pin.digest for pin in classifier.features.downloads}
