"""Splits texts into the tokens that their words have in Pang and Lee's corpus.

Texts are split at white space into chunks, and each distinct chunk is tokenised only once.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from harness.arrays import Array, distinct, offsets
from harness.parallel.processes import shares, side_by_side
from harness.text.markup import as_tagged, plain, word_and_tag
from harness.text.tokens import Column, Tokens, number, numbering

PUNCTUATION = '.,;:?!()"'
LINK = r"""(?:https?://|www\.)[^\s"<>()]*[^\s"<>().,;:?!']"""

# What a chunk can hold besides words. Their numbers come before any word's.
_CHUNK_END, _SENTENCE_END, _LINE_END = _MARKS = ("\n", "", "\0")
_PIECE = re.compile(
    rf"""
      (?: (?<=[.!?]) | (?<=[.!?]["')]) ) (?![.,;:!?"')\d])   # matches nothing: a sentence's end
    | {LINK}
    | [^\s{PUNCTUATION}]+
    | [{PUNCTUATION}\n]
    """,
    re.VERBOSE,
)
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}


def tokenise(texts: Sequence[str], cuts_scripts: bool = True) -> tuple[Tokens, Column | None]:
    """The texts' tokens, and the tags that they carry, if any do. A missing tag is empty.

    Without `cuts_scripts`, all that is not ASCII counts as letters, as in models of format 1.
    """
    chunks, plain_chunks, tagged_chunks, bounds = _cut_at_spaces(texts)
    words, tags = numbering(*_MARKS, *_BRACKETS), numbering("")
    spaced_chunks = map(_spaced, plain_chunks) if cuts_scripts else plain_chunks
    pieces = number(_PIECE.findall("".join(chunk + _CHUNK_END for chunk in spaced_chunks)), words)
    is_end = pieces == words[_CHUNK_END]
    sizes, pieces = np.diff(np.flatnonzero(is_end), prepend=-1) - 1, pieces[~is_end]
    is_raw = _is_raw(pieces, sizes, plain_chunks, len(tagged_chunks), chunks, bounds)

    pairs = list(map(word_and_tag, tagged_chunks))
    piece_tags = np.append(np.zeros_like(pieces), number((tag for _, tag in pairs), tags))
    pieces = np.append(pieces, number((word.lower() for word, _ in pairs), words))
    sizes = np.append(sizes, np.ones(len(pairs), int))
    for name, bracket in _BRACKETS.items():
        pieces[pieces == words[name]] = words[bracket]

    which, bounds = _expand(chunks, sizes, bounds)
    ids = pieces.take(which)
    is_word = ids >= len(_MARKS)
    marks = np.flatnonzero(~is_word)
    in_raw_text = is_raw[np.searchsorted(bounds, marks, side="right") - 1]
    ends = (marks - np.arange(len(marks)))[in_raw_text | (ids[marks] == words[_LINE_END])]
    tokens = Tokens(
        Column(list(words)[len(_MARKS) :], ids[is_word] - len(_MARKS)),
        sentences=distinct(np.append(0, ends)),
        documents=bounds - np.searchsorted(marks, bounds),
    )
    return tokens, Column(list(tags), piece_tags.take(which[is_word])) if pairs else None


def tokenise_on_all_cores(
    texts: Sequence[str], jobs: int | None, cuts_scripts: bool = True
) -> tuple[Tokens, Column | None]:
    """As `tokenise`, with a share of the texts for each of several processes."""
    work = [partial(tokenise, texts[share], cuts_scripts) for share in shares(texts, jobs)]
    parts = side_by_side(work)
    if len(parts) == 1:
        return parts[0]
    starts = offsets([len(tokens) for tokens, _ in parts]).tolist()
    sentences, documents = [np.zeros(1, int)], [np.zeros(1, int)]
    for (tokens, _), start in zip(parts, starts):
        sentences.append(start + tokens.sentences[1:])
        documents.append(start + tokens.documents[1:])
    words = Column.joined(tokens.words for tokens, _ in parts)
    joined = Tokens(words, np.concatenate(sentences), np.concatenate(documents))
    if all(tags is None for _, tags in parts):
        return joined, None
    return joined, Column.joined(
        tags or Column([""], np.zeros(len(tokens), np.int32)) for tokens, tags in parts
    )


def _spaced(chunk: str) -> str:
    if chunk.isascii() or re.match(LINK, chunk):
        return chunk
    from harness.text import scripts

    return scripts.spaced(chunk, _LINE_END)


def _cut_at_spaces(texts: Sequence[str]) -> tuple[Array, list[str], list[str], Array]:
    """Every chunk's number, the distinct plain and tagged chunks, and each text's offset."""
    plain_chunks, tagged_chunks = numbering(), numbering()
    lengths, carries_tags = [], []

    def cut(text: str) -> Iterator[int]:
        text = plain(text)
        tagged = as_tagged(text)
        chunks = (tagged or text.lower()).replace("\n", f" {_LINE_END} ").split()
        chunks.append(_LINE_END)
        lengths.append(len(chunks))
        carries_tags.append(tagged is not None)
        return map((tagged_chunks if tagged else plain_chunks).__getitem__, chunks)

    chunks = np.fromiter(chain.from_iterable(map(cut, texts)), np.int32)
    if tagged_chunks:
        chunks[np.repeat(carries_tags, lengths)] += len(plain_chunks)
    return chunks, list(plain_chunks), list(tagged_chunks), offsets(lengths)


def _is_raw(
    pieces: Array, sizes: Array, names: list[str], tagged: int, chunks: Array, bounds: Array
) -> Array:
    """A mask of the raw texts. The others are tokenised already, with a sentence on each line."""
    is_glued = np.diff(offsets(pieces >= len(_MARKS))[offsets(sizes)]) > 1
    stands_alone = np.fromiter(map(set(PUNCTUATION).__contains__, names), bool, len(names))
    votes = np.append(is_glued.astype(np.int8) - stands_alone, np.zeros(tagged, np.int8))
    return np.asarray(np.add.reduceat(votes.take(chunks), bounds[:-1], dtype=int) >= 0)


def _expand(chunks: Array, sizes: Array, bounds: Array) -> tuple[Array, Array]:
    """The pieces of all chunks in order, as indices, and each text's offset among them."""
    lengths = sizes.astype(np.int32).take(chunks)
    starts = np.zeros(len(chunks) + 1, np.int32)
    np.cumsum(lengths, out=starts[1:])
    which = np.repeat(offsets(sizes).astype(np.int32).take(chunks) - starts[:-1], lengths)
    which += np.arange(len(which), dtype=np.int32)
    return which, starts[bounds].astype(int)
