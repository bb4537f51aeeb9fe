"""Reads and writes the files of a results folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness.classifier_id import settings_text
from harness.errors import HarnessError
from harness.options import DataOptions
from harness.results import migrations
from harness.results.details import Details
from harness.results.predictions import write_predictions
from harness.results.schema import RESULTS, CorpusSummary, HiddenTestHistory, Record, Results
from harness.storage.spreadsheets import to_csv
from harness.storage.workspace import read_json

T = TypeVar("T")

RUN, DETAILS, REVIEWS = "run.json", "details.json", "reviews.json"
PREDICTIONS, TRIALS = "predictions.csv", "trials.csv"
HISTORY = f"{RESULTS}/shown.json"

_TRIAL_COLUMNS = ["features", "reviews", "right", "accuracy", "chosen", "problem"]


@dataclass(frozen=True)
class _RunFile:
    """The part of run.json that is read back."""

    options: DataOptions
    design: dict[str, int]
    corpus: CorpusSummary | None
    stamps: dict[str, str]
    classifiers: dict[str, Record]
    untrained: dict[str, Record]


def read_results(root: Path, folder: str) -> Results:
    """Read a folder's run.json, and none of its larger files. Without one, results are empty."""
    file = root / folder / RUN
    if not file.exists():
        return Results(folder)
    saved = read_json(file)
    try:
        if saved["format"] > migrations.FORMAT:
            raise HarnessError(f"{file} is from a newer harness. Upgrade to open it.")
        run = msgspec.convert(migrations.upgrade_run(saved, folder), _RunFile)
    except (LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise HarnessError(f"{file} is not the harness's. Move it, and run again.") from error
    return Results(
        folder, run.options, run.design, run.corpus, run.stamps, run.classifiers, run.untrained
    )


def read_details(root: Path, folder: str) -> dict[str, Details]:
    """Read a folder's details.json."""
    file, format = root / folder / DETAILS, read_json(root / folder / RUN)["format"]
    return from_json(migrations.upgrade_details(read_json(file), format), dict[str, Details], file)


def read_history(root: Path) -> HiddenTestHistory:
    """Read a workspace's record of when its test was shown."""
    file, main_run = root / HISTORY, root / RESULTS / RUN
    if file.exists():
        return from_json(read_json(file), HiddenTestHistory, file)
    older = migrations.hidden_test_history(read_json(main_run)) if main_run.exists() else {}
    return from_json(older, HiddenTestHistory, main_run)


def from_json(value: Any, kind: type[T], file: Path) -> T:
    """Convert the JSON value of one of the harness's files to a type."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise HarnessError(f"{file} is damaged ({error}). Delete it and run again.") from error


def to_json(value: object, indent: int | None = 2) -> str:
    """A dataclass as the content of a JSON file."""
    return json.dumps(msgspec.to_builtins(value), indent=indent) + "\n"


def run_json(results: Results, command: str) -> str:
    """The content of run.json. `command` reproduces the results."""
    run = _RunFile(
        results.options,
        results.design,
        results.corpus,
        results.stamps,
        results.records,
        results.untrained,
    )
    return to_json({"format": migrations.FORMAT, "command": command} | vars(run))


def trials_csv(results: Results) -> str:
    """The content of trials.csv."""
    has_switched = any(record.chose_macro_f1 for record in results.records.values())
    columns = _TRIAL_COLUMNS
    if results.metric == "macro_f1" or has_switched:
        columns = [*columns, "macro_f1"]
    rows = [["classifier", "split", "settings", *columns]]
    for name in results.records:
        for trial in results.details.get(name, Details()).trials:
            figures = [getattr(trial, column) for column in columns]
            rows.append([name, trial.split, settings_text(trial.settings), *figures])
    return to_csv(rows)


def score_files(results: Results) -> dict[str, str]:
    """The files that hold the classifiers' scores and details, by their names in the folder."""
    order = {name: number for number, name in enumerate(results.records)}
    rows = sorted(results.predictions, key=lambda row: order[row.classifier])
    details = {name: results.details[name] for name in order if name in results.details}
    return {
        DETAILS: to_json(details, indent=None),
        PREDICTIONS: write_predictions(rows),
        TRIALS: trials_csv(results),
    }
