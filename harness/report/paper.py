"""The figures of Pang, Lee and Vaithyanathan (2002), "Thumbs up?", EMNLP."""

from typing import NamedTuple


class Figures(NamedTuple):
    """One row of the paper's table: the number of features, and three learners' accuracies."""

    features: int
    nb: float
    me: float | None
    svm: float


PAPER = {
    "unigram_counts": Figures(16_165, 78.7, None, 72.8),
    "unigrams": Figures(16_165, 81.0, 80.4, 82.9),
    "unigrams_bigrams": Figures(32_330, 80.6, 80.8, 82.7),
    "bigrams": Figures(16_165, 77.3, 77.4, 77.1),
    "unigrams_pos": Figures(16_695, 81.5, 80.4, 81.9),
    "adjectives": Figures(2_633, 77.0, 77.7, 75.1),
    "top_unigrams": Figures(2_633, 80.3, 81.0, 81.4),
    "unigrams_position": Figures(22_430, 81.0, 80.1, 81.6),
}

# The authors' own rerun on the cleaned reviews that they published, from that data's README.
CLEANED = {
    "unigram_counts": Figures(16_162, 79.0, None, 73.0),
    "unigrams": Figures(16_162, 81.0, 80.2, 82.9),
    "unigrams_bigrams": Figures(32_324, 80.7, 80.7, 82.8),
    "bigrams": Figures(16_162, 77.3, 77.5, 76.5),
    "unigrams_pos": Figures(16_688, 81.3, 80.3, 82.0),
    "adjectives": Figures(2_631, 76.6, 77.6, 75.3),
    "top_unigrams": Figures(2_631, 80.9, 81.3, 81.2),
    "unigrams_position": Figures(22_407, 80.8, 79.8, 81.8),
}
