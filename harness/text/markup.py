"""Normalises a text's markup and quotes, and recognises text with part-of-speech tags."""

import html
import html.entities
import re
import unicodedata

_ENTITY = re.compile(r"&#?\w{1,32};")
_LINE_BREAK = re.compile(r"<[bB][rR]\s*/?>")
_PLAIN_FORMS = {
    **dict.fromkeys("‘’‚‛ʼ´", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("\ufeff\u200b\u00ad", ""),
    "…": "...",
}
_FANCY = re.compile(f"[{''.join(_PLAIN_FORMS)}]")

_TAG = r"(?:[A-Z][A-Z0-9$|+_-]{0,11}|-[A-Z]{3,4}-|[.,:;!?$#()\"]|``|'')"
_SLASHED = re.compile(rf"(.+)/({_TAG})")
_COLUMNS = re.compile(rf"[^\t]+\t+{_TAG}\s*")
_SAMPLE = 400  # characters
# One or two tokens, such as AC/DC or I/O, count as tagged only with a Penn Treebank tag.
_PENN_TAG = re.compile(r"(NN|VB|JJ|RB|PRP|DT|IN|UH|CD|CC|MD)[A-Z$]{0,2}|[.,:]")


def plain(text: str, keeps_quotes: bool = False) -> str:
    """The text in NFC, with plain quotes, entities decoded, and one kind of line break."""
    if "&" in text:
        text = _ENTITY.sub(_decode_entity, text)
    if "<" in text:
        text = _LINE_BREAK.sub("\n", text)
    text = text.replace("_x000D_", "\r")  # a workbook's carriage return, left in by an export
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = text if keeps_quotes else _FANCY.sub(lambda m: _PLAIN_FORMS[m[0]], text)
        text = unicodedata.normalize("NFC", text)
    return text.replace("\0", " ")


def _decode_entity(match: re.Match[str]) -> str:
    name = match[0]
    # html.unescape would also read the start of an unknown name: "&notes;" as "¬es;".
    return html.unescape(name) if name[1] == "#" or name[1:] in html.entities.html5 else name


def as_tagged(text: str) -> str | None:
    """The text as `word/TAG` tokens with a sentence a line, or None if it has no tags."""
    start = text[:_SAMPLE]
    if "\t" in start and is_in_columns(text):
        return "".join(_slashed(line) for line in text.split("\n"))
    slashes = start.count("/")
    if not slashes:
        return None
    sample = start.split()
    if 2 * slashes < len(sample):
        return None
    tags = [match[2] for match in map(_SLASHED.fullmatch, sample) if match]
    is_sure = len(tags) > 2 or any(map(_PENN_TAG.fullmatch, tags))
    return text if is_sure and len(tags) >= 0.75 * len(sample) else None


def is_in_columns(text: str) -> bool:
    """Whether it is `word<TAB>TAG` lines, with a blank line after each sentence."""
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    tagged = [line for line in lines if _COLUMNS.fullmatch(line) and len(line.split()) <= 3]
    return bool(tagged) and len(tagged) >= 0.75 * len(lines)


def _slashed(line: str) -> str:
    word, _, tag = line.rpartition("\t")
    if not word:
        return f"{tag} " if tag.strip() else "\n"
    return f"{'_'.join(word.split())}/{tag.strip()} "


def word_and_tag(token: str) -> tuple[str, str]:
    """The tag follows the last slash. It is empty for a token that has none."""
    word, _, tag = token.rpartition("/")
    return (word.replace("\\/", "/"), tag) if word and tag and not tag.islower() else (token, "")
