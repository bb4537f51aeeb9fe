"""From tokens to numbers: terms, vocabularies, weights and the named feature sets."""
