"""Labels that are likely to be wrong: those that cross-validation contradicts most surely."""

from collections import defaultdict
from statistics import fmean

from harness.report.errors.confusions import excerpt
from harness.report.ranking import leader_on
from harness.report.run import POOLED, Answers, Run
from harness.report.tables.table import Row, Table

_MOST = 50


def suspects(run: Run) -> Table:
    """The reviews whose labels the leading classifier doubts most, with their texts."""
    rows: list[Row] = []
    if name := leader_on(run, POOLED):
        answers = run.answers[POOLED][name]
        for row in suspect_rows(answers):
            review = answers.ids[row]
            rows.append(
                {"id": review, "label": str(answers.labels[row])}
                | {"predicted": str(answers.predicted[row]), "classifier": name}
                | {"score": round(float(answers.scores[row]), 2)}
                | {"text": excerpt(run.reviews.texts.get(review, "")) or None}
            )
    return Table.of(rows, "id", "label", "predicted", "score", "text", "classifier")


def suspect_rows(answers: Answers) -> list[int]:
    """An index for each suspect review. Repeated folds rank by how often it was missed, too."""
    misses = defaultdict(list)
    for row in answers.most_confident_first(~answers.is_right):
        misses[answers.ids[row]].append(row)
    ranked = sorted(
        misses.values(), key=lambda rows: (-len(rows), -fmean(answers.confidence[rows]))
    )
    return [rows[0] for rows in ranked[:_MOST]]
