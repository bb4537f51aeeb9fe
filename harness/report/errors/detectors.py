"""Detectors, which look for one attribute in one review and return an excerpt that shows it.

They read sentences in which judging words are replaced: AGAINST for one that opposes the review's
true label, FOR for one that agrees, and CHARGED for a story word that would mislead.
"""

import re
from collections.abc import Callable, Set
from typing import NamedTuple

from harness.report.errors import cues
from harness.report.errors.misses import ScoredReview
from harness.report.errors.quoting import Passage


def _marks(agreeing: Set[str], opposing: Set[str], misleading: Set[str]) -> dict[str, str]:
    marks = dict.fromkeys(agreeing, "FOR") | dict.fromkeys(opposing, "AGAINST")
    return marks | dict.fromkeys(misleading, "CHARGED")


_MARKS = {
    "pos": _marks(cues.PRAISE, cues.BLAME, cues.GRIM),
    "neg": _marks(cues.BLAME, cues.PRAISE, cues.HAPPY),
}


class Excerpt(NamedTuple):
    """The passages that show an attribute in one review."""

    review: ScoredReview
    passages: list[Passage]
    looseness: int  # the lower, the plainer an example it is


Detector = Callable[[ScoredReview, list[str]], Excerpt | None]


def mark(review: ScoredReview) -> list[str]:
    """A review's sentences, with FOR, AGAINST and CHARGED in place of the cue words."""
    marks = _MARKS[review.label]
    return [" ".join([*map(marks.get, words, words), ""]) for words in review.sentences]


def pattern(expression: str, only_in_story: bool = False) -> Detector:
    """A detector for a regular expression over whole words, each followed by one space."""
    compiled = re.compile(rf"(?<![^ ])(?:{expression})")

    def detect(review: ScoredReview, marked: list[str]) -> Excerpt | None:
        found = []
        for sentence, (words, line) in enumerate(zip(review.sentences, marked)):
            match = compiled.search(line)
            if match and not (only_in_story and cues.COMMENT.intersection(words)):
                start, size = line.count(" ", 0, match.start()), match[0].count(" ")
                passage = Passage(sentence, start, start + size)
                found.append(Excerpt(review, [passage], 5 * size + len(words)))
        return min(found, key=lambda excerpt: excerpt.looseness, default=None)

    return detect


_DOUBT = re.compile(
    r"n't |(?<![^ ])(not|no|never|nothing|hardly|if|could|would|should|but|guys?|[?\"]) "
)


def _leans(marked: list[str]) -> list[int]:
    """How far each plainly worded sentence leans towards the label."""
    return [0 if _DOUBT.search(s) else s.count("FOR ") - s.count("AGAINST ") for s in marked]


def _at_mark(marked: list[str], sentence: int, wanted: str) -> Passage:
    places = [n for n, word in enumerate(marked[sentence].split(" ")) if word == wanted]
    return Passage(sentence, places[0], places[0] + 1)


def reversal(review: ScoredReview, marked: list[str]) -> Excerpt | None:
    """Detects a body that leans against the label, with a last quarter that leans towards it."""
    leans, turn = _leans(marked), len(marked) - max(1, len(marked) // 4)
    if sum(leans[:turn]) > -2 or sum(leans[turn:]) <= 0:
        return None
    body = min(range(turn), key=leans.__getitem__)
    ending = max(range(turn, len(leans)), key=lambda n: (leans[n], n))
    passages = [_at_mark(marked, body, "AGAINST"), _at_mark(marked, ending, "FOR")]
    return Excerpt(review, passages, leans[body] - leans[ending])


def outnumbered(review: ScoredReview, marked: list[str]) -> Excerpt | None:
    """Detects more judging words against the label than for it."""
    leans = _leans(marked)
    against = sorted((n for n, lean in enumerate(leans) if lean < 0), key=leans.__getitem__)[:2]
    if sum(leans) >= 0 or len(against) < 2:
        return None
    passages = [_at_mark(marked, sentence, "AGAINST") for sentence in sorted(against)]
    return Excerpt(review, passages, sum(leans))


def opening(review: ScoredReview, marked: list[str]) -> Excerpt | None:
    """Detects a first quarter that leans against the label."""
    leans, turn = _leans(marked), len(marked) // 4
    if sum(leans[:turn]) >= 0:
        return None
    first = min(range(turn), key=leans.__getitem__)
    is_comment = bool(cues.COMMENT.intersection(review.sentences[first]))
    passage = _at_mark(marked, first, "AGAINST")
    return Excerpt(review, [passage], first + 3 * leans[first] - 10 * is_comment)


def retelling(review: ScoredReview, marked: list[str]) -> Excerpt | None:
    """Detects sentences in a row that neither judge nor speak of the film, and say he or she."""
    kinds = "".join(map(_kind_of_sentence, review.sentences, marked))
    longest = max(re.finditer("[ps]{6,}", kinds), key=lambda run: run[0].count("p"), default=None)
    if longest is None or longest[0].count("p") < 4:
        return None
    rows = [n for n in range(*longest.span()) if kinds[n] == "p"]
    passages = []
    for row in (rows[0], rows[-1]):
        at = next(n for n, word in enumerate(review.sentences[row]) if word in cues.PERSONS)
        passages.append(Passage(row, at, at + 1))
    return Excerpt(review, passages, -len(rows))


def _kind_of_sentence(words: list[str], marked: str) -> str:
    """`-` if it judges or comments, `p` if it tells of a person, and `s` for other story."""
    if "FOR " in marked or "AGAINST " in marked or cues.COMMENT.intersection(words):
        return "-"
    return "p" if cues.PERSONS.intersection(words) else "s"
