"""From the data options to a corpus: read, labelled and split, without a test that is hidden."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from harness.arrays import Array
from harness.corpus import splits
from harness.corpus.corpus import Corpus
from harness.corpus.duplicates.groups import find_copies
from harness.corpus.gathering import in_one_collection
from harness.corpus.loading import LoadedCorpus, load_corpus, refuse_absent_labels
from harness.corpus.reviews import Reviews
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError, UsageError, plural
from harness.options import DataOptions, RunOptions, parse_shares
from harness.reading.detection.names import SPLITS
from harness.reading.notes import Notes
from harness.reading.plan import CorpusFormat
from harness.storage.archives import stamp
from harness.storage.hashing import digest

_USUAL_SHARES = [80.0, 10.0, 10.0]
_SHARES_WITHOUT_TEST = [80.0, 10.0, 0.0]
_ALL_FOR_TRAINING = [100.0, 0.0, 0.0]


@dataclass(frozen=True)
class Dataset:
    """The reviews that some options name. They are read once, when they are first needed.

    Studies get their reviews only from here, so this class alone decides what a hidden test hides.
    """

    options: DataOptions
    run: RunOptions | None = None  # of the run that will need the reviews' tokens, if any

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Quick hashes of the options, the corpus and the test set. A missing file has none."""
        options = asdict(replace(self.options, corpus="", test=None))
        stamps = {
            "options": digest({name: x for name, x in options.items() if x is not None}),
            "corpus": corpus_stamp(self.options.corpus),
            "test": corpus_stamp(self.options.test) if self.options.test else "",
        }
        return {name: value for name, value in stamps.items() if value is not None}

    @property
    def hidden_test_stamps(self) -> dict[str, str]:
        """The stamps that decide which reviews `without_hidden` leaves out."""
        if not self.options.hide_test:
            return {}
        return {f"hidden {name}": value for name, value in self.stamps.items()}

    @property
    def is_available(self) -> bool:
        """Whether the corpus's files still exist."""
        return "corpus" in self.stamps

    @property
    def format(self) -> CorpusFormat:
        """How the corpus is read."""
        return self._loaded.plan.format

    @cached_property
    def split(self) -> Corpus:
        """The training, validation and test splits. A hidden test is left out."""
        corpus = self._all_splits
        documents = corpus.training.documents
        if self.run and documents.is_large and not self.options.hide_test:
            corpus.find_copies_beside(partial(documents.collection.prepare, self.run.jobs))
        corpus.check_held_out()
        corpus.note_conflicting_copies()
        if not (self.options.hide_test and "test" in corpus.parts):
            return corpus
        corpus.notes.tell("The test split is hidden until --show-test.")
        if len(corpus.parts) == 1:
            raise UsageError("With --hide-test, no reviews are left. Give another --split.")
        shown = {name: part for name, part in corpus.parts.items() if name != "test"}
        hidden_ids = frozenset(corpus.parts["test"].documents.ids)
        return replace(corpus, parts=in_one_collection(shown, Notes()), hidden_ids=hidden_ids)

    @property
    def test(self) -> Reviews | None:
        """The test split, even if it is hidden. It is for bookkeeping, and not for studies."""
        return self._all_splits.parts.get("test")

    @property
    def seen_by_models(self) -> list[Reviews]:
        """The training and validation splits."""
        parts, _ = self._own_splits
        return [parts["train"], parts["validation"]]

    @cached_property
    def without_test(self) -> Corpus:
        """Training and validation. If there is no validation split, a fifth of training is it."""
        training, validation = self.seen_by_models
        notes = Notes(self._own_splits[1])
        if not training:
            raise UsageError("There are no training reviews. Give another --split.")
        if not validation:
            training = replace(training, copies=training.copy_groups)
            is_held = splits.cut(training, [4, 1], self.options.seed) == 1
            training, validation = training[~is_held], training[is_held]
            notes.tell("There is no validation split, so a fifth of training stands in for it.")
        if not validation:
            raise HarnessError("There are too few training reviews to hold any out.")
        return self._corpus({"train": training, "validation": validation}, notes)

    def pooled(self, purpose: str, without_test: bool = False) -> Corpus:
        """All labelled reviews as one part, named `all`. A hidden test, or `--test`, stays out."""
        notes = Notes(self._loaded.notes)
        if not self.options.test:
            refuse_absent_labels(self.options, [self._loaded.plan])
        reviews = self._with_dates(self._loaded.pooled(notes, purpose))
        if without_test or self.options.hide_test:
            test_rows = self._own_splits[0]["test"].documents.rows
            reviews = reviews[~np.isin(reviews.documents.rows, test_rows)]
            notes.tell("The test split stays out.")
        return self._corpus({"all": reviews}, notes)

    def without_hidden(self, other: Reviews, name: str, notes: Notes) -> Reviews:
        """Another corpus's reviews, without copies of the hidden test's."""
        if not self.options.hide_test:
            return other
        try:
            test = self.test
        except HarnessError as error:
            raise HarnessError(
                f"The test is hidden and cannot be read, so {name} cannot be checked for its "
                f"reviews. {error}"
            ) from error
        _, is_hidden = find_copies(
            [test.documents.comparable_texts if test else [], other.documents.comparable_texts]
        )
        if 2 * is_hidden.sum() > len(other):
            raise HarnessError(
                f"{is_hidden.sum():,} of the {len(other):,} reviews of {name} are in the hidden "
                "test. `train --show-test` shows it."
            )
        if is_hidden.any():
            notes.warn(f"Left out {plural(int(is_hidden.sum()), 'review')} of the hidden test.")
        return other[~is_hidden]

    @cached_property
    def _all_splits(self) -> Corpus:
        own_parts, own_notes = self._own_splits
        parts, notes, plans = dict(own_parts), Notes(own_notes), [self._loaded.plan]
        if self.options.test:
            if own := parts["test"]:
                notes.warn(f"Left out the corpus's own {plural(len(own), 'test review')}.")
            test = load_corpus(self.options.test, self.options, self.format)
            notes += [note for note in test.notes if note not in notes]
            parts["test"] = test.reviews()
            plans.append(test.plan)
        refuse_absent_labels(self.options, plans)
        is_by_date = self.options.time_column and not (self.options.test or self._keeps_own_splits)
        return replace(self._corpus(parts, notes), is_in_time_order=bool(is_by_date))

    @cached_property
    def _own_splits(self) -> tuple[dict[str, Reviews], Notes]:
        """The corpus in splits, before `--test` replaces its test split."""
        loaded, options = self._loaded, self.options
        notes = Notes(loaded.notes)
        shares = parse_shares(options.split) if options.split else None
        if options.test and shares and shares[2]:
            raise UsageError("With --test, give the test split no share: --split 90/10/0.")
        if self._keeps_own_splits:
            notes.tell("The corpus's own splits are kept.")
            parts = _by_split(loaded.reviews(), loaded.split_numbers())
            return parts | {"train": self._with_dates(parts["train"])}, notes
        if shares is None and options.test and self.format.holds_vectors:
            shares = _ALL_FOR_TRAINING  # as svm_learn would take the file
        return _cut(
            self._with_dates(loaded.pooled(notes, "--split")), shares, options, notes
        ), notes

    @property
    def _keeps_own_splits(self) -> bool:
        return not self.options.split and len(set(self._loaded.raw.splits)) > 1

    def _with_dates(self, reviews: Reviews) -> Reviews:
        """Replace the cells of `--time-column` with numbers that sort in time order."""
        if "time" not in reviews.metadata:
            return reviews
        from harness.corpus.dates import parse_dates  # it needs pandas, which is slow to import

        raw, rows = self._loaded.raw, reviews.documents.rows
        cells = reviews.metadata["time"].tolist()
        times = parse_dates(cells, self.options.date_order, lambda index: raw.place(rows[index]))
        return replace(reviews, metadata={**reviews.metadata, "time": times})

    @cached_property
    def _loaded(self) -> LoadedCorpus:
        self.stamps  # noqa: B018 (taken first, so that an edit during the run is noticed later)
        return load_corpus(self.options.corpus, self.options)

    def _corpus(self, parts: dict[str, Reviews], notes: Notes) -> Corpus:
        return Corpus(self.options.corpus, in_one_collection(parts, notes), notes, self.format)


def corpus_stamp(name: str) -> str | None:
    """A quick hash of a public corpus or of a path. None if the path does not exist."""
    return CORPORA[name].digest if name in CORPORA else stamp(Path(name))


def _cut(
    reviews: Reviews, shares: list[float] | None, options: DataOptions, notes: Notes
) -> dict[str, Reviews]:
    is_numbered = splits.follows_file_numbers(reviews)
    if shares is None:
        # cv000-899 are the usual corpus with its last tenth held back.
        numbers = splits.file_numbers(reviews.documents.ids) or []
        is_held_back = is_numbered and len(numbers) == 1800 and max(numbers)[0] == 899
        shares = _SHARES_WITHOUT_TEST if options.test or is_held_back else _USUAL_SHARES
    if max(shares) == sum(shares):
        return _by_split(reviews, np.full(len(reviews), np.argmax(shares)))
    if not is_numbered:
        reviews = replace(reviews, copies=reviews.copy_groups)
    parts = _by_split(reviews, splits.cut(reviews, shares, options.seed))
    has_empty_part = not all(part for part, share in zip(parts.values(), shares) if share)
    if has_empty_part and reviews.has_groups_or_times:
        raise HarnessError("There are too few groups or dates to give each split one.")
    if reviews.times is not None:
        notes.tell("The oldest reviews train, and the newest are held out.")
        _note_moved(list(parts.values()), notes)
    elif reviews.groups is not None:
        count = plural(int(reviews.groups.max()) + 1, "group")
        notes.tell(f"The {count} are split whole, at random with seed {options.seed}.")
    else:
        how = (
            "in the order of the cvNNN names"
            if is_numbered
            else f"at random with seed {options.seed}"
        )
        notes.tell(f"Each class is split {how}.")
    return parts


def _note_moved(parts: list[Reviews], notes: Notes) -> None:
    """Say how many reviews are in an earlier split than their date would give."""
    times = [part.metadata["time"] for part in parts if part]
    moved = sum(int((earlier >= later.min()).sum()) for earlier, later in pairwise(times))
    if moved:
        notes.warn(f"{plural(moved, 'newer review')} stayed with an older copy or group.")


def _by_split(reviews: Reviews, numbers: Array) -> dict[str, Reviews]:
    return {split: reviews[numbers == number] for number, split in enumerate(SPLITS)}
