"""Labels that are no known pair are classes in the user's own spelling, and may be ratings."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from harness import limits
from harness.classes import Classes
from harness.errors import HarnessError, abbreviate
from harness.reading.labels import KNOWN, NUMBER, SENTIMENT_WORDS, pairs_with
from harness.reading.record import Meanings

# The words are model-chosen. Each scale runs from worst to best.
_SCALES = (
    (
        "(very|extremely|strongly) neg(ative)?",
        "neg(atives?)?",
        "(somewhat|slightly|weakly) neg(ative)?",
        "neu(t(rals?)?)?|mixed",
        "(somewhat|slightly|weakly) pos(itive)?",
        "pos(itives?)?",
        "(very|extremely|strongly) pos(itive)?",
    ),
    (
        "very (bad|poor)|terrible|awful",
        "bad|poor",
        "neutral|average|fair|ok(ay)?",
        "good",
        "very good|great",
        "excellent",
    ),
)
_STARS = re.compile(
    r"(\d(?:\.\d)?|10)[ _-]?(?:stars?(?: out of \d+)?|/ ?\d+|out of \d+(?: stars)?)"
)


def are_own_classes(labels: Collection[str]) -> bool:
    """Whether labels can stand as they are: they are no known pair, and no two are synonyms."""
    if len(labels) > 2 and _ratings(labels):
        return True
    sides = Counter(KNOWN[label] for label in labels if label in KNOWN)
    words = Counter(SENTIMENT_WORDS[label] for label in labels if label in SENTIMENT_WORDS)
    has_synonyms = max(words.values(), default=0) > 1 or min(sides[1], sides[-1]) > 1
    return len(labels) > 1 and not (has_synonyms or pairs_with(labels))


def own_classes(spellings: Mapping[str, str]) -> tuple[Classes, Meanings]:
    """The classes for some labels, given how the user spells each, and each label's code."""
    if len(spellings) > limits.CLASSES:
        raise HarnessError(
            f"There are over {limits.CLASSES} labels ({abbreviate(spellings.values())}), which is "
            "the limit on classes. Name another column with --label-column, or group the labels."
        )
    ratings = _ratings(spellings)
    labels = sorted(spellings, key=ratings.__getitem__) if ratings else sorted(spellings)
    has_sentiment = [KNOWN.get(label) for label in labels] == [-1, None, 1] and bool(ratings)
    classes = Classes(
        names=tuple(spellings[label] for label in labels),
        ratings=tuple(sorted(ratings.values())) if len(labels) > 2 else (),
        has_sentiment=has_sentiment or labels == ["-1", "0", "1"],
    )
    return classes, dict(zip(labels, classes.codes.tolist()))


def _ratings(labels: Collection[str]) -> dict[str, float]:
    """Each label's place on a scale that has them all, each in a place of its own; or nothing."""
    numbers = [stars[1] if (stars := _STARS.fullmatch(label)) else label for label in labels]
    if all(map(NUMBER.fullmatch, numbers)) and len(set(map(float, numbers))) == len(labels):
        return dict(zip(labels, map(float, numbers)))
    for scale in _SCALES:
        steps = [
            [x for x in labels if re.fullmatch(step, re.sub("[_-]", " ", x))] for step in scale
        ]
        in_order = [step[0] for step in steps if step]
        if len(in_order) == len(labels):
            return {label: float(place) for place, label in enumerate(in_order, 1)}
    return {}
