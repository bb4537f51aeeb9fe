"""From the held-out scores of a search's candidates to its winner."""

from dataclasses import replace

import numpy as np

from harness.decisions import HeldOut
from harness.experiments.job import Scored
from harness.experiments.search import Plan, Trial, judge
from harness.experiments.task import Outcome, Task


def pick_winner(task: Task, plan: Plan, results: list[list[Scored | str]]) -> Outcome:
    """The best candidate, and of equals the first. Each has scores or a problem for each round."""
    trials: list[Trial] = []
    best = Outcome.of_first_candidate(task)
    for candidate, rounds in zip(task.spec.candidates, results):
        scored = [result for result in rounds if isinstance(result, Scored)]
        problems = [result for result in rounds if isinstance(result, str)]
        if problems or not scored:
            trial = Trial({}, problem=problems[0] if problems else "no review can be held out")
        else:
            labels = np.concatenate([held.labels for _, held in plan.rounds])
            held_out = HeldOut(np.concatenate([result.scores for result in scored]), labels)
            decision, trial = judge(candidate.classifier, task.training, task.metric, held_out)
            trial = trial._replace(features=max(result.features for result in scored))
            if all(trial.merit > earlier.merit for earlier in trials):
                best = Outcome(task, candidate, decision, held_out=held_out)
        chosen = {n: candidate.chosen[n] for n in task.spec.searched if n in candidate.chosen}
        trials.append(trial._replace(settings=chosen))
    return replace(best, trials=trials, judged_on=plan.judged_on) if plan.judged_on else best
