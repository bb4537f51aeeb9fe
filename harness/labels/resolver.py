"""Resolves labels to classes, for files and estimators alike.

Labels come as `spelling` gives them. `first_places` says where each first occurs, for messages.
"""

from collections.abc import Collection, Mapping

from harness import limits
from harness.errors import HarnessError, UsageError, abbreviate
from harness.labels.classes import NEGATIVE, POLARITY, POSITIVE, UNLABELLED, Classes, LabelMap
from harness.labels.pairs import KNOWN_LABELS, PAIRS, SENTIMENT_WORDS, pairs_with
from harness.labels.ratings import find_ratings

# A test set in which every review has one of these labels is unlabelled.
_PLACEHOLDERS = {"-1", "-100", "-", "none", "unknown", "unlabelled", "unlabeled", "unsup"}


def resolve_training_labels(
    first_places: Mapping[str, str], given: LabelMap, as_typed: Mapping[str, str]
) -> tuple[Classes, LabelMap]:
    """Find the classes: pos and neg, or else one for each label, named as the user typed it."""
    if not given and len(first_places) > 1 and not pairs_with(first_places):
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
                f"{abbreviate(training, 10)}. Correct it, blank it if it stands for 'unknown', or "
                "name the labels to keep with --classes."
            )
    return {label: known[label] for label in first_places}


def _own_classes(as_typed: Mapping[str, str]) -> tuple[Classes, LabelMap]:
    if len(as_typed) > limits.CLASSES:
        raise HarnessError(
            f"There are over {limits.CLASSES} labels ({abbreviate(as_typed.values())}), which is "
            "the limit on classes. Keep or merge some with --classes. If they are not the labels, "
            "name the right column with --label-column."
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
    """The known pair that these labels form, unless it contradicts a flag or training."""
    if training:
        # After training on 1/0, a -1 may mean "unknown". So may a lone 0 after pos/neg.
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
    return HarnessError(
        f"Cannot tell which reviews are positive: {whose} labels are "
        f"{abbreviate(sorted(first_places), 10)} ({odd!r} is first in {first_places[odd]})"
        f"{beside}. {advice}"
    )
