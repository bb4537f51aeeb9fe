"""The pairs of labels that are known to mean positive and negative."""

from collections.abc import Collection

from harness.labels.classes import NEGATIVE, POSITIVE, LabelMap


def _pair(positive: str, negative: str) -> LabelMap:
    return {
        **dict.fromkeys(positive.split(), POSITIVE),
        **dict.fromkeys(negative.split(), NEGATIVE),
    }


SENTIMENT_WORDS = _pair("pos positive positives", "neg negative negatives")
PAIRS = (
    SENTIMENT_WORDS,
    _pair("1", "0"),
    _pair("1", "-1"),
    _pair("+", "-"),
    _pair("true", "false"),
    _pair("good", "bad"),
)
KNOWN_LABELS = {label: side for pair in PAIRS for label, side in pair.items()}


def pairs_with(labels: Collection[str]) -> list[LabelMap]:
    """The known pairs that have all of these labels."""
    return [pair for pair in PAIRS if pair.keys() >= set(labels)]
