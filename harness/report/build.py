"""Gathers a run's tables, plots and sentences into its report."""

import json
from typing import Any

from harness.plain_text import one_line
from harness.report import by_class, plots, prose, searches, tables
from harness.report.attributes import WANTED, attribute_table, find_attributes
from harness.report.misses import Review, find_misses, worst_errors
from harness.report.render import render
from harness.report.run import Run
from harness.report.table import Table, Tables
from harness.results import CROSS_VALIDATION, MAIN, REPLICATION, file_stem

_TEMPLATES = {
    MAIN: ("holdout", "Sentiment classification with SVMlight"),
    CROSS_VALIDATION: ("cross_validation", "Cross-validation"),
    REPLICATION: ("replication", "Pang, Lee and Vaithyanathan (2002), reproduced"),
}


def build_report(run: Run) -> tuple[Tables, dict[str, bytes | str]]:
    """The tables, and every file to write, by its path in the results folder."""
    made = tables.headline_tables(run)
    made |= {"confusion": by_class.confusion(run), "classes": by_class.class_scores(run)}
    made |= {"measures": by_class.measures(run), "significance": tables.significance(run)}
    drawn: dict[str, bytes] = {}
    if run.held_out and run.results.folder != REPLICATION:
        drawn["plots/accuracy.svg"] = plots.accuracy(made["accuracy"], run.held_out)
    template, title = _TEMPLATES[run.results.folder]
    context: dict[str, Any] = {
        "title": title,
        "run": run,
        "results": run.results,
        "tables": made,
        "summary": prose.summary(run, made),
        "confusion_matrix": by_class.confusion_matrix,
        "models": [_model(run, name, drawn) for name in run.results.scored],
        "versions": _versions(run),
    }
    missed: list[Review] = []
    weights: dict[str, float] = {}
    if run.is_folded:
        made["folds"] = tables.by_fold(run)
    else:
        misses = find_misses(run)
        missed = misses.missed if run.has_texts else []
        findings = find_attributes(misses) if run.has_texts and run.is_polar else []
        painter, weights = _word_weights(run)
        made |= {"misclassified": misses.table(), "attributes": attribute_table(findings)}
        made |= {"splits": tables.splits(run), "strongest": searches.strongest(run)}
        context |= {"misses": misses, "findings": findings, "wanted": WANTED, "painter": painter}
        context["comparison"] = prose.comparison(run, made)
    csv = {f"tables/{name}.csv": table.to_csv() for name, table in made.items()}
    return made, {**csv, **drawn, **render(template, context, drawn, missed, weights)}


def _model(run: Run, name: str, drawn: dict[str, bytes]) -> dict[str, Any]:
    """What the report says of one classifier. Its plots are added to `drawn`."""
    details, trials = run.results.details.get(name, {}), searches.trials(run, name)
    stem = f"plots/{file_stem(name)}".replace(",", "_")
    own = {}
    if "k" in trials.columns:
        own["Accuracy against K"] = path = f"{stem}-k.svg"
        drawn[path] = plots.accuracy_by_k(trials)
    if details.get("curves"):
        own["Learning curves"] = path = f"{stem}-curves.svg"
        drawn[path] = plots.learning_curves(details["curves"])
    return {
        "name": name,
        "record": run.results.records[name],
        "details": details,
        "definition": _as_toml(name, run.results.records[name].table),
        "trials": trials,
        "effects": searches.effects(trials),
        "errors": worst_errors(run, name) if details.get("list_errors") else Table.of([]),
        "plots": own,
    }


def _as_toml(name: str, table: dict[str, Any] | None) -> str:
    """A table of experiments.toml, as its user might have written it."""
    if table is None:
        return ""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items())
    return "\n".join(map(one_line, [f"[{name.partition(':')[0]}]", *lines]))


def _word_weights(run: Run) -> tuple[str | None, dict[str, float]]:
    """The first classifier whose features are plain words, and its strongest weights."""
    for name in sorted(run.results.scored, key=lambda name: name != tables.REFERENCE):
        if (details := run.results.details.get(name, {})).get("words") and run.is_polar:
            return name, dict(details["strongest"]["pos"] + details["strongest"]["neg"])
    return None, {}


def _versions(run: Run) -> str:
    records = (run.results.records[name] for name in run.results.scored)
    used = {f"{name} {number}": None for r in records for name, number in r.versions.items()}
    return ", ".join(used)
