"""Normalises how labels are spelled."""

import re
import unicodedata
from functools import lru_cache

FASTTEXT_PREFIX = "__label__"
NUMBER = re.compile(r"[+-]?\d{1,9}([.,]\d+)?(e[+-]\d\d)?")

# These mean "no label", unless a flag names them. `none` is not one: it is a common class.
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?"})


@lru_cache(maxsize=4096)
def spelling(label: str) -> str:
    """One spelling for labels that differ only in case, keyboard, spacing or number format."""
    label = unicodedata.normalize("NFKC", label).casefold().replace("−", "-")
    if not label.isascii():
        from harness.folding import fold  # slow to import

        label = fold(label)
    label = " ".join(label.split()).removeprefix(FASTTEXT_PREFIX)
    if NUMBER.fullmatch(label):
        return f"{float(label.replace(',', '.')):.12g}"
    return label


def as_typed(label: str) -> str:
    """A label as the user typed it, but on one line and without fastText's prefix."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    return re.sub(f"(?i)^{FASTTEXT_PREFIX}", "", label)
