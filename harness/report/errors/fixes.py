"""Feature functions that the report offers for pasting. Each stands alone, and needs no import."""

from typing import Any


def ending(review: Any) -> list[str]:
    """The words of the last quarter."""
    return list(review.words[3 * len(review.words) // 4 :])


def opening(review: Any) -> dict[str, float]:
    """The words of the first quarter, at half the usual value."""
    return dict.fromkeys(review.words[: len(review.words) // 4], 0.5)


def comment(review: Any) -> list[str]:
    """The words of sentences that speak of the work or the writer, and not of the story."""
    signs = {"i", "you", "film", "movie", "director", "script", "acting", "performance"}
    return [word for sentence in review.sentences if signs & set(sentence) for word in sentence]


def around_but(review: Any) -> list[str]:
    """The words before and after a turn, marked with their side of it."""
    names = []
    for sentence in review.sentences:
        for place, word in enumerate(sentence):
            if word in ("but", "yet", "however"):
                names += [f"before {other}" for other in sentence[:place]]
                names += [f"after {other}" for other in sentence[place + 1 :]]
    return names


def conceded(review: Any) -> list[str]:
    """The words of a clause that grants a point to the other side."""
    names = []
    for sentence in review.sentences:
        if sentence[0] in ("although", "though", "while", "despite") and "," in sentence:
            names += sentence[1 : sentence.index(",")]
        elif "but" in sentence:
            names += sentence[: sentence.index("but")]
    return names


def lukewarm(review: Any) -> list[str]:
    """The phrases of faint praise that a review has."""
    phrases = ["not bad", "okay", "average", "passable", "mixed bag", "worth a rent", "barely"]
    text = " ".join(["", *review.words])
    return [phrase for phrase in phrases if f" {phrase}" in text]


def on_the_whole(review: Any) -> list[str]:
    """The words of sentences about the work as a whole."""
    signs = {"overall", "ultimately", "film", "movie", "recommend"}
    return [word for sentence in review.sentences if signs & set(sentence) for word in sentence]


def negated(review: Any) -> list[str]:
    """The three words after each negation."""
    names = []
    for sentence in review.sentences:
        for place, word in enumerate(sentence):
            if word in ("not", "never", "hardly", "nothing") or word.endswith("n't"):
                names += sentence[place + 1 : place + 4]
    return names


def other_work(review: Any) -> list[str]:
    """The words of sentences about an original or an earlier work."""
    signs = {"original", "predecessor", "previous", "earlier"}
    return [word for sentence in review.sentences if signs & set(sentence) for word in sentence]


def wished(review: Any) -> list[str]:
    """The six words after could, would, should or wish."""
    names = []
    for sentence in review.sentences:
        for place, word in enumerate(sentence):
            if word in ("could", "would", "should", "might", "wish"):
                names += sentence[place + 1 : place + 7]
    return names


def expected(review: Any) -> list[str]:
    """The words of sentences about what the writer expected."""
    signs = {"expected", "expecting", "expectations", "hoped", "hoping", "forward"}
    return [word for sentence in review.sentences if signs & set(sentence) for word in sentence]


def on_a_part(review: Any) -> list[str]:
    """Each word near the name of a part, paired with that part."""
    names = []
    for sentence in review.sentences:
        for place, word in enumerate(sentence):
            if word in ("acting", "cast", "script", "plot", "effects", "music", "ending"):
                near = sentence[max(place - 2, 0) : place] + sentence[place + 1 : place + 4]
                names += [f"{word} {other}" for other in near]
    return names


def softened(review: Any) -> list[str]:
    """Each word that follows a softener."""
    softeners = {"bit", "little", "somewhat", "slightly", "mildly", "fairly", "occasionally"}
    return [word for n, word in enumerate(review.words[1:]) if review.words[n] in softeners]
