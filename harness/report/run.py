"""Saved results, arranged for reporting."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from harness.arrays import Array
from harness.corpus.splits import SPLITS
from harness.errors import HarnessError
from harness.predictions import TIE, Prediction
from harness.results import MAIN, Results
from harness.workspace import read_json

POOLED = "all_folds"  # stands for the split where all folds are taken together


@dataclass(frozen=True)
class Answers:
    """One classifier's answers on the labelled reviews of one split."""

    ids: tuple[str, ...]
    labels: Array
    predicted: Array
    scores: Array

    @classmethod
    def of(cls, rows: list[Prediction]) -> "Answers":
        _, _, ids, labels, scores, predicted = zip(*rows)
        try:
            return cls(ids, np.array(labels), np.array(predicted), np.array(scores, float))
        except ValueError as error:
            raise HarnessError(f"predictions.csv is damaged: {error}. Run `train` again.") from None

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def is_right(self) -> Array:
        return np.asarray(self.labels == self.predicted)

    @property
    def right(self) -> int:
        return int(self.is_right.sum())

    def count(self, label: str, predicted: str) -> int:
        return int(((self.labels == label) & (self.predicted == predicted)).sum())

    @property
    def tied(self) -> int:
        return int((self.predicted == TIE).sum())


@dataclass(frozen=True)
class Run:
    results: Results
    path: Path
    notes: str = ""
    is_edited: bool = False  # predictions.csv is not as it was written

    @property
    def is_folded(self) -> bool:
        return self.results.folder != MAIN

    @cached_property
    def answers(self) -> dict[str, dict[str, Answers]]:
        """By split, then by classifier."""
        grouped: dict[str, dict[str, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
        scored = set(self.results.scored)
        for row in self.results.predictions:
            if row.label and row.classifier in scored:
                grouped[row.split][row.classifier].append(row)
                if self.is_folded:
                    grouped[POOLED][row.classifier].append(row)
        return {
            split: {name: Answers.of(rows) for name, rows in by_name.items()}
            for split, by_name in grouped.items()
        }

    @property
    def splits(self) -> list[str]:
        """Those that have accuracies."""
        return [split for split in (*SPLITS, POOLED) if split in self.answers]

    @property
    def held_out(self) -> list[str]:
        return [split for split in self.splits if split != "train"]

    @property
    def final_split(self) -> str | None:
        """The split that conclusions rest on."""
        return self.held_out[-1] if self.held_out else None

    @cached_property
    def reviews(self) -> tuple[str, dict[str, str]]:
        """The split whose errors are looked into, and its texts by id."""
        saved = read_json(self.path / "reviews.json")
        return saved["split"], saved["texts"]
