"""What the missed reviews have in common, found by detectors that run over every review.

A detector is a pattern over one sentence, in which judging words are replaced: AGAINST for one
that opposes the review's true label, FOR for one that agrees, CHARGED for a story word that
would mislead.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from harness.report import cues
from harness.report.misses import Misses, Review
from harness.report.statistics import percent
from harness.report.table import Table

WANTED = 5
_CONTEXT_WORDS = 14


class Passage(NamedTuple):
    before: str
    cue: str
    after: str


class Excerpt(NamedTuple):
    review: Review
    passages: list[Passage]
    looseness: int  # the lower, the plainer an example it is


Detector = Callable[[Review, list[str]], Excerpt | None]


@dataclass(frozen=True)
class Attribute:
    name: str
    meaning: str
    fix: str
    detect: Detector


@dataclass(frozen=True)
class Finding:
    attribute: Attribute
    among_missed: float
    among_others: float
    excerpts: list[Excerpt]


def _passage(words: list[str], start: int, end: int) -> Passage:
    first, last = max(0, start - _CONTEXT_WORDS), end + _CONTEXT_WORDS
    before = "… " * (first > 0) + " ".join(words[first:start])
    after = " ".join(words[end:last]) + " …" * (last < len(words))
    return Passage(before, " ".join(words[start:end]), after)


def _pattern(pattern: str, only_in_story: bool = False) -> Detector:
    """The pattern matches whole words, each followed by one space."""
    compiled = re.compile(rf"(?<![^ ])(?:{pattern})")
    needed = next((mark for mark in ("AGAINST", "CHARGED") if mark in pattern), "")

    def detect(review: Review, marked: list[str]) -> Excerpt | None:
        found = []
        for words, line in zip(review.sentences, marked):
            match = compiled.search(line) if needed in line else None
            if match and not (only_in_story and cues.COMMENT.intersection(words)):
                start, size = line.count(" ", 0, match.start()), match[0].count(" ")
                found.append(Excerpt(review, [_passage(words, start, start + size)], size))
        return min(found, key=lambda excerpt: excerpt.looseness, default=None)

    return detect


_DOUBT = re.compile(r"n't |\b(not|no|never|nothing|hardly|if|could|would|should|but|[?\"]) ")


def _reversal(review: Review, marked: list[str]) -> Excerpt | None:
    """The body's judging words lean against the label, and those of the last quarter towards it."""
    plain = ["" if _DOUBT.search(line) else line for line in marked]
    leans = [line.count("FOR ") - line.count("AGAINST ") for line in plain]
    turn = len(leans) - max(1, len(leans) // 4)
    if not sum(leans[:turn]) < 0 < sum(leans[turn:]):
        return None
    body = min(range(turn), key=lambda n: (leans[n], len(plain[n])))
    ending = max(range(turn, len(leans)), key=lambda n: (leans[n], n))
    passages = []
    for sentence, mark in ((body, "AGAINST"), (ending, "FOR")):
        at = marked[sentence].split(" ").index(mark)
        passages.append(_passage(review.sentences[sentence], at, at + 1))
    return Excerpt(review, passages, leans[body] - leans[ending])


_WORD = r"(?:(?!not |no |never |\S+n't |but )[^\s,;:.()]+ )"  # within a clause, and not negated
_FILLER = r"(?:(?:a|an|all|as|be|been|even|exactly|much|particularly|really|so|that|too|very) )"
_NOT_NEGATED = r"(?<!not )(?<!n't )"
_OTHER_FILM = (
    r"(?:(?:the original|the first (?:film|movie|one)|its predecessors?|last year's|(?:19|20)\d\d's"
    r"|(?:his|her|their|\S+'s) (?:previous|earlier|last|other) (?:films?|movies?|work|efforts?)) )"
)
_PART = (
    r"(?:(?:performances?|acting|cast|soundtrack|score|cinematography|effects|visuals|costumes"
    r"|dialogue|script|screenplay|ending|subplots?|premise) )"
)

ATTRIBUTES = [
    Attribute(
        "An ending that reverses the body",
        "Most of the review leans one way, and its last quarter gives the opposite verdict.",
        "Separate features for the words of the ending.",
        _reversal,
    ),
    Attribute(
        "Negated sentiment",
        "A judging word stands after a negation, so by itself it points the wrong way.",
        "A NOT_ mark on the words in a negation's scope.",
        _pattern(rf"(?:not|never|hardly|nothing|\S+n't) {_FILLER}{{0,3}}AGAINST "),
    ),
    Attribute(
        "Charged words in plot summary",
        "The story is grim in a good film, or happy in a bad one.",
        "Features from the subjective sentences alone.",
        _pattern(r"CHARGED (?:\S+ ){0,12}?CHARGED ", only_in_story=True),
    ),
    Attribute(
        "A verdict on some other film",
        "The praise or blame belongs to an original, a predecessor or earlier work.",
        "A mark on judging words in clauses that name another film.",
        _pattern(
            rf"{_OTHER_FILM}{_WORD}{{0,3}}?(?:was|were) {_WORD}{{0,3}}?AGAINST "
            rf"|{_OTHER_FILM}AGAINST |(?:the|his|her|\S+'s) AGAINST (?:original |predecessor |\" )"
        ),
    ),
    Attribute(
        "Concession",
        "A point is granted to the other side, and then overruled.",
        "Separate features for the words before and after but, although and despite.",
        _pattern(
            rf"^(?:although|though|while|despite|even though) {_WORD}{{0,8}}?AGAINST {_WORD}{{0,6}}, "
            rf"|(?:is|are|was|it's|be) {_FILLER}{{0,2}}AGAINST {_WORD}{{0,4}}(?:, )?but (?!also )"
        ),
    ),
    Attribute(
        "Wishes and conditionals",
        "The judging word describes the film that might have been.",
        "A mark on the words that follow could have, would have, wish and if only.",
        _pattern(
            rf"(?:(?:could|would|should|might)(?: \w+ly)?(?: have|'ve) (?:been|made) |i wish |if only )"
            rf"{_WORD}{{0,5}}?AGAINST "
        ),
    ),
    Attribute(
        "Thwarted expectations",
        "The reviewer tells of expecting something other than what came.",
        "A mark on the words of sentences with expect, hope or look forward.",
        _pattern(
            r"i (?:(?:was|had|been|really|fully|went in|wasn't|didn't|so) ){0,3}"
            r"(?:expected|expecting|hoping|hoped|looking forward|(?:high|low) (?:hopes|expectations)) "
        ),
    ),
    Attribute(
        "A verdict on one part",
        "The acting, the look or the script is judged the other way from the film as a whole.",
        "Pairs of a judging word and the part that it describes.",
        _pattern(
            rf"{_NOT_NEGATED}AGAINST (?:special |supporting )?{_PART}"
            rf"|{_PART}(?:is|are|was|were) (?:\w+ly |very |quite )?AGAINST "
        ),
    ),
    Attribute(
        "A judgement that is hedged",
        "The judging word is softened, so it says less than its weight does.",
        "Pairs of a softener and the word that it softens.",
        _pattern(
            r"(?:a bit|a little|a tad|somewhat|slightly|mildly|occasionally|sometimes|moderately"
            r"|fairly|kind of|sort of|marginally|potentially|supposedly) (?:too )?AGAINST "
        ),
    ),
]


def find_attributes(misses: Misses) -> list[Finding]:
    """Those that the missed reviews have more often than the rest, by the widest gap first."""
    groups = [[(r, _marked(r)) for r in reviews] for reviews in (misses.missed, misses.others)]
    findings = []
    for attribute in ATTRIBUTES:
        missed, others = ([e for pair in g if (e := attribute.detect(*pair))] for g in groups)
        if len(missed) < 2:
            continue
        rates = percent(len(missed), len(groups[0])), percent(len(others), len(groups[1]) or 1)
        if rates[0] > rates[1]:
            plainest = sorted(missed, key=lambda excerpt: excerpt.looseness)[:2]
            findings.append(Finding(attribute, *rates, plainest))
    return sorted(findings, key=lambda f: f.among_others - f.among_missed)[:WANTED]


def attribute_table(findings: list[Finding]) -> Table:
    rows = (
        {"attribute": f.attribute.name, "missed_%": f.among_missed, "others_%": f.among_others}
        for f in findings
    )
    return Table.of(rows, "attribute", "missed_%", "others_%")


def _marked(review: Review) -> list[str]:
    marks = _MARKS[review.label]
    return ["".join(f"{marks.get(word, word)} " for word in words) for words in review.sentences]


_MARKS = {
    label: dict.fromkeys(agrees, "FOR")
    | dict.fromkeys(opposes, "AGAINST")
    | dict.fromkeys(misleads, "CHARGED")
    for label, agrees, opposes, misleads in (
        ("pos", cues.PRAISE, cues.BLAME, cues.GRIM),
        ("neg", cues.BLAME, cues.PRAISE, cues.HAPPY),
    )
}
