"""Resolves labels to classes, for files and estimators alike.

Labels come as `spelling` gives them. `first_places` says where each first stands, for messages.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from harness import limits
from harness.errors import HarnessError, UsageError, abbreviate
from harness.labels.classes import NEGATIVE, POLARITY, POSITIVE, UNLABELLED, Classes, LabelMap
from harness.labels.pairs import KNOWN_LABELS, PAIRS, SENTIMENT_WORDS, pairs_with
from harness.labels.ratings import find_ratings
from harness.labels.spelling import spelling
from harness.options import ReadOptions

# A test set in which every review has one of these labels is unlabelled.
_PLACEHOLDERS = {"-1", "-100", "-", "unknown", "unlabelled", "unlabeled", "unsup"}


def given_labels(options: ReadOptions) -> LabelMap:
    """The labels that `--positive` and `--negative` name."""
    positive = [*map(spelling, options.positive.split(","))] if options.positive else []
    negative = [*map(spelling, options.negative.split(","))] if options.negative else []
    if both := set(positive) & set(negative):
        raise UsageError(f"--positive and --negative both name {abbreviate(both)}.")
    return {**dict.fromkeys(positive, POSITIVE), **dict.fromkeys(negative, NEGATIVE)}


def resolve_training_labels(
    first_places: Mapping[str, str], given: LabelMap, as_typed: Mapping[str, str]
) -> tuple[Classes, LabelMap]:
    """Find the classes: pos and neg, or else one for each label, named as the user typed it."""
    if not given and (_are_own_classes(first_places) or len(first_places) > limits.CLASSES):
        return _own_classes({label: as_typed[label] for label in first_places})
    return POLARITY, _polarities(first_places, given, {})


def resolve_test_labels(
    first_places: Mapping[str, str], given: LabelMap, classes: Classes, training: LabelMap
) -> LabelMap:
    """Map a test set's labels to the classes of training."""
    if classes == POLARITY:
        return _polarities(first_places, given, training)
    if given:
        raise UsageError("--positive and --negative do not apply: training has classes of its own.")
    if _are_placeholders(first_places, training):
        return dict.fromkeys(first_places, UNLABELLED)
    by_side = {SENTIMENT_WORDS[x]: index for x, index in training.items() if x in SENTIMENT_WORDS}
    known = {word: by_side[side] for word, side in SENTIMENT_WORDS.items() if side in by_side}
    known |= training
    for label, place in first_places.items():
        if label not in known:
            raise HarnessError(
                f"{place} has the label {label!r}, and those of training are "
                f"{abbreviate(training, 10)}. Correct it, or blank it if it stands for 'unknown'."
            )
    return {label: known[label] for label in first_places}


def _are_own_classes(labels: Collection[str]) -> bool:
    """Whether each label can be a class: they are no known pair, and no two are synonyms."""
    if len(labels) > 2 and find_ratings(labels):
        return True
    sides = Counter(KNOWN_LABELS[label] for label in labels if label in KNOWN_LABELS)
    words = Counter(SENTIMENT_WORDS[label] for label in labels if label in SENTIMENT_WORDS)
    has_synonyms = max(words.values(), default=0) > 1 or min(sides[POSITIVE], sides[NEGATIVE]) > 1
    return len(labels) > 1 and not (has_synonyms or pairs_with(labels))


def _own_classes(as_typed: Mapping[str, str]) -> tuple[Classes, LabelMap]:
    if len(as_typed) > limits.CLASSES:
        raise HarnessError(
            f"There are over {limits.CLASSES} labels ({abbreviate(as_typed.values())}), which is "
            "the limit on classes. Name another column with --label-column, or group the labels."
        )
    ratings = find_ratings(as_typed)
    labels = sorted(as_typed, key=ratings.__getitem__) if ratings else sorted(as_typed)
    sides = [KNOWN_LABELS.get(label) for label in labels]
    classes = Classes(
        names=tuple(as_typed[label] for label in labels),
        ratings=tuple(sorted(ratings.values())) if len(labels) > 2 else (),
        has_sentiment=bool(ratings)
        and (sides == [NEGATIVE, None, POSITIVE] or labels == ["-1", "0", "1"]),
    )
    return classes, {label: index for index, label in enumerate(labels)}


def _polarities(first_places: Mapping[str, str], given: LabelMap, training: LabelMap) -> LabelMap:
    """Map labels to pos and neg: by the flags, by training's labels, or as a known pair."""
    labels = list(first_places)
    settled = training | {label: side for label, side in given.items() if label in labels}
    others = [label for label in labels if label not in settled]
    if not others:
        return {label: settled[label] for label in labels}
    if training and _are_placeholders(labels, training):
        return {labels[0]: UNLABELLED}
    if pair := _agreeing_pair(labels, settled, training):
        return {label: pair[label] for label in labels}
    named_sides = {side for label, side in given.items() if label in labels}
    if len(set(given.values())) == 2 and settled.keys() & labels:
        return {label: settled.get(label) for label in labels}
    if named_sides and len(others) == 1 and len(labels) - 1 == len(given.keys() & labels):
        other_side = NEGATIVE if named_sides == {POSITIVE} else POSITIVE
        if not training.keys() & labels:
            return {label: settled.get(label, other_side) for label in labels}
    raise _ambiguity(first_places, others, training)


def _are_placeholders(labels: Collection[str], training: LabelMap) -> bool:
    return len(labels) == 1 and set(labels) <= _PLACEHOLDERS - training.keys()


def _agreeing_pair(labels: list[str], settled: LabelMap, training: LabelMap) -> LabelMap | None:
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


def _ambiguity(first_places: Mapping[str, str], others: list[str], training: LabelMap) -> Exception:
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
