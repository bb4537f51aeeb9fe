"""`bundle`: one zip to hand in, without SVMlight, the corpus or this machine's paths."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from harness.bookkeeping.freshness import Freshness
from harness.commands.handed_in import CONTENTS
from harness.commands.own_files import Contents, OwnFiles
from harness.commands.report import Current, current_results, short_paths, write_pages
from harness.errors import HarnessError
from harness.results.files import HISTORY, RUN, TRIALS, read_history, run_json, to_json, trials_csv
from harness.results.redaction import ShortPaths
from harness.results.remembered import remembered_options
from harness.results.schema import BUNDLE, file_stem
from harness.storage.hashing import PACKAGE
from harness.storage.workspace import Workspace
from harness.studies.holdout import Holdout
from harness.studies.overview import overview_files
from harness.studies.registry import saved_studies

_SOURCE_SUFFIXES = {".py", ".typed", ".sh", ".tsv", ".jinja", ".css"}
_PROJECT_FILES = ("pyproject.toml", "Makefile", "README.md", "scripts/*.sh", "docs/*")


def bundle(workspace: Workspace, added: Sequence[Path]) -> Path:
    """Rebuild the reports and write the zip, with the user's own files in it. Returns its path."""
    freshness = Freshness.of(workspace)
    current = current_results(workspace, freshness)
    paths = short_paths(workspace, [str(path) for path in added])
    own_files = OwnFiles(workspace, current, paths)
    added_files = own_files.added(added)
    write_pages(workspace, current, paths)
    records = _records(workspace, current, paths)
    groups = {
        "The report, with its tables and plots": _pages(workspace) | records,
        "One feature file, with its vocabulary": _feature_file(workspace, freshness, paths),
        "The files that the report's commands need": own_files.inputs(),
        "Added files": added_files,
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
    listing += "SVMlight is not included, since the harness fetches it. Nor is the corpus,\n"
    listing += "but the reports quote reviews that were classified wrongly, and a few others.\n"
    contents = {CONTENTS: listing.encode()}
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
    paths = [path for study in saved_studies(workspace) for path in study.page_files(workspace)]
    intact = filter(workspace.is_intact, sorted(paths + overview_files(workspace)))
    return {path: (workspace.root / path).read_bytes() for path in intact}


def _records(workspace: Workspace, current: Current, paths: ShortPaths) -> Contents:
    """Each study's settings and trials, and when the test was shown. They hold no review."""
    files = {}
    for study, results in current:
        shown = paths.results(results)
        files[f"{study.folder}/{RUN}"] = run_json(shown, study.command_line(shown))
        files[f"{study.folder}/{TRIALS}"] = trials_csv(shown)
    history, options = read_history(workspace.root), remembered_options(workspace)
    if history.showings and options and options.hide_test is not None:
        history.showings = {test: paths.showing(s) for test, s in history.showings.items()}
        files[HISTORY] = to_json(history)
    return {name: content.encode() for name, content in files.items()}


def _feature_file(workspace: Workspace, freshness: Freshness, paths: ShortPaths) -> Contents:
    results = freshness.models
    written = set(workspace.written("features")) - set(freshness.outdated_files(Holdout(), results))
    files = [Path(path).parts[1:] for path in written if path.endswith("/train.dat")]
    short_stems = {file_stem(name): file_stem(paths.name(name)) for name in results.records}
    for stem, *within in sorted(files, key=lambda parts: (parts[0] != "unigrams", parts)):
        names = ("/".join(within), "vocabulary.txt")
        if all(workspace.is_intact(f"features/{stem}/{name}") for name in names):
            folder, shown = workspace.root / "features" / stem, short_stems.get(stem, stem)
            return {f"features/{shown}/{name}": (folder / name).read_bytes() for name in names}
    return {}


def _source() -> Contents:
    project = PACKAGE.parent
    paths = [path for path in PACKAGE.rglob("*") if path.suffix in _SOURCE_SUFFIXES]
    if (project / "scripts" / "fetch_svmlight.sh").exists():  # a checkout, not an installed wheel
        paths += [path for pattern in _PROJECT_FILES for path in project.glob(pattern)]
    files = sorted(filter(Path.is_file, paths))
    return {f"source/{path.relative_to(project).as_posix()}": path.read_bytes() for path in files}
