"""A trained classifier as one file, which needs neither its corpus nor SVMlight.

It holds no code. For a user's function it records the names and hashes of the files.
"""

import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from harness import arrays
from harness.arrays import Array
from harness.classifiers.base import Classifier, Fitted
from harness.classifiers.config.assembly import NamedSet, assemble, built_in_set
from harness.classifiers.config.candidates import Candidate
from harness.classifiers.config.settings import configured, saved_settings
from harness.classifiers.decision import Decision
from harness.errors import HarnessError, UsageError
from harness.features.base import FeatureSet
from harness.features.user.code import UserFunction
from harness.features.user.functions import FunctionSet
from harness.labels.classes import Classes
from harness.labels.scores import to_external
from harness.reading.formats.decoding import printable
from harness.reading.plan import TableLayout
from harness.results.details import Reasons
from harness.results.migrations import upgrade_model_header
from harness.storage.archives import check_expansion
from harness.text.documents import Collection, Documents
from harness.version import __version__

FORMAT = 2


@dataclass(frozen=True)
class Model:
    """A trained classifier that labels strings."""

    name: str
    classifier: Classifier
    fitted: Fitted
    decision: Decision
    cuts_scripts: bool = True  # whether its tokeniser split scripts such as Chinese
    table: TableLayout | None = None  # the columns that it was trained on, if any

    @property
    def classes(self) -> list[str]:
        """Its labels, in the order of the columns of `score` and `predict_proba`."""
        return list(self.decision.classes.names)

    def predict(self, texts: Iterable[str]) -> list[str]:
        """A label for each text; a word list can also answer `tie`."""
        return self.decision.classes.names_of(self.decision.answers(self.score_matrix(texts)))

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """A row of calibrated probabilities for each text, with a column for each class."""
        return self.decision.probabilities(self.score_matrix(texts))

    def score(self, texts: Iterable[str]) -> Array:
        """For each text: a score, above 0 for the second of two classes, or one for each class."""
        return to_external(self.score_matrix(texts))

    def explain(self, texts: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, the `most` terms that move its score most, with what each adds."""
        if not isinstance(most, int) or most < 1:
            raise UsageError(f"most must be a whole number from 1, not {most!r}.")
        if not (documents := self.documents(checked_texts(texts))):
            return []
        answers = self.decision.best_classes(self.fitted.score(documents))
        return self.fitted.explain(documents, answers, most)

    def score_matrix(self, texts: Iterable[str]) -> Array:
        """The scores with a column for each class, also where there are two."""
        if documents := self.documents(checked_texts(texts)):
            return self.fitted.score(documents)
        return np.empty((0, len(self.classes)))

    def documents(self, texts: Sequence[str], ids: Sequence[str] | None = None) -> Documents:
        """Texts as the documents that this model reads, tokenised as in its training."""
        return Documents.of(texts, ids, self.cuts_scripts, self.classifier.features.reads)


def checked_texts(texts: Iterable[str]) -> list[str]:
    """The texts as a list. Raises for a table, a single string, or a non-string item."""
    if getattr(texts, "ndim", 1) > 1:
        raise UsageError('Give one column of texts, such as df["text"], not a table.')
    if isinstance(texts, str | bytes | Mapping | Set) or not isinstance(texts, Iterable):
        raise UsageError(f"Give a list of texts, not one {type(texts).__name__}.")
    listed: list[Any] = list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise UsageError(f"Text {number} is {text!r:.40}, not a string.")
    return [printable(text) for text in listed]


def save_model(model: Model, kind: str, sets: list[dict[str, Any]]) -> bytes:
    """The content of a model's `.npz` file. `sets` are as `saved_sets` gives them."""
    header = {
        "format": FORMAT,
        "written_by": __version__,
        "name": model.name,
        "kind": kind,
        "sets": sets,
        "settings": saved_settings(model.classifier),
        "classes": asdict(model.decision.classes),
        "downloads": _pinned(model.classifier),
        "table": msgspec.to_builtins(model.table),
    }
    learned = model.fitted.to_arrays() | arrays.nest("decision", model.decision.to_arrays())
    return arrays.to_npz({"header": arrays.from_json(header), **learned})


def saved_sets(candidate: Candidate, collection: Collection | None) -> list[dict[str, Any]]:
    """A classifier's feature sets as JSON, with the data files that its functions opened."""
    sets = []
    for name, features in candidate.sets:
        saved: dict[str, Any] = {"name": name, "settings": saved_settings(features)}
        if isinstance(features, FunctionSet):
            saved["files"] = dict(features.function.digests)
            if collection and (opened := features.data_files(collection)):
                saved["data_files"] = features.function.relative_paths(opened)
        sets.append(saved)
    return sets


def load_model(path: str | PathLike[str], workspace: str | PathLike[str] | None = None) -> Model:
    """Open a saved model. This runs none of the user's code.

    Args:
        path: The model's `.npz` file.
        workspace: Where the files of its feature functions are. The default is the workspace in
            whose `results/models/` the model lies, or else the current folder.

    Returns:
        A `Model`, with `predict`, `predict_proba`, `score` and `explain`.

    Example:
        >>> _ = harness.run_all("unigrams", corpus=reviews)
        >>> harness.load_model("results/models/unigrams.npz").predict(["A dull, awful plot."])
        ['neg']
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
        header = upgrade_model_header(arrays.to_json(saved["header"]))
        if header["format"] > FORMAT:
            raise HarnessError(f"{file} is from a newer harness ({header['written_by']}). Upgrade.")
        root = Path(workspace).expanduser() if workspace else _workspace_of(file)
        classifier = assemble(header["kind"], _sets(header, root.absolute()), header["settings"])
        if header["downloads"] != _pinned(classifier):
            raise HarnessError(f"{file} was trained with other downloads than this harness pins.")
        classes = msgspec.convert(header["classes"], Classes)
        decision = Decision.restore(classes, classifier.can_tie, arrays.unnest("decision", saved))
        fitted = classifier.restore(saved, classes)
        table = msgspec.convert(header["table"], TableLayout | None)
        return Model(header["name"], classifier, fitted, decision, header["cuts_scripts"], table)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        msgspec.ValidationError,
    ) as error:
        raise HarnessError(
            f"{file} is not a whole saved model ({error}). Those end in .npz."
        ) from error


def _sets(header: dict[str, Any], root: Path) -> list[NamedSet]:
    sets: list[NamedSet] = []
    for saved in header["sets"]:
        features: FeatureSet
        if "files" in saved:
            file, _, name = saved["name"].partition(":")
            code, data = tuple(saved["files"].items()), tuple(saved.get("data_files", {}).items())
            features = FunctionSet(function=UserFunction(file, name, code, root, data))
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
