"""Says what the prefixes and marks in features' names mean."""

from collections.abc import Iterable

_PREFIXES = {
    "subjective:": "a word or a pair of words in a sentence that gives an opinion",
    "opening:": "a word in the first quarter of the review",
    "ending:": "a word or a pair of words in the last quarter of the review",
    "verdict:": "a word or a pair of words in the last tenth of the review",
    "negation:": "a word or a mark, counted apart by whether it follows a negation",
    "pattern:": "a short phrase, with its opinion words replaced by their side",
    "stem:": "the first four letters of a word, or of two words in a row",
    "letters:": "a run of letters inside a word, where < is the word's start and > its end",
    "sum:": "the total score of the review's praising or blaming words in a public word list; "
    "denied words follow a negation",
    "model:": "an output of the pretrained model",
}
_MARKS = {
    "NOT_": "a word between a negation, such as not, and the next punctuation mark",
    "<PRAISE>": "any positive word of Hu and Liu's opinion lexicon",
    "<BLAME>": "any negative word of Hu and Liu's opinion lexicon",
    "␣": "a space, which in this script ends a phrase",
}


def legend(names: Iterable[str]) -> dict[str, str]:
    """The meaning of each prefix and mark that some features' names have."""
    listed = list(names)
    prefixes = {name.partition(" ")[0] for name in listed if " " in name}
    found = {prefix: meaning for prefix, meaning in _PREFIXES.items() if prefix in prefixes}
    return found | {mark: x for mark, x in _MARKS.items() if any(mark in name for name in listed)}
