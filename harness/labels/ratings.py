"""Recognises labels that lie on an ordered scale, such as stars."""

import re
from collections.abc import Collection

from harness.labels.spelling import NUMBER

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


def is_sentiment_word(label: str) -> bool:
    """Whether a label is a step from very negative to very positive, such as `neu`."""
    return any(re.fullmatch(step, re.sub("[_-]", " ", label)) for step in _SCALES[0])


def find_ratings(labels: Collection[str]) -> dict[str, float]:
    """Each label's position on a scale. Empty unless one scale has a position for each."""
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
