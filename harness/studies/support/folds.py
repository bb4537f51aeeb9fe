"""Divides a corpus into folds, and makes the tasks that score each of them."""

from dataclasses import replace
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
    if repeats or not splits.follows_file_numbers(reviews):
        reviews = replace(reviews, copies=reviews.copy_groups)
    pooled = replace(pooled, parts={"all": reviews})
    pooled.note_conflicting_copies()
    folds = splits.folds(reviews, folding.folds, seed, repeats)
    kind = "stratified" if reviews.groups is None else "made of whole groups"
    if reviews.times is not None:
        how = "are in time order, and each is trained on the reviews before it"
    elif repeats:
        how = f"are shuffled and {kind}, {plural(repeats, 'time')} over, with seed {seed}"
    elif splits.follows_file_numbers(reviews):
        how = "follow the cvNNN names"
    else:
        how = f"are {kind}, with seed {seed}"
    pooled.notes.tell(f"The {len(folds) // (repeats or 1)} folds {how}.")
    parts = {name: reviews[fold.held_out] for name, fold in folds.items()}
    is_training = {name: fold.training for name, fold in folds.items()}
    return Folds(pooled.name, parts, pooled.notes, pooled.format, reviews, is_training)


def fold_tasks(specs: list[Spec], folds: Corpus, **settings: Any) -> list[Task]:
    """A task for each classifier and fold, which trains on that fold's training reviews."""
    assert isinstance(folds, Folds)
    training = {name: folds.training_for(name) for name in folds.parts}
    return [
        Task.of(spec, training[name], {name: held_out}, **settings)
        for spec in specs
        for name, held_out in folds.parts.items()
    ]
