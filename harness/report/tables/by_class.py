"""The tables that look at each class: confusion, precision and recall, and measures over them."""

import numpy as np

from harness.errors import abbreviate
from harness.labels import metrics
from harness.labels.classes import TIE_NAME
from harness.report.run import POOLED, Answers, Run
from harness.report.statistics import percent
from harness.report.tables.significance import tuned_mark
from harness.report.tables.table import Row, Table

_UNBALANCED_FROM = 0.52  # the larger of two classes' share
_MOST_RECALLS_IN_A_ROW = 10


def accuracy_misleads(run: Run) -> bool:
    """Whether accuracy alone can mislead: with unbalanced classes, or more than two."""
    if len(run.classes) > 2 or run.results.metric != "accuracy":
        return True
    return _is_unbalanced(run) or any(r.chose_macro_f1 for r in run.results.records.values())


def confusion(run: Run) -> Table:
    """Each classifier's confusion counts on each held-out split."""
    rows: list[Row] = []
    for split in run.held_out:
        for name, answers in run.answers[split].items():
            start = _row_start(run, name, split)
            if run.is_polar:
                rows.append(start | _polar_confusion(answers, _is_unbalanced(run)))
                continue
            for label, counts in zip(run.classes.names, answers.confusion.tolist()):
                cells = zip(run.classes.names, counts)
                rows += [start | {"label": label, "predicted": p, "reviews": n} for p, n in cells]
    return Table.of(rows, "classifier", "split")


def confusion_matrix(run: Run, split: str, classifier: str) -> Table:
    """One classifier's confusion matrix, with a row for each true class."""
    answers = run.answers[split][classifier]
    start = _row_start(run, classifier, split)
    headings = {f"as_{n}": name for n, name in enumerate(answers.classes.names)}
    if answers.tied:
        headings["tied"] = TIE_NAME
    rows = [
        start | {"class": name} | dict(zip(headings, counts))
        for name, counts in zip(answers.classes.names, answers.confusion.tolist())
    ]
    table = Table.of(rows).where(classifier=classifier, split=split)
    return table.headed(headings | {"class": "true class"})


def polar_detail(run: Run, split: str) -> Table:
    """For pos and neg, each classifier's whole confusion matrix in one row."""
    rows = [
        _row_start(run, n, split) | _polar_confusion(a, False)
        for n, a in run.answers[split].items()
    ]
    if not any(row["tied"] for row in rows):
        rows = [row | {"tied": None} for row in rows]
    return Table.of(rows).where(split=split)


def polar_rates(run: Run, split: str) -> Table:
    """For pos and neg, each classifier's precisions and recalls in one row."""
    rows = []
    for name, answers in run.answers[split].items():
        row = _row_start(run, name, split)
        for side, rates in zip(("positive", "negative"), reversed(_class_rates(answers))):
            row |= {f"{kind}_of_{side}_(%)": rates[kind] for kind in ("precision", "recall")}
        rows.append(row)
    return Table.of(rows).where(split=split)


def class_scores(run: Run) -> Table:
    """Each classifier's precision, recall and F1 for each class."""
    rows = []
    for split in run.held_out:
        for name, answers in run.answers[split].items():
            sizes = answers.confusion.sum(axis=1).tolist()
            for label, size, rates in zip(run.classes.names, sizes, _class_rates(answers)):
                row = _row_start(run, name, split) | {"class": label, "reviews": size}
                rows.append(row | rates)
    return Table.of(rows, "classifier", "split")


def measures(run: Run) -> Table:
    """The majority rate, macro F1, and ROC AUC for two classes or the mean error for ratings."""
    rows = []
    for split in run.held_out:
        for name, answers in run.answers[split].items():
            row = _row_start(run, name, split) | _overall(answers)
            if len(run.classes) == 2:
                row["ROC_AUC"] = _roc_auc(run, split, name)
            rows.append(row)
    return Table.of(rows, "classifier", "split")


def macro_f1_notes(run: Run, split: str) -> list[str]:
    """Say which classes a split has no review of, since macro F1 does not cover those."""
    sizes = next(iter(run.answers[split].values())).confusion.sum(axis=1)
    absent = [name for name, size in zip(run.classes.in_words, sizes) if not size]
    if not absent:
        return []
    return [
        f"Macro F1 covers only {len(sizes) - len(absent)} of the {len(sizes)} classes, since no "
        f"review here is {abbreviate(absent, 10)}. A classifier that answers such a class gets an "
        "F1 of 0 for it."
    ]


def balance(run: Run) -> Table:
    """The majority rate, macro F1 and each class's recall, on the final split."""
    rows, split = [], run.final_split or ""
    headings = {
        f"recall_{n}": f"recall of {name} (%)" for n, name in enumerate(run.classes.names, 1)
    }
    for name, answers in run.answers.get(split, {}).items():
        recalls = [rates["recall"] for rates in _class_rates(answers)]
        row = _row_start(run, name, split) | _overall(answers)
        if len(recalls) <= _MOST_RECALLS_IN_A_ROW:
            row |= zip(headings, recalls)
        else:
            known = [pair for pair in zip(recalls, run.classes.names) if pair[0] is not None]
            row["lowest_recall"], row["of_class"] = min(known)
        rows.append(row)
    title = "Beside accuracy: always naming the largest class gets the majority rate"
    return (
        Table.of(rows)
        .headed(headings)
        .titled(title)
        .noted(*(macro_f1_notes(run, split) if rows else []))
    )


def _row_start(run: Run, name: str, split: str) -> Row:
    return {"classifier": name, "split": split} | tuned_mark(run, name, split)


def _is_unbalanced(run: Run) -> bool:
    sizes = np.array(list(run.class_sizes.values()))
    sizes = sizes.sum(axis=0, keepdims=True) if run.is_folded else sizes
    return bool((sizes.max(axis=1) > _UNBALANCED_FROM * sizes.sum(axis=1)).any())


def _polar_confusion(answers: Answers, is_unbalanced: bool) -> Row:
    sides = ("pos", "neg")
    row: Row = {f"{one}_as_{other}": answers.count(one, other) for one in sides for other in sides}
    row["tied"] = answers.tied
    return row | dict(reversed(_overall(answers).items())) if is_unbalanced else row


def _class_rates(answers: Answers) -> list[Row]:
    """Precision, recall and F1 for each class. One is blank where it would be 0 of 0."""
    matrix = answers.confusion
    columns = matrix.diagonal(), matrix.sum(axis=0), matrix.sum(axis=1)
    return [
        {
            "precision": percent(right, called) if called else None,
            "recall": percent(right, size) if size else None,
            "F1": percent(2 * right, called + size) if called + size else None,
        }
        for right, called, size in zip(*(column.tolist() for column in columns))
    ]


def _overall(answers: Answers) -> Row:
    matrix = answers.confusion
    row: Row = {"majority_rate": percent(answers.majority, len(answers))}
    row["macro_F1"] = percent(metrics.macro_f1(matrix))
    if ratings := answers.classes.ratings:
        errors = np.abs(np.subtract.outer(ratings, ratings)) * matrix[:, :-1]
        row["mean_absolute_error"] = round(float(errors.sum()) / len(answers), 3)
    return row


def _roc_auc(run: Run, split: str, name: str) -> float | None:
    """The ROC AUC. Each fold's scores have their own scale, so folds are averaged, not pooled."""
    areas = []
    for part in run.class_sizes if split == POOLED else [split]:
        answers = run.answers[part][name]
        is_second = answers.labels == run.classes.names[1]
        if answers.has_scores and is_second.any() and not is_second.all():
            areas.append(metrics.roc_auc(is_second, answers.scores))
    return round(float(np.mean(areas)), 4) if areas else None
