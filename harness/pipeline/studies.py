"""The work of `curve` and `ablate`. Neither looks at the test split."""

from collections.abc import Sequence
from dataclasses import replace

from harness import limits
from harness.classifiers.spec import Spec
from harness.corpus.documents import Labelled
from harness.corpus.splits import nested_order
from harness.errors import UsageError
from harness.experiments.task import Task
from harness.pipeline.choosing import Choice
from harness.pipeline.folded import Folds, in_folds
from harness.pipeline.options import Options
from harness.pipeline.recording import Failures, evaluate_tasks, raise_failures, run_tasks
from harness.pipeline.updating import Update
from harness.results import ABLATION, CURVE, Results, ablated_name, whole_and_part
from harness.workspace import Workspace

_ON_A_CURVE = ("unigrams", "optimized")
_MOST_SIZES, _FEWEST_A_CLASS = 6, 10


def learning_curves(
    workspace: Workspace, names: Sequence[str], seeds: int, options: Options
) -> tuple[Results, Failures]:
    """Train on nested samples of the training reviews, and score the same held-out ones."""
    if not 1 <= seeds <= limits.REPEATS:
        raise UsageError(f"--seeds must be from 1 to {limits.REPEATS}.")
    choice = Choice(workspace, names)
    update = Update.of_workspace_corpus(workspace, options)
    corpus = update.dataset.without_test
    corpus.announce(update.dataset.source.corpus)
    results = update.results(CURVE, corpus, seeds=seeds)
    samples = _samples(corpus.parts["train"], update.dataset.source.seed, seeds)
    # A search is judged inside each sample, so that a small one gets no help from other reviews.
    tasks = [
        Task.of(spec, sample, {name: corpus.parts["validation"]}, metric=results.metric)
        for spec in choice.specs(corpus, _ON_A_CURVE)
        for name, sample in samples.items()
    ]
    failures = run_tasks(workspace, results, tasks, options)
    update.commit(results)
    return results, failures


def _samples(training: Labelled, seed: int, seeds: int) -> dict[str, Labelled]:
    """By `SIZE/NUMBER`: all training reviews, and for each seed a half, a quarter and so on."""
    halved = [len(training) >> times for times in range(1, _MOST_SIZES)]
    sizes = [size for size in halved if size >= _FEWEST_A_CLASS * len(training.classes)]
    if not sizes:
        least = 2 * _FEWEST_A_CLASS * len(training.classes)
        raise UsageError(f"A curve needs {least} training reviews, and there are {len(training)}.")
    samples = {f"{len(training)}/1": training}
    for number in range(1, seeds + 1):
        order = nested_order(training, seed, number)
        samples |= {f"{size}/{number}": training[order[:size]] for size in sizes}
    return samples


def ablate(
    workspace: Workspace, names: Sequence[str], count: int | None, options: Options
) -> tuple[Results, Failures]:
    """Score classifiers whole and without each of their parts, on validation or in folds."""
    if not names:
        raise UsageError("Name the classifier to take apart, such as optimized.")
    choice = Choice(workspace, names)
    update = Update.of_workspace_corpus(workspace, options)
    source = update.dataset.source
    folds: Folds
    if count is None:
        corpus = update.dataset.without_test
        corpus.announce(source.corpus)
        training, validation = corpus.parts.values()
        folds, judge = {"validation": (training, validation)}, validation
    else:
        pooled = update.dataset.pooled("these folds", without_test=True)
        (corpus, folds), training, judge = (
            in_folds(pooled, source, count),
            pooled.parts["all"],
            None,
        )
    results = update.results(ABLATION, corpus, folds=count)
    tasks, searched = [], []
    for spec in choice.specs(corpus, ()):
        search = Task.of(spec, training, {}, validation=judge, metric=results.metric)
        variants = _variants(_with_best_settings(workspace, results, search, options))
        searched += [spec.name] * (len(search.spec.candidates) > 1)
        for name in [name for name in results.records if whole_and_part(name)[0] == spec.name]:
            if name not in variants:
                results.remove(name)
        tasks += [
            Task(variant, rest, {fold: held}, judge, metric=results.metric)
            for variant in variants.values()
            for fold, (rest, held) in folds.items()
        ]
    failures = run_tasks(workspace, results, tasks, options)
    for name in searched:
        results.records[name].judged_on = "validation" if judge else "all folds"
    update.commit(results)
    return results, failures


def _with_best_settings(
    workspace: Workspace, results: Results, task: Task, options: Options
) -> Spec:
    """A classifier's search is run once, so that all its variants have the same settings."""
    spec = task.spec
    if not any(c.classifier.features.parts_left_out() for c in spec.candidates):
        raise UsageError(
            f"{spec.name} has no parts to leave out. optimized and encoder have, and so have "
            "joined sets, such as unigrams+bigrams."
        )
    if len(spec.candidates) == 1:
        return spec
    [outcome] = evaluate_tasks(workspace, results, [task], options)
    raise_failures({spec.name: outcome.failure} if outcome.failure else {})
    return replace(spec, candidates=[outcome.candidate])


def _variants(spec: Spec) -> dict[str, Spec]:
    """The classifier, and the same without each of its parts, by their names."""
    [whole] = spec.candidates
    variants = {spec.name: spec}
    for part, features in whole.classifier.features.parts_left_out().items():
        name = ablated_name(spec.name, part)
        candidate = replace(whole, classifier=replace(whole.classifier, features=features), sets=())
        variants[name] = replace(spec, name=name, candidates=[candidate])
    return variants
