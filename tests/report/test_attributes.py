from pathlib import Path

import pytest

import harness
from harness.report.errors.attributes import ATTRIBUTES
from harness.report.errors.detectors import mark
from harness.report.errors.misses import ScoredReview
from harness.report.errors.quoting import ReviewText
from tests.support import toy_reviews, write_table

# For each attribute: a negative review that has it, and a similar one that has not.
CASES = {
    "An ending that reverses the body": (
        "it is great .|it is witty .|he runs .|it is dull .",
        "it is great .|it is witty .|he runs .|it is not dull .",
    ),
    "An opening that points the wrong way": ("it is great .|a|b|c", "a|b|c|it is great ."),
    "A long retelling of the plot": ("|".join(["he runs ."] * 6), "|".join(["he is dull ."] * 6)),
    "Praise and blame in one breath": ("it is witty but dull .", "it is lame but dull ."),
    "A lukewarm verdict": ("it is a mixed bag .", "it is okay to cry ."),
    "More said for the other side": ("it is great .|it is witty .", "it is great .|it is dull ."),
    "Negated sentiment": ("it isn't very funny .", "it is not only funny ."),
    "Charged words in plot summary": ("they marry and find joy .", "i love the happy film ."),
    "A verdict on some other film": ("the original was great .", "the original was dull ."),
    "Concession": ("although the cast is great , it drags .", "it is great but also witty ."),
    "Wishes and conditionals": ("it could have been great .", "it has been great ."),
    "Thwarted expectations": ("i was hoping for more .", "he was hoping for more ."),
    "A verdict on one part": ("the acting is superb .", "the acting is not superb ."),
    "A hedged judgement": ("it is mildly amusing .", "it is amusing ."),
}


@pytest.mark.parametrize("attribute", ATTRIBUTES, ids=lambda attribute: attribute.name)
def test_a_detector_finds_its_attribute_and_not_its_lookalike(attribute):
    having, lacking = (
        ScoredReview(
            "r",
            "neg",
            ReviewText(text.replace("|", "\n"), [s.split() for s in text.split("|")]),
            [],
        )
        for text in CASES[attribute.name]
    )
    cue = having.written.quote(attribute.detect(having, mark(having)).passages[0]).cue
    assert cue and cue in CASES[attribute.name][0]
    assert attribute.detect(lacking, mark(lacking)) is None


@pytest.mark.parametrize("attribute", ATTRIBUTES, ids=lambda attribute: attribute.name)
def test_its_fix_can_be_pasted_and_gives_features_where_the_attribute_is(attribute):
    name, sample = attribute.function.__name__, CASES[attribute.name][0].replace("|", " ")
    Path("mine.py").write_text(attribute.code)
    Path("experiments.toml").write_text(f'[with_fix]\nfeatures = ["unigrams", "mine.py:{name}"]')
    rows = [(i, f"{sample} This film: {text}", label) for i, text, label in toy_reviews(10)]
    harness.run_all("with_fix", corpus=write_table(Path("a.csv"), [*rows, ("x", "!", "pos")]))
    assert f"\t{name}: " in Path("features/with_fix/vocabulary.txt").read_text()
    assert attribute.function.__doc__ in Path("results/report.md").read_text()
