"""Texts that were exported with backslash escapes, such as `\\n` for a line break."""

import json
import re
from collections.abc import Iterable

from harness.reading.formats.decoding import printable

_ESCAPE = re.compile(r"""\\[nrt"'\\]|(?:\\u[0-9a-fA-F]{4})+""")
_CERTAIN_ESCAPE = re.compile(r"""\\(?:n(?![a-z])|["']|u[0-9a-fA-F]{4})""")  # unlike C:\new
_MEANINGS = {"n": "\n", "r": "\n", "t": " "}
_LEAST_SHARE = 0.8  # of all backslashes; the others are typed ones, as in :-\


class EscapeEvidence:
    """What the backslashes of some texts say about whether they are escapes."""

    def __init__(self) -> None:
        self._escapes, self._others, self._is_certain = 0, 0, False

    def add(self, texts: Iterable[str]) -> bool:
        """Weigh more texts. Returns whether the backslashes so far are nearly all escapes."""
        joined = "\n".join(text for text in texts if "\\" in text)
        rest, escapes = _ESCAPE.subn("", joined)
        self._escapes += escapes
        self._others += rest.count("\\")
        self._is_certain |= bool(_CERTAIN_ESCAPE.search(joined))
        return self._is_certain and self._escapes >= _LEAST_SHARE * (self._escapes + self._others)


def are_escaped(texts: Iterable[str]) -> bool:
    """Whether these texts' backslashes are nearly all escapes."""
    return EscapeEvidence().add(texts)


def unescape(text: str) -> str:
    """The text with its escapes resolved."""
    return _ESCAPE.sub(_resolve, text) if "\\" in text else text


def _resolve(escape: re.Match[str]) -> str:
    letter = escape[0][1]
    if letter == "u":
        return printable(json.loads(f'"{escape[0]}"'))
    return _MEANINGS.get(letter, letter)
