"""One classifier's accuracy with its interval, and paired tests between classifiers."""

import numpy as np

from harness.report.run import Run
from harness.report.statistics import (
    answer_rate,
    corrected_t,
    holm,
    mcnemar,
    percent,
    sign_flip_test,
)
from harness.report.tables.table import Row


def accuracy_columns(run: Run, split: str, name: str, column: str) -> Row:
    """The columns for an accuracy and its interval, which allows for any repeated folds."""
    if not (run.folding and run.folding.repeats):
        answers = run.answers[split][name]
        return answer_rate(column, answers.is_right, answers.groups)
    mean, reach, _ = corrected_t(run.fold_accuracies(name), run.folding.folds)
    ends = {f"{column}_low": max(mean - reach, 0), f"{column}_high": min(mean + reach, 1)}
    return {key: percent(share) for key, share in ({column: mean} | ends).items()}


def caveats(run: Run, name: str, column: str) -> Row:
    """The cells that mark a score as optimistic. `column` is the score that a search saw."""
    record = run.results.records[name]
    is_chosen = record.judged_on in ("validation", "all folds")
    row: Row = {"chosen_on": column} if is_chosen else {}
    return row | {"caveat": record.caveat} if record.caveat else row


def tuned_mark(run: Run, name: str, split: str) -> Row:
    """The cell that marks all of a row's figures, if the classifier was tuned on its split."""
    is_tuned = run.results.records[name].judged_on == split == "validation"
    return {"chosen_on": split} if is_tuned else {}


def paired_tests(run: Run, split: str, pairs: list[tuple[str, str]]) -> list[Row]:
    """Test the first classifier of each pair against the second, with Holm's correction."""
    rows = [_paired_test(run, split, *pair) for pair in pairs]
    return [row | {"p_Holm": p} for row, p in zip(rows, holm([row["p"] for row in rows]))]


def _paired_test(run: Run, split: str, name: str, reference: str) -> Row:
    if run.folding and run.folding.repeats:
        pairs = zip(run.fold_accuracies(name), run.fold_accuracies(reference))
        mean, _, p = corrected_t([ours - theirs for ours, theirs in pairs], run.folding.folds)
        return {"lead": percent(mean), "p": p}
    ours, theirs = (run.answers[split][n].is_right for n in (name, reference))
    wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
    lead = percent(wins - losses, len(ours))
    if (groups := run.answers[split][name].groups) is None:
        p = mcnemar(wins, losses)
    else:
        p = sign_flip_test(np.bincount(groups, ours.astype(int) - theirs))
    return {"lead": lead, "wins": wins, "losses": losses, "p": p}
