"""Adds up the scores that a word list gives to a review's words. A sum of 0 is a tie."""

from typing import Any

import numpy as np

from harness.arrays import Array, Arrays
from harness.classifiers.base import Linear, Training, hyperplane
from harness.corpus.documents import Documents, Labelled

_MOST_WORDS_LISTED = 100


class Lexicon(Linear):
    fixed = ("features", "min_count", "max_features", "unit_length")
    can_tie = True
    needs_training = False

    def fit(self, training: Training) -> Arrays:
        learned = self.features.fit(training.reviews)
        return learned | hyperplane(learned["scores"], 0)

    def score(self, learned: Arrays, documents: Documents) -> Array:
        return super().score(learned, documents).round(9)  # so that 0.1 + 0.2 - 0.3 ties

    def details(self, learned: Arrays, scored: dict[str, Labelled]) -> dict[str, Any]:
        is_short = len(learned["weights"]) <= _MOST_WORDS_LISTED
        return {
            "listed": self.strongest(learned, _MOST_WORDS_LISTED) if is_short else None,
            "misled": [r for side in (-1, 1) if (r := self._most_misled(learned, scored, side))],
        }

    def _most_misled(self, learned: Arrays, scored: dict[str, Labelled], side: int) -> Any:
        """The review of one class whose score leans furthest to the other."""
        found = []
        for split, part in scored.items():
            if len(documents := part.documents[part.labels == side]):
                scores = self.score(learned, documents)
                row = int(np.argmin(side * scores))
                found.append((float(scores[row]), split, documents[row : row + 1]))
        if not found:
            return None
        score, split, review = min(found, key=lambda candidate: side * candidate[0])
        [reasons] = self.explain(learned, review, len(learned["weights"]))
        words = [(word, round(push, 4)) for word, push in reasons if side * push < 0][:10]
        return {"side": side, "split": split, "id": review.ids[0], "score": score, "words": words}
