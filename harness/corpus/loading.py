"""Reads a corpus or a test set, and gives each review its class. What is left out is named."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from harness import limits
from harness.arrays import Array
from harness.corpus.reviews import Reviews
from harness.downloads.fetch import fetch
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.labels.classes import POLARITY, UNLABELLED, Classes
from harness.labels.resolver import given_labels
from harness.options import ReadOptions
from harness.reading.detection.names import SPLITS
from harness.reading.inputs import Input
from harness.reading.notes import Notes
from harness.reading.plan import CorpusFormat, ReadPlan
from harness.reading.planner import plan_corpus
from harness.reading.reader import RawReviews, read
from harness.storage.archives import in_memory, list_files
from harness.text.documents import Collection, Documents
from harness.text.vectors import Vectors


@dataclass(frozen=True)
class LoadedCorpus:
    """One input's reviews as they were read, with their labels resolved."""

    raw: RawReviews
    labels: Array  # class indices, or UNLABELLED
    plan: ReadPlan
    notes: Notes

    def reviews(self, ids: list[str] | None = None) -> Reviews:
        """All of the reviews, optionally with other ids."""
        kind = Vectors if self.plan.format.holds_vectors else Collection
        documents = Documents.of(self.raw.texts, ids or self.raw.ids, kind=kind)
        metadata = {name: np.array(values, object) for name, values in self.raw.metadata.items()}
        return Reviews(documents, self.labels, self.plan.classes, metadata)

    def pooled(self, notes: Notes, purpose: str) -> Reviews:
        """The labelled reviews of all of the input's own splits together."""
        raw, has_label = self.raw, self.labels != UNLABELLED
        if not has_label.all():
            notes.warn(f"Left out {plural(int((~has_label).sum()), 'unlabelled test review')}.")
        ids, named = raw.ids, set(compress(raw.splits, has_label.tolist()))
        if len(named) > 1:
            listed = abbreviate(split for split in SPLITS if split in named)
            notes.tell(f"The corpus's own splits ({listed}) are pooled for {purpose}.")
            if len(set(compress(ids, has_label.tolist()))) < has_label.sum():
                ids = [f"{split}:{name}" for split, name in zip(raw.splits, ids)]
        return self.reviews(ids)[has_label]

    def split_numbers(self) -> Array:
        """For each review, the index in `SPLITS` of the split that the input puts it in."""
        names = self.raw.splits
        if "" in names and "train" in names:
            raise HarnessError(
                f"{self.raw.place(names.index(''))} is in no split, though other reviews are. "
                "Move it into one, or pool all with --split."
            )
        return np.array([SPLITS.index(name or "train") for name in names])


def load_corpus(
    name: str, options: ReadOptions, corpus: CorpusFormat | None = None
) -> LoadedCorpus:
    """Read a corpus by its path or its name. If `corpus` is given, read a test set for that."""
    if name in CORPORA:
        source = Input(name, {path: in_memory(data) for path, data in fetch(CORPORA[name]).items()})
    else:
        source = Input(name, list_files(Path(name)))
    plan = plan_corpus(source, options, corpus)
    notes = plan.notes()
    reviews = read(source, plan, notes)
    if reviews and not plan.label_map:
        raise HarnessError(
            f"{name} has no labelled reviews. Put files in folders named pos and neg, "
            "or give a table with a column of labels."
        )
    if corpus:
        if len(set(reviews.splits)) > 1:  # whose rows may have the same numbers
            reviews.ids = [f"{split}:{name}" for split, name in zip(reviews.splits, reviews.ids)]
        reviews.splits = ["test"] * len(reviews)
    labels, left_out = _labels(reviews, plan)
    for reason, indices in left_out.items():
        count, places = reviews.listed(indices)
        notes.warn(f"Left out {count} ({reason}): {places}.")
    reviews = reviews.without({index for indices in left_out.values() for index in indices})
    if not reviews:
        warnings = [note.text for note in notes if note.is_warning]
        raise HarnessError(" ".join([f"There are no reviews in {name}.", *warnings]))
    if corpus is None:
        _refuse_rare_classes(name, reviews, labels, plan.classes)
    _note_repeats(reviews, notes)
    return LoadedCorpus(reviews, np.array(labels, np.int8), plan, notes)


def refuse_absent_labels(options: ReadOptions, plans: list[ReadPlan]) -> None:
    """Raise if `--positive` or `--negative` names a label that none of these inputs has."""
    found = {label: None for plan in plans for label in [*plan.label_map, *plan.test_label_map]}
    if absent := given_labels(options).keys() - found.keys():
        raise UsageError(
            f"No review is labelled {abbreviate(absent)}. The labels are {abbreviate(found, 10)}."
        )


def _labels(reviews: RawReviews, plan: ReadPlan) -> tuple[list[int], dict[str, list[int]]]:
    """The class of each review that is kept, and the others' indices by the reason."""
    label_maps = dict.fromkeys(reviews.splits, plan.label_map)
    label_maps["test"] = plan.test_label_map | {"": UNLABELLED}
    labels = [label_maps[split].get(label) for split, label in zip(reviews.splits, reviews.labels)]
    left_out = defaultdict(list)
    for index in (index for index, label in enumerate(labels) if label is None):
        label = reviews.labels[index]
        left_out[f"labelled {label!r}" if label else "no label"].append(index)
    for index in reviews.without_text():
        if labels[index] not in (None, UNLABELLED):
            left_out["no text"].append(index)
            labels[index] = None
    return [label for label in labels if label is not None], left_out


def _refuse_rare_classes(
    name: str, reviews: RawReviews, labels: list[int], classes: Classes
) -> None:
    sizes = classes.sizes(np.array(labels))
    size, rarest = int(sizes.min()), classes.in_words[sizes.argmin()]
    if classes == POLARITY and not size:
        raise HarnessError(f"There are no {rarest} reviews in {name}; both classes are needed.")
    if classes != POLARITY and size < limits.FEWEST_IN_A_CLASS:
        where = (
            f", first in {reviews.place(labels.index(int(sizes.argmin())))}"
            if size
            else " with a text"
        )
        raise HarnessError(
            f"The label {rarest} has {plural(size, 'review')}{where}, and a class needs "
            f"{limits.FEWEST_IN_A_CLASS}. Correct or blank that label, or pick two classes with "
            "--positive and --negative."
        )


def _note_repeats(reviews: RawReviews, notes: Notes) -> None:
    """Name the reviews that copy another of their split, as a stray copy of a file does."""
    hashes = np.fromiter(map(hash, reviews.texts), np.int64, len(reviews))
    ordered = np.sort(hashes)
    suspects = np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))
    seen, repeats = set(), []
    for index in suspects.tolist():
        key = reviews.texts[index], reviews.splits[index]
        if key in seen:
            repeats.append(index)
        seen.add(key)
    if repeats:
        count, places = reviews.listed(repeats)
        notes.warn(f"Kept {count} whose text is that of an earlier one: {places}.")
