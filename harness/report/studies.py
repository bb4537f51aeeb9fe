"""The tables of learning curves, ablations, and scores on other corpora."""

from collections import defaultdict

from harness.report.comparing import accuracy_columns, flags, paired_tests
from harness.report.run import Run
from harness.report.statistics import spread_of
from harness.report.table import Row, Table
from harness.results import whole_and_part

WHOLE = "nothing"  # is left out


def curve(run: Run) -> Table:
    """Each classifier's accuracy at each size of training set, over the samples of that size."""
    rows = []
    for name in run.results.scored:
        by_size = defaultdict(list)
        for sample, answers in run.answers.items():
            if own := answers.get(name):
                by_size[int(sample.partition("/")[0])].append(own.right / len(own))
        for size, shares in sorted(by_size.items()):
            row: Row = {"classifier": name, "training_reviews": size, "samples": len(shares)}
            rows.append(row | spread_of(shares) | flags(run, name, "mean"))
    return Table.of(rows)


def ablation(run: Run) -> Table:
    """Each classifier whole, and without each part, those that cost most first."""
    split, table = run.final_split or "", []
    for whole in (name for name in run.results.scored if not whole_and_part(name)[1]):
        names = [n for n in run.results.scored if n != whole and whole_and_part(n)[0] == whole]
        rows = [
            _ablated(run, split, name) | test
            for name, test in zip(names, paired_tests(run, split, names, whole))
        ]
        table += [_ablated(run, split, whole), *sorted(rows, key=lambda row: row["lead"])]
    return Table.of(table)


def _ablated(run: Run, split: str, name: str) -> Row:
    whole, part = whole_and_part(name)
    row: Row = {"classifier": whole, "left_out": part or WHOLE}
    row["features"] = run.results.records[name].features
    return row | accuracy_columns(run, split, name, "accuracy") | flags(run, name, "accuracy")


def corpora(runs: list[Run]) -> Table:
    """Each saved model's accuracy on each corpus, the held-out part of its own included."""
    rows = []
    evaluated = {name for run in runs if run.results.is_evaluation for name in run.results.scored}
    for run in runs:
        if (split := run.final_split) is None:
            continue
        corpus = run.path.name if run.results.is_evaluation else f"own {split} split"
        overlap = run.results.corpus["splits"][split]["shared"]
        for name, answers in run.answers[split].items():
            row: Row = {"classifier": name, "corpus": corpus, "reviews": len(answers)}
            row |= {"overlap": overlap} | accuracy_columns(run, split, name, "accuracy")
            if name in evaluated:
                rows.append(row | flags(run, name, "accuracy" if split == "validation" else ""))
    return Table.of(rows)


def side_by_side(corpora: Table) -> Table:
    """The accuracies of that table, with a column for each corpus."""
    names = dict.fromkeys(row["corpus"] for row in corpora.rows)
    columns = {name: f"corpus_{number}" for number, name in enumerate(names, 1)}
    rows: dict[str, Row] = {}
    for found in corpora.rows:
        name, column = found["classifier"], columns[found["corpus"]]
        row = rows.setdefault(name, {"classifier": name})
        row |= {column + end: found[f"accuracy{end}"] for end in ("", "_low", "_high")}
        if found.get("chosen_on"):
            row["chosen_on"] = column
        if found.get("caveat"):
            row[f"{column}_caveat"] = found["caveat"]
    return Table.of(rows.values()).headed({c: f"{name} (%)" for name, c in columns.items()})


def corpus_sizes(corpora: Table) -> Table:
    """The size of each corpus of that table, and its overlap with training."""
    by_name = {row["corpus"]: row for row in corpora.rows}.values()
    return Table.of({key: row[key] for key in ("corpus", "reviews", "overlap")} for row in by_name)
