"""From what the user asked for to a corpus: read, labelled and split."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from harness.archives import stamp
from harness.arrays import Array, offsets
from harness.corpus import splits
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Documents, Labelled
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

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Quick digests of the options, the corpus and the test set, if those are still there."""
        source = self.source
        options = asdict(replace(source, corpus="", test=None))
        stamps = {
            "options": digest(
                {name: value for name, value in options.items() if value is not None}
            ),
            "corpus": _stamp(source.corpus),
            "test": _stamp(source.test) if source.test else "",
        }
        return {name: value for name, value in stamps.items() if value is not None}

    @cached_property
    def split(self) -> Corpus:
        """The reviews in training, validation and test splits."""
        source, read, notes = self.source, self._read, Notes(self._read.notes)
        parts = self._own_parts(notes)
        readings = [read.reading]
        if source.test:
            if own := parts["test"]:
                notes.warn(f"Left out the corpus's own {plural(len(own), 'test review')}.")
            test = read_labelled(source.test, source, read.reading)
            notes += [note for note in test.notes if note not in notes]
            parts["test"] = _labelled(test)
            readings.append(test.reading)
        _refuse_absent_labels(source, readings)
        corpus = Corpus(_in_one_collection(parts, notes), notes, read.reading)
        _check_test(corpus)
        if source.hide_test and "test" in corpus.parts:
            notes.tell("The test split is hidden until --show-test.")
            shown = {split: part for split, part in parts.items() if split != "test"}
            if not any(shown.values()):
                raise UsageError("With --hide-test, no reviews are left. Give another --split.")
            return Corpus(_in_one_collection(shown, Notes()), notes, read.reading)
        return corpus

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
            notes.tell("The test split is hidden, and so stays out.")
        return Corpus(_in_one_collection({"all": reviews}, notes), notes, read.reading)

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


def _check_test(corpus: Corpus) -> None:
    """Stop where the test set is mostly known to the models, and state what else may mislead."""
    for split, earlier in (("validation", "training"), ("test", "training or validation")):
        repeats = corpus.repeats.get(split)
        if not repeats:
            continue
        size = len(corpus.parts[split])
        overlap = f"The texts of {repeats:,} of the {size:,} {split} reviews are also in {earlier}"
        if split == "test" and 2 * repeats > size:
            raise HarnessError(
                f"{overlap}, so a score on them would flatter. Test on other reviews. "
                "To label these all the same, use `predict`."
            )
        corpus.notes.warn(f"{overlap}.")
    test = corpus.parts.get("test")
    if test and np.count_nonzero(test.class_sizes) == 1:
        only = test.classes.in_words[test.class_sizes.argmax()]
        corpus.notes.warn(
            f"All labelled test reviews are {only}, so their accuracy is that of one class only. "
            "If the label stands for 'unknown', blank it."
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


def _in_one_collection(parts: dict[str, Labelled], notes: Notes) -> dict[str, Labelled]:
    """The parts that are not empty, with unique ids, and with their texts analysed together."""
    parts = {split: part for split, part in parts.items() if part}
    ids: list[str] = []
    texts: list[str] = []
    for part in parts.values():
        ids += _unique_ids(part.documents.ids, notes)
        texts += part.documents.texts
    whole = Documents.of(texts, ids)
    bounds = offsets([len(part) for part in parts.values()]).tolist()
    return {
        split: replace(part, documents=whole[start:end])
        for (split, part), (start, end) in zip(parts.items(), pairwise(bounds))
    }


def _unique_ids(ids: list[str], notes: Notes) -> list[str]:
    """Ids that each name one review, on one line of a feature file."""
    if len(set(ids)) == len(ids) and " ".join(ids).replace("\0", " ").split() == ids:
        return ids
    used: Counter[str] = Counter()
    unique, renamed = [], []
    for given in ids:
        name = stem = " ".join(given.replace("\0", " ").split())
        while used[name] or not name:
            used[stem] += 1
            name = f"{stem}~{used[stem]}"
        used[name] += 1
        if name != stem:
            renamed.append(name)
        unique.append(name)
    if renamed:
        count = plural(len(renamed), "blank or repeated id")
        notes.warn(f"Numbered {count}: {abbreviate(renamed, 3)}.")
    return unique
