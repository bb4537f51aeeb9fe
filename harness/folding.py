"""Gives a word one spelling, whichever keyboard or case it was typed in."""

import unicodedata

import regex

# Letters that keyboards, or capitals, make people use for each other. They are model-chosen.
_VARIANTS = {
    **dict.fromkeys("یى", "ي"),
    **dict.fromkeys("أإآٱ", "ا"),
    "ک": "ك",
    "ı": "i",  # the capital of both is I
    "ё": "е",
    "ș": "ş",
    "ț": "ţ",
    "ς": "ς",  # `lower` finds the final sigma by its place, so it needs no folding
}
# Invisible marks, Arabic's stretching stroke, and the optional vowel signs of Arabic and Hebrew.
_OPTIONAL = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\u0640[\p{Mn}&&[\p{InArabic}\p{InHebrew}]]]", regex.VERSION1
)
_GREEK = regex.compile(r"\p{Greek}")
# Unicode's compatibility forms that only change a letter's shape.
_SHAPES = ("<wide>", "<narrow>", "<font>", "<initial>", "<medial>", "<final>", "<isolated>")
# Invisible characters hold an emoji such as a family or a region's flag together.
_EMOJI_SEQUENCE = regex.compile(r"(\u200d(?=\p{Extended_Pictographic})|[\U000e0020-\U000e007f])")


def fold(text: str) -> str:
    """A lower-case text with one spelling for each letter and digit, and no invisible marks."""
    pieces = _EMOJI_SEQUENCE.split(text.replace("i\u0307", "i"))  # what `lower` makes of İ
    pieces[::2] = [piece.translate(_FOLDED) for piece in pieces[::2]]
    return unicodedata.normalize("NFC", "".join(pieces))


def _folded(letter: str) -> str:
    if letter in _VARIANTS:
        return _VARIANTS[letter]
    if _OPTIONAL.match(letter):
        return ""
    if letter.isdecimal():
        return str(int(letter))
    if letter.isalpha() and unicodedata.decomposition(letter).startswith(_SHAPES):
        return unicodedata.normalize("NFKC", letter).lower().translate(_FOLDED)
    if letter.isalpha() and _GREEK.match(letter):  # words in capitals have no accents
        return unicodedata.normalize("NFD", letter)[0].casefold()
    return letter.casefold()


class _FoldedLetters(dict[int, str]):
    """A table for `str.translate`, which is filled as letters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = _folded(chr(code))
        return self[code]


_FOLDED = _FoldedLetters()
