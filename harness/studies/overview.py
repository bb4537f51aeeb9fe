"""The page that compares the saved models' scores on their own corpus and on all others."""

from harness.report import plots
from harness.report.page import LATEX, Page
from harness.report.ranking import rank
from harness.report.run import Run, name_of_corpus
from harness.report.statistics import percent
from harness.report.tables.significance import accuracy_columns, caveats
from harness.report.tables.table import Row, Table
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.transfer import Transfer

OVERVIEW_FOLDER = Transfer.home
_OWN_FOLDERS = OVERVIEW_FOLDER, f"{OVERVIEW_FOLDER}/{LATEX}"


def overview_files(workspace: Workspace) -> list[str]:
    """The overview's page, table and plot, as far as they have been written."""
    paths = workspace.written(OVERVIEW_FOLDER)
    return [path for path in paths if path.rpartition("/")[0] in _OWN_FOLDERS]


def overview_page(runs: list[tuple[Study, Run]]) -> Page | None:
    """The overview of some studies' results. None if no other corpus has been evaluated."""
    others = {run.path.name: run for study, run in runs if study.uses_saved_models}
    if not others:
        return None
    own = {
        f"own {run.final_split} split": run
        for study, run in runs
        if study.is_on_overview and not study.uses_saved_models
    }
    described = {n: run.results.records[n] for run in others.values() for n in run.results.scored}
    table = _corpora_table(own | others, list(described))
    trained_on = next(iter((own | others).values())).corpus_name
    page = Page("overview", "On other corpora", f"the models of {trained_on}", tables_folder="")
    page.tables["corpora"] = table
    page.finding = ["The same saved models, scored on each corpus."]
    page.finding += [_finding(name, run) for name, run in (own | others).items() if run.final_split]
    page.plots["corpora.svg"] = plots.accuracy_by_corpus(table)
    page.context = {
        "described": described,
        "sources": {n: name_of_corpus(run.results.options.test or "") for n, run in others.items()},
        "side_by_side": side_by_side(table),
        "sizes": _corpus_sizes(table),
    }
    return page


def _finding(corpus: str, run: Run) -> str:
    [name, *_], _, by_macro_f1 = rank(run)
    answers = run.answers[run.final_split or ""][name]
    accuracy, majority = (percent(n, len(answers)) for n in (answers.right, answers.majority))
    return (
        f"On {corpus}, {name} leads{' on macro F1' if by_macro_f1 else ''}, with an accuracy of "
        f"{accuracy:g}% against a majority rate of {majority:g}%."
    )


def _corpora_table(runs: dict[str, Run], classifiers: list[str]) -> Table:
    """Each of some classifiers' accuracy on each corpus."""
    rows = []
    for corpus, run in runs.items():
        if (split := run.final_split) is None:
            continue
        chosen_on = "accuracy" if split == "validation" else ""
        for name, answers in run.answers[split].items():
            if name in classifiers:
                row: Row = {"classifier": name, "corpus": corpus, "reviews": len(answers)}
                row["overlap"] = run.corpus.parts[split].overlap
                row |= accuracy_columns(run, split, name, "accuracy")
                if answers.right <= answers.majority:
                    row["accuracy_below_majority"] = True
                rows.append(row | caveats(run, name, chosen_on))
    return Table.of(rows)


def side_by_side(corpora: Table) -> Table:
    """The accuracies of the table `corpora`, with a column for each corpus."""
    names = dict.fromkeys(row["corpus"] for row in corpora.rows)
    columns = {name: f"corpus_{number}" for number, name in enumerate(names, 1)}
    rows: dict[str, Row] = {}
    for found in corpora.rows:
        name, column = found["classifier"], columns[found["corpus"]]
        row = rows.setdefault(name, {"classifier": name})
        row |= {column + end: found[f"accuracy{end}"] for end in ("", "_low", "_high")}
        if found.get("chosen_on"):
            row["chosen_on"] = column
        if found.get("accuracy_below_majority"):
            row[f"{column}_below_majority"] = True
        if found.get("caveat"):
            row[f"{column}_caveat"] = found["caveat"]
    headings = {column: f"{name} (%)" for name, column in columns.items()}
    return Table.of(rows.values()).headed(headings).titled("Accuracy on all corpora so far")


def _corpus_sizes(corpora: Table) -> Table:
    """The size of each corpus, and its overlap with training."""
    by_name = {row["corpus"]: row for row in corpora.rows}.values()
    return Table.of({key: row[key] for key in ("corpus", "reviews", "overlap")} for row in by_name)
