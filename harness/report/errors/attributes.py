"""What the missed reviews have in common: the attributes that are looked for, and the best five."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from harness.report.errors import detectors, fixes
from harness.report.errors.detectors import Detector, Excerpt, pattern
from harness.report.errors.misses import Misses, ScoredReview
from harness.report.statistics import percent
from harness.report.tables.table import Table

WANTED = 5


@dataclass(frozen=True)
class Attribute:
    """Something that can make a review hard to classify, with its detector."""

    name: str
    meaning: str
    fix: str
    function: Callable[[Any], object]  # of features, which tries that fix
    detect: Detector

    @property
    def code(self) -> str:
        """That function, as a user would write it."""
        return re.sub(
            r"\(review: Any\) -> .*:", "(review):", inspect.getsource(self.function)
        ).strip()


@dataclass(frozen=True)
class Finding:
    """How common an attribute is among the missed reviews and the others, with examples."""

    attribute: Attribute
    among_missed: float
    among_others: float
    excerpts: list[Excerpt]


_WORD = r"(?:(?!not |no |never |\S+n't |but )[^\s,;:.()]+ )"  # within a clause, and not negated
_FILLER = r"(?:(?:a|an|all|as|be|been|even|exactly|much|particularly|really|so|that|too|very) )"
_TURN = r"(?:, )?(?:but|yet|though|although|if) "
_OTHER_FILM = (
    r"(?:(?:the original|the first (?:film|movie|one)|its predecessors?|last year's|(?:19|20)\d\d's"
    r"|(?:his|her|their|\S+'s) (?:previous|earlier|last|other) (?:films?|movies?|work|efforts?)) )"
)
_PART = (
    r"(?:(?:performances?|acting|cast|soundtrack|score|cinematography|effects|visuals|costumes"
    r"|dialogue|script|screenplay|ending|subplots?|premise|plot|music|scenes?|sequences?) )"
)

ATTRIBUTES = [
    Attribute(
        "An ending that reverses the body",
        "Most of the review leans one way, and its last quarter gives the opposite verdict.",
        "Separate features for the words of the ending.",
        fixes.ending,
        detectors.reversal,
    ),
    Attribute(
        "An opening that points the wrong way",
        "The first quarter sets up a hope or a fear, and the verdict goes the other way.",
        "Separate features, of less weight, for the words of the opening.",
        fixes.opening,
        detectors.opening,
    ),
    Attribute(
        "A long retelling of the plot",
        "Six or more sentences in a row tell the story, and their words drown the opinion.",
        "Separate features for the sentences that comment.",
        fixes.comment,
        detectors.retelling,
    ),
    Attribute(
        "Praise and blame in one breath",
        "One sentence weighs a merit against a fault, and a bag of words counts both alike.",
        "Separate features for the words before and after the turn.",
        fixes.around_but,
        pattern(
            rf"AGAINST {_WORD}{{0,5}}{_TURN}{_WORD}{{0,6}}?FOR "
            rf"|FOR {_WORD}{{0,5}}{_TURN}{_WORD}{{0,6}}?AGAINST "
        ),
    ),
    Attribute(
        "A lukewarm verdict",
        "The review lies near the line between the classes, and says so.",
        "Features for phrases of faint praise.",
        fixes.lukewarm,
        pattern(
            r"(?:(?:not|isn't|wasn't) (?:a|an) FOR (?:film|movie) (?:, )?but "
            r"|(?:is|was|it's) (?:only |just )?(?:okay|ok|average|passable|so-so) (?=[.,]|but )"
            r"|mixed (?:bag|feelings) |(?:barely|marginally|mildly|can't quite) recommend\S* "
            r"|wait for (?:the )?video |worth (?:a )?rent\S* )"
        ),
    ),
    Attribute(
        "More said for the other side",
        "The review has more judging words against its own verdict than for it.",
        "More weight for sentences about the film as a whole than for those about its details.",
        fixes.on_the_whole,
        detectors.outnumbered,
    ),
    Attribute(
        "Negated sentiment",
        "A judging word stands after a negation, so by itself it points the wrong way.",
        "Separate features for the words after a negation.",
        fixes.negated,
        pattern(rf"(?:not|never|hardly|nothing|\S+n't) {_FILLER}{{0,3}}AGAINST "),
    ),
    Attribute(
        "Charged words in plot summary",
        "The story is grim in a good film, or happy in a bad one.",
        "Separate features for the sentences that comment.",
        fixes.comment,
        pattern(r"CHARGED (?:\S+ ){0,12}?CHARGED ", only_in_story=True),
    ),
    Attribute(
        "A verdict on some other film",
        "The praise or blame belongs to an original, a predecessor or earlier work.",
        "Separate features for sentences that name another film.",
        fixes.other_work,
        pattern(
            rf"{_OTHER_FILM}{_WORD}{{0,3}}?(?:was|were) {_WORD}{{0,3}}?AGAINST "
            rf"|{_OTHER_FILM}AGAINST |(?:the|his|her|\S+'s) AGAINST (?:original|predecessor|\") "
        ),
    ),
    Attribute(
        "Concession",
        "A point is granted to the other side, and then overruled.",
        "Separate features for the clause that grants the point.",
        fixes.conceded,
        pattern(
            rf"^(?:although|though|while|despite) {_WORD}{{0,10}}?AGAINST {_WORD}{{0,8}}, "
            rf"|(?:is|are|was|it's|has) {_WORD}{{0,3}}?AGAINST {_WORD}{{0,6}}(?:, )?but (?!also )"
        ),
    ),
    Attribute(
        "Wishes and conditionals",
        "The review speaks of the film that might have been, in words that do not describe it.",
        "Separate features for the words after could, would, should and wish.",
        fixes.wished,
        pattern(
            r"(?:(?:could|would|should|might)(?: \w+ly)?(?: have|'ve) (?:been|made) |if only "
            rf"|i wish ){_WORD}{{0,5}}?(?:AGAINST|better|worse) "
        ),
    ),
    Attribute(
        "Thwarted expectations",
        "The reviewer tells of expecting something other than what came.",
        "Separate features for sentences with expect, hope or look forward.",
        fixes.expected,
        pattern(
            r"i (?:(?:was|had|been|really|fully|went in|wasn't|didn't|so) ){0,3}(?:expected"
            r"|expecting|hoping|hoped|looking forward|(?:high|low) (?:hopes|expectations)) "
        ),
    ),
    Attribute(
        "A verdict on one part",
        "The acting, the look or the script is judged the other way from the film as a whole.",
        "Pairs of a judging word and the part that it describes.",
        fixes.on_a_part,
        pattern(
            rf"(?<!not )(?<!n't )(?<!no )AGAINST (?:special |supporting |action )?{_PART}"
            rf"|{_PART}(?:is|are|was|were) (?:\w+ly |very |quite )?AGAINST "
        ),
    ),
    Attribute(
        "A hedged judgement",
        "The judging word is softened, so it says less than its weight does.",
        "Separate features for the words after a softener.",
        fixes.softened,
        pattern(
            r"(?:a bit|a little|a tad|somewhat|slightly|mildly|occasionally|sometimes|moderately"
            r"|fairly|kind of|sort of|marginally|potentially|supposedly) (?:too )?AGAINST "
        ),
    ),
]


def find_attributes(misses: Misses) -> list[Finding]:
    """The attributes that missed reviews have more often than the rest, widest gap first."""
    missed = [(review, detectors.mark(review)) for review in misses.missed]
    others = [(review, detectors.mark(review)) for review in misses.others]
    findings = []
    for attribute in ATTRIBUTES:
        excerpts = _detected(attribute, missed)
        if len(excerpts) < 2:
            continue
        among_missed = percent(len(excerpts), len(missed))
        among_others = percent(len(_detected(attribute, others)), len(others) or 1)
        if among_missed > among_others:
            plainest = sorted(excerpts, key=attrgetter("looseness"))[:2]
            findings.append(Finding(attribute, among_missed, among_others, plainest))
    return sorted(findings, key=lambda f: f.among_others - f.among_missed)[:WANTED]


def _detected(attribute: Attribute, reviews: list[tuple[ScoredReview, list[str]]]) -> list[Excerpt]:
    found = (attribute.detect(review, marked) for review, marked in reviews)
    return [excerpt for excerpt in found if excerpt]


def attribute_table(findings: list[Finding]) -> Table:
    """The findings' rates as a table."""
    rows = (
        {"attribute": f.attribute.name, "missed_%": f.among_missed, "others_%": f.among_others}
        for f in findings
    )
    return Table.of(rows, "attribute", "missed_%", "others_%")
