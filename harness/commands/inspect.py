"""`inspect`: a feature file, in words."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from harness.bookkeeping.freshness import Freshness
from harness.errors import UsageError, abbreviate
from harness.reading.detection.names import split_named
from harness.results.schema import file_stem
from harness.storage.archives import check_size
from harness.storage.workspace import Workspace
from harness.studies.holdout import Holdout
from harness.svmlight.examples import OTHER_FIELDS, Example, parse_example
from harness.svmlight.foreign import read_foreign, training_pitfalls

_SPLIT_FILES = ("train.dat", "validation.dat", "test.dat")
_STRONGEST = 15

log = logging.getLogger(__name__)


@dataclass
class FileSummary:
    """The counts of one feature file."""

    name: str
    labels: Counter[float] = field(default_factory=Counter)
    values: int = 0
    highest_id: int = 0


@dataclass
class Inspection:
    """All that `inspect` shows."""

    terms: list[str]  # the first is feature 1; empty without a vocabulary.txt
    files: list[FileSummary] = field(default_factory=list)
    examples: list[tuple[str, Example]] = field(default_factory=list)  # with their files' names
    strongest: dict[str, list[tuple[str, float]]] = field(default_factory=dict)

    @property
    def width(self) -> int:
        """The number of features."""
        return max(len(self.terms), *(file.highest_id for file in self.files))

    def term(self, feature: int) -> str:
        """The term that a feature's id stands for."""
        return self.terms[feature - 1] if 0 < feature <= len(self.terms) else "?"


def inspect(target: str, doc: str | None, root: Path) -> Inspection:
    """Summarise a set's files, or one file, with the review that `doc` names or else the first."""
    with Workspace.read(_workspace_of(Path(target)) or root) as workspace:
        paths = _files(target, root)
        folder = _set_folder(paths[0])
        inspection = Inspection(_terms((folder or paths[0].parent) / "vocabulary.txt"))
        for path in paths:
            if not _is_own(workspace, path):
                _check(path)
        near: list[tuple[str, Example]] = []
        for path in paths:
            name = path.absolute().relative_to(folder).as_posix() if folder else path.name
            _scan(path, name, doc, inspection, near)
        inspection.examples = inspection.examples or near
        if doc is not None and not inspection.examples:
            raise UsageError(f"No review in {target} has the id {doc!r}. The ids are in splits/.")
        # Every problem of a set has the same vectors, so the first one's will do.
        problem = Path(inspection.files[0].name).parent
        inspection.examples = [e for e in inspection.examples if Path(e[0]).parent == problem]
        if folder:
            inspection.strongest = _strongest(workspace, paths, folder.name)
    return inspection


def _set_folder(path: Path) -> Path | None:
    """The folder within features/ that a path is, or lies in."""
    folder = path.absolute().parent if path.is_file() else path.absolute()
    found = (f for f in (folder, folder.parent) if f.parent.name == "features")
    return next(found, None) if path.exists() else None


def _workspace_of(path: Path) -> Path | None:
    return folder.parent.parent if (folder := _set_folder(path)) else None


def _is_own(workspace: Workspace, path: Path) -> bool:
    """Whether a file is as the harness wrote it, and so needs no checking."""
    return _workspace_of(path) is not None and workspace.is_intact(workspace.relative(path))


def _check(path: Path) -> None:
    """Raise for a mistake in a file, and warn of what SVMlight would misread."""
    check_size(path, path.stat().st_size)
    file = read_foreign(path.read_bytes(), str(path))
    pitfalls = [] if split_named(path.stem) == "test" else training_pitfalls(file, str(path))
    for warning in file.warnings + pitfalls:
        log.warning("%s", warning)


def _strongest(
    workspace: Workspace, paths: list[Path], stem: str
) -> dict[str, list[tuple[str, float]]]:
    """The strongest features of the current model on these files. Warns if the files are stale."""
    freshness = Freshness.of(workspace)
    results = freshness.models
    if stale := set(map(workspace.relative, paths)) & set(
        freshness.outdated_files(Holdout(), results)
    ):
        log.warning(
            "Stale, since what it was made from has changed: %s.", abbreviate(sorted(stale))
        )
    for name, details in results.details.items():
        if file_stem(name) == stem:
            return {side: terms[:_STRONGEST] for side, terms in (details.strongest or {}).items()}
    return {}


def _files(target: str, root: Path) -> list[Path]:
    for folder in (root / "features" / file_stem(target), Path(target)):
        problems = sorted(folder.glob("*/")) if (folder / "vocabulary.txt").is_file() else []
        paths = [where / name for where in [folder, *problems] for name in _SPLIT_FILES]
        if paths := list(filter(Path.is_file, paths)):
            return paths
    for file in (Path(target), root / target):
        if file.is_file():
            return [file]
    written = sorted(path.parent.name for path in (root / "features").glob("*/vocabulary.txt"))
    choices = f"Written here: {abbreviate(written, 20)}." if written else "Run `features` first."
    raise UsageError(f"{target} is neither a feature set of this workspace nor a file. {choices}")


def _terms(vocabulary: Path) -> list[str]:
    if not vocabulary.exists():
        return []
    lines = vocabulary.read_text("utf-8", "replace").split("\n")[:-1]
    return [line.split("\t", 2)[-1] for line in lines]


def _scan(
    path: Path, shown: str, doc: str | None, found: Inspection, near: list[tuple[str, Example]]
) -> None:
    summary = FileSummary(shown)
    found.files.append(summary)
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            data, _, comment = line.partition("#")
            if not data.strip():
                continue
            name = comment.strip() or f"line {number}"
            # The label and the last value are all that the summary needs.
            label, *rest = data.split(None, 1)
            ends = parse_example(f"{label} {rest[0].rsplit(None, 1)[-1] if rest else ''}")
            if name == doc or (doc is None and not found.examples):
                found.examples.append((shown, parse_example(line)._replace(comment=name)))
            elif doc and doc in (
                PurePosixPath(name).name,
                PurePosixPath(name).stem,
                name.removeprefix("line "),
            ):
                near.append((shown, parse_example(line)._replace(comment=name)))
            summary.labels[ends.label] += 1
            summary.values += data.count(":") - sum(map(data.count, OTHER_FIELDS))
            summary.highest_id = max([summary.highest_id, *ends.ids])
