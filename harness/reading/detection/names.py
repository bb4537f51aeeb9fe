"""Recognises the usual names of columns, files and folders. The word lists are model-chosen."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

SPLITS = ("train", "validation", "test")


class Role(Enum):
    """What a column's name says that it holds."""

    TEXT = auto()
    LABEL = auto()
    RATING = auto()  # or another word that is often, but not always, the label
    ID = auto()
    SPLIT = auto()
    OTHER_ID = auto()  # of a person or a product, and not of the review
    OTHER = auto()


_OF_A_REVIEW = r"((review|tweet|comment|post|movie|film|user|customer|full|raw|clean|cleaned) ?)?"
_TEXT = (
    r"(text|review|sentence|tweet|content|body|comment|message|phrase|feedback|opinion)s?"
    r"|document|utterance|texte|texto|testo|tekst|avis|commentaire|reseña|coment[aá]rio"
    r"|kommentar|rezension|recensione|yorum|metin|текст|отзыв|комментарий|评论|文本|内容|本文|レビュー"
)
_LABEL = (
    r"(label|sentiment|polarity)s?|etiket|étiquette|etiqueta|sentimiento|метка|тональность|标签"
)
_RATING = r"(rating|star|score)s?|overall|class|target|category|y|liked|recommend(ed)?|voted up"
_OF_A_ROW = (
    r"((review|tweet|phrase|sentence|text|doc|document|comment|post|item|row|unique|unit) ?)?"
)
_FURTHER_TEXT = r"description|title|headline|summary|reply|response|answer"
_FOLD = r"(k ?|cv ?)?folds?( (id|number|no))?"
_GROUP = (
    r"(?!(label|class|category|sentiment) id)(.* )?"
    r"(id|asin|(group|user|author|reviewer|customer|speaker|product|business|movie|film|thread)"
    r"( ?name|id)?|(sentence|doc|document|item|review)id)"
)
_OTHER = (
    r"count|votes?|helpful(ness)?|useful|funny|likes|thumbs|verified|purchase|vine|spoiler|retweets?"
    r"|date|time|timestamp|year|month|price|age|gender|sex|language|lang|country|city|location"
    r"|user|username|author|name|email|mail|phone|url|link|version|confidence|source|query"
    rf"|{_FURTHER_TEXT}|{_FOLD}"
)
_NAMES = {
    Role.TEXT: rf"{_OF_A_REVIEW}({_TEXT})|sentiment ?text",
    Role.LABEL: rf"{_OF_A_REVIEW}((sentiment|gold|true|class) )?({_LABEL})",
    Role.RATING: rf"{_OF_A_REVIEW}((star|sentiment|overall|your) )?({_RATING})",
    Role.ID: rf"{_OF_A_ROW}(id|uu?id|guid)|idx|index|nr|no|number|file( ?name)?",
    Role.SPLIT: r"(data )?(split|set|subset|partition)|is (train|test)(ing)?",
}
# A name that only ends in such a word is weaker evidence: `selected_text`, `airline_sentiment`.
_ENDINGS = {
    Role.OTHER_ID: r".* id|(user|customer|product|reviewer|business)id|asin",
    Role.OTHER: rf"(.* )?({_OTHER})|(reply|response|helpful(ness)?|verified|total|num) .*",
    Role.LABEL: rf".* ({_LABEL})",
    Role.TEXT: rf".* ({_TEXT})",
}
_SPLIT_SPELLINGS = {
    "train": r"train(ing)?",
    "validation": r"dev(el(opment)?)?|val(id(ation)?)?",
    "test": r"test(ing)?",
}


def plain_name(cell: str) -> str:
    """A column's name as lower-case words: `reviewText` and `REVIEW_TEXT ` are `review text`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", cell[:80]))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def exact_role(cell: str) -> Role | None:
    """The role that a cell names exactly, as `Review text` does."""
    return _role(cell, _NAMES)


def likely_role(cell: str) -> Role | None:
    """The role that a name in a header suggests, exactly or by its last word."""
    return exact_role(cell) or _role(cell, _ENDINGS)


def names_further_text(cell: str) -> bool:
    """Whether a heading is that of text beside the review, such as `title`."""
    return bool(re.fullmatch(rf"(.* )?({_FURTHER_TEXT}|subject)( .*)?", plain_name(cell)))


def names_group(cell: str) -> bool:
    """Whether a heading is that of something which reviews can share, such as `product_id`."""
    return bool(re.fullmatch(_GROUP, plain_name(cell)))


def names_fold(cell: str) -> bool:
    """Whether a heading is that of cross-validation folds."""
    return bool(re.fullmatch(rf"(.* )?{_FOLD}", plain_name(cell)))


@lru_cache(maxsize=1024)
def split_named(name: str) -> str:
    """The split that a name stands for (`Training`, `tweets_dev`, `testset`), or nothing."""
    words = re.findall(r"[a-z]+", name.lower())
    found = {
        split
        for split, spelling in _SPLIT_SPELLINGS.items()
        if any(re.fullmatch(rf"({spelling})(set|data)?", word) for word in words)
    }
    return found.pop() if len(found) == 1 else ""


def _role(cell: str, patterns: dict[Role, str]) -> Role | None:
    name = plain_name(cell)
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, name)), None)
