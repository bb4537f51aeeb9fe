"""Removes control characters from users' text, so that no terminal or page interprets them."""

import re

# All but the tab and the line feed; also those that reverse the direction of what follows.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def has_controls(text: str) -> bool:
    """Whether a text has a control character other than a tab or a line feed."""
    return bool(_CONTROLS.search(text))


def without_controls(text: str) -> str:
    """The text with a space for each control character. Tabs and line feeds stay."""
    return _CONTROLS.sub(" ", text)


def one_line(text: str) -> str:
    """The text with a space for each control character, tabs and line feeds included."""
    return without_controls(text).replace("\n", " ").replace("\t", " ")


def shortened(text: str, characters: int) -> str:
    """The start of a text, with an ellipsis if more follows."""
    return text if len(text) <= characters else text[:characters] + "…"
