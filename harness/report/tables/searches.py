"""The tables of what searches tried, and of what models learned."""

from collections import defaultdict
from itertools import zip_longest

from harness.classifier_id import settings_text
from harness.labels.classes import POLARITY
from harness.report.run import Run
from harness.report.statistics import percent, rate
from harness.report.tables.table import Row, Table

_STRONGEST, _MOST_SETTINGS_APART = 10, 3
_SIDES = {"positive": "towards positive", "negative": "towards negative"}


def trials(run: Run, name: str) -> Table:
    """A search's table, with a row for each candidate. Its scores in all folds are pooled."""
    by_settings = defaultdict(list)
    for trial in run.details(name).trials:
        by_settings[settings_text(trial.settings)].append(trial)
    rows = []
    for same in by_settings.values():
        right, total = sum(trial.right for trial in same), sum(trial.reviews for trial in same)
        chosen = sum(trial.chosen for trial in same)
        row: Row = same[0].settings | {"size": max(trial.features for trial in same)}
        if not total:
            row["problem"] = same[0].problem
        elif run.is_folded or run.has_groups:  # an interval would be too narrow
            row["accuracy"] = percent(right, total)
        else:
            row |= rate("accuracy", right, total)
        if f1 := [trial.macro_f1 for trial in same if trial.macro_f1 is not None]:
            row["macro_F1"] = round(sum(f1) / len(f1), 2)
        rows.append(row | ({"folds_won": chosen} if run.is_folded else {"chosen": bool(chosen)}))
    return Table.of(rows, *(name for same in by_settings.values() for name in same[0].settings))


def narrowed(searched: Table) -> Table:
    """A search's table for reading: many settings share one column."""
    names = searched.columns[: searched.columns.index("size")]
    if len(names) <= _MOST_SETTINGS_APART:
        return searched
    return Table.of(
        {"settings": ", ".join(f"{name}={row[name]}" for name in names if name in row)}
        | {name: value for name, value in row.items() if name not in names}
        for row in searched.rows
    )


def effects(searched: Table) -> Table:
    """For a full grid: the accuracy at each value of each setting, over all the other settings."""
    scored = [row for row in searched.rows if "accuracy" in row]
    names = searched.columns[: searched.columns.index("size")] if searched else []
    rows, grid_size = [], 1
    for name in names:
        by_value = defaultdict(list)
        for row in scored:
            by_value[row.get(name)].append(row["accuracy"])
        grid_size *= len(by_value)
        rows += [
            {"setting": name, "value": v, "mean": percent(sum(a), 100 * len(a)), "best": max(a)}
            for v, a in by_value.items()
        ]
    return Table.of(rows if len(names) > 1 and grid_size == len(scored) else [])


def strongest(run: Run) -> Table:
    """Each linear model's strongest features."""
    rows = []
    for name in run.results.scored:
        if sides := run.details(name).strongest:
            sides = {label: terms[:_STRONGEST] for label, terms in sides.items()}
            rows += [{"classifier": name} | row for row in strongest_table(sides).rows]
    return Table.of(rows, "classifier").headed(_SIDES)


def features_by_class(strongest: Table) -> Table:
    """One model's strongest features for reading: the user's own classes get a row each."""
    if "class" not in strongest.columns:
        return strongest
    listed = defaultdict(list)
    for row in strongest.rows:
        listed[row["class"]].append(f"“{row['feature']}” {row['weight']:.2f}")
    return Table.of({"class": c, "features_and_weights": "; ".join(f)} for c, f in listed.items())


def strongest_table(sides: dict[str, list[tuple[str, float]]]) -> Table:
    """One model's positive and negative features side by side, or else each class's in turn."""
    if sides.keys() != set(POLARITY.names):
        return Table.of(
            {"class": name, "feature": term, "weight": weight}
            for name, terms in sides.items()
            for term, weight in terms
        )
    pairs = zip_longest(sides["pos"], sides["neg"], fillvalue=(None, None))
    return Table.of(
        {"positive": p, "weight": pw, "negative": n, "its_weight": nw} for (p, pw), (n, nw) in pairs
    ).headed(_SIDES)
