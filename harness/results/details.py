"""What a report shows of one classifier beyond its scores: the content of details.json."""

from dataclasses import dataclass, field
from typing import NamedTuple

Reasons = list[tuple[str, float]]  # terms, each with its weight or what it adds to a score


@dataclass(frozen=True)
class Trial:
    """How one candidate of a search did on held-out reviews."""

    settings: dict[str, str]
    right: int = 0
    reviews: int = 0
    features: int = 0
    problem: str = ""  # why it could not be scored
    split: str = ""  # the split or fold whose search it belongs to
    chosen: bool = False
    macro_f1: float | None = None  # in percent, if the search maximises it

    @property
    def accuracy(self) -> float | None:
        """The percentage of right answers."""
        return round(100 * self.right / self.reviews, 2) if self.reviews else None


class CurvePoint(NamedTuple):
    """The loss and the accuracy on one split after one epoch."""

    split: str
    epoch: int
    loss: float
    accuracy: float


class MisleadingFeature(NamedTuple):
    """A feature that moved a review's score towards the wrong class."""

    name: str
    contribution: float
    tokens: list[int]  # where it first occurs in the review


@dataclass(frozen=True)
class MisledReview:
    """The review of one class that a word list scores furthest towards the other."""

    label: int
    split: str
    id: str
    score: float
    words: Reasons


@dataclass(frozen=True)
class WordListDetails:
    """A word list, and the reviews that it gets most wrong."""

    words: dict[str, Reasons] | None  # by class; None if there are too many to show
    misled: list[MisledReview]


@dataclass
class Details:
    """One classifier's entry in details.json. Each learner fills in what it has."""

    trials: list[Trial] = field(default_factory=list)
    strongest: dict[str, Reasons] | None = None  # a linear model's largest weights, by class
    word_list: WordListDetails | None = None
    curves: list[CurvePoint] = field(default_factory=list)
    list_errors: bool = False  # the report lists its most confident errors
    problems: dict[str, str] = field(default_factory=dict)  # `svm_learn` commands, by problem
    is_stacked: bool = False
    offsets: list[float] = field(default_factory=list)  # added to each class's score
    parts: dict[str, str] = field(default_factory=dict)  # in an ablation, what each of them is
    # By split, and then by review id.
    misleading: dict[str, dict[str, list[MisleadingFeature]]] = field(default_factory=dict)

    def forget_split(self, split: str) -> None:
        """Remove all that came from the reviews of one split."""
        self.misleading.pop(split, None)
        if self.word_list:
            misled = [review for review in self.word_list.misled if review.split != split]
            self.word_list = WordListDetails(self.word_list.words, misled)
