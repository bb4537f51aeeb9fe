"""`ablate`: each classifier whole, and without each of its parts. It never uses the test split."""

from dataclasses import dataclass, replace

from harness.classifier_id import ClassifierId
from harness.classifiers.config.spec import Spec
from harness.corpus.corpus import Corpus, Folds
from harness.corpus.dataset import Dataset
from harness.errors import UsageError
from harness.execution.task import Task
from harness.report import plots, sections
from harness.report.page import Page
from harness.report.run import Folding, Run
from harness.report.statistics import SIGNIFICANCE
from harness.report.tables.significance import accuracy_columns, caveats, paired_tests
from harness.report.tables.table import Row, Table
from harness.results.schema import Results
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment, raise_failures
from harness.studies.support.folds import check_folding, fold_tasks, in_folds


@dataclass(frozen=True)
class Ablation(Study):
    """Leaves out each part in turn. It scores the validation split, or else folds."""

    folds: int | None = None

    command = "ablate"
    home = "results/ablate"

    def __post_init__(self) -> None:
        if self.folding:
            check_folding(self.folding)

    @property
    def folding(self) -> Folding | None:
        return None if self.folds is None else Folding(self.folds)

    def partition(self, dataset: Dataset) -> Corpus:
        if self.folding is None:
            return dataset.without_test
        pooled = dataset.pooled("these folds", without_test=True)
        return in_folds(pooled, self.folding, dataset.options.seed)

    def run(self, experiment: Experiment) -> None:
        if not experiment.selection.names:
            raise UsageError("Name the classifier to take apart, such as optimized.")
        results = experiment.results
        searches = [_search_task(spec, experiment) for spec in experiment.specs()]
        specs, parts = [], {}
        for search in searches:
            whole = _with_best_settings(search, experiment)
            variants = _variants(whole)
            for name in set(_variant_names(results, whole.name)) - variants.keys():
                results.remove(name)
            parts[whole.name] = whole.classifier.features.describe_parts()
            specs += [whole, *variants.values()]
        experiment.record(_tasks(specs, experiment))
        for whole in (search.spec for search in searches):
            if whole.name not in results.scored:  # a variant means nothing without it
                for name in _variant_names(results, whole.name):
                    results.remove(name)
                continue
            results.details[whole.name].parts = parts[whole.name]
            if len(whole.candidates) > 1:
                results.records[whole.name].judged_on = "all folds" if self.folds else "validation"
        experiment.report_skipped([spec.name for spec in specs if spec.name in results.records])

    def arguments(self, classifiers: list[str], results: Results) -> list[str]:
        return [name for name in classifiers if not ClassifierId.parse(name).left_out]

    def page(self, run: Run) -> Page:
        page = sections.new_page("ablation", "What each part adds", run)
        page.tables["ablation"] = _ablation_table(run)
        page.plots["plots/ablation.svg"] = plots.ablation(page.tables["ablation"])
        wholes = dict.fromkeys(row["classifier"] for row in page.tables["ablation"].rows)
        page.finding = [text for name in wholes for text in _finding(name, page.tables["ablation"])]
        return page


def _search_task(spec: Spec, experiment: Experiment) -> Task:
    corpus, metric = experiment.corpus, experiment.results.metric
    if isinstance(corpus, Folds):
        task = Task.of(spec, corpus.pooled, {}, metric=metric)
    else:
        training, validation = corpus.parts.values()
        task = Task.of(spec, training, {}, validation=validation, metric=metric)
    if not any(c.classifier.features.parts_left_out() for c in task.spec.candidates):
        raise UsageError(
            f"{spec.name} has no parts to leave out. optimized and encoder have, and so have "
            "joined sets, such as unigrams+bigrams."
        )
    return task


def _with_best_settings(search: Task, experiment: Experiment) -> Spec:
    """Run a classifier's search once, so that all of its variants have the same settings."""
    if len(search.spec.candidates) == 1:
        return search.spec
    with experiment.evaluating([search]) as finished:
        [outcome] = finished
    if outcome.failure:
        raise_failures({search.spec.name: outcome.failure})
    return replace(search.spec, candidates=[outcome.candidate])


def _tasks(specs: list[Spec], experiment: Experiment) -> list[Task]:
    corpus, metric = experiment.corpus, experiment.results.metric
    if isinstance(corpus, Folds):
        return fold_tasks(specs, corpus, metric=metric)
    training, validation = corpus.parts.values()
    scored = {"validation": validation}
    return [Task(spec, training, scored, validation, metric=metric) for spec in specs]


def _variants(spec: Spec) -> dict[str, Spec]:
    """The classifier without each of its parts, by name."""
    [whole], variants = spec.candidates, {}
    for part, features in whole.classifier.features.parts_left_out().items():
        name = ClassifierId.parse(spec.name).without(part)
        candidate = replace(whole, classifier=replace(whole.classifier, features=features), sets=())
        variants[name] = replace(spec, name=name, candidates=[candidate])
    return variants


def _variant_names(results: Results, whole: str) -> list[str]:
    return [n for n in results.records if n != whole and ClassifierId.parse(n).whole == whole]


def _ablation_table(run: Run) -> Table:
    """Each classifier whole, and then its variants, with the greatest loss first."""
    split, scored, table = run.final_split or "", run.results.scored, []
    for whole in (name for name in scored if not ClassifierId.parse(name).left_out):
        names = [name for name in _variant_names(run.results, whole) if name in scored]
        tests = paired_tests(run, split, [(name, whole) for name in names])
        rows = [_row(run, split, name) | test for name, test in zip(names, tests)]
        table += [_row(run, split, whole), *sorted(rows, key=lambda row: row["lead"])]
    return Table.of(table).titled("With each part left out, against the whole")


def _row(run: Run, split: str, name: str) -> Row:
    parsed = ClassifierId.parse(name)
    row: Row = {"classifier": parsed.whole, "left_out": parsed.left_out or "nothing"}
    row["features"] = run.results.records[name].features
    return row | accuracy_columns(run, split, name, "accuracy") | caveats(run, name, "accuracy")


def _finding(name: str, ablation: Table) -> list[str]:
    """Say which parts of one classifier matter."""
    whole, *variants = ablation.where(classifier=name).rows
    significant = [row for row in variants if row["p_Holm"] < SIGNIFICANCE]
    needed = [row for row in significant if row["lead"] < 0]
    harmful = [row for row in significant if row["lead"] > 0]
    start = f"The whole of {name} gets {whole['accuracy']:g}%"
    if needed:
        sentences = [f"{start}, and is significantly worse without {_with_leads(needed)}."]
    else:
        sentences = [f"{start}, and no one part adds significantly to that."]
        if variants and variants[0]["lead"] < 0:
            sentences.append(f"It loses most without {_with_leads(variants[:1])}.")
    if harmful:
        sentences.append(f"It is significantly better without {_with_leads(harmful)}.")
    if significant and len(significant) < len(variants):
        sentences.append("Leaving out any other part makes no significant difference.")
    return sentences


def _with_leads(rows: list[Row]) -> str:
    return " or ".join(f"{row['left_out']} ({row['lead']:+.1f} points)" for row in rows)
