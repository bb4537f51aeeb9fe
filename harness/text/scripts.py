"""Further tokenisation of non-ASCII text: scripts without spaces, emoji and punctuation."""

import regex

_SENTENCE_MARKS = "。！？｡।॥؟۔።։။"
# These join the parts of a word: hyphens, Catalan's dot, and Hebrew's apostrophes.
_WITHIN_WORDS = "\u2010\u2011\u00b7\u05f3\u05f4"
_IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_MARKS = rf"[[\p{{P}}\p{{S}}]--[\p{{ASCII}}{_WITHIN_WORDS}]]"

_RUN_OF_IDEOGRAPHS = regex.compile(rf"[{_IDEOGRAPHS}]+")
# \X takes a letter with its vowel signs, and an emoji with its skin tone or the rest of its flag.
_STANDS_ALONE = regex.compile(rf"(?=[{_UNSPACED}{_MARKS}])\X", regex.VERSION1)
_UNSPACED_LETTER = regex.compile(f"[{_UNSPACED}]")
_ENDS_A_SENTENCE = regex.compile(rf"(?: [{_SENTENCE_MARKS}] )+(?: [」』）] )?")


def ends_a_phrase(chunk: str) -> bool:
    """Whether the space after a chunk follows a script that puts spaces only between phrases."""
    return bool(_UNSPACED_LETTER.match(chunk[-1:]))


def spaced(text: str, sentence_end: str) -> str:
    """The lower-case text with spaces around its tokens, and a mark after each sentence."""
    text = text.replace("i\u0307", "i")  # what `lower` makes of the Turkish İ
    text = _RUN_OF_IDEOGRAPHS.sub(lambda run: f" {' '.join(run[0])} ", text)
    text = _STANDS_ALONE.sub(lambda mark: f" {mark[0].replace(chr(0xFE0F), '')} ", text)
    return _ENDS_A_SENTENCE.sub(lambda marks: f"{marks[0]}{sentence_end} ", text)
