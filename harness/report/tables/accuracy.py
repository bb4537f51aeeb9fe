"""The tables of counts, accuracies and tests."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from harness.errors import plural
from harness.labels.classes import NEGATIVE, POSITIVE, TIE_NAME
from harness.report.paper import PAPER
from harness.report.ranking import rank
from harness.report.run import Answers, Run
from harness.report.statistics import answer_rate, percent, spread_of
from harness.report.tables.by_class import accuracy_misleads, balance
from harness.report.tables.significance import accuracy_columns, caveats, paired_tests, tuned_mark
from harness.report.tables.table import Row, Table, Tables

REFERENCE = "unigrams"
_FEWEST_TO_COMPARE = 100  # reviews; with fewer, an interval is wider than about ±8 points


def headline(run: Run) -> Tables:
    """The accuracies, and the recall of each class where accuracy alone would mislead."""
    tables = {"accuracy": accuracy(run)}
    if accuracy_misleads(run):
        tables["balance"] = balance(run)
    return tables


def splits(run: Run) -> Table:
    """The number of reviews of each class in each split."""
    parts, rows = run.corpus.parts, []
    headings = {f"class_{n}": name for n, name in enumerate(run.classes.names, 1)}
    for split, part in parts.items():
        row: Row = {"split": split}
        if run.is_polar:
            row |= {"positive": part.class_sizes[POSITIVE], "negative": part.class_sizes[NEGATIVE]}
        else:
            row |= zip(headings, part.class_sizes)
        if any(other.unlabelled for other in parts.values()):
            row["unlabelled"] = part.unlabelled
        if any(other.overlap for other in parts.values()):
            row["repeats"] = part.overlap
        rows.append(row)
    return Table.of(rows).headed(headings)


def feature_counts(run: Run) -> Table:
    """Each classifier's number of features, beside the paper's."""
    rows = []
    for name in run.results.scored:
        record = run.results.records[name]
        row: Row = {"classifier": name, "features": record.features or None}
        if run.has_texts:
            is_theirs = name in PAPER and not record.table and run.has_pang_and_lees_reviews
            row["paper"] = PAPER[name].features if is_theirs else None
        rows.append(row)
    return Table.of(rows).titled("Features")


def accuracy(run: Run) -> Table:
    """Each classifier's accuracy on each split, with ties counted wrong."""
    shown = run.splits
    if set(run.answers.get("train", ())) == {"baseline"}:  # its own table has that figure
        shown = run.held_out
    rows = []
    for name in run.results.scored:
        row: Row = {"classifier": name}
        for split in shown:
            if name in run.answers[split]:
                row |= accuracy_columns(run, split, name, split)
        row |= caveats(run, name, "validation")
        final = run.answers.get(run.final_split or "", {}).get(name)
        if final and final.right <= final.majority:
            row[f"{run.final_split}_below_majority"] = True
        rows.append(row)
    intervals = [f"{split}{end}" for split in shown for end in ("", "_low", "_high")]
    return (
        Table.of(rows, "classifier", *intervals)
        .titled("Accuracy, with 95% intervals")
        .noted(*_tie_notes(run), *metric_notes(run), *size_notes(run))
    )


def _tie_notes(run: Run) -> list[str]:
    return [
        f"{name} has a tie on {percent(answers.tied, len(answers)):.0f}% of the "
        f"{run.reviews_in_words(run.final_split or '', len(answers))}, and a tie counts as wrong."
        for name, answers in run.answers.get(run.final_split or "", {}).items()
        if answers.tied
    ]


def metric_notes(run: Run) -> list[str]:
    """Name the classifiers that were tuned for macro F1 although no `--metric` asked for it."""
    names = [name for name in run.results.scored if run.results.records[name].chose_macro_f1]
    if not names:
        return []
    where = " in at least one fold" if run.is_folded else ""
    return [
        f"Tuned for macro F1, because tuning for accuracy did not beat the majority rate on "
        f"held-out reviews{where}: {', '.join(names)}. To prevent that, give --metric accuracy."
    ]


def size_notes(run: Run) -> list[str]:
    """Point to cross-validation if the final split is too small to compare classifiers on."""
    split = run.final_split
    if not (run.names_splits and split) or sum(run.class_sizes[split]) >= _FEWEST_TO_COMPARE:
        return []
    reviews = plural(sum(run.class_sizes[split]), f"{split} review")
    return [f"A score on {reviews} says little. The command cv scores every review, in folds."]


def by_fold(run: Run) -> Table:
    """Each classifier's accuracy in each fold."""
    rows = []
    for name in run.results.scored:
        row: Row = {"classifier": name}
        for fold in run.corpus.parts:
            answers = run.answers[fold][name]
            row[fold] = percent(answers.right, len(answers))
        rows.append(row)
    return Table.of(rows)


def spread(run: Run) -> Table:
    """The mean, standard deviation and range of each classifier's accuracy over the folds."""
    return Table.of(
        {"classifier": name} | spread_of(run.fold_accuracies(name)) for name in run.results.scored
    ).titled("Accuracy from fold to fold")


def baseline(run: Run) -> Table:
    """Right, wrong and tied counts for every classifier that counts words."""
    table = Table.of(_word_count_rows(run), "classifier", "split", "right", "wrong", "tied")
    return table.titled("Counting words")


def _word_count_rows(run: Run) -> Iterator[Row]:
    for name in run.results.scored:
        if not (run.details(name).word_list and len(run.classes) == 2):
            continue
        training = run.answers.get("train", {}).get(name)
        favoured = _favoured_by_ties(training) if training else None
        for split in run.splits:
            if not (answers := run.answers[split].get(name)):
                continue
            right, tied, total = answers.right, answers.tied, len(answers)
            row: Row = {"classifier": name, "split": split, "right": right}
            row |= {"wrong": total - right - tied, "tied": tied} | answer_rate(
                "ties_wrong", answers.is_right, answers.groups
            )
            if favoured:
                is_given = (answers.labels == favoured) & (answers.predicted == TIE_NAME)
                row |= answer_rate("ties_given", answers.is_right | is_given, answers.groups)
                row["given_to"] = favoured
            yield row


def _favoured_by_ties(training: Answers) -> str:
    """The class with more tied reviews; of equals, the larger class, or else positive."""

    def claim(label: str) -> tuple[int, int]:
        return training.count(label, TIE_NAME), int((training.labels == label).sum())

    return max(("pos", "neg"), key=claim)


def significance(run: Run) -> Table:
    """A paired test of each classifier against unigrams, or without that against the first."""
    table = []
    for split in run.held_out:
        names = list(run.answers[split])
        reference = REFERENCE if REFERENCE in names else names[0]
        pairs = [(name, reference) for name in names if name != reference]
        for (name, _), test in zip(pairs, _marked_tests(run, split, pairs)):
            table.append({"classifier": name, "split": split} | test | {"against": reference})
    return Table.of(table, "classifier", "split")


def pairs(run: Run) -> Table:
    """A paired test of every two classifiers. The first of each pair is the higher in rank."""
    table, ranked = [], dict.fromkeys([*rank(run).names, *run.results.scored])
    for split in run.held_out:
        pairs = list(combinations([name for name in ranked if name in run.answers[split]], 2))
        for (first, second), test in zip(pairs, _marked_tests(run, split, pairs)):
            table.append({"first": first, "second": second, "split": split} | test)
    return Table.of(table, "first", "second", "split")


def _marked_tests(run: Run, split: str, pairs: list[tuple[str, str]]) -> list[Row]:
    return [
        test | tuned_mark(run, first, split) | tuned_mark(run, second, split)
        for (first, second), test in zip(pairs, paired_tests(run, split, pairs))
    ]


def coverage(run: Run) -> Table:
    """Each classifier's accuracy if it answers only the reviews that it is surest of."""
    rows = []
    for split in run.held_out:
        for name, answers in run.answers[split].items():
            if not answers.has_scores:
                continue
            lowest = np.quantile(answers.confidence, np.arange(10) / 10, method="higher")
            for least in np.unique(lowest):
                is_right = answers.is_right[answers.confidence >= least]
                row: Row = {"classifier": name, "split": split} | tuned_mark(run, name, split)
                row |= {"answered": percent(len(is_right), len(answers)), "reviews": len(is_right)}
                rows.append(row | {"accuracy": percent(is_right.mean())})
    return Table.of(rows, "classifier", "split")
