"""`cv` and `replicate`: the stages that score every review once, fold by fold."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace

from harness.classifiers.catalogue import DEFAULTS
from harness.classifiers.spec import parse_specs
from harness.corpus import splits
from harness.corpus.source import Corpus, Source, load_pooled
from harness.errors import UsageError
from harness.experiments.evaluator import Task
from harness.experiments.replication import paper_folds, paper_specs
from harness.pipeline.memory import announce, asked_for, command_line, recall
from harness.pipeline.options import Options
from harness.pipeline.recording import run_tasks
from harness.results import CROSS_VALIDATION, REPLICATION, Results
from harness.workspace import Workspace

log = logging.getLogger(__name__)


def cross_validate(
    workspace: Workspace, names: Sequence[str], count: int, options: Options
) -> Results:
    if count < 2:
        raise UsageError("--folds must be at least 2.")
    specs = parse_specs(names or DEFAULTS)
    source, corpus = recall(workspace, options, pooled_for="cross-validation")
    source, reviews = replace(source, test=None, split=None), corpus.parts["all"]
    held_out = splits.folds(reviews, count, source.seed)
    is_official = splits.file_numbers(reviews.documents.ids) is not None
    how = "follow the cvNNN names" if is_official else f"are stratified, with seed {source.seed}"
    log.info("  The %d folds %s.", len(held_out), how)
    folds = {str(n): (reviews[~held], reviews[held]) for n, held in enumerate(held_out, 1)}
    notes = [*corpus.notes, f"The {len(folds)} folds {how}."]
    folded = Corpus({name: held for name, (_, held) in folds.items()}, notes)
    results = _results_for(workspace, CROSS_VALIDATION, source, folded, options)
    tasks = [Task(s, rest, {name: held}) for s in specs for name, (rest, held) in folds.items()]
    run_tasks(workspace, results, tasks, options)
    results.command = command_line(["cv", *results.records, "--folds", str(count)], source)
    results.stage(workspace)
    workspace.commit()
    return results


def replicate(workspace: Workspace, options: Options) -> Results:
    """Its corpus is its own: the workspace's is neither used nor changed."""
    source = replace(Source(corpus="polarity-v1"), **asked_for(options))
    corpus = load_pooled(source, "the replication")
    announce(source, corpus)
    reviews = corpus.parts["all"]
    folds = {str(n): fold for n, fold in enumerate(paper_folds(reviews, source.seed), 1)}
    folded = Corpus({name: held for name, (_, held) in folds.items()}, corpus.notes)
    results = _results_for(workspace, REPLICATION, source, folded, options)
    results.corpus["digest"] = reviews.digest  # cut-offs also count reviews that no fold has
    tasks = [
        Task(spec, rest, {name: held}, counted=reviews.documents)
        for spec in paper_specs()
        for name, (rest, held) in folds.items()
    ]
    run_tasks(workspace, results, tasks, options)
    results.command = command_line(["replicate"], source)
    results.stage(workspace)
    workspace.commit()
    return results


def _results_for(
    workspace: Workspace, folder: str, source: Source, corpus: Corpus, options: Options
) -> Results:
    results = Results.for_update(workspace, folder)
    is_same = results.corpus.get("splits") == corpus.summary["splits"]
    if not is_same or results.source["seed"] != source.seed:
        results.mark_stale(results.records)
        results = Results(folder) if options.get("replace") else results
    results.source, results.corpus = asdict(source), dict(corpus.summary)
    return results
