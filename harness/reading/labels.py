"""What labels mean: the pairs that are known, and those that the user names."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache

from harness.errors import HarnessError, UsageError, abbreviate
from harness.reading.options import ReadOptions
from harness.reading.record import Meanings


def _pair(positive: str, negative: str) -> Meanings:
    return {**dict.fromkeys(positive.split(), 1), **dict.fromkeys(negative.split(), -1)}


SENTIMENT_WORDS = _pair("pos positive positives", "neg negative negatives")
PAIRS = (
    SENTIMENT_WORDS,
    _pair("1", "0"),
    _pair("1", "-1"),
    _pair("+", "-"),
    _pair("true", "false"),
    _pair("good", "bad"),
)
KNOWN = {label: side for pair in PAIRS for label, side in pair.items()}
FASTTEXT_PREFIX = "__label__"
NUMBER = re.compile(r"[+-]?\d{1,9}([.,]\d+)?(e[+-]\d\d)?")

_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "?"}
_HIDDEN = {"-1", "-100", "-", "unknown", "unlabelled", "unlabeled", "unsup"}  # in a test set


@lru_cache(maxsize=4096)
def spelling(label: str) -> str:
    """One spelling for labels that differ only in case, spacing or number format."""
    label = unicodedata.normalize("NFKC", label).casefold().replace("−", "-")
    label = " ".join(label.split()).removeprefix(FASTTEXT_PREFIX)
    if NUMBER.fullmatch(label):
        return f"{float(label.replace(',', '.')):.12g}"
    return "" if label in _MISSING else label


def as_typed(label: str) -> str:
    """A label as outputs spell it: as the user did, but on one line and without a prefix."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    return re.sub(f"(?i)^{FASTTEXT_PREFIX}", "", label)


def given_meanings(options: ReadOptions) -> Meanings:
    """The classes of the labels that `--positive` and `--negative` name."""
    positive = [*map(spelling, options.positive.split(","))] if options.positive else []
    negative = [*map(spelling, options.negative.split(","))] if options.negative else []
    if both := set(positive) & set(negative):
        raise UsageError(f"--positive and --negative both name {abbreviate(both)}.")
    return {**dict.fromkeys(positive, 1), **dict.fromkeys(negative, -1)}


def pairs_with(labels: Collection[str]) -> list[Meanings]:
    """The known pairs that have all of these labels."""
    return [pair for pair in PAIRS if pair.keys() >= set(labels)]


def find_meanings(first_places: Mapping[str, str], given: Meanings, training: Meanings) -> Meanings:
    """The class of each label, given where each first stands. A test set has `training`'s too."""
    labels = list(first_places)
    settled = training | {label: side for label, side in given.items() if label in labels}
    others = [label for label in labels if label not in settled]
    if not others:
        return {label: settled[label] for label in labels}
    if training and _are_hidden(labels, training):
        return {labels[0]: 0}
    if pair := _agreeing_pair(labels, settled, training):
        return {label: pair[label] for label in labels}
    named_sides = {side for label, side in given.items() if label in labels}
    if len(set(given.values())) == 2 and settled.keys() & labels:
        return {label: settled.get(label) for label in labels}
    if named_sides and len(others) == 1 and len(labels) - 1 == len(given.keys() & labels):
        other_side = -1 if named_sides == {1} else 1
        if not training.keys() & labels:
            return {label: settled.get(label, other_side) for label in labels}
    raise _question(first_places, others, training)


def find_own_meanings(first_places: Mapping[str, str], training: Meanings) -> Meanings:
    """The class of each label of a test set, where training's classes are the user's own."""
    if _are_hidden(first_places, training):
        return dict.fromkeys(first_places, 0)
    by_side = {SENTIMENT_WORDS[x]: code for x, code in training.items() if x in SENTIMENT_WORDS}
    known = {word: by_side[side] for word, side in SENTIMENT_WORDS.items() if side in by_side}
    known |= training
    for label, place in first_places.items():
        if label not in known:
            raise HarnessError(
                f"{place} has the label {label!r}, and those of training are "
                f"{abbreviate(training, 10)}. Mend it, or blank it if it stands for 'unknown'."
            )
    return {label: known[label] for label in first_places}


def _are_hidden(labels: Collection[str], training: Meanings) -> bool:
    return len(labels) == 1 and set(labels) <= _HIDDEN - training.keys()


def _agreeing_pair(labels: list[str], settled: Meanings, training: Meanings) -> Meanings | None:
    """The known pair that these labels are, unless a flag or training speaks against it."""
    if training:
        # 1/-1 after 1/0 may hide some labels, and a lone 0 after pos/neg may hide them all.
        is_told_apart = len(labels) > 1 or labels[0].isalpha()
        is_shared = any(label in training and label not in SENTIMENT_WORDS for label in labels)
        if is_shared or not is_told_apart:
            return None
    for pair in pairs_with(labels):
        if all(settled.get(label, pair[label]) == pair[label] for label in labels):
            return pair
    return None


def _question(first_places: Mapping[str, str], others: list[str], training: Meanings) -> Exception:
    nearest_pair = max(PAIRS, key=lambda pair: len(pair.keys() & first_places.keys()))
    odd = next((label for label in others if label not in nearest_pair), others[0])
    whose = "the test set's" if training else "the"
    beside = f", and those of training are {abbreviate(sorted(training), 10)}" if training else ""
    if len(first_places) == 2 and not training:
        advice = "Name the positive one with --positive."
    else:
        advice = "Name one or more with --positive, and with --negative; any others are left out."
    if len(first_places) > 2 and not training:
        advice += (
            " Or, to have each label be a class, spell each class in one way and give neither."
        )
    return HarnessError(
        f"Cannot tell which reviews are positive: {whose} labels are "
        f"{abbreviate(sorted(first_places), 10)} ({odd!r} is first in {first_places[odd]})"
        f"{beside}. {advice}"
    )
