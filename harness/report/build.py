"""Gathers a run's tables, plots and sentences into its report."""

import json
from collections import defaultdict
from typing import Any

from harness.plain_text import one_line
from harness.report import by_class, plots, prose, searches, studies, tables
from harness.report.attributes import WANTED, attribute_table, find_attributes
from harness.report.misses import find_misses, worst_errors
from harness.report.render import render
from harness.report.run import Run, name_of_corpus
from harness.report.table import Table, Tables
from harness.results import ABLATION, CROSS_VALIDATION, CURVE, MAIN, REPLICATION, file_stem

Files = dict[str, bytes | str]  # by their paths in a results folder
Context = dict[str, Any]

_PAGES = {  # each folder's template and title
    MAIN: ("holdout", "Sentiment classification"),
    CROSS_VALIDATION: ("cross_validation", "Cross-validation"),
    REPLICATION: ("replication", "Pang, Lee and Vaithyanathan (2002), reproduced"),
    CURVE: ("curve", "Accuracy against training size"),
    ABLATION: ("ablation", "What each part adds"),
}


def build_report(run: Run) -> tuple[Tables, Files]:
    """The tables, and every file to write."""
    made, folder = tables.headline_tables(run), run.results.folder
    template, title = _PAGES.get(folder, ("evaluation", "The saved models on another corpus"))
    title += " with SVMlight" * (folder == MAIN and run.has_svm)
    corpus = name_of_corpus(run.results.source["test" if run.results.is_evaluation else "corpus"])
    drawn: dict[str, bytes] = {}
    context: Context = {"title": title, "corpus": corpus, "run": run, "results": run.results}
    context |= {"tables": made, "versions": _versions(run), "by_class": by_class}
    context |= {"searches": searches, "models": [_model(run, n, drawn) for n in run.results.scored]}
    if folder == CURVE:
        drawn["plots/curve.svg"] = plots.accuracy_by_size(made["curve"])
    elif folder == ABLATION:
        drawn["plots/ablation.svg"] = plots.ablation(made["ablation"])
    else:
        made |= {"confusion": by_class.confusion(run), "classes": by_class.class_scores(run)}
        made |= {"measures": by_class.measures(run), "significance": tables.significance(run)}
        context["summary"] = prose.summary(run, made)
        if run.held_out and folder != REPLICATION:
            drawn["plots/accuracy.svg"] = plots.accuracy(made["accuracy"], run.held_out)
    if folder in (CROSS_VALIDATION, REPLICATION):
        made |= {"folds": tables.by_fold(run), "spread": tables.spread(run)}
    if folder == MAIN:
        context |= _error_analysis(run, made) | {"comparison": prose.comparison(run, made)}
        made |= {"splits": tables.splits(run), "strongest": searches.strongest(run)}
    csv = {f"tables/{name}.csv": table.to_csv() for name, table in made.items()}
    return made, {**csv, **drawn, **render(template, context, drawn)}


def build_overview(runs: list[Run]) -> tuple[Tables, Files]:
    """The table and the files that set a workspace's evaluated corpora side by side."""
    table = studies.corpora(runs)
    drawn = {"corpora.svg": plots.accuracy_by_corpus(table)}
    evaluated = [run for run in runs if run.results.is_evaluation]
    described = {n: r for run in evaluated for n, r in run.results.records.items() if r.has_results}
    context: Context = {"title": "On other corpora"}
    context |= {"corpus": f"the models of {runs[0].corpus_name}", "described": described}
    context["sources"] = {
        run.path.name: name_of_corpus(run.results.source["test"]) for run in evaluated
    }
    context["side_by_side"] = studies.side_by_side(table)
    context["sizes"] = studies.corpus_sizes(table)
    files: Files = {"corpora.csv": table.to_csv(), **drawn, **render("overview", context, drawn)}
    return {"corpora": table, "side_by_side": context["side_by_side"]}, files


def _error_analysis(run: Run, made: Tables) -> Context:
    """The most-missed reviews, and what they have in common. Their tables are added to `made`."""
    misses = find_misses(run)
    has_detectors = run.has_texts and run.is_polar and run.reviews.is_english
    findings = find_attributes(misses) if has_detectors else []
    made |= {"misclassified": misses.table(), "attributes": attribute_table(findings)}
    anchors = defaultdict(list)  # by review and sentence
    for number, finding in enumerate(findings, 1):
        for n, excerpt in enumerate(finding.excerpts, 1):
            for place, passage in enumerate(excerpt.passages, 1):
                anchors[excerpt.review.id, passage.sentence].append(f"quoted-{number}-{n}-{place}")
    context = {"misses": misses, "findings": findings, "wanted": WANTED, "anchors": anchors}
    return context | {"has_detectors": has_detectors}


def _model(run: Run, name: str, drawn: dict[str, bytes]) -> dict[str, Any]:
    """What the report says of one classifier. Its plots are added to `drawn`."""
    details, trials = run.results.details.get(name, {}), searches.trials(run, name)
    stem = f"plots/{file_stem(name)}".replace(",", "_")
    own: dict[str, str] = {}
    if run.results.folder == CURVE:  # whose searches were on samples of different sizes
        trials = Table.of([])
    if "k" in trials.columns:
        own["Accuracy against K"] = path = f"{stem}-k.svg"
        drawn[path] = plots.accuracy_by_k(trials)
    if details.get("curves"):
        own["Learning curves"] = path = f"{stem}-curves.svg"
        drawn[path] = plots.learning_curves(details["curves"])
    return {
        "name": name,
        "stem": file_stem(name),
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


def _versions(run: Run) -> str:
    records = (run.results.records[name] for name in run.results.scored)
    used = {f"{name} {number}": None for r in records for name, number in r.versions.items()}
    return ", ".join(used)
