"""The published limits on input (docs/input.md). Anything past one is refused."""

REVIEW_CHARACTERS = 2_000_000
CORPUS_BYTES = 2 * 2**30
CORPUS_FILES = 2_000_000

# Prose packs to about a third of its size. Small archives may expand as far as they like.
EXPANSION = 200
EXPANSION_APPLIES_FROM_BYTES = 64 * 2**20

SEARCH_CANDIDATES = 1_000
REPEATS = 100  # of cross-validation, and seeds of a curve
CLASSES = 50
FEWEST_IN_A_CLASS = 3  # a rarer label is more likely a slip than a class

# Each class has a copy of a set's feature files. Past this size, only `features` writes them all.
PER_CLASS_FILES_BYTES = 50 * 10**6
