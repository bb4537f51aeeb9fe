"""A report's summary sentences, which are generated from its figures."""

from harness.corpus.corpus import HoldsFor
from harness.errors import plural
from harness.report.paper import PAPER
from harness.report.run import Run
from harness.report.statistics import SIGNIFICANCE
from harness.report.tables.accuracy import REFERENCE, size_notes
from harness.report.tables.table import Row, Tables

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


def summary(run: Run, tables: Tables, is_other_corpus: bool = False) -> list[str]:
    """The sentences that open a report: the leading classifier, and how sure its score is."""
    split = run.final_split
    if split is None:
        return ["No labelled reviews were held out, so there is no accuracy on unseen reviews yet."]
    rows = [row for row in tables["accuracy"].rows if split in row]
    # Picking the leader by its test score would bias that score, so validation picks if it can.
    picked_on = "validation" if all("validation" in row for row in rows) else split
    measures = {row["classifier"]: row for row in tables["measures"].where(split=picked_on).rows}
    best = max(rows, key=lambda row: row[picked_on])
    is_useless = best[picked_on] <= measures[best["classifier"]]["majority_rate"]
    is_useless |= run.results.records[best["classifier"]].chose_macro_f1
    metric = run.results.options.metric
    by_macro_f1 = metric == "macro_f1" or (metric is None and is_useless)
    if by_macro_f1:
        best = max(rows, key=lambda row: measures[row["classifier"]]["macro_F1"])
    name = best["classifier"]
    count = len(run.answers[split][name]) // (run.repeats or 1)
    reviews = plural(count, f"{split} review" if run.names_splits else "review")
    sentences = [
        f"The {name} classifier labels {_with_interval(best, split)} of the {reviews} correctly."
    ]
    if caveat := best.get("caveat"):
        sentences.append(f"That figure is optimistic: {caveat}.")
    if others := [r for r in rows if r["classifier"] in (REFERENCE, "baseline") and r is not best]:
        scores = (f"{other['classifier']} gets {_percent(other[split])}" for other in others)
        sentences.append(f"On the same reviews, {' and '.join(scores)}.")
    if "balance" in tables:
        majority = _percent(tables["balance"].rows[0]["majority_rate"])
        sentences.append(f"Always naming the largest class would get {majority}.")
    if by_macro_f1:
        [own] = tables["measures"].where(classifier=name, split=split).rows
        sentences.append(f"The macro F1 of {name} is {_percent(own['macro_F1'])}.")
    merit = "macro F1" if by_macro_f1 else "accuracy"
    if len(rows) > 1 and picked_on == split:
        sentences.append(f"Of the {len(rows)} classifiers, {name} has the highest {merit}.")
    elif len(rows) > 1:
        figure = measures[name]["macro_F1"] if by_macro_f1 else best[picked_on]
        sentences.append(
            f"Of the {len(rows)} classifiers, {name} was picked for its validation {merit} "
            f"({_percent(figure)}), and not for its test score."
        )
    if run.results.records[name].chose_macro_f1:
        sentences.append(
            "It was tuned for macro F1, since accuracy did not beat the majority rate."
        )
    if best.get("chosen_on") == split:
        sentences.append(
            f"The settings of {name} were tuned on those reviews, so it is optimistic."
        )
    if split in run.corpus.parts:
        sentences += _overlap(split, run.corpus.parts[split].overlap, is_other_corpus)
    if not is_other_corpus:
        sentences.append(_HOLDS_FOR[run.corpus.holds_for])
    return [*sentences, *_uncertainty(tables, split, best, count), *size_notes(run)]


def _overlap(split: str, copies: int | None, states_none: bool) -> list[str]:
    earlier = "training or validation" if split == "test" else "training"
    if copies is None:
        return [f"Whether their texts are also in {earlier} could not be checked."]
    if copies:
        found = f"The texts of {copies:,} of those reviews are also in {earlier}"
        return [f"{found}, as copies or near copies, so that figure may be optimistic."]
    return [f"None of their texts is in {earlier}."] if states_none else []


def _uncertainty(tables: Tables, split: str, best: Row, count: int) -> list[str]:
    half_width = (best[f"{split}_high"] - best[f"{split}_low"]) / 2
    reviews = plural(count, "review")
    sentences = [f"With {reviews}, such a score is uncertain by about ±{half_width:.1f} points."]
    tests = tables["significance"].where(split=split).rows
    significant = [test for test in tests if test["p_Holm"] < SIGNIFICANCE]
    better = [test["classifier"] for test in significant if test["lead"] > 0]
    worse = [test["classifier"] for test in significant if test["lead"] < 0]
    if better:
        sentences.append(f"Significantly better than {REFERENCE}: {', '.join(better)}.")
    if worse:
        sentences.append(f"Significantly worse than {REFERENCE}: {', '.join(worse)}.")
    if len(significant) < len(tests):
        subject = "No other classifier" if significant else "No classifier"
        sentences.append(f"{subject} differs significantly from {REFERENCE}.")
    return sentences


def comparison(run: Run, tables: Tables) -> list[str]:
    """The sentences that compare a run with Pang et al.'s results, if it used their reviews."""
    if not run.has_pang_and_lees_reviews:
        return []
    split = run.final_split or ""
    ours = {row["classifier"]: row for row in tables["accuracy"].rows if split in row}
    tests = {row["classifier"]: row for row in tables["significance"].where(split=split).rows}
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
    verdict = "significant" if test["p_Holm"] < SIGNIFICANCE else "not significant"
    agreement = test["lead"] * their_gap
    direction = ""
    if agreement:
        direction = "the same direction, " if agreement > 0 else "the other way, "
    gap = _against(test["lead"])
    return f"here {test['classifier']} is {gap} unigrams ({direction}{verdict})"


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
