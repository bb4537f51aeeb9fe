"""Lists of words with a sentiment score: the public ones, and users' own."""

import math
import re
from pathlib import Path

from harness.downloads.pins import OPINION_LEXICON, STOP_WORDS, VADER
from harness.downloads.resources import of_files
from harness.errors import HarnessError
from harness.features.resources.word_lists import read_text
from harness.reading.formats.decoding import split_lines
from harness.text.markup import plain
from harness.text.phrases import as_terms

_SCORE = r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_ENTRY = re.compile(rf'"?(.+?)"?\s*[\t ,;]\s*"?({_SCORE})"?')


def _parse_opinions(files: dict[str, bytes]) -> dict[str, int]:
    return {
        line.strip(): 1 if name.startswith("positive") else -1
        for name, data in files.items()
        for line in split_lines(data.decode("cp1252"))
        if line.strip() and not line.startswith(";")
    }


def _parse_vader(files: dict[str, bytes]) -> dict[str, float]:
    [data] = files.values()
    # Its emoticons are not cut into tokens, since `):` would then match in any title with a year.
    return {plain(word).lower(): score for word, score in _parse(data.decode(), VADER.name)}


opinion_words = of_files(OPINION_LEXICON, _parse_opinions)  # Hu and Liu's, as +1 and -1
vader_words = of_files(VADER, _parse_vader)  # with their strengths
english_stop_words = of_files(STOP_WORDS, lambda files: set(files["english"].decode().split()))


def read_word_list(path: Path) -> dict[str, float]:
    """Read a file of word<TAB>score lines. A word may be a phrase."""
    entries, scores = zip(*_parse(read_text(path), str(path)))
    return dict(zip(as_terms(entries), scores))


def _parse(text: str, name: str) -> list[tuple[str, float]]:
    """Each line's word and score. Where a word is repeated, its last score is the one to keep."""
    scores, is_first = [], True
    for number, line in enumerate(split_lines(text), 1):
        line = "\t".join(line.strip().split("\t")[:2]).rstrip(",;").replace("−", "-")[:500]
        if re.fullmatch(rf"|#( .*)?|{_SCORE}", line):  # blank, a comment, or a score of no word
            continue
        entry = _ENTRY.fullmatch(line)
        if entry and math.isfinite(score := float(entry[2].replace(",", "."))):
            scores.append((entry[1], score))
        elif not (is_first and re.match(r'(?i)"?(word|term|token)s?\b', line)):  # a header
            raise HarnessError(f"{name}, line {number} is not word<TAB>score: {line[:60]!r}")
        is_first = False
    if not scores:
        raise HarnessError(f"{name} has no word<TAB>score lines.")
    return scores
