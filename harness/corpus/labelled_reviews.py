"""Reads a corpus or a test set, and gives each review its class. What is left out is named."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import limits
from harness.archives import in_memory, list_files
from harness.arrays import Array
from harness.classes import POLARITY, Classes
from harness.downloads.fetch import fetch
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError, plural
from harness.reading.inputs import Input
from harness.reading.notes import Notes
from harness.reading.options import ReadOptions
from harness.reading.reader import Reviews, read
from harness.reading.record import Reading
from harness.reading.understanding import understand_corpus


@dataclass(frozen=True)
class LabelledReviews:
    """Reviews with their classes, and how they were read."""

    reviews: Reviews
    codes: Array  # of their classes, or 0 where unknown
    reading: Reading
    notes: Notes


def read_labelled(
    name: str, options: ReadOptions, corpus: Reading | None = None
) -> LabelledReviews:
    """Read a corpus, by its path or its name, or a test set for a corpus that has been read."""
    if name in CORPORA:
        source = Input(name, {path: in_memory(data) for path, data in fetch(CORPORA[name]).items()})
    else:
        source = Input(name, list_files(Path(name)))
    reading = understand_corpus(source, options, corpus)
    notes = reading.notes()
    reviews = read(source, reading, notes)
    if reviews and not reading.meanings:
        raise HarnessError(
            f"{name} has no labelled reviews. Put files in folders named pos and neg, "
            "or give a table with a column of labels."
        )
    if corpus:
        if len(set(reviews.splits)) > 1:  # whose rows may have the same numbers
            reviews.ids = [f"{split}:{name}" for split, name in zip(reviews.splits, reviews.ids)]
        reviews.splits = ["test"] * len(reviews)
    codes, left_out = _codes(reviews, reading)
    for reason, indices in left_out.items():
        count, places = reviews.listed(indices)
        notes.warn(f"Left out {count} ({reason}): {places}.")
    reviews = reviews.without({index for indices in left_out.values() for index in indices})
    if not reviews:
        warnings = [note.text for note in notes if note.is_warning]
        raise HarnessError(" ".join([f"There are no reviews in {name}.", *warnings]))
    if corpus is None:
        _refuse_rare_classes(name, reviews, codes, reading.classes)
    _note_repeats(reviews, notes)
    return LabelledReviews(reviews, np.array(codes, np.int8), reading, notes)


def _codes(reviews: Reviews, reading: Reading) -> tuple[list[int], dict[str, list[int]]]:
    """The class of each review that is kept, and the others' indices by the reason."""
    meanings = dict.fromkeys(reviews.splits, reading.meanings)
    meanings["test"] = reading.test_meanings | {"": 0}
    sides = [meanings[split].get(label) for split, label in zip(reviews.splits, reviews.labels)]
    left_out = defaultdict(list)
    for index in (index for index, side in enumerate(sides) if side is None):
        label = reviews.labels[index]
        left_out[f"labelled {label!r}" if label else "no label"].append(index)
    for index in reviews.without_text():
        if sides[index]:
            left_out["no text"].append(index)
            sides[index] = None
    return [side for side in sides if side is not None], left_out


def _refuse_rare_classes(name: str, reviews: Reviews, codes: list[int], classes: Classes) -> None:
    sizes = classes.sizes(np.array(codes))
    size, rarest = int(sizes.min()), classes.in_words[sizes.argmin()]
    if classes == POLARITY and not size:
        raise HarnessError(f"There are no {rarest} reviews in {name}; both classes are needed.")
    if classes != POLARITY and size < limits.FEWEST_IN_A_CLASS:
        code = classes.codes[sizes.argmin()]
        where = f", first in {reviews.place(codes.index(code))}" if size else " with a text"
        raise HarnessError(
            f"The label {rarest} has {plural(size, 'review')}{where}, and a class needs "
            f"{limits.FEWEST_IN_A_CLASS}. Mend or blank that label, or pick two classes with "
            "--positive and --negative."
        )


def _note_repeats(reviews: Reviews, notes: Notes) -> None:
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
