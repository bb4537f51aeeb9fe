"""A trained classifier as one file, which needs no corpus, no SVMlight and no download.

It holds no code. For a user's function it records the names and hashes of the files.
"""

import zipfile
import zlib
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from harness import arrays
from harness.classifiers.base import Classifier
from harness.classifiers.config.assembly import NamedSet, assemble, built_in_set
from harness.classifiers.config.candidates import Candidate
from harness.classifiers.config.settings import configured, saved_settings
from harness.classifiers.decision import Decision
from harness.classifiers.model import Model
from harness.downloads.pins import TAGGER, Pin
from harness.downloads.resources import Resource, Resources
from harness.errors import HarnessError, UsageError
from harness.features.base import FeatureSet
from harness.features.resources.lexicons import english_stop_words, opinion_words, vader_words
from harness.features.resources.subjectivity import naive_bayes
from harness.features.user.code import UserFunction
from harness.features.user.functions import FunctionSet
from harness.labels.classes import Classes
from harness.reading.plan import TableLayout
from harness.results.migrations import upgrade_model_header
from harness.storage.archives import check_expansion
from harness.text.documents import Collection
from harness.text.rules import TokenRules
from harness.text.tagger import perceptron
from harness.version import __version__

FORMAT = 3

_RESOURCES: dict[Pin, Resource[Any]] = {
    resource.pin: resource
    for resource in (opinion_words, vader_words, english_stop_words, naive_bayes, perceptron)
}


def with_resources(model: Model, collection: Collection) -> Model:
    """The model with copies of what its features took from the downloads for these texts."""
    used = model.classifier.features.used_downloads(collection)
    return replace(model, resources=Resources.copied(_RESOURCES[pin] for pin in used))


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
        "tokeniser": asdict(model.rules),
        "downloads": _pinned(model.classifier),
        "credits": model.credits,
        "learned_from": model.learned_from,
        "table": msgspec.to_builtins(model.table),
    }
    learned = model.fitted.to_arrays() | arrays.nest("decision", model.decision.to_arrays())
    learned |= arrays.nest("resources", model.resources.to_arrays())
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
    """Open a saved model, and check the code and the pretrained model that it names, if any.

    This runs none of the user's code.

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
        resources = Resources.from_arrays(arrays.unnest("resources", saved))
        for pin in classifier.features.downloads:
            if pin.name not in resources.copies:
                _check_download(pin, header["downloads"], file)
        classes = msgspec.convert(header["classes"], Classes)
        decision = Decision.restore(classes, classifier.can_tie, arrays.unnest("decision", saved))
        fitted = classifier.restore(saved, classes)
        table = msgspec.convert(header["table"], TableLayout | None)
        fitted.features.load_pretrained()
        rules, learned_from = TokenRules(**header["tokeniser"]), tuple(header["learned_from"])
        return Model(
            header["name"], classifier, fitted, decision, rules, table, resources, learned_from
        )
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


def _check_download(pin: Pin, trained_with: dict[str, str], file: Path) -> None:
    """Fetch what an older model does not carry, so that a failure comes at once."""
    if trained_with.get(pin.name) != pin.digest:
        raise HarnessError(f"{file} was trained with other downloads than this harness pins.")
    if pin != TAGGER:  # texts may come with their tags
        _RESOURCES[pin]()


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
