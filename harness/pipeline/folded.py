"""The work of `cv` and `replicate`, which score every review once, fold by fold."""

from collections.abc import Sequence
from dataclasses import replace

from harness import limits
from harness.classes import POLARITY
from harness.corpus import splits
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Labelled
from harness.corpus.source import Dataset, Source
from harness.defaults import DEFAULT_CLASSIFIERS
from harness.errors import UsageError, plural
from harness.experiments.replication import paper_folds, paper_specs
from harness.experiments.task import Task
from harness.pipeline.choosing import Choice
from harness.pipeline.options import Options
from harness.pipeline.recording import Failures, run_tasks
from harness.pipeline.saved_source import asked_for
from harness.pipeline.updating import Update
from harness.results import CROSS_VALIDATION, REPLICATION, Results
from harness.workspace import Workspace

Folds = dict[str, tuple[Labelled, Labelled]]  # by name: what is trained on, and what is scored


def cross_validate(
    workspace: Workspace, names: Sequence[str], count: int, repeats: int | None, options: Options
) -> tuple[Results, Failures]:
    """Train and score classifiers on each of `count` folds of the workspace's corpus."""
    choice = Choice(workspace, names)
    update = Update.of_workspace_corpus(workspace, options)
    source, pooled = update.dataset.source, update.dataset.pooled("cross-validation")
    specs = choice.specs(pooled, DEFAULT_CLASSIFIERS)
    folded, folds = in_folds(pooled, source, count, repeats)
    results = update.results(CROSS_VALIDATION, folded, folds=count, repeats=repeats)
    if not source.hide_test:  # the folds then take no notice of the splits
        results.source |= {"test": None, "split": None, "hide_test": None}
    tasks = [
        Task.of(spec, rest, {name: held}, metric=results.metric)
        for spec in specs
        for name, (rest, held) in folds.items()
    ]
    failures = run_tasks(workspace, results, tasks, options)
    update.commit(results)
    return results, failures


def in_folds(
    pooled: Corpus, source: Source, count: int, repeats: int | None = None
) -> tuple[Corpus, Folds]:
    """Cut pooled reviews into folds, and say how. The corpus then has each fold as a part."""
    if count < 2:
        raise UsageError("--folds must be at least 2.")
    if repeats is not None and not 1 <= repeats <= limits.REPEATS:
        raise UsageError(f"--repeats must be from 1 to {limits.REPEATS}.")
    reviews = pooled.parts["all"]
    held_out = splits.folds(reviews, count, source.seed, repeats)
    how = f"are stratified, with seed {source.seed}"
    if repeats:
        how = (
            f"are shuffled and stratified, {plural(repeats, 'time')} over, with seed {source.seed}"
        )
    elif splits.file_numbers(reviews.documents.ids):
        how = "follow the cvNNN names"
    pooled.notes.tell(f"The {len(held_out) // (repeats or 1)} folds {how}.")
    pooled.announce(source.corpus)
    folds = {name: (reviews[~held], reviews[held]) for name, held in held_out.items()}
    return replace(pooled, parts={name: held for name, (_, held) in folds.items()}), folds


def replicate(workspace: Workspace, options: Options) -> tuple[Results, Failures]:
    """Rerun the paper's table. The workspace's own corpus is neither used nor changed."""
    source = replace(Source(corpus="polarity-v1"), **asked_for(options))
    update = Update(workspace, Dataset(source), bool(options.get("replace")))
    pooled = update.dataset.pooled("the replication")
    pooled.announce(source.corpus)
    if pooled.reading.classes != POLARITY:
        raise UsageError("The paper has two classes. Name them with --positive and --negative.")

    reviews = pooled.parts["all"]
    reviews.documents.collection.cuts_scripts = False  # the authors' tokens stay, odd ones too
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
