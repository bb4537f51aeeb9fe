"""In an unzipped bundle: keeps what was handed in, and says whether a run reproduces it."""

import csv
import io
import logging
import os
from pathlib import Path

from harness.errors import HarnessError, abbreviate, plural
from harness.report.tables.table import Tables
from harness.results.files import PREDICTIONS, RUN
from harness.results.schema import RESULTS
from harness.storage.workspace import MANIFEST, Workspace, read_json

CONTENTS = "CONTENTS.txt"  # a bundle's list of its files
_FOLDER = "handed-in"
# The table that has each study's figures, with the columns that tell its rows apart.
_KEYS = {
    "accuracy": ("classifier",),
    "curve": ("classifier", "training_reviews"),
    "ablation": ("classifier", "left_out"),
}

log = logging.getLogger(__name__)


def refuse_without_models(workspace: Workspace) -> None:
    """Raise in an unzipped bundle, which has no models and no predictions."""
    if runs := [path for path in _bundled_results(workspace.root) if path.name == RUN]:
        command = read_json(workspace.root / runs[0]).get("command", "")
        raise HarnessError(
            "This folder is an unzipped bundle. It has the reports, but not the models and the "
            f"predictions behind them. Open {runs[0].with_name('report.html')} to read one. To "
            f"train the models and check the figures, run: {command}"
        )


def set_aside(workspace: Workspace) -> None:
    """Move an unzipped bundle's results out of the way of a run."""
    paths = _bundled_results(workspace.root)
    if paths and (workspace.root / _FOLDER).exists():
        raise HarnessError(f"This bundle's results cannot be kept in {_FOLDER}/, which exists.")
    for path in paths:
        os.renames(workspace.root / path, workspace.root / _FOLDER / path)
    if paths:
        log.info("This is an unzipped bundle. What was handed in is now in %s/.", _FOLDER)


def compare(workspace: Workspace, folder: str, tables: Tables) -> None:
    """Say whether a study's figures are those that were handed in for it, if any were."""
    root, handed_in = workspace.root, Path(_FOLDER, folder)
    for name in _KEYS.keys() & tables.keys():
        path = handed_in / "tables" / f"{name}.csv"
        if not (root / path).is_file():
            continue
        theirs = _rows((root / path).read_text("utf-8-sig", "replace"), _KEYS[name])
        ours = _rows(tables[name].to_csv(), _KEYS[name])
        if differences := _differences(theirs, ours):
            log.warning("This run does NOT reproduce %s: %s.", path, abbreviate(differences))
            if _corpus_digest(root / handed_in) != _corpus_digest(root / folder):
                log.warning("The reviews, or their splits, are not those of the bundle's report.")
        elif both := theirs.keys() & ours.keys():
            log.warning(
                "This run reproduces the figures in %s of %s.", plural(len(both), "row"), path
            )
        if missing := [key for key in theirs if key not in ours]:
            log.warning("Handed in, but not run here: %s.", abbreviate(missing))


def _bundled_results(root: Path) -> list[Path]:
    """The files in results/ and features/ that came out of a bundle, and not from a run here."""
    if not (root / CONTENTS).is_file() or (root / RESULTS / MANIFEST).exists():
        return []
    if any((root / RESULTS).rglob(PREDICTIONS)):
        return []
    lines = (root / CONTENTS).read_text("utf-8", "replace").splitlines()
    listed = {Path(line.strip()) for line in lines}
    found = (path for top in (RESULTS, "features") for path in sorted((root / top).rglob("*")))
    paths = [path.relative_to(root) for path in found if path.is_file()]
    return sorted(listed.intersection(paths), key=lambda path: (len(path.parts), path))


def _rows(text: str, key: tuple[str, ...]) -> dict[str, dict[str, str]]:
    rows = csv.DictReader(io.StringIO(text))
    return {" ".join(row.get(name) or "" for name in key): row for row in rows}


def _differences(theirs: dict[str, dict[str, str]], ours: dict[str, dict[str, str]]) -> list[str]:
    return [
        f"{key}, {column}: {cell} handed in and {ours[key].get(column) or 'nothing'} here"
        for key, row in theirs.items()
        if key in ours
        for column, cell in row.items()
        if column and not column.endswith(("_low", "_high"))
        if _is_number(cell) and float(cell) != float(ours[key].get(column) or "nan")
    ]


def _is_number(cell: str | None) -> bool:
    return bool(cell) and str(cell).lstrip("-").replace(".", "", 1).isdecimal()


def _corpus_digest(folder: Path) -> object:
    run = read_json(folder / RUN) if (folder / RUN).exists() else {}
    return (run.get("corpus") or {}).get("digest")
