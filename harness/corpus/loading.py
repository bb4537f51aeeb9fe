"""Reads a corpus or a test set, gives each review its class, and notes what is left out."""

from collections import Counter, defaultdict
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
from harness.labels.classes import POLARITY, UNLABELLED
from harness.labels.selection import LabelSelection, classes_flag
from harness.labels.spelling import MISSING, spelling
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

_NO_LABEL = "no label"
_MOST_LABELS_NAMED = 10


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
            f"{name} has no labelled reviews. Put the files in a folder for each class, or give a "
            "table with a column of labels." + _class_file_advice(plan)
        )
    if corpus:
        if len(set(reviews.splits)) > 1:  # row numbers can repeat from one split to the next
            reviews.ids = [f"{split}:{name}" for split, name in zip(reviews.splits, reviews.ids)]
        reviews.splits = ["test"] * len(reviews)
    labels, left_out = _labels(reviews, plan)
    for reason, indices in left_out.items():
        count, places = reviews.listed(indices)
        notes.warn(f"Left out {count} ({reason}): {places}.")
    _note_missing_markers([reviews.labels[index] for index in left_out.get(_NO_LABEL, [])], notes)
    reviews = reviews.without({index for indices in left_out.values() for index in indices})
    if not reviews:
        warnings = [note.text for note in notes if note.is_warning]
        raise HarnessError(" ".join([f"There are no reviews in {name}.", *warnings]))
    if corpus is None:
        _refuse_rare_classes(name, reviews, labels, plan)
    _note_repeats(reviews, notes)
    return LoadedCorpus(reviews, np.array(labels, np.int8), plan, notes)


def refuse_absent_labels(options: ReadOptions, plans: list[ReadPlan]) -> None:
    """Raise if a flag names a label that none of these inputs has."""
    found = {label: None for plan in plans for label in [*plan.label_map, *plan.test_label_map]}
    if absent := sorted(LabelSelection.of(options).required_labels - found.keys()):
        raise UsageError(
            f"No review is labelled {abbreviate(absent)}. The labels are {abbreviate(found, 10)}."
        )


def _labels(reviews: RawReviews, plan: ReadPlan) -> tuple[list[int], dict[str, list[int]]]:
    """The class of each review that is kept, and the indices of the others by reason."""
    label_maps = dict.fromkeys(reviews.splits, plan.label_map)
    label_maps["test"] = dict.fromkeys(MISSING, UNLABELLED) | plan.test_label_map
    labels = [label_maps[split].get(label) for split, label in zip(reviews.splits, reviews.labels)]
    left_out = defaultdict(list)
    unwanted = [index for index, label in enumerate(labels) if label is None]
    reasons = _reasons([reviews.labels[index] for index in unwanted])
    for index in unwanted:
        left_out[reasons[reviews.labels[index]]].append(index)
    for index in reviews.without_text():
        if labels[index] not in (None, UNLABELLED):
            left_out["no text"].append(index)
            labels[index] = None
    return [label for label in labels if label is not None], left_out


def _reasons(labels: list[str]) -> dict[str, str]:
    """For each label that is left out, the reason that a note gives. Many labels share one note."""
    named = [label for label in dict.fromkeys(labels) if label not in MISSING]
    reasons = {label: f"labelled {label!r}" for label in named}
    if len(named) > _MOST_LABELS_NAMED:
        reasons = dict.fromkeys(named, f"labelled {abbreviate(map(repr, named))}")
    return reasons | dict.fromkeys(MISSING, _NO_LABEL)


def _note_missing_markers(labels: list[str], notes: Notes) -> None:
    """Say how to keep a label such as `NA`, if it has enough reviews to be a class."""
    for label, count in Counter(labels).items():
        if label and count >= limits.FEWEST_IN_A_CLASS:
            notes.warn(
                f"The label {label!r} is read as missing. If it is a class, name it and the other "
                "classes with --classes."
            )


def _class_file_advice(plan: ReadPlan) -> str:
    """How to read a few files that may each hold one class, such as joy.txt and anger.txt."""
    stems = [Path(part.path).stem for part in plan.parts if not part.table]
    if not 2 <= len(stems) <= limits.CLASSES or not all(map(str.isalpha, stems)):
        return ""
    flag = classes_flag([stem] for stem in stems)
    return f" If each file is a class, with one review a line, give {flag}"


def _refuse_rare_classes(name: str, reviews: RawReviews, labels: list[int], plan: ReadPlan) -> None:
    classes = plan.classes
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
        advice = "Correct or blank that label."
        large = np.flatnonzero(sizes >= limits.FEWEST_IN_A_CLASS).tolist()
        if len(large) > 1:
            flag = classes_flag(_labels_of_class(plan, index) for index in large)
            advice += f" Or keep only the larger classes, with {flag}"
        raise HarnessError(
            f"The label {rarest} has {plural(size, 'review')}{where}, and a class needs "
            f"{limits.FEWEST_IN_A_CLASS}. {advice}"
        )


def _labels_of_class(plan: ReadPlan, index: int) -> list[str]:
    """A class's name, and the other labels that count as it."""
    name = plan.classes.names[index]
    return [name, *(x for x, own in plan.label_map.items() if own == index and x != spelling(name))]


def _note_repeats(reviews: RawReviews, notes: Notes) -> None:
    """Note the reviews whose text repeats an earlier one of the same split."""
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
