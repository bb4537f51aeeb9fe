"""Adds up the scores that a word list gives to a review's words. 0 is a tie, or neutral."""

from dataclasses import dataclass, replace

import numpy as np

from harness.arrays import Array, Arrays
from harness.classifiers.base import Classifier, Training
from harness.classifiers.learners.linear import FittedLinear
from harness.corpus.reviews import Reviews
from harness.features.marks import NEGATED
from harness.features.sets.listed import ListedWords
from harness.labels.classes import NEGATIVE, POLARITY, POSITIVE, Classes
from harness.labels.scores import from_external, from_signed
from harness.results.details import Details, MisledReview, WordListDetails
from harness.text.documents import Documents

_MOST_WORDS_LISTED, _MISLEADING_WORDS = 100, 10


class FittedLexicon(FittedLinear):
    """A word list, whose scores are the weights."""

    def score(self, documents: Documents) -> Array:
        return super().score(documents).round(9)  # so that 0.1 + 0.2 - 0.3 ties

    def details(self, scored: dict[str, Reviews]) -> Details:
        sides = from_signed(self.weights[:, -1])  # also where there is a neutral class
        strongest = replace(self, weights=sides).strongest(POLARITY, 2 * _MOST_WORDS_LISTED)
        listed = {
            side: [entry for entry in entries if not entry[0].startswith(NEGATED)]
            for side, entries in strongest.items()
        }
        is_short = len(self.weights) <= 2 * _MOST_WORDS_LISTED
        is_short &= sum(map(len, listed.values())) <= _MOST_WORDS_LISTED
        labels = (NEGATIVE, POSITIVE) if len(self.bias) == 2 else ()
        misled = [self._most_misled(scored, label) for label in labels]
        word_list = WordListDetails(listed if is_short else None, list(filter(None, misled)))
        return Details(word_list=word_list)

    def _most_misled(self, scored: dict[str, Reviews], label: int) -> MisledReview | None:
        """The review of one class whose score leans furthest to the other."""
        sign = 1 if label == POSITIVE else -1
        worst_of_each_split = []
        for split, part in scored.items():
            documents = part.documents[part.labels == label]
            if documents:
                scores = self.score(documents)[:, POSITIVE]
                row = int(np.argmin(sign * scores))
                worst_of_each_split.append((float(scores[row]), split, documents[row : row + 1]))
        if not worst_of_each_split:
            return None
        score, split, review = min(worst_of_each_split, key=lambda worst: sign * worst[0])
        [reasons] = self.explain(review, np.zeros(1, int), len(self.weights))
        words = [(word, round(amount, 4)) for word, amount in reasons if sign * amount < 0]
        return MisledReview(label, split, review.ids[0], score, words[:_MISLEADING_WORDS])


@dataclass(frozen=True)
class Lexicon(Classifier):
    """A word list as a classifier. It needs no training reviews."""

    features: ListedWords

    can_tie = True
    needs_training = False

    def describe_learner(self) -> str:
        return "No training: it adds up the scores of"

    def why_unsuited(self, reviews: Reviews) -> str:
        if reviews.classes.has_sentiment:
            return super().why_unsuited(reviews)
        if len(reviews.classes) == 2:
            return "no class is known to be positive; name it with --positive"
        return "a word list knows no classes but negative, neutral and positive"

    def fit(self, training: Training) -> FittedLexicon:
        scores = np.array(list(self.features.word_scores().values()))
        count = len(training.reviews.classes)
        weights = from_signed(scores) if count == 2 else np.outer(scores, [-1, 0, 1])
        return FittedLexicon(self.features.fit(training.reviews), weights, np.zeros(count))

    def restore(self, arrays: Arrays, classes: Classes) -> FittedLexicon:
        weights = from_external(arrays["weights"], len(classes))
        return FittedLexicon(self.features.restore(arrays), weights, np.zeros(len(classes)))
