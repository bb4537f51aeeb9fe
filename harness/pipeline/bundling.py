"""`bundle`: one zip to hand in, without SVMlight or the corpus."""

import io
import zipfile
from pathlib import Path

from harness.errors import HarnessError
from harness.pipeline.reporting import write_reports
from harness.results import MAIN
from harness.workspace import Workspace

BUNDLE = f"{MAIN}/bundle.zip"

_PACKAGE = Path(__file__).parents[1]
_SOURCE_SUFFIXES = {".py", ".typed", ".sh", ".tsv", ".jinja", ".css"}
_PROJECT_FILES = ("pyproject.toml", "Makefile", "README.md", "scripts/*.sh", "docs/*")
_REPORT_FILES = (".md", ".html", ".svg", "run.json", "trials.csv")


def bundle(workspace: Workspace) -> Path:
    write_reports(workspace)
    groups = {
        "The report, with its tables and plots": _report(workspace),
        "One feature file, with its vocabulary": _feature_file(workspace),
        "The harness's source": _source(),
    }
    contents = "".join(
        f"{title}\n" + "".join(f"  {name}\n" for name in files) + "\n"
        for title, files in groups.items()
    )
    contents += "SVMlight and the corpus are not included; the harness fetches both.\n"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        _add(archive, "CONTENTS.txt", contents.encode())
        for files in groups.values():
            for name, path in files.items():
                _add(archive, name, path.read_bytes())
    workspace.stage(BUNDLE, buffer.getvalue())
    workspace.commit()
    return workspace.root / BUNDLE


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    member = zipfile.ZipInfo(name)  # undated, so that the same files give the same zip
    member.external_attr = (0o100755 if name.endswith(".sh") else 0o100644) << 16
    archive.writestr(member, data, zipfile.ZIP_DEFLATED)


def _report(workspace: Workspace) -> dict[str, Path]:
    paths = workspace.written(MAIN)
    return {p: workspace.root / p for p in paths if p.endswith(_REPORT_FILES) or "/tables/" in p}


def _feature_file(workspace: Workspace) -> dict[str, Path]:
    written = [path for path in workspace.written("features") if path.endswith("/train.dat")]
    present = [path for path in written if workspace.is_intact(path)]
    if not present:
        raise HarnessError("There is no feature file to bundle. Run `features unigrams` first.")
    chosen = min(present, key=lambda path: (path != "features/unigrams/train.dat", path))
    return {p: workspace.root / p for p in (chosen, chosen.replace("train.dat", "vocabulary.txt"))}


def _source() -> dict[str, Path]:
    project = _PACKAGE.parent
    paths = [path for path in _PACKAGE.rglob("*") if path.suffix in _SOURCE_SUFFIXES]
    if (project / "scripts" / "fetch_svmlight.sh").exists():  # a checkout, not an installed wheel
        paths += [path for pattern in _PROJECT_FILES for path in project.glob(pattern)]
    return {f"source/{p.relative_to(project).as_posix()}": p for p in sorted(paths) if p.is_file()}
