"""The leading classifier's confusion matrix, with the reviews of each cell."""

from dataclasses import dataclass
from typing import NamedTuple

from harness.errors import plural
from harness.labels.classes import TIE_NAME
from harness.plain_text import shortened, without_controls
from harness.report.ranking import leader_on
from harness.report.run import Answers, Run
from harness.text.markup import plain

_MOST_ERRORS, _MOST_ERRORS_A_CELL, _FEWEST_A_CELL = 1_000, 100, 5
_CHARACTERS = 600  # of a review


class Cell(NamedTuple):
    """The reviews that have one label and got one answer."""

    label: str
    answer: str
    anchor: str
    size: int
    share: float  # of the reviews with its label
    ids: list[str]  # of those that are shown, with the most confident first


@dataclass(frozen=True)
class Confusions:
    """One classifier's confusion matrix on the split whose errors are analysed."""

    run: Run
    classifier: str
    rows: list[list[Cell]]

    @property
    def reviews(self) -> str:
        """The reviews that it covers, in words."""
        count = sum(cell.size for row in self.rows for cell in row)
        return self.run.reviews_in_words(self.run.error_split, count)

    @property
    def sentence(self) -> str:
        """Say which classes are confused most."""
        errors = [cell for row in self.rows for cell in row if cell.label != cell.answer]
        worst, total = max(errors, key=lambda cell: cell.size), sum(cell.size for cell in errors)
        start = f"On the {self.reviews}, {self.classifier} makes {plural(total, 'error')}."
        if not total:
            return start
        classes = self.run.classes
        words = dict(zip(classes.names, classes.in_words))
        outcome = f"is taken for {words[worst.answer]}" if worst.answer in words else "gets a tie"
        return (
            f"{start} Most often, a review that is {words[worst.label]} {outcome}: that happens "
            f"{plural(worst.size, 'time')}, to {worst.share:.0%} of that class."
        )

    def text(self, review: str) -> str:
        """The start of a review's text."""
        return excerpt(self.run.reviews.texts.get(review, ""))


def find_confusions(run: Run) -> Confusions | None:
    """The matrix of the leading classifier, unless no reviews were held out."""
    name = leader_on(run, run.error_split)
    return Confusions(run, name, cells(run.answers[run.error_split][name])) if name else None


def cells(answers: Answers) -> list[list[Cell]]:
    """A row of cells for each class."""
    names, matrix = answers.classes.names, answers.confusion
    error_cells = int((matrix > 0).sum() - (matrix.diagonal() > 0).sum())
    room = min(max(_MOST_ERRORS // max(error_cells, 1), _FEWEST_A_CELL), _MOST_ERRORS_A_CELL)
    possible = [*names, TIE_NAME] if answers.tied else names
    is_answer = {name: answers.predicted == name for name in possible}
    rows: list[list[Cell]] = [[] for _ in names]
    for row, label in enumerate(names):
        has_label = answers.labels == label
        for column, answer in enumerate(is_answer):
            found = answers.most_confident_first(has_label & is_answer[answer])
            shown = [answers.ids[n] for n in found[: _FEWEST_A_CELL if row == column else room]]
            anchor, share = f"cell-{row + 1}-{column + 1}", len(found) / max(matrix[row].sum(), 1)
            rows[row].append(Cell(label, answer, anchor, len(found), share, shown))
    return rows


def excerpt(text: str) -> str:
    """The start of a text, on one line."""
    readable = without_controls(plain(text[: 2 * _CHARACTERS], keeps_quotes=True))
    return shortened(" ".join(readable.split()), _CHARACTERS)
