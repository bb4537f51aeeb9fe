"""How settings and decisions are chosen: on the validation split, or on parts of training."""

from dataclasses import dataclass
from typing import NamedTuple

from harness.classifiers.base import Classifier
from harness.corpus.documents import Labelled
from harness.corpus.splits import parts_of
from harness.decisions import Decision, HeldOut
from harness.metrics import macro_f1

_SMALL_CORPUS = 5_000  # training reviews; below this, one held-out fifth is too noisy
_PARTS = 5
_ENOUGH_TO_CALIBRATE = 400  # held-out reviews


class Trial(NamedTuple):
    """How one candidate of a search did."""

    settings: dict[str, str]
    right: int = 0
    reviews: int = 0
    features: int = 0
    problem: str = ""  # why it could not be scored
    macro_f1: float | None = None  # if that is what it is judged by

    @property
    def merit(self) -> tuple[bool, float]:
        """The higher, the better."""
        return not self.problem, self.right if self.macro_f1 is None else self.macro_f1


@dataclass(frozen=True)
class Plan:
    """The reviews that each candidate of a search is trained and judged on."""

    judged_on: str
    rounds: list[tuple[Labelled, Labelled]]  # what is trained on, and what is scored


def plan_search(training: Labelled, validation: Labelled | None, seed: int) -> Plan:
    """Judge on the validation split if there is one, or else on parts held out of training."""
    if validation:
        return Plan("validation", [(training, validation)])
    rarest = int(training.class_sizes.min())
    count = min(_PARTS, rarest) if len(training) < _SMALL_CORPUS else _PARTS
    held_out = parts_of(training, count, seed) if rarest > 1 else []
    rounds = [(training[~held], training[held]) for held in held_out]
    if len(training) >= _SMALL_CORPUS:
        return Plan("a fifth of training", rounds[-1:])
    return Plan(f"{len(rounds)} folds inside training", rounds)


def plan_calibration(training: Labelled, seed: int) -> Plan:
    """As many parts of training as probabilities need. Nothing is chosen on them."""
    rounds = plan_search(training, None, seed).rounds
    return Plan("", rounds[: _PARTS * _ENOUGH_TO_CALIBRATE // (len(training) + 1) + 1])


def learns_decision(classifier: Classifier, training: Labelled, metric: str) -> bool:
    """Whether its answers depend on held-out reviews. A word list's never do."""
    return _is_stacked(classifier, training) or _is_tuned(classifier, metric)


def judge(
    classifier: Classifier, training: Labelled, metric: str, held: HeldOut
) -> tuple[Decision, Trial]:
    """The decision that some held-out scores call for, and how well it does on them."""
    decision = Decision(training.classes, classifier.can_tie)
    if _is_stacked(classifier, training):
        decision = decision.stacked(held)
    if _is_tuned(classifier, metric):
        decision = decision.tuned_for_macro_f1(held)
    confusion = decision.confusion(held)
    trial = Trial({}, int(confusion.trace()), len(held.labels))
    return decision, trial._replace(macro_f1=macro_f1(confusion) if metric == "macro_f1" else None)


def _is_stacked(classifier: Classifier, training: Labelled) -> bool:
    return classifier.is_stacked and len(training.classes) > 2


def _is_tuned(classifier: Classifier, metric: str) -> bool:
    return classifier.needs_training and metric == "macro_f1"
