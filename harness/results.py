"""A results folder: what training saves there, and all that a report may read."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from harness.errors import HarnessError
from harness.predictions import Prediction, row_digests, write_predictions
from harness.spreadsheets import to_csv
from harness.store import digest
from harness.workspace import read_json

FORMAT = 2
MAIN, CROSS_VALIDATION = "results", "results/cv"
REPLICATION, STATISTICS = "results/replicate", "results/stats"
CURVE, ABLATION, EVALUATION = "results/curve", "results/ablate", "results/evaluate"
BUNDLE = f"{MAIN}/bundle.zip"

_TRIAL_COLUMNS = "split settings features reviews right accuracy chosen problem"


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
    stale_because: str = ""
    commands: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # digests of its word list and the like
    table: dict[str, Any] | None = None  # its definition in experiments.toml
    row_digests: dict[str, str] | None = None  # of its predictions, by split
    files: list[str] = field(default_factory=list)  # those that it wrote
    fit_key: str = ""
    description: str = ""  # what it is, in a line
    caveat: str = ""  # why its scores cannot be taken at face value

    @property
    def has_results(self) -> bool:
        """Whether it has scores that may be shown."""
        return not (self.skipped or self.is_stale)

    @property
    def design(self) -> str:
        """A digest of all that its user can change under the same name."""
        return digest(json.dumps(self.table, sort_keys=True), sorted(self.inputs.values()))

    @property
    def why_stale(self) -> str:
        """The reason to give where it is stale."""
        return self.stale_because or "what it was trained on has changed"


@dataclass
class Results:
    """The contents of a results folder. `Freshness` says which of them still hold."""

    folder: str
    source: dict[str, Any] = field(default_factory=dict)  # the options that chose the data
    corpus: dict[str, Any] = field(default_factory=dict)  # notes, and digests and sizes by split
    stamps: dict[str, str] = field(default_factory=dict)  # the data's, when it was last read
    command: str = ""  # makes these results again
    records: dict[str, Record] = field(default_factory=dict)
    untrained: dict[str, Record] = field(default_factory=dict)  # sets that `features` wrote
    test_shown: dict[str, Any] = field(default_factory=dict)  # its digest, and the designs then
    details: dict[str, dict[str, Any]] = field(default_factory=dict)  # trials, weights, curves
    predictions: list[Prediction] = field(default_factory=list)
    has_withdrawn: bool = False  # something that an earlier report may show

    @classmethod
    def read(cls, root: Path, folder: str) -> "Results":
        """Read run.json alone. The results are empty where nothing has been run."""
        file = root / folder / "run.json"
        if not file.exists():
            return cls(folder)
        run = read_json(file)
        try:
            if run["format"] > FORMAT:
                raise HarnessError(f"{file} is from a newer harness. Upgrade to open it.")
            records = {name: Record(**record) for name, record in run["classifiers"].items()}
            untrained = {
                name: Record(**record) for name, record in run.get("untrained", {}).items()
            }
            data = run["source"], run["corpus"], run.get("stamps", {})
            return cls(folder, *data, run["command"], records, untrained, run.get("test_shown", {}))
        except (LookupError, TypeError, AttributeError) as error:
            raise HarnessError(f"{file} is not the harness's. Move it, and run again.") from error

    @property
    def scored(self) -> list[str]:
        """The classifiers whose scores may be shown."""
        return [name for name, record in self.records.items() if record.has_results]

    @property
    def is_evaluation(self) -> bool:
        """Whether these are the saved models' scores on another corpus."""
        return self.folder.startswith(f"{EVALUATION}/")

    @property
    def metric(self) -> str:
        """What settings and decisions were chosen for."""
        return self.source.get("metric") or "accuracy"

    @property
    def split_digests(self) -> dict[str, str]:
        """The digest of each split or fold that these results came from."""
        return {split: sizes["digest"] for split, sizes in self.corpus.get("splits", {}).items()}

    def mark_stale(self, names: Iterable[str], reason: str) -> None:
        """Withdraw these classifiers' results. Their models stay."""
        stale = {name for name in names if not self.records[name].is_stale}
        for name in stale:
            record = self.records[name]
            record.is_stale, record.stale_because, record.row_digests = True, reason, {}
        self._withdraw(stale)

    def remove(self, name: str) -> None:
        """Forget a classifier, or a set that was never trained."""
        self._withdraw({name} & self.records.keys())
        self.records.pop(name, None)
        self.untrained.pop(name, None)

    def note_test_shown(self) -> None:
        """Remember which classifiers there were when this test set was first scored."""
        test = self.split_digests.get("test")
        tested = {n: r.design for n, r in self.records.items() if "test" in (r.row_digests or ())}
        if tested and self.test_shown.get("digest") != test:
            self.test_shown = {"digest": test, "designs": tested}

    def withdraw_test(self) -> None:
        """Withdraw all that came from the test split."""
        self.note_test_shown()
        self.has_withdrawn = True
        if self.corpus["splits"].pop("test", None):
            self.corpus["has_test_changed"] = True
        self.predictions = [row for row in self.predictions if row.split != "test"]
        for record in self.records.values():
            record.key = ""  # so that it is scored again
            if record.row_digests:
                record.row_digests.pop("test", None)
        for details in self.details.values():
            details.pop("misled", None)
            details.get("misleading", {}).pop("test", None)

    def put(
        self, name: str, record: Record, details: dict[str, Any], rows: list[Prediction]
    ) -> None:
        """Add one classifier's results, in place of any that it had."""
        self._withdraw({name} & self.records.keys())
        record.row_digests = row_digests(rows).get(name, {})
        self.records[name], self.details[name] = record, details
        self.untrained.pop(name, None)
        self.predictions += rows

    def run_json(self) -> str:
        """The content of run.json."""
        run = {
            "format": FORMAT,
            "command": self.command,
            "source": self.source,
            "corpus": self.corpus,
            "stamps": self.stamps,
            "classifiers": {name: asdict(record) for name, record in self.records.items()},
            "untrained": {name: asdict(record) for name, record in self.untrained.items()},
            "test_shown": self.test_shown,
        }
        return json.dumps(run, indent=2) + "\n"

    def trials_csv(self) -> str:
        """The content of trials.csv."""
        columns = _TRIAL_COLUMNS.split() + ["macro_f1"] * (self.metric == "macro_f1")
        rows = [["classifier", *columns]]
        for name in self.records:
            for trial in self.details.get(name, {}).get("trials", []):
                flat = trial | {"settings": settings_text(trial["settings"])}
                rows.append([name, *(flat.get(column) for column in columns)])
        return to_csv(rows)

    def files(self) -> dict[str, str]:
        """The files that hold these results, by their names in the folder."""
        if self.folder == STATISTICS:
            return {"run.json": self.run_json()}
        order = {name: n for n, name in enumerate(self.records)}
        rows = sorted(self.predictions, key=lambda row: order[row.classifier])
        details = {name: self.details[name] for name in order if name in self.details}
        return {
            "run.json": self.run_json(),
            "details.json": json.dumps(details),
            "predictions.csv": write_predictions(rows),
            "trials.csv": self.trials_csv(),
        }

    def _withdraw(self, names: set[str]) -> None:
        if not names:
            return
        self.has_withdrawn = True
        self.predictions = [row for row in self.predictions if row.classifier not in names]
        for name in names:
            self.details.pop(name, None)


def ablated_name(classifier: str, part: str) -> str:
    """The name of a classifier that lacks one of its parts."""
    return f"{classifier}{',' if ':' in classifier else ':'}without={part}"


def whole_and_part(name: str) -> tuple[str, str]:
    """What `ablated_name` was given. For any other name, the part is empty."""
    whole, *part = re.split("[:,]without=", name, maxsplit=1)
    return whole, "".join(part)


def settings_text(settings: dict[str, str]) -> str:
    """Settings as users type them: `c=1,min_count=2`."""
    return ",".join(f"{name}={value}" for name, value in settings.items())
