"""The tables of counts, accuracies and tests."""

from collections.abc import Iterator

from harness.predictions import TIE
from harness.report import studies
from harness.report.by_class import accuracy_misleads, balance
from harness.report.comparing import accuracy_columns, flags, paired_tests
from harness.report.headings import HEADINGS
from harness.report.paper import CLEANED, PAPER
from harness.report.run import POOLED, Answers, Run
from harness.report.statistics import percent, rate, spread_of
from harness.report.table import Row, Table, Tables
from harness.results import ABLATION, CURVE, MAIN, REPLICATION

REFERENCE = "unigrams"


def headline_tables(run: Run) -> Tables:
    """The tables that a command prints when it ends."""
    if run.results.folder == REPLICATION:
        return {"accuracy": accuracy(run), "replication": replication(run)}
    if run.results.folder == CURVE:
        return {"curve": studies.curve(run)}
    if run.results.folder == ABLATION:
        return {"ablation": studies.ablation(run)}
    made = {"feature_counts": feature_counts(run), "accuracy": accuracy(run)}
    if accuracy_misleads(run):
        made["balance"] = balance(run)
    if run.results.is_evaluation:
        del made["feature_counts"]
    return made | {"baseline": baseline(run)} if run.results.folder == MAIN else made


def splits(run: Run) -> Table:
    """The number of reviews of each class in each split."""
    by_split, rows = run.results.corpus["splits"], []
    extras = {"unlabelled": "unlabelled", "repeats": "shared"}
    extras = {name: key for name, key in extras.items() if any(s[key] for s in by_split.values())}
    headings = {f"class_{n}": name for n, name in enumerate(run.classes.names, 1)}
    for split, sizes in by_split.items():
        if run.is_polar:
            row = {"split": split, "positive": sizes["pos"], "negative": sizes["neg"]}
        else:
            row = {"split": split} | dict(zip(headings, run.class_sizes[split]))
        rows.append(row | {name: sizes[key] for name, key in extras.items()})
    return Table.of(rows).headed(headings)


def feature_counts(run: Run) -> Table:
    """Each classifier's number of features, beside the paper's."""
    rows = []
    for name in run.results.scored:
        record = run.results.records[name]
        row: Row = {"classifier": name, "features": record.features}
        if run.has_texts:
            is_theirs = name in PAPER and not record.table and run.has_pang_and_lees_reviews
            row["paper"] = PAPER[name].features if is_theirs else None
        rows.append(row)
    return Table.of(rows)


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
        rows.append(row | flags(run, name, "validation"))
    intervals = [f"{split}{end}" for split in shown for end in ("", "_low", "_high")]
    return Table.of(rows, "classifier", *intervals)


def by_fold(run: Run) -> Table:
    """Each classifier's accuracy in each fold."""
    rows = []
    for name in run.results.scored:
        row: Row = {"classifier": name}
        for fold in run.results.corpus["splits"]:
            answers = run.answers[fold][name]
            row[fold] = percent(answers.right, len(answers))
        rows.append(row)
    return Table.of(rows)


def spread(run: Run) -> Table:
    """The mean of each classifier's accuracies in the folds, and how far they lie apart."""
    return Table.of(
        {"classifier": name} | spread_of(run.fold_accuracies(name)) for name in run.results.scored
    )


def baseline(run: Run) -> Table:
    """Right, wrong and tied counts for every classifier that counts words."""
    return Table.of(_word_count_rows(run), "classifier", "split", "right", "wrong", "tied")


def _word_count_rows(run: Run) -> Iterator[Row]:
    for name in run.results.scored:
        if "listed" not in run.results.details.get(name, {}):
            continue
        training = run.answers.get("train", {}).get(name)
        favoured = _favoured_by_ties(training) if training else None
        for split in run.splits:
            if not (answers := run.answers[split].get(name)):
                continue
            right, tied, total = answers.right, answers.tied, len(answers)
            row: Row = {"classifier": name, "split": split, "right": right}
            row |= {"wrong": total - right - tied, "tied": tied} | rate("ties_wrong", right, total)
            if favoured:
                row |= rate("ties_given", right + answers.count(favoured, TIE), total)
                row["given_to"] = favoured
            yield row


def _favoured_by_ties(training: Answers) -> str:
    """The class with more tied reviews; of equals, the larger class, or else positive."""

    def claim(label: str) -> tuple[int, int]:
        return training.count(label, TIE), int((training.labels == label).sum())

    return max(("pos", "neg"), key=claim)


def significance(run: Run) -> Table:
    """A paired test of each classifier against unigrams, with Holm's correction by split."""
    table: list[Row] = []
    for split in run.held_out:
        if REFERENCE in run.answers[split]:
            others = [name for name in run.answers[split] if name != REFERENCE]
            for name, test in zip(others, paired_tests(run, split, others, REFERENCE)):
                table.append({"classifier": name, "split": split} | test)
    return Table.of(table, "classifier", "split")


def replication(run: Run) -> Table:
    """Our accuracies, beside the authors' for the cleaned data and those in the paper."""
    rows = []
    for row_name, cleaned in CLEANED.items():
        for learner in ("nb", "me", "svm"):
            if answers := run.answers[POOLED].get(name := f"{learner}/{row_name}"):
                ours, theirs = rate("ours", answers.right, len(answers)), getattr(cleaned, learner)
                rows.append(
                    {"row": row_name, "learner": learner, **ours, "cleaned": theirs}
                    | {"gap": round(ours["ours"] - theirs, 2)}
                    | {"paper": getattr(PAPER[row_name], learner)}
                    | {"features": run.results.records[name].features}
                    | {"their_features": cleaned.features}
                )
    return Table.of(rows).headed({"paper": HEADINGS["in_paper"]})
