"""Divides a corpus into folds, and makes the tasks that score each of them."""

from typing import Any

from harness import limits
from harness.classifiers.config.spec import Spec
from harness.corpus import splits
from harness.corpus.corpus import Corpus, Folds
from harness.errors import UsageError, plural
from harness.execution.task import Task
from harness.report.run import Folding


def check_folding(folding: Folding) -> None:
    """Raise for a number of folds or repeats that makes no sense."""
    if folding.folds < 2:
        raise UsageError("--folds must be at least 2.")
    if folding.repeats is not None and not 1 <= folding.repeats <= limits.REPEATS:
        raise UsageError(f"--repeats must be from 1 to {limits.REPEATS}.")


def in_folds(pooled: Corpus, folding: Folding, seed: int) -> Folds:
    """Divide a corpus of one part into folds, and note how."""
    reviews, repeats = pooled.parts["all"], folding.repeats
    held_out = splits.folds(reviews, folding.folds, seed, repeats)
    if repeats:
        how = f"are shuffled and stratified, {plural(repeats, 'time')} over, with seed {seed}"
    elif splits.file_numbers(reviews.documents.ids):
        how = "follow the cvNNN names"
    else:
        how = f"are stratified, with seed {seed}"
    pooled.notes.tell(f"The {len(held_out) // (repeats or 1)} folds {how}.")
    parts = {name: reviews[is_held] for name, is_held in held_out.items()}
    return Folds(pooled.name, parts, pooled.notes, pooled.format, reviews)


def fold_tasks(specs: list[Spec], folds: Corpus, **settings: Any) -> list[Task]:
    """A task for each classifier and fold, which trains on the other folds."""
    assert isinstance(folds, Folds)
    training = {name: folds.training_for(name) for name in folds.parts}
    return [
        Task.of(spec, training[name], {name: held_out}, **settings)
        for spec in specs
        for name, held_out in folds.parts.items()
    ]
