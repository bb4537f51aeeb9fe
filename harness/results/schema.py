"""The content of a results folder, as types."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from harness.corpus.corpus import Corpus, HoldsFor
from harness.options import SVMLIGHT, DataOptions
from harness.reading.plan import CorpusFormat
from harness.results.details import Details
from harness.results.predictions import Prediction, row_digests
from harness.storage.hashing import digest

RESULTS = "results"  # the folder that holds all results
MODELS = f"{RESULTS}/models"
OUTSIDE = "outside"  # the kind of a classifier that a file stands in for
BUNDLE = f"{RESULTS}/bundle.zip"


def file_stem(classifier: str) -> str:
    """A classifier's name as it appears in paths: `unigrams:c=1` is `unigrams+c=1`."""
    stem = classifier.replace(":", "+", 1)
    safe = re.sub(r"[^a-z0-9_.,=+-]", "_", stem)[:100]
    return stem if safe == stem else f"{safe}-{digest(classifier)[:8]}"


def model_file(classifier: str) -> str:
    """The path of a classifier's saved model in its workspace."""
    return f"{MODELS}/{file_stem(classifier)}.npz"


@dataclass(frozen=True)
class PartSummary:
    """The size of one split or fold."""

    class_sizes: list[int]
    unlabelled: int
    overlap: int | None  # its texts that are also in an earlier split; None if not checked


@dataclass
class CorpusSummary:
    """What run.json records of the reviews."""

    digest: str
    digests: dict[str, str]  # as `Corpus.digests` gives them
    parts: dict[str, PartSummary]
    notes: list[str]
    format: CorpusFormat
    holds_for: HoldsFor = HoldsFor.NEW_ROWS
    is_test_pending: bool = False  # there is a test set that these results were not scored on

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """Summarise a corpus."""
        parts = {
            name: PartSummary(part.class_sizes.tolist(), part.unlabelled, corpus.overlap.get(name))
            for name, part in corpus.parts.items()
        }
        return cls(
            corpus.digest,
            corpus.digests,
            parts,
            corpus.notes.texts,
            corpus.format,
            corpus.holds_for,
        )


@dataclass
class Record:
    """One classifier's entry in run.json."""

    kind: str  # its entry in the catalogue
    learner: str = ""  # such as svm, knn or lexicon
    solver: str = ""  # of an SVM; older results have none, and used SVMlight for their trials too
    key: str = ""  # a hash of its settings, its data and the code
    settings: dict[str, Any] = field(default_factory=dict)
    features: int = 0
    description: str = ""
    judged_on: str = ""  # what its search was scored on, if it had one
    chose_macro_f1: bool = False  # since accuracy did not beat the majority rate
    caveat: str = ""  # why its scores may be too optimistic
    skipped: str = ""  # the reason, if it was not trained
    stale_because: str = ""  # the reason, if its results are withdrawn
    commands: list[str] = field(default_factory=list)  # SVMlight's
    versions: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # hashes of its word lists and code
    data_files: list[str] = field(default_factory=list)  # the inputs that its functions opened
    table: dict[str, Any] | None = None  # its definition in experiments.toml
    row_digests: dict[str, str] | None = None  # hashes of its predictions, by split
    files: list[str] = field(default_factory=list)  # the files that it wrote
    files_asked_for: bool = False  # by `features`, so they are written whatever the solver or size
    files_withheld: bool = False  # of its many problems, only the first has feature files
    fit_key: str = ""  # its trained model's key in the cache

    @property
    def is_stale(self) -> bool:
        """Whether something that it was made from has changed."""
        return bool(self.stale_because)

    @property
    def is_outside(self) -> bool:
        """Whether its answers came from a file, and not from a model of this workspace."""
        return self.kind == OUTSIDE

    @property
    def has_results(self) -> bool:
        """Whether it has scores that may be shown."""
        return not (self.skipped or self.is_stale)

    @property
    def definition_digest(self) -> str:
        """A hash of all that its user can change without renaming it."""
        return digest(json.dumps(self.table, sort_keys=True), sorted(self.inputs.values()))


@dataclass(frozen=True)
class Showing:
    """The classifiers that a workspace had when a test set was first shown."""

    definitions: dict[str, str]  # `Record.definition_digest`, for the classifiers of any study
    trained: list[str]  # those that had a saved model
    study: str = ""  # the command of the study that showed it


@dataclass
class HiddenTestHistory:
    """The content of shown.json."""

    current: str = ""  # the hash of the workspace's test set
    showings: dict[str, Showing] = field(default_factory=dict)  # by test set's hash


@dataclass
class Results:
    """The content of one results folder. `Freshness` withdraws what is stale."""

    folder: str
    options: DataOptions = field(default_factory=DataOptions)  # with paths from the workspace
    design: dict[str, int] = field(default_factory=dict)  # the study's own options
    corpus: CorpusSummary | None = None  # None before the first run, or once it has changed
    stamps: dict[str, str] = field(default_factory=dict)  # of the data, when it was last read
    records: dict[str, Record] = field(default_factory=dict)
    untrained: dict[str, Record] = field(default_factory=dict)  # sets that `features` wrote
    details: dict[str, Details] = field(default_factory=dict)
    predictions: list[Prediction] = field(default_factory=list)
    showing: Showing | None = None  # of the workspace's test set
    has_withdrawn: bool = False  # something is gone that an earlier report may show

    @property
    def scored(self) -> list[str]:
        """The classifiers whose scores may be shown."""
        return [name for name, record in self.records.items() if record.has_results]

    @property
    def trained(self) -> list[str]:
        """Those of `scored` that were trained here."""
        return [name for name in self.scored if not self.records[name].is_outside]

    @property
    def metric(self) -> str:
        """What searches and thresholds maximised."""
        return self.options.metric or "accuracy"

    @property
    def solver(self) -> str:
        """What trained the SVMs."""
        return self.options.solver or SVMLIGHT

    @property
    def digests(self) -> dict[str, str]:
        """The hashes of the reviews that these results came from."""
        return self.corpus.digests if self.corpus else {}

    def has_asked_for_files(self, name: str) -> bool:
        """Whether `features` was run for a classifier, since its last training or before it."""
        return name in self.untrained or (
            name in self.records and self.records[name].files_asked_for
        )

    def put(self, name: str, record: Record, details: Details, rows: list[Prediction]) -> None:
        """Add one classifier's results, in place of any that it had."""
        self._withdraw({name} & self.records.keys())
        record.row_digests = row_digests(rows).get(name, {})
        self.records[name], self.details[name] = record, details
        self.untrained.pop(name, None)
        self.predictions += rows

    def remove(self, name: str) -> None:
        """Forget a classifier, or a set that was never trained."""
        self._withdraw({name} & self.records.keys())
        self.records.pop(name, None)
        self.untrained.pop(name, None)

    def mark_stale(self, names: Iterable[str], reason: str) -> None:
        """Withdraw these classifiers' results. Their saved models stay."""
        stale = {name for name in names if not self.records[name].is_stale}
        for name in stale:
            self.records[name].stale_because, self.records[name].row_digests = reason, {}
        self._withdraw(stale)

    def withdraw_test(self) -> None:
        """Withdraw all that came from the test split."""
        self.has_withdrawn = True
        if self.corpus:
            self.corpus.parts.pop("test", None)
            self.corpus.digests.pop("test", None)
        self.predictions = [row for row in self.predictions if row.split != "test"]
        for record in self.records.values():
            record.key = ""  # so that it is scored again
            if record.row_digests:
                record.row_digests.pop("test", None)
        for details in self.details.values():
            details.forget_split("test")

    def _withdraw(self, names: set[str]) -> None:
        if not names:
            return
        self.has_withdrawn = True
        self.predictions = [row for row in self.predictions if row.classifier not in names]
        for name in names:
            self.details.pop(name, None)


@dataclass(frozen=True)
class QuotedReviews:
    """The content of reviews.json: the texts of the split whose errors the report analyses."""

    split: str
    texts: dict[str, str]  # by id
    is_english: bool = True
