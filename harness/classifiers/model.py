"""A trained classifier as one file, which needs neither its corpus nor SVMlight."""

import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from harness import arrays
from harness.archives import check_expansion
from harness.arrays import Array
from harness.classifiers.base import Classifier, Fitted, Reasons
from harness.classifiers.settings import configured, settings_of
from harness.classifiers.spec import Candidate, Spec, build
from harness.corpus.documents import Documents
from harness.errors import HarnessError, UsageError
from harness.predictions import predicted_labels
from harness.reading.decoding import printable
from harness.version import __version__

FORMAT = 1


@dataclass(frozen=True)
class Model:
    """A trained classifier that labels strings."""

    name: str
    classifier: Classifier
    fitted: Fitted

    def predict(self, texts: Iterable[str]) -> list[str]:
        """`pos` or `neg` for each text; a word list can also answer `tie`."""
        return predicted_labels(self.score(texts), self.classifier.can_tie)

    def score(self, texts: Iterable[str]) -> Array:
        """A score for each text, above 0 for a positive one."""
        documents = _documents(texts)
        return self.fitted.score(documents) if documents else np.empty(0)

    def explain(self, texts: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, the terms that move its score most, with what each adds."""
        documents = _documents(texts)
        return self.fitted.explain(documents, most) if documents else []


def _documents(texts: Iterable[str]) -> Documents:
    if isinstance(texts, str):
        raise UsageError("Give a list of texts, not one string.")
    listed: list[Any] = list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise UsageError(f"Text {number} is {text!r:.40}, not a string.")
    return Documents.of([printable(text) for text in listed])


def saved_settings(classifier: Classifier) -> dict[str, Any]:
    """All of a classifier's settings, so that a saved model outlives a change of defaults."""
    values = {name: setting.value for name, setting in settings_of(classifier).items()}
    return {name: v.name if isinstance(v, Path) else v for name, v in values.items()}


def save_model(spec: Spec, candidate: Candidate, fitted: Fitted) -> bytes:
    """The content of a model's `.npz` file."""
    header = {
        "format": FORMAT,
        "written_by": __version__,
        "name": spec.name,
        "kind": spec.kind,
        "features": candidate.chosen.get("features"),
        "settings": saved_settings(candidate.classifier),
        "downloads": {pin.name: pin.digest for pin in candidate.classifier.features.downloads},
    }
    return arrays.to_npz({"header": arrays.from_json(header), **fitted.to_arrays()})


def load_model(path: str | PathLike[str]) -> Model:
    """Open a file from `results/models/`."""
    file = Path(path)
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
        classifier = configured(build(header["kind"], header["features"]), header["settings"])
        pinned = {pin.name: pin.digest for pin in classifier.features.downloads}
        if header["downloads"] != pinned:
            raise HarnessError(f"{file} was trained with other downloads than this harness pins.")
        return Model(header["name"], classifier, classifier.restore(saved))
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise HarnessError(
            f"{file} is not a whole saved model ({error}). Those end in .npz."
        ) from error
