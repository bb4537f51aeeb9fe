"""How a search is judged: on the validation split, or else on parts of the training reviews."""

from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from harness.classifiers.candidates import Candidate
from harness.corpus.documents import Documents, Labelled
from harness.corpus.splits import folds

_SMALL_CORPUS = 5_000  # training reviews; below this, one held-out fifth is too noisy
_PARTS = 5
_SAMPLE = 200  # texts whose length is looked at


class Trial(NamedTuple):
    """How one candidate of a search did."""

    settings: dict[str, str]
    right: int
    reviews: int
    features: int
    problem: str = ""  # why it could not be scored


@dataclass(frozen=True)
class Plan:
    """The reviews that each candidate of a search is trained and judged on."""

    judged_on: str
    rounds: list[tuple[Labelled, Labelled]]  # what is trained on, and what is scored


def plan_search(training: Labelled, validation: Labelled | None, seed: int) -> Plan:
    """Judge on the validation split if there is one, or else on parts held out of training."""
    if validation:
        return Plan("validation", [(training, validation)])
    count = min(_PARTS, (training.labels > 0).sum(), (training.labels < 0).sum())
    held_out = folds(training, int(count), seed) if count > 1 else []
    rounds = [(training[~held], training[held]) for held in held_out]
    if len(training) >= _SMALL_CORPUS:
        return Plan("a fifth of training", rounds[-1:])
    return Plan(f"{len(rounds)} folds inside training", rounds)


def why_unsuited(candidate: Candidate, training: Documents) -> str:
    """Why a candidate is not worth trying on these texts, if it is not."""
    if candidate.longest_texts is None or not training:
        return ""
    sample = training[:: len(training) // _SAMPLE + 1].texts
    if median(len(text.split()) for text in sample) <= candidate.longest_texts:
        return ""
    return f"not tried: it is for texts of up to {candidate.longest_texts} words"


def winner(trials: list[Trial]) -> int:
    """The index of the most accurate trial; of equals, the first."""
    return max(range(len(trials)), key=lambda n: (not trials[n].problem, trials[n].right))
