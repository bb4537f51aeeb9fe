"""Stops at labels that may not be one class each: lists of labels, and two spellings of one."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import permutations

from harness import limits
from harness.errors import HarnessError
from harness.labels.classes import NEGATIVE, POSITIVE
from harness.labels.pairs import KNOWN_LABELS, pairs_with
from harness.labels.ratings import find_ratings
from harness.labels.selection import classes_flag
from harness.labels.spelling import FASTTEXT_PREFIX, spelling

_BETWEEN_LABELS = (re.compile(r"[,;|#+&/]"), re.compile(r"\s+"))
_PRINTED_LIST = re.compile(r"\s*\[.+,.+\]\s*")
_WHOLE_OR_HALF = re.compile(r"\d+,[05]0*")  # a rating with a decimal comma, such as 4,5
_SYNONYMS = (  # model-chosen
    {"yes", "y", "true", "1"},
    {"no", "n", "false", "0"},
    {"pos", "positive", "positives"},
    {"neg", "negative", "negatives"},
)


def label_lists(cells: Collection[str]) -> set[str]:
    """The cells that hold several labels: `a|b`, if `a` and `b` also occur alone."""
    alone = {spelling(_unwrapped(cell)) for cell in cells}
    lists = {cell for cell in cells if _is_list(cell, alone)}
    if all(_WHOLE_OR_HALF.fullmatch(cell.strip()) for cell in lists):
        return set()
    return lists


def refuse_label_lists(
    lists: Collection[str], first_places: Mapping[str, str], typed: Mapping[str, str]
) -> None:
    """Raise if any of a corpus's labels is one of these lists."""
    several = [label for label in first_places if label in lists]
    if not several:
        return
    single = [[typed[label]] for label in sorted(first_places) if label not in lists]
    advice = "Give each text one label."
    if 2 <= len(single) <= limits.CLASSES:
        advice += f" Or keep only the rows that have one, with {classes_flag(single)}"
    if len(first_places) <= limits.CLASSES and not any(label[0].isdigit() for label in several):
        every = classes_flag([typed[label]] for label in sorted(first_places))
        advice += f"\nTo make each combination a class of its own, give {every}"
    raise HarnessError(
        f"{first_places[several[0]]} has more than one label ({typed[several[0]]!r}), and "
        f"multi-label data is not supported. {advice}"
    )


def refuse_two_spellings(first_places: Mapping[str, str], typed: Mapping[str, str]) -> None:
    """Raise if two labels may be one class, as `Y` and `Yes` may."""
    labels = sorted(first_places, key=len, reverse=True)
    if not 2 < len(labels) <= 2 * limits.CLASSES or pairs_with(labels) or find_ratings(labels):
        return
    classes: dict[str, list[str]] = {}
    alike = [(a, b) for a, b in permutations(labels, 2) if _may_stand_for(b, a, labels)]
    for label in labels:
        first = next((a for a, b in alike if b == label and a in classes), label)
        classes.setdefault(first, []).append(label)
    merged = [group for group in classes.values() if len(group) > 1]
    if not merged:
        return
    full, short = merged[0][:2]
    apart = classes_flag([typed[label]] for label in sorted(labels))
    advice = f"To keep every label as a class, give {apart}"
    if len(classes) > 1:
        together = classes_flag(map(typed.__getitem__, group) for group in classes.values())
        advice = f"To merge them, give {together}\n{advice}"
    raise HarnessError(
        f"The labels {typed[full]!r} ({first_places[full]}) and {typed[short]!r} "
        f"({first_places[short]}) may be two spellings of one class.\n{advice}"
    )


def _is_list(cell: str, alone: set[str]) -> bool:
    if cell.count(FASTTEXT_PREFIX) > 1 or _PRINTED_LIST.fullmatch(cell):
        return True
    for separator in _BETWEEN_LABELS:
        parts = {spelling(_unwrapped(part)) for part in separator.split(cell)} - {""}
        if len(parts) > 1 and parts <= alone:
            return True
    return False


def _unwrapped(cell: str) -> str:
    """A cell without the brackets and quotes that Python prints around a list."""
    return cell.strip().strip("[](){}'\" ")


def _may_stand_for(short: str, full: str, labels: Collection[str]) -> bool:
    """Whether one label is another's synonym, abbreviation or singular, or differs in hyphens."""
    if any({short, full} <= synonyms for synonyms in _SYNONYMS):
        return True
    if short in KNOWN_LABELS and KNOWN_LABELS[short] == KNOWN_LABELS.get(full):
        sides = Counter(map(KNOWN_LABELS.get, labels))
        if min(sides[POSITIVE], sides[NEGATIVE]) > 1:  # two whole pairs, as in pos, neg, 1 and 0
            return True
    if not short[0].isalpha():
        return False
    if _letters(full) in (_letters(short), f"{_letters(short)}s"):
        return True
    longer = [x for x in labels if x != short and x.isalpha() and x.startswith(short)]
    return len(short) in (1, 3) and longer == [full]


def _letters(label: str) -> str:
    return re.sub(r"(?<=\w)[ _-](?=\w)|[.!]$", "", label)
