"""The work of `evaluate`: the saved models, as they are, on another labelled corpus."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from harness.archives import content_digest
from harness.classifiers.candidates import Candidate
from harness.classifiers.model import load_model
from harness.classifiers.spec import Spec
from harness.corpus.documents import Documents, Labelled
from harness.corpus.source import Dataset, Source
from harness.errors import HarnessError, UsageError, abbreviate
from harness.experiments.task import Saved, Task
from harness.pipeline.freshness import Freshness, warn_of_stale
from harness.pipeline.options import Options
from harness.pipeline.recording import Failures, evaluate_tasks, predictions_of, raise_failures
from harness.pipeline.saved_source import asked_for, from_saved, load_source
from harness.pipeline.updating import Update
from harness.reading.names import split_named
from harness.reading.options import ReadOptions
from harness.results import EVALUATION, MAIN, Results, file_stem
from harness.store import digest
from harness.workspace import Workspace


def evaluate(
    workspace: Workspace, names: Sequence[str], options: Options
) -> tuple[Results, Failures]:
    """Score these models, by default all, on the corpus that `options` gives as `test`."""
    source = load_source(workspace)
    trained = Freshness.of(workspace).results(MAIN, with_predictions=False)
    warn_of_stale(trained)
    if source is None or not trained.scored:
        raise HarnessError(f"There are no current models in {workspace.root}. Run `train`.")
    if unknown := [name for name in names if name not in trained.scored]:
        known = abbreviate(trained.scored, 20)
        raise UsageError(f"There is no current model {abbreviate(unknown)}. There are: {known}.")
    # The flags are for this corpus alone, and those for the workspace's own do not hold for it.
    unset: dict[str, Any] = dict.fromkeys(
        [*(field.name for field in fields(ReadOptions)), "hide_test"]
    )
    other = replace(source, **unset | asked_for(options))
    update = Update(workspace, Dataset(source, other), replaces=True)
    corpus = update.dataset.split
    reviews = corpus.parts["test"]
    replace(corpus, parts={"to score": reviews}).announce(other.test or "")
    results = update.results(_folder(workspace, other), corpus)

    files = {name: f"{MAIN}/models/{file_stem(name)}.npz" for name in names or trained.scored}
    tasks = [_task(name, workspace.root / file, reviews) for name, file in files.items()]
    failures = {}
    for outcome in evaluate_tasks(workspace, results, tasks, options):
        name, saved = outcome.task.spec.name, outcome.task.saved
        if outcome.failure or not saved:
            failures[name] = outcome.failure or HarnessError(outcome.skipped)
            continue
        record = replace(trained.records[name], files=[], commands=[], judged_on="")
        record.inputs = record.inputs | {files[name]: saved.digest}
        record.caveat = saved.model.classifier.features.caveat(reviews.documents.texts)
        results.put(name, record, {}, predictions_of(outcome))
    if not results.scored:
        raise_failures(failures)
    update.commit(results)
    return results, failures


def _task(name: str, file: Path, reviews: Labelled) -> Task:
    model = load_model(file)
    if not model.cuts_scripts:
        documents = Documents.of(reviews.documents.texts, reviews.documents.ids, cuts_scripts=False)
        reviews = replace(reviews, documents=documents)
    spec = Spec(name, "", [Candidate(model.classifier, {})])
    return Task(spec, reviews[:0], {"test": reviews}, saved=Saved(model, content_digest(file)))


def _folder(workspace: Workspace, other: Source) -> str:
    """Named for the corpus's file, or for its folder too where the file is only `test.csv`."""
    path = Path(other.test or "")
    stem = path.name.partition(".")[0]
    name = f"{path.parent.name}_{stem}" if split_named(stem) and stem.isalpha() else stem
    folder = f"{EVALUATION}/" + re.sub(r"[^\w-]", "_", name.lower() or "corpus")[:60]
    earlier = Results.read(workspace.root, folder).source
    if earlier and from_saved(earlier, workspace).test != other.test:
        return f"{folder}-{digest(workspace.relative(path))[:8]}"
    return folder
