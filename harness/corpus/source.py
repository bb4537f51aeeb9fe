"""From what the user asked for to a corpus: read, labelled and split."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from harness.archives import Files, in_memory, list_files, stamp
from harness.corpus import labels, splits
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Documents, Labelled
from harness.corpus.notes import Notes
from harness.corpus.readers import read_corpus
from harness.corpus.reviews import ReadOptions, Review
from harness.corpus.shares import parse_shares
from harness.corpus.splits import SPLITS
from harness.downloads.fetch import fetch
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.store import digest

_USUAL_SHARES = [80.0, 10.0, 10.0]
_SHARES_WITHOUT_TEST = [80.0, 10.0, 0.0]


@dataclass(frozen=True)
class Source(ReadOptions):
    """The options that a workspace remembers. Their names are those of the command's flags."""

    corpus: str = "polarity"
    test: str | None = None
    split: str | None = None
    seed: int = 0


_Entry = tuple[Review, int]  # with its class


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
            "options": digest({name: value for name, value in options.items() if value}),
            "corpus": _stamp(source.corpus),
            "test": _stamp(source.test) if source.test else "",
        }
        return {name: value for name, value in stamps.items() if value is not None}

    @cached_property
    def split(self) -> Corpus:
        """The reviews in training, validation and test splits."""
        source = self.source
        shares = parse_shares(source.split) if source.split else None
        entries, polarities, notes = self._read_corpus()
        by_split = _named_splits(entries, notes) if shares is None else None
        if by_split is None:
            by_split = _cut(_pooled(entries, notes, "--split"), shares, source, notes)
        if source.test:
            if shares and shares[2]:
                raise UsageError("With --test, give the test split no share: --split 90/10/0.")
            if own := by_split["test"]:
                notes.warn(f"Left out the corpus's own {plural(len(own), 'test review')}.")
            options = source.after([entries[0][0]])
            by_split["test"] = _read(source.test, options, notes, polarities)[0]
        kept = {name: _with_unique_ids(by_split[name], notes) for name in SPLITS if by_split[name]}
        whole = _labelled([entry for entries in kept.values() for entry in entries])
        names = np.repeat(list(kept), [len(entries) for entries in kept.values()])
        corpus = Corpus({split: whole[names == split] for split in kept}, notes)
        _check_overlap(corpus)
        return corpus

    def pooled(self, reason: str) -> Corpus:
        """All labelled reviews as one part, named `all`. A test set given apart stays apart."""
        entries, _, notes = self._read_corpus()
        entries = _with_unique_ids(_pooled(entries, notes, reason), notes)
        return Corpus({"all": _labelled(entries)}, notes)

    def _read_corpus(self) -> tuple[list[_Entry], dict[str, int], Notes]:
        entries, polarities, notes = self._corpus
        return entries, polarities, Notes(notes)

    @cached_property
    def _corpus(self) -> tuple[list[_Entry], dict[str, int], Notes]:
        self.stamps  # noqa: B018 (taken first, so that an edit during the run is noticed later)
        notes = Notes()
        return *_read(self.source.corpus, self.source, notes), notes


def _stamp(name: str) -> str | None:
    return CORPORA[name].digest if name in CORPORA else stamp(Path(name))


def _check_overlap(corpus: Corpus) -> None:
    """Stop where the test set is mostly known to the models, and state a smaller overlap."""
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


def _files(name: str) -> Files:
    if name in CORPORA:
        return {path: in_memory(data) for path, data in fetch(CORPORA[name]).items()}
    return list_files(Path(name))


def _read(
    name: str, options: ReadOptions, notes: Notes, settled: dict[str, int] | None = None
) -> tuple[list[_Entry], dict[str, int]]:
    """`settled` is given for a test set: the classes of the corpus's labels."""
    is_test = settled is not None
    reviews = read_corpus(_files(name), name, options, notes, "optional" if is_test else "needed")
    polarities = labels.polarities(reviews, options, settled)
    entries, left_out = [], defaultdict(list)
    for review in reviews:
        label = labels.spelling(review.label)
        if label and not polarities[label]:
            left_out[f"labelled {label!r}"].append(review)
        elif not label and not (is_test or review.split == "test"):
            left_out["no label"].append(review)
        elif label and not review.text.strip():
            left_out["no text"].append(review)
        else:
            entries.append((review, polarities.get(label, 0)))
    if reviews and not polarities and not is_test:
        raise HarnessError(
            f"{name} has no labelled reviews. Put files in folders named pos and neg, "
            "or give a table with a column of labels."
        )
    for reason, dropped in left_out.items():
        what = plural(len(dropped), "row" if dropped[0].row else "file")
        places = (review.place for review in dropped)
        notes.warn(f"Left out {what} ({reason}): {abbreviate(places, 3)}.")
    if not entries:
        raise HarnessError(f"There are no reviews in {name}.")
    for side, word in ((1, "positive"), (-1, "negative")):
        if not is_test and not any(label == side for _, label in entries):
            raise HarnessError(f"There are no {word} reviews in {name}; both classes are needed.")
    return entries, polarities


def _named_splits(entries: list[_Entry], notes: Notes) -> dict[str, list[_Entry]] | None:
    by_split = defaultdict(list)
    for entry in entries:
        by_split[entry[0].split].append(entry)
    if len(by_split) == 1:  # a lone train.csv is a corpus like any other
        return None
    if "" in by_split:
        if "train" in by_split:
            raise HarnessError(
                f"{by_split[''][0][0].place} is in no split, though other reviews are. "
                "Move it into one, or pool all with --split."
            )
        by_split["train"] = by_split.pop("")
    notes.tell("The corpus's own splits are kept.")
    return by_split


def _pooled(entries: list[_Entry], notes: Notes, reason: str) -> list[_Entry]:
    labelled = [entry for entry in entries if entry[1]]
    if len(labelled) < len(entries):
        notes.warn(f"Left out {plural(len(entries) - len(labelled), 'unlabelled test review')}.")
    if len(named := {review.split for review, _ in labelled}) == 1:
        return labelled
    listed = abbreviate(split for split in SPLITS if split in named)
    notes.tell(f"The corpus's own splits ({listed}) are pooled for {reason}.")
    if len({review.id for review, _ in labelled}) == len(labelled):
        return labelled
    return [(review._replace(id=f"{review.split}:{review.id}"), y) for review, y in labelled]


def _cut(
    entries: list[_Entry], shares: list[float] | None, source: Source, notes: Notes
) -> dict[str, list[_Entry]]:
    reviews = _labelled(entries)
    numbers = splits.file_numbers(reviews.documents.ids)
    if shares is None:
        # cv000-899 are the usual corpus with its last tenth held back.
        is_held_back = numbers is not None and len(numbers) == 1800 and max(numbers)[0] == 899
        shares = _SHARES_WITHOUT_TEST if source.test or is_held_back else _USUAL_SHARES
    how = "in the order of the cvNNN names" if numbers else f"at random with seed {source.seed}"
    notes.tell(f"Each class is split {how}.")
    parts = splits.cut(reviews, shares, source.seed).tolist()
    return {split: [e for e, p in zip(entries, parts) if p == n] for n, split in enumerate(SPLITS)}


def _with_unique_ids(entries: list[_Entry], notes: Notes) -> list[_Entry]:
    """An id names a review on one line of a feature file."""
    used: Counter[str] = Counter()
    unique, repeated = [], []
    for review, label in entries:
        name = stem = " ".join(review.id.replace("\0", " ").split())
        while used[name]:
            used[stem] += 1
            name = f"{stem}~{used[stem]}"
        used[name] += 1
        if name != stem:
            repeated.append(name)
        unique.append((review if name == review.id else review._replace(id=name), label))
    if repeated:
        notes.warn(f"Numbered {plural(len(repeated), 'repeated id')}: {abbreviate(repeated, 3)}.")
    return unique


def _labelled(entries: list[_Entry]) -> Labelled:
    documents = Documents.of([r.text for r, _ in entries], [r.id for r, _ in entries])
    return Labelled(documents, np.array([label for _, label in entries], np.int8))
