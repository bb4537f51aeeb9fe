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
from harness.pipeline.options import Options
from harness.pipeline.sharing import ShortPaths
from harness.pipeline.updating import Update
from harness.report import plots
from harness.report.build import Files
from harness.report.render import render
from harness.report.run import name_of_corpus
from harness.report.table import Row, Table, Tables
from harness.results import STATISTICS
from harness.workspace import Workspace

_COMMONEST, _BINS = 10, 12


def describe_corpus(workspace: Workspace, steps: str, options: Options) -> Tables:
    """Count the corpus's words and lengths, before and after these cleaning steps."""
    cleaning = _cleaning(steps)
    update = Update.of_workspace_corpus(workspace, options)
    corpus = update.dataset.pooled("these statistics")
    if corpus.reading.holds_vectors:
        raise UsageError("`stats` counts words. For a file in SVMlight's format, use `inspect`.")
    corpus.announce(update.dataset.source.corpus)
    results = update.results(STATISTICS, corpus)
    collection = corpus.parts["all"].documents.collection
    stages = {"before": collection.tokens, "after": Terms(cleaning=cleaning).tokens(collection)}
    lengths = {stage: np.diff(tokens.documents) for stage, tokens in stages.items()}
    before, after = map(_figures, stages.values())
    by_stage = [_commonest(tokens, stage) for stage, tokens in stages.items()]
    commonest = zip_longest(*by_stage, fillvalue={})
    tables = {
        "corpus": Table.of({"measure": m, "before": before[m], "after": after[m]} for m in before),
        "commonest": Table.of(left | right for left, right in commonest),
        "lengths": _histogram(lengths),
    }
    for name, table in tables.items():
        workspace.stage(f"{STATISTICS}/{name}.csv", table.to_csv())
    drawn = {"lengths.svg": plots.lengths(lengths)}
    name = name_of_corpus(ShortPaths([results]).path(results.source["corpus"]))
    context: dict[str, Any] = {"title": "The corpus in numbers", "corpus": name, "tables": tables}
    context |= {"results": results, "cleaning": cleaning.describe()}
    files: Files = {**drawn, **render("statistics", context, drawn)}
    for file, content in files.items():
        workspace.stage(f"{STATISTICS}/{file}", content)
    results.has_withdrawn = False  # the old tables have given way to these
    update.commit(results)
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
    counts = {s: np.bincount(sizes // width, minlength=_BINS) for s, sizes in lengths.items()}
    rows = []
    for number in range(_BINS):
        row: Row = {"length": f"{number * width} to {(number + 1) * width - 1}"}
        rows.append(row | {stage: int(counts[stage][number]) for stage in counts})
    return Table.of(rows)
