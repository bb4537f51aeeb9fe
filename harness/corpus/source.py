"""From what the user asked for to a corpus: read, labelled and split."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from harness.archives import stamp
from harness.arrays import Array
from harness.corpus import splits
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Documents, Labelled
from harness.corpus.gathering import check_test, in_one_collection
from harness.corpus.labelled_reviews import LabelledReviews, read_labelled
from harness.corpus.shares import parse_shares
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.reading.labels import given_meanings
from harness.reading.names import SPLITS
from harness.reading.notes import Notes
from harness.reading.options import ReadOptions
from harness.reading.record import Reading
from harness.store import digest

_USUAL_SHARES = [80.0, 10.0, 10.0]
_SHARES_WITHOUT_TEST = [80.0, 10.0, 0.0]
_ALL_FOR_TRAINING = [100.0, 0.0, 0.0]


@dataclass(frozen=True)
class Source(ReadOptions):
    """The options that a workspace remembers. Their names are those of the command's flags."""

    corpus: str = "polarity"
    test: str | None = None
    split: str | None = None
    seed: int = 0
    metric: str | None = None
    hide_test: bool | None = None  # None where neither --hide-test nor --show-test was given


@dataclass(frozen=True)
class Dataset:
    """The reviews that a source names. They are read once, when they are first needed."""

    source: Source
    other: Source | None = None  # its `test`, read with its flags, takes the test split's place

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Quick digests of the options, the corpus and the test set, if those are still there."""
        source = self.source
        options, test = asdict(replace(source, corpus="", test=None)), (self.other or source).test
        stamps = {
            "options": digest(
                {name: value for name, value in options.items() if value is not None}
            ),
            "corpus": _stamp(source.corpus),
            "test": _stamp(test) if test else "",
        }
        if self.other and source.test:  # which changes the shares of the other splits
            stamps["has_test"] = "yes"
        return {name: value for name, value in stamps.items() if value is not None}

    @cached_property
    def split(self) -> Corpus:
        """The reviews in training, validation and test splits."""
        source, read, notes = self.source, self._read, Notes(self._read.notes)
        parts = self._own_parts(notes)
        readings = [read.reading]
        if self.other and self.other.test:
            return self._beside_other(parts, self.other.test, self.other)
        if source.test:
            if own := parts["test"]:
                notes.warn(f"Left out the corpus's own {plural(len(own), 'test review')}.")
            test = read_labelled(source.test, source, read.reading)
            notes += [note for note in test.notes if note not in notes]
            parts["test"] = _labelled(test)
            readings.append(test.reading)
        _refuse_absent_labels(source, readings)
        corpus = Corpus(in_one_collection(parts, notes), notes, read.reading)
        check_test(corpus)
        if source.hide_test and "test" in corpus.parts:
            notes.tell("The test split is hidden until --show-test.")
            shown = {split: part for split, part in parts.items() if split != "test"}
            if not any(shown.values()):
                raise UsageError("With --hide-test, no reviews are left. Give another --split.")
            return Corpus(in_one_collection(shown, Notes()), notes, read.reading)
        return corpus

    @cached_property
    def without_test(self) -> Corpus:
        """Training and validation. If there is no validation split, a fifth of training is it."""
        notes = Notes(self._read.notes)
        parts = self._own_parts(notes)
        training, validation = parts["train"], parts["validation"]
        if not training:
            raise UsageError("There are no training reviews. Give another --split.")
        if not validation:
            is_held = splits.cut(training, [4, 1], self.source.seed) == 1
            training, validation = training[~is_held], training[is_held]
            notes.tell("There is no validation split, so a fifth of training stands in for it.")
        if not validation:
            raise HarnessError("There are too few training reviews to hold any out.")
        parts = {"train": training, "validation": validation}
        return Corpus(in_one_collection(parts, notes), notes, self._read.reading)

    def pooled(self, reason: str, without_test: bool | None = None) -> Corpus:
        """All labelled reviews as one part, named `all`. A test set given apart stays apart.

        So does the corpus's own test split, by default if it is hidden.
        """
        read, notes = self._read, Notes(self._read.notes)
        if not self.source.test:
            _refuse_absent_labels(self.source, [read.reading])
        reviews = _pooled(read, notes, reason)
        if self.source.hide_test if without_test is None else without_test:
            test_rows = self._own_parts(Notes())["test"].documents.rows
            reviews = reviews[~np.isin(reviews.documents.rows, test_rows)]
            notes.tell("The test split stays out.")
        return Corpus(in_one_collection({"all": reviews}, notes), notes, read.reading)

    def _beside_other(self, parts: dict[str, Labelled], path: str, flags: Source) -> Corpus:
        other = read_labelled(path, flags, self._read.reading)
        notes, labelled = Notes(other.notes), _labelled(other)[other.codes != 0]
        if not labelled:
            raise HarnessError(f"{path} has no labels to score against. `predict` labels it.")
        if unlabelled := len(other.codes) - len(labelled):
            notes.warn(f"Left out {plural(unlabelled, 'unlabelled review')}.")
        _refuse_absent_labels(flags, [other.reading])
        parts = in_one_collection(parts | {"test": labelled}, notes)
        corpus = Corpus(parts, notes, self._read.reading)
        check_test(corpus)
        return corpus

    def _own_parts(self, notes: Notes) -> dict[str, Labelled]:
        """The corpus in splits, before any test set that is given apart."""
        source, read = self.source, self._read
        shares = parse_shares(source.split) if source.split else None
        if source.test and shares and shares[2]:
            raise UsageError("With --test, give the test split no share: --split 90/10/0.")
        if shares is None and len(set(read.reviews.splits)) > 1:
            return _own_splits(read, notes)
        if shares is None and source.test and read.reading.holds_vectors:
            shares = _ALL_FOR_TRAINING  # as svm_learn would take the file
        return _cut(_pooled(read, notes, "--split"), shares, source, notes)

    @cached_property
    def _read(self) -> LabelledReviews:
        self.stamps  # noqa: B018 (taken first, so that an edit during the run is noticed later)
        return read_labelled(self.source.corpus, self.source)


def _stamp(name: str) -> str | None:
    return CORPORA[name].digest if name in CORPORA else stamp(Path(name))


def _refuse_absent_labels(options: ReadOptions, readings: list[Reading]) -> None:
    found = {label: None for r in readings for label in [*r.meanings, *r.test_meanings]}
    if absent := given_meanings(options).keys() - found.keys():
        raise UsageError(
            f"No review is labelled {abbreviate(absent)}. The labels are {abbreviate(found, 10)}."
        )


def _labelled(read: LabelledReviews, ids: list[str] | None = None) -> Labelled:
    documents = Documents.of(read.reviews.texts, ids or read.reviews.ids)
    return Labelled(documents, read.codes, read.reading.classes)


def _own_splits(read: LabelledReviews, notes: Notes) -> dict[str, Labelled]:
    names = read.reviews.splits
    if "" in names and "train" in names:
        raise HarnessError(
            f"{read.reviews.place(names.index(''))} is in no split, though other reviews are. "
            "Move it into one, or pool all with --split."
        )
    notes.tell("The corpus's own splits are kept.")
    numbers = np.array([SPLITS.index(name or "train") for name in names])
    return _by_split(_labelled(read), numbers)


def _pooled(read: LabelledReviews, notes: Notes, reason: str) -> Labelled:
    """The labelled reviews of all of a corpus's own splits."""
    reviews, has_label = read.reviews, read.codes != 0
    if not has_label.all():
        notes.warn(f"Left out {plural(int((~has_label).sum()), 'unlabelled test review')}.")
    ids, named = reviews.ids, set(compress(reviews.splits, has_label.tolist()))
    if len(named) > 1:
        listed = abbreviate(split for split in SPLITS if split in named)
        notes.tell(f"The corpus's own splits ({listed}) are pooled for {reason}.")
        if len(set(compress(ids, has_label.tolist()))) < has_label.sum():
            ids = [f"{split}:{name}" for split, name in zip(reviews.splits, ids)]
    return _labelled(read, ids)[has_label]


def _cut(
    reviews: Labelled, shares: list[float] | None, source: Source, notes: Notes
) -> dict[str, Labelled]:
    numbers = splits.file_numbers(reviews.documents.ids)
    if shares is None:
        # cv000-899 are the usual corpus with its last tenth held back.
        is_held_back = numbers is not None and len(numbers) == 1800 and max(numbers)[0] == 899
        shares = _SHARES_WITHOUT_TEST if source.test or is_held_back else _USUAL_SHARES
    if max(shares) == sum(shares):
        return _by_split(reviews, np.full(len(reviews), np.argmax(shares)))
    how = "in the order of the cvNNN names" if numbers else f"at random with seed {source.seed}"
    notes.tell(f"Each class is split {how}.")
    return _by_split(reviews, splits.cut(reviews, shares, source.seed))


def _by_split(reviews: Labelled, numbers: Array) -> dict[str, Labelled]:
    return {split: reviews[numbers == number] for number, split in enumerate(SPLITS)}
