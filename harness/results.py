"""A results folder: what training saves there, and all that a report may read."""

import json
import logging
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from harness.errors import HarnessError, some
from harness.predictions import Prediction, read_predictions, write_predictions
from harness.spreadsheets import to_csv
from harness.store import digest
from harness.workspace import Workspace, read_json

FORMAT = 1
MAIN, CROSS_VALIDATION, REPLICATION = "results", "results/cv", "results/replicate"

log = logging.getLogger(__name__)


def file_stem(classifier: str) -> str:
    """A classifier's name as it appears in paths: `unigrams:c=1` is `unigrams+c=1`."""
    stem = classifier.replace(":", "+", 1)
    safe = re.sub(r"[^a-z0-9_.,=+-]", "_", stem)[:100]
    return stem if safe == stem else f"{safe}-{digest(classifier)[:8]}"


@dataclass
class Record:
    """One classifier's entry in run.json."""

    kind: str
    key: str  # a digest of its settings, its data and the code
    settings: dict[str, Any]
    features: int = 0
    judged_on: str = ""  # what its search was scored on, if it had one
    skipped: str = ""  # why
    is_stale: bool = False
    commands: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    fit_key: str = ""

    @property
    def has_results(self) -> bool:
        return not (self.skipped or self.is_stale)


@dataclass
class Results:
    folder: str
    source: dict[str, Any] = field(default_factory=dict)  # the options that chose the data
    corpus: dict[str, Any] = field(default_factory=dict)  # notes, and digests and sizes by split
    command: str = ""  # makes these results again
    records: dict[str, Record] = field(default_factory=dict)
    details: dict[str, dict[str, Any]] = field(default_factory=dict)  # trials, weights, curves
    predictions: list[Prediction] = field(default_factory=list)

    @classmethod
    def read(cls, root: Path, folder: str) -> "Results":
        """Without the predictions. Empty where nothing has been run."""
        file = root / folder / "run.json"
        if not file.exists():
            return cls(folder)
        run = read_json(file)
        try:
            if run["format"] > FORMAT:
                raise HarnessError(f"{file} is from a newer harness. Upgrade to open it.")
            records = {name: Record(**record) for name, record in run["classifiers"].items()}
            results = cls(folder, run["source"], run["corpus"], run["command"], records)
        except (LookupError, TypeError, AttributeError) as error:
            raise HarnessError(f"{file} is not the harness's. Move it, and run again.") from error
        if (details := root / folder / "details.json").exists():
            results.details = read_json(details)
        return results

    @classmethod
    def for_update(cls, workspace: Workspace, folder: str) -> "Results":
        results = cls.read(workspace.root, folder)
        if all(workspace.is_intact(f"{folder}/{n}") for n in ("predictions.csv", "details.json")):
            results.load_predictions(workspace.root)
        else:
            results.mark_stale(results.records)
        return results

    @property
    def scored(self) -> list[str]:
        return [name for name, record in self.records.items() if record.has_results]

    def load_predictions(self, root: Path) -> None:
        self.predictions = read_predictions((root / self.folder / "predictions.csv").read_bytes())

    def mark_stale(self, names: Iterable[str]) -> None:
        for name in (stale := set(names)):
            self.records[name].is_stale = True
            self.details.pop(name, None)
        self.predictions = [row for row in self.predictions if row.classifier not in stale]

    def put(
        self, name: str, record: Record, details: dict[str, Any], rows: list[Prediction]
    ) -> None:
        if name in self.records:
            self.mark_stale([name])
        self.records[name], self.details[name] = record, details
        self.predictions += rows

    def stage(self, workspace: Workspace) -> None:
        if stale := [name for name, record in self.records.items() if record.is_stale]:
            log.warning("Stale, and left out of the tables until run again: %s.", some(stale, 20))
        run = {
            "format": FORMAT,
            "command": self.command,
            "source": self.source,
            "corpus": self.corpus,
            "classifiers": {name: asdict(record) for name, record in self.records.items()},
        }
        order = {name: n for n, name in enumerate(self.records)}
        self.predictions.sort(key=lambda row: order[row.classifier])
        details = {name: self.details[name] for name in order if name in self.details}
        workspace.stage(f"{self.folder}/run.json", json.dumps(run, indent=2) + "\n")
        workspace.stage(f"{self.folder}/details.json", json.dumps(details))
        workspace.stage(f"{self.folder}/predictions.csv", write_predictions(self.predictions))
        workspace.stage(f"{self.folder}/trials.csv", to_csv(self._trial_rows()))

    def _trial_rows(self) -> list[list[object]]:
        columns = [
            "split",
            "settings",
            "features",
            "reviews",
            "right",
            "accuracy",
            "chosen",
            "problem",
        ]
        rows: list[list[object]] = [["classifier", *columns]]
        for name in self.records:
            for trial in self.details.get(name, {}).get("trials", []):
                flat = trial | {"settings": settings_text(trial["settings"])}
                rows.append([name, *(flat[column] for column in columns)])
        return rows


def settings_text(settings: dict[str, str]) -> str:
    return ",".join(f"{name}={value}" for name, value in settings.items())
