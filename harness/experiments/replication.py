"""The table of Pang, Lee and Vaithyanathan (2002), by their method."""

from dataclasses import replace

import numpy as np

from harness.classifiers.spec import Spec, parse_spec
from harness.corpus.documents import Labelled
from harness.corpus.splits import cut, file_numbers

_FOLDS = 3
_ROWS = {
    "unigram_counts": ("unigrams", ",counts=true"),
    "unigrams": ("unigrams", ""),
    "unigrams_bigrams": ("unigrams_bigrams", ""),
    "bigrams": ("bigrams", ""),
    "unigrams_pos": ("unigrams_pos", ",min_pair_count=4"),
    "adjectives": ("adjectives", ""),
    "top_unigrams": ("top_unigrams", ""),
    "unigrams_position": ("unigrams", ",position=true"),
}


def paper_specs() -> list[Spec]:
    """A classifier for each cell of the paper's table, named `LEARNER/ROW`."""
    specs = []
    for row, (features, extra) in _ROWS.items():
        settings = f"negation=unigrams{extra}"
        learners = {
            "nb": f"nb:features={features},{settings}",
            "me": f"me:features={features},{settings}",
            "svm": f"{features}:unit_length=true,{settings}",
        }
        if row == "unigram_counts":
            del learners["me"]  # the paper's maximum entropy took binary features only
        specs += [
            replace(parse_spec(text), name=f"{name}/{row}") for name, text in learners.items()
        ]
    return specs


def paper_folds(reviews: Labelled, seed: int) -> list[tuple[Labelled, Labelled]]:
    """Three equal folds. What is left over (cv699) counts towards cut-offs only."""
    if numbers := file_numbers(reviews.documents.ids):
        size = max((max(numbers)[0] + 1) // _FOLDS, 1)
        parts = np.array([number // size for number, _ in numbers])
    else:
        parts = cut(reviews, [1] * _FOLDS, seed)
    used = parts < _FOLDS
    return [(reviews[used & (parts != n)], reviews[parts == n]) for n in range(_FOLDS)]
