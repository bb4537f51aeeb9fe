"""Adds up the scores that a word list gives to a review's words. 0 is a tie, or neutral."""

from dataclasses import dataclass

import numpy as np

from harness.arrays import Array, Arrays
from harness.classes import POLARITY, Classes
from harness.classifiers.base import Classifier, Details, Training
from harness.classifiers.linear import FittedLinear
from harness.corpus.documents import Documents, Labelled
from harness.features.listed import ListedWords
from harness.features.marks import NEGATED

_MOST_WORDS_LISTED, _MISLEADING_WORDS = 100, 10


class FittedLexicon(FittedLinear):
    """A word list, whose scores are the weights."""

    def score(self, documents: Documents) -> Array:
        return super().score(documents).round(9)  # so that 0.1 + 0.2 - 0.3 ties

    def details(self, scored: dict[str, Labelled]) -> Details:
        if self.weights.ndim > 1:
            return {}
        listed = {
            side: [entry for entry in entries if not entry[0].startswith(NEGATED)]
            for side, entries in self.strongest(POLARITY, 2 * _MOST_WORDS_LISTED).items()
        }
        is_short = len(self.weights) <= 2 * _MOST_WORDS_LISTED
        is_short &= sum(map(len, listed.values())) <= _MOST_WORDS_LISTED
        misled = [self._most_misled(scored, side) for side in (-1, 1)]
        return {
            "listed": listed if is_short else None,
            "misled": [review for review in misled if review],
        }

    def to_arrays(self) -> Arrays:
        return super().to_arrays() | {"scores": self.weights}

    def _most_misled(self, scored: dict[str, Labelled], side: int) -> Details | None:
        """The review of one class whose score leans furthest to the other."""
        worst_of_each_split = []
        for split, part in scored.items():
            documents = part.documents[part.labels == side]
            if documents:
                scores = self.score(documents)
                row = int(np.argmin(side * scores))
                worst_of_each_split.append((float(scores[row]), split, documents[row : row + 1]))
        if not worst_of_each_split:
            return None
        score, split, review = min(worst_of_each_split, key=lambda worst: side * worst[0])
        [reasons] = self.explain(review, np.zeros(1, int), len(self.weights))
        misleading = [(word, round(push, 4)) for word, push in reasons if side * push < 0]
        words = misleading[:_MISLEADING_WORDS]
        return {"side": side, "split": split, "id": review.ids[0], "score": score, "words": words}


@dataclass(frozen=True)
class Lexicon(Classifier):
    """A word list as a classifier. It needs no training reviews."""

    features: ListedWords

    can_tie = True
    needs_training = False

    def describe_learner(self) -> str:
        return "No training: it adds up the scores of"

    def why_unsuited(self, reviews: Labelled) -> str:
        if reviews.classes.has_sentiment:
            return super().why_unsuited(reviews)
        if len(reviews.classes) == 2:
            return "no class is known to be positive; name it with --positive"
        return "a word list knows no classes but negative, neutral and positive"

    def fit(self, training: Training) -> FittedLexicon:
        scores = np.array(list(self.features.word_scores().values()))
        if len(training.reviews.classes) > 2:
            scores = np.outer(scores, [-1, 0, 1])
        return FittedLexicon(self.features.fit(training.reviews), scores, 0)

    def restore(self, arrays: Arrays, classes: Classes) -> FittedLexicon:
        return FittedLexicon(self.features.restore(arrays), arrays["weights"], 0)
