"""`stats`: the corpus in numbers, before and after cleaning."""

from itertools import zip_longest
from typing import Any

import numpy as np

from harness.arrays import Array
from harness.classifiers.settings import configured, settings_of
from harness.corpus.tokens import Tokens
from harness.errors import UsageError
from harness.features.cleaning import Cleaning
from harness.features.terms import Terms
from harness.pipeline.memory import recall
from harness.pipeline.options import Options
from harness.report import plots
from harness.report.table import Row, Table, Tables
from harness.results import MAIN
from harness.workspace import Workspace

FOLDER = f"{MAIN}/stats"
_COMMONEST, _BINS = 10, 12


def describe_corpus(workspace: Workspace, steps: str, options: Options) -> Tables:
    cleaning = _cleaning(steps)
    _, corpus = recall(workspace, options, pooled_for="these statistics")
    collection = corpus.parts["all"].documents.collection
    stages = {"before": collection.tokens, "after": Terms(cleaning=cleaning).tokens(collection)}
    lengths = {stage: np.diff(tokens.documents) for stage, tokens in stages.items()}
    before, after = map(_figures, stages.values())
    commonest = zip_longest(*(_commonest(t, stage) for stage, t in stages.items()), fillvalue={})
    tables = {
        "corpus": Table.of({"measure": m, "before": before[m], "after": after[m]} for m in before),
        "commonest": Table.of(left | right for left, right in commonest),
        "lengths": _histogram(lengths),
    }
    for name, table in tables.items():
        workspace.stage(f"{FOLDER}/{name}.csv", table.to_csv())
    workspace.stage(f"{FOLDER}/lengths.svg", plots.lengths(lengths))
    workspace.commit()
    return tables


def _cleaning(steps: str) -> Cleaning:
    settings, values = settings_of(Cleaning()), {}
    for step in steps.split(","):
        name, _, value = step.strip().partition("=")
        if name not in settings:
            raise UsageError(
                f"There is no cleaning step {name!r}. There are: {', '.join(settings)}."
            )
        values[name] = settings[name].parse(name, value or "true")
    return configured(Cleaning(), values)


def _figures(tokens: Tokens) -> dict[str, Any]:
    lengths = np.diff(tokens.documents)
    return {
        "reviews": len(lengths),
        "sentences": int(np.count_nonzero(np.diff(tokens.sentences))),
        "tokens": len(tokens),
        "distinct words": int(np.count_nonzero(np.bincount(tokens.words.ids))),
        "mean length": round(float(lengths.mean()), 2),
        "standard deviation": round(float(lengths.std()), 2),
        "70th percentile": round(np.percentile(lengths, 70)),
        "90th percentile": round(np.percentile(lengths, 90)),
        "maximum": int(lengths.max()),
    }


def _commonest(tokens: Tokens, stage: str) -> list[Row]:
    counts = np.bincount(tokens.words.ids)
    order = np.argsort(-counts, kind="stable")[:_COMMONEST]
    names = tokens.words.names
    return [{stage: names[n], f"count_{stage}": int(counts[n])} for n in order if counts[n]]


def _histogram(lengths: dict[str, Array]) -> Table:
    width = int(lengths["before"].max()) // _BINS + 1
    counts = {
        stage: np.bincount(sizes // width, minlength=_BINS) for stage, sizes in lengths.items()
    }
    return Table.of(
        {"length": f"{n * width} to {(n + 1) * width - 1}"}
        | {s: int(c[n]) for s, c in counts.items()}
        for n in range(_BINS)
    )
