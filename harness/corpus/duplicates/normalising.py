"""Reduces a text to what its copies have in common with it: its letters, or its words."""

import re
import unicodedata
from itertools import pairwise

from harness.text.markup import plain

_LINK_OR_MENTION = re.compile(r"(?:https?://|www\.)\S*|(?:\brt )?(?<!\w)@\w+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_MARKS_AS_SPACES = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS))
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han; and Korean, whose spacing varies.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]{2,}")


class _MarksAsSpaces(dict[int, int]):
    """A table for `str.translate` that turns punctuation and invisible characters into spaces."""

    def __missing__(self, code: int) -> int:
        is_kept = code < 128 or (unicodedata.category(chr(code))[0] in "LMNS" and code != 0xFE0F)
        self[code] = code if is_kept else ord(" ")
        return self[code]


_UNICODE_MARKS_AS_SPACES = _MarksAsSpaces()


def letters(text: str) -> bytes:
    """The lower-case letters, digits and emoji of a text, in UTF-8."""
    return _bare(text).encode().translate(None, _ASCII_MARKS)


def words(text: str) -> list[bytes]:
    """The lower-case words of a text. In a script without spaces, pairs of characters."""
    text = _bare(text)
    if not text.isascii():
        text = _UNSPACED.sub(_as_pairs, text)
    return text.encode().translate(_MARKS_AS_SPACES, b"'").split()


def _bare(text: str) -> str:
    """A text without markup, links, mentions, a retweet's mark or non-ASCII punctuation."""
    text = plain(text).lower()
    if "@" in text or "://" in text or "www." in text:
        text = _LINK_OR_MENTION.sub(" ", text)
    return text if text.isascii() else text.translate(_UNICODE_MARKS_AS_SPACES)


def _as_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(map(''.join, pairwise(run[0])))} "
