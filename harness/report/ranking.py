"""Which of a run's classifiers leads."""

from typing import NamedTuple

from harness.labels.metrics import macro_f1
from harness.report.run import Run


class Ranking(NamedTuple):
    """The classifiers that have scores on the final split, with the best first."""

    names: list[str]
    split: str  # that they were ranked on
    by_macro_f1: bool = False


def rank(run: Run) -> Ranking:
    """Rank by accuracy, or by macro F1 where that was asked for or accuracy says nothing."""
    final = run.final_split or ""
    names = list(run.answers.get(final, ()))
    if not names:
        return Ranking([], final)
    # Picking the leader by its test score would bias that score, so validation picks if it can.
    split = "validation" if run.answers.get("validation", {}).keys() >= set(names) else final
    answers, metric = run.answers[split], run.results.options.metric
    by_accuracy = sorted(names, key=lambda name: -answers[name].right)
    best = answers[by_accuracy[0]]
    is_useless = best.right <= best.majority or run.results.records[by_accuracy[0]].chose_macro_f1
    if metric == "macro_f1" or (metric is None and is_useless):
        return Ranking(sorted(names, key=lambda n: -macro_f1(answers[n].confusion)), split, True)
    return Ranking(by_accuracy, split)


def leader_on(run: Run, split: str) -> str | None:
    """The best classifier among those that have answers on a split."""
    return next((name for name in rank(run).names if name in run.answers.get(split, ())), None)
