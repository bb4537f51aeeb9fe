"""`bundle`: one zip to hand in, without SVMlight, the corpus or this machine's paths."""

import io
import logging
import zipfile
from collections.abc import Sequence
from pathlib import Path

from harness.archives import list_files
from harness.classifiers.definitions import EXPERIMENTS_FILE, parse_settings
from harness.errors import HarnessError, UsageError
from harness.pipeline.freshness import Freshness
from harness.pipeline.reporting import results_to_report, stage_reports
from harness.pipeline.sharing import ShortPaths
from harness.results import BUNDLE, MAIN, Record, Results, file_stem
from harness.workspace import PACKAGE, Workspace

Contents = dict[str, bytes]  # by path in the zip

_SOURCE_SUFFIXES = {".py", ".typed", ".sh", ".tsv", ".jinja", ".css"}
_PROJECT_FILES = ("pyproject.toml", "Makefile", "README.md", "scripts/*.sh", "docs/*")
_PAGE_SUFFIXES = (".md", ".html", ".svg")

log = logging.getLogger(__name__)


def bundle(workspace: Workspace, added: Sequence[Path]) -> Path:
    """Rebuild the reports and write the zip, with the user's own files in it. Returns its path."""
    freshness = Freshness.of(workspace)
    current = results_to_report(workspace, freshness)
    paths = ShortPaths(current, [str(path) for path in added])
    own_files = _added(added, paths)
    stage_reports(workspace, current, paths)
    workspace.commit()
    groups = {
        "The report, with its tables and plots": _pages(workspace) | _records(current, paths),
        "One feature file, with its vocabulary": _feature_file(workspace, freshness, paths),
        "The files that the report's commands need": _inputs(workspace, current, paths),
        "Added files": own_files,
        "The harness's source": _source(),
    }
    workspace.stage(BUNDLE, _zipped(groups))
    workspace.commit()
    return workspace.root / BUNDLE


def _zipped(groups: dict[str, Contents]) -> bytes:
    listing = ""
    for title, files in groups.items():
        if files:
            listing += "\n  ".join([title, *files]) + "\n\n"
    listing += "SVMlight is not included, since the harness fetches it. Nor is the corpus.\n"
    contents = {"CONTENTS.txt": listing.encode()}
    for files in groups.values():
        for name, data in files.items():
            if contents.setdefault(name, data) != data:
                raise HarnessError(f"The bundle would hold two files named {name}. Rename yours.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            member = zipfile.ZipInfo(name)  # undated, so that the same files give the same zip
            member.external_attr = (0o100755 if name.endswith(".sh") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _pages(workspace: Workspace) -> Contents:
    pages = {}
    for path in workspace.written(MAIN):
        is_table = path.endswith(".csv") and Path(path).parent.name in (
            "tables",
            "stats",
            "evaluate",
        )
        if (is_table or path.endswith(_PAGE_SUFFIXES)) and workspace.is_intact(path):
            pages[path] = (workspace.root / path).read_bytes()
    return pages


def _records(current: list[Results], paths: ShortPaths) -> Contents:
    files = {}
    for results in map(paths.results, current):
        files[f"{results.folder}/run.json"] = results.run_json().encode()
        files[f"{results.folder}/trials.csv"] = results.trials_csv().encode()
    return files


def _feature_file(workspace: Workspace, freshness: Freshness, paths: ShortPaths) -> Contents:
    results = freshness.results(MAIN, with_predictions=False)
    written = set(workspace.written("features")) - set(freshness.outdated_files(results))
    files = [Path(path).parts[1:] for path in written if path.endswith("/train.dat")]
    short_stems = {file_stem(name): file_stem(paths.name(name)) for name in results.records}
    for stem, *within in sorted(files, key=lambda parts: (parts[0] != "unigrams", parts)):
        names = ("/".join(within), "vocabulary.txt")
        if all(workspace.is_intact(f"features/{stem}/{name}") for name in names):
            folder, shown = workspace.root / "features" / stem, short_stems.get(stem, stem)
            return {f"features/{shown}/{name}": (folder / name).read_bytes() for name in names}
    return {}


def _inputs(workspace: Workspace, current: list[Results], paths: ShortPaths) -> Contents:
    """Word lists, Python files and experiments.toml, where the report's commands look for them."""
    wanted = {}
    for results in (results for results in current if not results.is_evaluation):
        for name, record in results.records.items():
            if record.table is not None:
                wanted[EXPERIMENTS_FILE] = workspace.root / EXPERIMENTS_FILE
            wanted |= _own_files(workspace, name, record)
    files = {}
    for typed, location in wanted.items():
        if location.is_dir():  # a pretrained model
            continue
        try:
            [file] = list_files(location).values()
        except HarnessError:
            log.warning("The bundle lacks %s, since that file is gone.", typed)
        else:
            files[Path(paths.path(typed)).as_posix()] = file.read()
    return files


def _own_files(workspace: Workspace, name: str, record: Record) -> dict[str, Path]:
    """Where each of a classifier's files is, by the path that its name or its table gives."""
    in_name = parse_settings(name.partition(":")[2])
    if not record.inputs and "words" in in_name:  # saved without its inputs
        return {in_name["words"]: workspace.locate(in_name["words"])}
    files = {}
    for relative in record.inputs:
        location = workspace.locate(relative)
        if not location.is_relative_to(PACKAGE):
            typed = [value for value in in_name.values() if Path(value).name == location.name]
            nearest = max(
                typed, key=lambda value: location.match(value.lstrip("./~")), default=relative
            )
            files[nearest] = location
    return files


def _added(added: Sequence[Path], paths: ShortPaths) -> Contents:
    files = {}
    for path in added:
        shown = Path(paths.path(str(path)))
        if path.is_file():
            files[shown.as_posix()] = path.read_bytes()
        elif path.is_dir():
            inside = sorted(list_files(path).items())
            files |= {(shown / name).as_posix(): file.read() for name, file in inside}
        else:
            raise UsageError(f"--add {path}: there is no such file or folder.")
    return files


def _source() -> Contents:
    project = PACKAGE.parent
    paths = [path for path in PACKAGE.rglob("*") if path.suffix in _SOURCE_SUFFIXES]
    if (project / "scripts" / "fetch_svmlight.sh").exists():  # a checkout, not an installed wheel
        paths += [path for pattern in _PROJECT_FILES for path in project.glob(pattern)]
    files = sorted(filter(Path.is_file, paths))
    return {f"source/{path.relative_to(project).as_posix()}": path.read_bytes() for path in files}
