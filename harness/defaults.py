"""What the commands do where nothing is named. The command line and the API share these."""

FIXED_SETS = ("unigrams", "bigrams", "unigrams_pos", "adjectives", "top_unigrams")
SIX_SETS = (*FIXED_SETS, "optimized")
DEFAULT_CLASSIFIERS = ("baseline", *SIX_SETS)

FOLDS = 10
CURVE_SEEDS = 3
CLEANING_STEPS = "letters_only"

# The pretrained models that `encoder` uses, unless another is named.
ENGLISH_MODEL = "google/flan-t5-base"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
