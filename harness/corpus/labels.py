"""Turns labels, as users spell them, into +1 and -1."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from harness.corpus.reviews import ReadOptions, Review
from harness.errors import HarnessError, UsageError, abbreviate

KNOWN = {
    **dict.fromkeys(["pos", "positive", "positives", "1", "+", "true", "good"], 1),
    **dict.fromkeys(["neg", "negative", "negatives", "0", "-1", "-", "false", "bad"], -1),
}
_MISSING = {"na", "n/a", "nan", "null", "none", "?"}
_NUMBER = re.compile(r"[+-]?\d{1,9}([.,]\d+)?(e[+-]\d\d)?")


@lru_cache(maxsize=4096)
def spelling(label: str) -> str:
    """One spelling for labels that differ only in case, spacing or number format."""
    label = unicodedata.normalize("NFKC", label).casefold().replace("−", "-")
    label = " ".join(label.split()).removeprefix("__label__")
    if _NUMBER.fullmatch(label):
        return f"{float(label.replace(',', '.')):.12g}"
    return "" if label in _MISSING else label


def is_known(cell: str) -> bool:
    """Whether a cell is a built-in label."""
    return len(cell) < 40 and spelling(cell) in KNOWN


def given_labels(options: ReadOptions) -> dict[str, int]:
    """The classes of the labels that the user has named."""
    positive, negative = (
        [spelling(label) for label in labels.split(",")] if labels else []
        for labels in (options.positive, options.negative)
    )
    if both := set(positive) & set(negative):
        raise UsageError(f"--positive and --negative both name {abbreviate(both)}.")
    return dict.fromkeys(positive, 1) | dict.fromkeys(negative, -1)


def polarities(
    reviews: Iterable[Review], options: ReadOptions, settled: dict[str, int] | None = None
) -> dict[str, int]:
    """Each label's class; 0 for one that is left out. `settled` holds the corpus's own answer."""
    first: dict[str, Review] = {}
    for review in reviews:
        first.setdefault(spelling(review.label), review)
    first.pop("", None)
    given = given_labels(options)
    if settled is not None and first.keys() <= settled.keys():
        return settled
    if settled is None and (absent := given.keys() - first.keys()):
        raise UsageError(
            f"No review is labelled {abbreviate(absent)}. The labels are {abbreviate(first, 10)}."
        )
    others = [label for label in first if label not in given]
    are_known = first.keys() <= KNOWN.keys() and not first.keys() >= {"0", "-1"}
    if are_known and (not given or (settled is not None and not first.keys() & settled.keys())):
        return {label: KNOWN[label] for label in first}
    sides = set(given.values())
    if len(sides) == 2 or (sides and len(others) <= 1 and settled is None):
        return given | dict.fromkeys(others, -sum(sides))
    unknown = [label for label in others if label not in KNOWN] or others
    raise HarnessError(
        f"Cannot tell which reviews are positive: the labels are {abbreviate(sorted(first), 10)} "
        f"({unknown[0]!r} is first in {first[unknown[0]].place}). Name the positive one with "
        "--positive" + (", and the negative one with --negative." if len(first) > 2 else ".")
    )
