"""`inspect`: a feature file, in words."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from harness.errors import HarnessError, UsageError, some
from harness.results import MAIN, Results, file_stem
from harness.svmlight.examples import Example, parse_example

_SPLIT_FILES = ("train.dat", "validation.dat", "test.dat")
_STRONGEST = 15


@dataclass
class FileSummary:
    name: str
    labels: Counter[int] = field(default_factory=Counter)
    values: int = 0
    highest_id: int = 0


@dataclass
class Inspection:
    terms: list[str]  # the first is feature 1; empty without a vocabulary.txt
    files: list[FileSummary] = field(default_factory=list)
    examples: list[tuple[str, Example]] = field(default_factory=list)  # with their files' names
    strongest: dict[str, list[tuple[str, float]]] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return max(len(self.terms), *(file.highest_id for file in self.files))

    def term(self, feature: int) -> str:
        return self.terms[feature - 1] if 0 < feature <= len(self.terms) else "?"


def inspect(target: str, doc: str | None, root: Path) -> Inspection:
    """Shows the review that `doc` names, by its id or its file's name; else the first."""
    paths = _files(target, root)
    inspection = Inspection(_terms(paths[0].with_name("vocabulary.txt")))
    near: list[tuple[str, Example]] = []
    for path in paths:
        _scan(path, doc, inspection, near)
    inspection.examples = inspection.examples or near
    if doc is not None and not inspection.examples:
        raise UsageError(f"No review in {target} has the id {doc!r}. The ids are in splits/.")
    folder = paths[0].absolute().parent
    results = Results.read(folder.parent.parent, MAIN) if folder.parent.name == "features" else None
    for name, details in results.details.items() if results else ():
        if file_stem(name) == folder.name:
            sides = details.get("strongest", {})
            inspection.strongest = {side: terms[:_STRONGEST] for side, terms in sides.items()}
    return inspection


def _files(target: str, root: Path) -> list[Path]:
    for folder in (root / "features" / file_stem(target), Path(target)):
        if paths := [folder / name for name in _SPLIT_FILES if (folder / name).is_file()]:
            return paths
    for file in (Path(target), root / target):
        if file.is_file():
            return [file]
    written = sorted(path.parent.name for path in (root / "features").glob("*/vocabulary.txt"))
    choices = f"Written here: {some(written, 20)}." if written else "Run `features` first."
    raise UsageError(f"{target} is neither a feature set of this workspace nor a file. {choices}")


def _terms(vocabulary: Path) -> list[str]:
    if not vocabulary.exists():
        return []
    lines = vocabulary.read_text("utf-8", "replace").split("\n")[:-1]
    return [line.split("\t", 2)[-1] for line in lines]


def _scan(path: Path, doc: str | None, found: Inspection, near: list[tuple[str, Example]]) -> None:
    summary = FileSummary(path.name)
    found.files.append(summary)
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            data, _, comment = line.partition("#")
            if not data.strip():
                continue
            name = comment.strip()
            try:
                # The label and the last value are all that the summary needs.
                label, *rest = data.split(None, 1)
                ends = parse_example(f"{label} {rest[0].rsplit(None, 1)[-1] if rest else ''}")
                if name == doc or (doc is None and not found.examples):
                    found.examples.append((path.name, parse_example(line)))
                elif doc and doc in (PurePosixPath(name).name, PurePosixPath(name).stem):
                    near.append((path.name, parse_example(line)))
            except ValueError:
                raise HarnessError(f"{path}, line {number} is not in SVMlight's format.") from None
            summary.labels[ends.label] += 1
            summary.values += data.count(":")
            summary.highest_id = max([summary.highest_id, *ends.ids])
    if not summary.labels:
        raise HarnessError(f"{path} has no examples.")
