"""The classifiers that run where none is named."""

FIXED_SETS = ("unigrams", "bigrams", "unigrams_pos", "adjectives", "top_unigrams")
SIX_SETS = (*FIXED_SETS, "optimized")
DEFAULT_CLASSIFIERS = ("baseline", *SIX_SETS)
