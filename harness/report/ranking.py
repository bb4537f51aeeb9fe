"""Which of a run's classifiers leads."""

from typing import NamedTuple

from harness.labels.metrics import macro_f1
from harness.report.run import Answers, Run


class Ranking(NamedTuple):
    """The classifiers that have scores on the final split, with the best first."""

    names: list[str]
    split: str  # that the leader was picked on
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
    most_accurate = max(names, key=lambda name: answers[name].right)
    is_useless = answers[most_accurate].right <= answers[most_accurate].majority
    is_useless |= run.results.records[most_accurate].chose_macro_f1
    by_macro_f1 = metric == "macro_f1" or (metric is None and is_useless)

    def merit(own: Answers) -> float:
        return macro_f1(own.confusion) if by_macro_f1 else own.right

    leader = max(names, key=lambda name: merit(answers[name]))
    # The runner-up is the strongest rival on the final split, so that no lead is overstated.
    names.sort(key=lambda name: (name != leader, -merit(run.answers[final][name])))
    return Ranking(names, split, by_macro_f1)


def leader_on(run: Run, split: str) -> str | None:
    """The best classifier among those that have answers on a split."""
    return next((name for name in rank(run).names if name in run.answers.get(split, ())), None)
