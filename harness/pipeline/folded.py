"""The work of `cv` and `replicate`, which score every review once, fold by fold."""

from collections.abc import Sequence
from dataclasses import replace

from harness.classes import POLARITY
from harness.corpus import splits
from harness.corpus.source import Dataset, Source
from harness.defaults import DEFAULT_CLASSIFIERS
from harness.errors import UsageError
from harness.experiments.replication import paper_folds, paper_specs
from harness.experiments.task import Task
from harness.pipeline.choosing import Choice
from harness.pipeline.options import Options
from harness.pipeline.recording import Failures, run_tasks
from harness.pipeline.saved_source import asked_for
from harness.pipeline.updating import Update
from harness.results import CROSS_VALIDATION, REPLICATION, Results
from harness.workspace import Workspace


def cross_validate(
    workspace: Workspace, names: Sequence[str], count: int, options: Options
) -> tuple[Results, Failures]:
    """Train and score classifiers on each of `count` folds of the workspace's corpus."""
    if count < 2:
        raise UsageError("--folds must be at least 2.")
    choice = Choice(workspace, names)
    update = Update.of_workspace_corpus(workspace, options)
    source, pooled = update.dataset.source, update.dataset.pooled("cross-validation")
    reviews, specs = pooled.parts["all"], choice.specs(pooled, DEFAULT_CLASSIFIERS)
    held_out = splits.folds(reviews, count, source.seed)
    is_official = splits.file_numbers(reviews.documents.ids) is not None
    how = "follow the cvNNN names" if is_official else f"are stratified, with seed {source.seed}"
    pooled.notes.tell(f"The {len(held_out)} folds {how}.")
    pooled.announce(source.corpus)

    folds = {str(n): (reviews[~held], reviews[held]) for n, held in enumerate(held_out, 1)}
    folded = replace(pooled, parts={name: held for name, (_, held) in folds.items()})
    results = update.results(CROSS_VALIDATION, folded)
    results.corpus["folds"] = count
    if not source.hide_test:  # the folds then take no notice of the splits
        results.source |= {"test": None, "split": None, "hide_test": None}
    tasks = [
        Task.of(spec, rest, {name: held}, metric=source.metric or "accuracy")
        for spec in specs
        for name, (rest, held) in folds.items()
    ]
    failures = run_tasks(workspace, results, tasks, options)
    update.commit(results)
    return results, failures


def replicate(workspace: Workspace, options: Options) -> tuple[Results, Failures]:
    """Rerun the paper's table. The workspace's own corpus is neither used nor changed."""
    source = replace(Source(corpus="polarity-v1"), **asked_for(options))
    update = Update(workspace, Dataset(source), bool(options.get("replace")))
    pooled = update.dataset.pooled("the replication")
    pooled.announce(source.corpus)
    if pooled.reading.classes != POLARITY:
        raise UsageError("The paper has two classes. Name them with --positive and --negative.")

    reviews = pooled.parts["all"]
    folds = {str(n): fold for n, fold in enumerate(paper_folds(reviews, source.seed), 1)}
    folded = replace(pooled, parts={name: held for name, (_, held) in folds.items()})
    results = update.results(REPLICATION, pooled)
    # Cut-offs also count reviews that no fold has.
    results.corpus = folded.summary() | {"digest": reviews.digest}
    tasks = [
        Task(spec, rest, {name: held}, cutoff_documents=reviews.documents)
        for spec in paper_specs()
        for name, (rest, held) in folds.items()
    ]
    failures = run_tasks(workspace, results, tasks, options)
    update.commit(results)
    return results, failures
