"""A report's summary sentences, which are generated from its figures."""

from harness.corpus.corpus import HoldsFor
from harness.errors import plural
from harness.report.paper import PAPER
from harness.report.ranking import Ranking, rank
from harness.report.run import Run
from harness.report.statistics import SIGNIFICANCE, percent
from harness.report.tables.accuracy import REFERENCE, size_notes
from harness.report.tables.table import Row, Table, Tables, optimistic

_HOLDS_FOR = {
    HoldsFor.NEW_ROWS: "The figure holds for new rows like these, and may not for new groups, "
    "such as other products or authors.",
    HoldsFor.NEW_GROUPS: "No scored group was trained on, so the figure holds for new groups.",
    HoldsFor.LATER_ROWS: "Older reviews trained and newer ones were scored, so the figure holds "
    "for later rows.",
}
_COMPARED = {
    "bigrams": "bigrams alone",
    "unigrams_pos": "unigrams with part-of-speech tags",
    "adjectives": "adjectives alone",
    "top_unigrams": "as many top unigrams as there are adjectives",
}


def finding(run: Run, tables: Tables) -> list[str]:
    """The sentences that open a report: who leads, by how much, and whether that is significant."""
    split, (names, _, by_macro_f1) = run.final_split, rank(run)
    if split is None:
        return ["No labelled reviews were held out, so there is no accuracy on unseen reviews yet."]
    leader = _accuracy_row(tables, names[0])
    reviews = run.reviews_in_words(split, _count(run, split, names[0]))
    sentences = [
        f"The {names[0]} classifier labels {_with_interval(leader, split)} of the {reviews} "
        "correctly."
    ]
    if caveat := leader.get("caveat"):
        sentences.append(f"That figure is {optimistic(caveat)}.")
    if f"{split}_below_majority" in leader:
        sentences.append("That is no better than always naming the largest class.")
    if len(names) > 1:
        test, runner_up = against_leader(run, tables).rows[0], _accuracy_row(tables, names[1])
        subject = "It leads on macro F1. In accuracy it" if by_macro_f1 else "It"
        sentences.append(
            f"{subject} is {_against(test['lead'])} the runner-up, {names[1]} "
            f"({_percent(runner_up[split])}), and the difference is {_verdict(test)}."
        )
    return sentences


def summary(run: Run, tables: Tables, is_other_corpus: bool = False) -> list[str]:
    """The sentences after the finding: how the leader was picked, and how sure its score is."""
    split, ranking = run.final_split, rank(run)
    if split is None:
        return []
    name, *others = ranking.names
    best, answers = _accuracy_row(tables, name), run.answers[split][name]
    sentences = _significantly_beaten(name, against_leader(run, tables))
    if usual := [other for other in others[1:] if other in (REFERENCE, "baseline")]:
        scores = (f"{n} gets {_percent(_accuracy_row(tables, n)[split])}" for n in usual)
        sentences.append(f"On the same reviews, {' and '.join(scores)}.")
    majority = _percent(percent(answers.majority, len(answers)))
    sentences.append(f"Always naming the largest class would get {majority}.")
    sentences += _how_picked(run, tables, ranking)
    if split in run.corpus.parts:
        sentences += _overlap(split, run.corpus.parts[split].overlap, is_other_corpus)
    if not is_other_corpus:
        sentences.append(_HOLDS_FOR[run.corpus.holds_for])
    half_width = (best[f"{split}_high"] - best[f"{split}_low"]) / 2
    reviews = plural(_count(run, split, name), "review")
    sentences.append(
        f"With {reviews}, such a score is uncertain by about ±{half_width:.1f} points."
    )
    return [*sentences, *size_notes(run)]


def against_leader(run: Run, tables: Tables) -> Table:
    """The rows of `pairs` that set the leader against each other classifier, in their rank."""
    return tables["pairs"].where(split=run.final_split, first=next(iter(rank(run).names), None))


def _accuracy_row(tables: Tables, name: str) -> Row:
    return tables["accuracy"].where(classifier=name).rows[0]


def _count(run: Run, split: str, name: str) -> int:
    return len(run.answers[split][name]) // (run.repeats or 1)


def _significantly_beaten(name: str, tests: Table) -> list[str]:
    beaten = [t["second"] for t in tests.rows if t["p_Holm"] < SIGNIFICANCE and t["lead"] > 0]
    others = [test["second"] for test in tests.rows if test["second"] not in beaten]
    if len(tests) < 2:
        return []
    if not beaten:
        return [f"{name} is not significantly better than any other classifier."]
    if len(beaten) <= len(others):
        return [f"{name} is significantly better than {_listed(beaten)}."]
    exceptions = f" but {_listed(others)}" if others else ""
    return [f"{name} is significantly better than all others{exceptions}."]


def _how_picked(run: Run, tables: Tables, ranking: Ranking) -> list[str]:
    name, count, split = ranking.names[0], len(ranking.names), run.final_split
    best, measures = _accuracy_row(tables, name), tables["measures"].where(classifier=name)
    f1 = {row["split"]: row["macro_F1"] for row in measures.rows}
    merit, figures = ("macro F1", f1) if ranking.by_macro_f1 else ("accuracy", best)
    sentences = [f"The macro F1 of {name} is {_percent(f1[split])}."] if ranking.by_macro_f1 else []
    if count > 1 and ranking.split == split:
        sentences.append(f"Of the {count} classifiers, {name} has the highest {merit}.")
    elif count > 1:
        sentences.append(
            f"Of the {count} classifiers, {name} was picked for its validation {merit} "
            f"({_percent(figures[ranking.split])}), and not for its test score."
        )
    if run.results.records[name].chose_macro_f1:
        sentences.append(
            "It was tuned for macro F1, since accuracy did not beat the majority rate."
        )
    if best.get("chosen_on") == split:
        sentences.append(
            f"The settings of {name} were tuned on those reviews, so it is optimistic."
        )
    return sentences


def _overlap(split: str, copies: int | None, states_none: bool) -> list[str]:
    earlier = "training or validation" if split == "test" else "training"
    if copies is None:
        return [f"Whether their texts are also in {earlier} could not be checked."]
    if copies:
        found = f"The texts of {copies:,} of those reviews are also in {earlier}"
        return [f"{found}, as copies or near copies, so that figure may be optimistic."]
    return [f"None of their texts is in {earlier}."] if states_none else []


def comparison(run: Run, tables: Tables) -> list[str]:
    """The sentences that compare a run with Pang et al.'s results, if it used their reviews."""
    if not run.has_pang_and_lees_reviews:
        return []
    split = run.final_split or ""
    ours = {row["classifier"]: row for row in tables["accuracy"].rows if split in row}
    against_unigrams = tables["significance"].where(split=split, against=REFERENCE)
    tests = {row["classifier"]: row for row in against_unigrams.rows}
    theirs = PAPER[REFERENCE].svm
    sentences = [
        f"Pang et al.'s best result was {theirs}%, from an SVM on the presence of unigrams."
    ]
    if row := ours.get(REFERENCE):
        low, high = row[f"{split}_low"], row[f"{split}_high"]
        place = "below" if theirs < low else "above" if theirs > high else "inside"
        sentences.append(
            f"Here unigrams score {_with_interval(row, split)} on {split}; "
            f"their figure lies {place} that interval."
        )
    for name, described in _COMPARED.items():
        if name in tests:
            gap = PAPER[name].svm - theirs
            start = f"In the paper, {described} scored {_against(gap)} all unigrams"
            sentences.append(f"{start}; {_our_gap(tests[name], gap)}.")
    for row in tables["baseline"].where(classifier="baseline", split=split).rows:
        if "ties_given" in row:
            sentences.append(
                "With ties broken, their three word lists scored 58% to 69%, and ours scores "
                f"{_percent(row['ties_given'])}."
            )
    if test := tests.get("optimized"):
        sentences.append(f"The optimized set is not one of theirs; {_our_gap(test)}.")
    return sentences if len(sentences) > 1 else []


def _our_gap(test: Row, their_gap: float = 0) -> str:
    agreement = test["lead"] * their_gap
    direction = ""
    if agreement:
        direction = "the same direction, " if agreement > 0 else "the other way, "
    gap = _against(test["lead"])
    return f"here {test['classifier']} is {gap} unigrams ({direction}{_verdict(test)})"


def _verdict(test: Row) -> str:
    return "significant" if test["p_Holm"] < SIGNIFICANCE else "not significant"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _against(gap: float) -> str:
    if not gap:
        return "level with"
    return f"{_figure(abs(gap))} points {'above' if gap > 0 else 'below'}"


def _figure(value: float) -> str:
    return f"{value:.2f}".removesuffix("0")


def _percent(value: float) -> str:
    return f"{_figure(value)}%"


def _with_interval(row: Row, split: str) -> str:
    low, high = row[f"{split}_low"], row[f"{split}_high"]
    return f"{_percent(row[split])} (95% interval {low:.1f} to {high:.1f})"
