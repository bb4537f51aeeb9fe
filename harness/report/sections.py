"""The sections that several studies' pages have. Each function adds to a page."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from harness.classifier_id import ClassifierId
from harness.plain_text import one_line
from harness.report import plots, summary
from harness.report.errors.misses import find_misses, worst_errors
from harness.report.feature_names import legend
from harness.report.page import Page
from harness.report.ranking import leader_on
from harness.report.run import Run
from harness.report.tables import accuracy, by_class, searches
from harness.report.tables.table import Table, Tables
from harness.results.details import Details
from harness.results.schema import Record, file_stem


class ModelSection(NamedTuple):
    """What a page says of one classifier."""

    name: str
    stem: str  # its name in paths
    record: Record
    details: Details
    definition: str  # its table in experiments.toml
    trials: Table
    effects: Table
    errors: Table
    plots: dict[str, str]  # paths, by description


def new_page(template: str, title: str, run: Run, shows_searches: bool = True) -> Page:
    """A page with what every template needs: the run, and a section for each classifier."""
    page = Page(template, title, run.corpus_name)
    page.context = {
        "run": run,
        "results": run.results,
        "versions": _versions(run),
        "models": [_model_section(page, run, name, shows_searches) for name in run.results.scored],
        "by_class": by_class,
        "searches": searches,
    }
    return page


def score_tables(run: Run) -> Tables:
    """The tables that go beyond accuracy."""
    return {
        "confusion": by_class.confusion(run),
        "classes": by_class.class_scores(run),
        "measures": by_class.measures(run),
        "significance": accuracy.significance(run),
        "pairs": accuracy.pairs(run),
    }


def add_scores(page: Page, run: Run, is_other_corpus: bool = False) -> None:
    """Add the summary, the plot and the detailed tables to a page that has the accuracies."""
    page.tables |= score_tables(run) | {"coverage": accuracy.coverage(run)}
    page.finding = summary.finding(run, page.tables)
    page.context["summary"] = summary.summary(run, page.tables, is_other_corpus)
    page.context["leader"] = leader_on(run, run.final_split or "")
    page.context["against_leader"] = summary.against_leader(run, page.tables)
    if run.held_out:
        page.plots["plots/accuracy.svg"] = plots.accuracy(page.tables["accuracy"], run.held_out)


def add_error_analysis(page: Page, run: Run) -> None:
    """Add the most-missed reviews, and the attributes that they have in common."""
    from harness.report.errors import attributes  # compiling its patterns is slow

    misses = find_misses(run)
    has_detectors = run.has_texts and run.is_polar and run.reviews.is_english
    findings = attributes.find_attributes(misses) if has_detectors else []
    page.tables["misclassified"] = misses.table()
    page.tables["attributes"] = attributes.attribute_table(findings)
    anchors = defaultdict(list)  # by review and sentence
    for number, finding in enumerate(findings, 1):
        for n, excerpt in enumerate(finding.excerpts, 1):
            for place, passage in enumerate(excerpt.passages, 1):
                anchors[excerpt.review.id, passage.sentence].append(f"quoted-{number}-{n}-{place}")
    page.context |= {"misses": misses, "findings": findings, "anchors": anchors}
    page.context["wanted"] = attributes.WANTED
    shown = [reason.name for review in misses.missed for reason in review.reasons]
    for name in run.results.scored:
        shown += [term for own in (run.details(name).strongest or {}).values() for term, _ in own]
    page.context["legend"] = legend(shown)


def _model_section(page: Page, run: Run, name: str, shows_search: bool) -> ModelSection:
    record, details = run.results.records[name], run.details(name)
    trials = searches.trials(run, name) if shows_search else Table.of([])
    stem = f"plots/{file_stem(name)}".replace(",", "_")
    own_plots: dict[str, str] = {}
    if trials and record.learner == "knn" and "k" in details.trials[0].settings:
        own_plots["Accuracy against K"] = path = f"{stem}-k.svg"
        page.plots[path] = plots.accuracy_by_k(trials)
    if details.curves:
        own_plots["Learning curves"] = path = f"{stem}-curves.svg"
        page.plots[path] = plots.learning_curves(details.curves)
    return ModelSection(
        name,
        file_stem(name),
        record,
        details,
        _as_toml(name, record.table),
        trials,
        searches.effects(trials),
        worst_errors(run, name) if details.list_errors else Table.of([]),
        own_plots,
    )


def _as_toml(name: str, table: dict[str, Any] | None) -> str:
    """A table of experiments.toml, as its user might have written it."""
    if table is None:
        return ""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items())
    return "\n".join(map(one_line, [f"[{ClassifierId.parse(name).base}]", *lines]))


def _versions(run: Run) -> str:
    records = (run.results.records[name] for name in run.results.scored)
    used = {f"{name} {number}": None for r in records for name, number in r.versions.items()}
    return ", ".join(used)
