"""Splits texts into the tokens that their words have in Pang and Lee's corpus.

Texts are split at white space into chunks, and each distinct chunk is tokenised only once.
"""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from harness.arrays import Array, distinct, offsets
from harness.parallel.processes import shares, side_by_side
from harness.sparse import from_rows
from harness.text.chunks import LINE_END, Chunks, cut_into_chunks
from harness.text.markup import word_and_tag
from harness.text.tokens import Column, Tokens, number, numbering

PUNCTUATION = '.,;:?!()"'
LINK = r"""(?:https?://|www\.)[^\s"<>()]*[^\s"<>().,;:?!']"""

# What a chunk can hold besides words. Their numbers come before any word's.
_CHUNK_END, _SENTENCE_END = "\n", ""
_MARKS = _CHUNK_END, _SENTENCE_END, LINE_END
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
    chunks = cut_into_chunks(texts)
    words, tags = numbering(*_MARKS, *_BRACKETS), numbering("")
    spaced_chunks = map(_spaced, chunks.plain) if cuts_scripts else chunks.plain
    pieces = number(_PIECE.findall(_CHUNK_END.join([*spaced_chunks, ""])), words)
    is_end = pieces == words[_CHUNK_END]
    sizes, pieces = np.diff(np.flatnonzero(is_end), prepend=-1) - 1, pieces[~is_end]
    is_raw = _is_raw(pieces, sizes, chunks)

    pairs = list(map(word_and_tag, chunks.tagged))
    piece_tags = np.append(np.zeros_like(pieces), number((tag for _, tag in pairs), tags))
    pieces = np.append(pieces, number((word.lower() for word, _ in pairs), words))
    sizes = np.append(sizes, np.ones(len(pairs), int))
    for name, bracket in _BRACKETS.items():
        pieces[pieces == words[name]] = words[bracket]

    column = Column(list(words)[len(_MARKS) :], (pieces - len(_MARKS)).clip(0)).in_order()
    pieces = np.where(pieces < len(_MARKS), ~pieces, column.ids)  # marks are below 0

    ids, tag_ids, bounds = _expand(chunks, offsets(sizes), pieces, piece_tags)
    is_word = ids >= 0
    marks = np.flatnonzero(~is_word)
    in_raw_text = is_raw[np.searchsorted(bounds, marks, side="right") - 1]
    ends = (marks - np.arange(len(marks)))[in_raw_text | (~ids[marks] == words[LINE_END])]
    tokens = Tokens(
        Column(column.names, ids[is_word]),
        sentences=distinct(np.append(0, ends)),
        documents=bounds - np.searchsorted(marks, bounds),
    )
    return tokens, Column(list(tags), tag_ids[is_word].astype(np.int32)) if pairs else None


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
    words = Column.joined([tokens.words for tokens, _ in parts])
    joined = Tokens(words, np.concatenate(sentences), np.concatenate(documents))
    if all(tags is None for _, tags in parts):
        return joined, None
    return joined, Column.joined(
        [tags or Column([""], np.zeros(len(tokens), np.int32)) for tokens, tags in parts]
    )


def _spaced(chunk: str) -> str:
    if chunk.isascii() or re.match(LINK, chunk):
        return chunk
    from harness.text import scripts

    return scripts.spaced(chunk, LINE_END)


def _is_raw(pieces: Array, sizes: Array, chunks: Chunks) -> Array:
    """A mask of the raw texts. The others are tokenised already, with a sentence on each line."""
    is_glued = np.diff(offsets(pieces >= len(_MARKS))[offsets(sizes)]) > 1
    stands_alone = np.fromiter(map(set(PUNCTUATION).__contains__, chunks.plain), bool)
    votes = np.append(is_glued.astype(np.int8) - stands_alone, np.zeros(len(chunks.tagged), "i1"))
    return np.asarray(np.add.reduceat(votes[chunks.ids], chunks.bounds[:-1], dtype=np.int32) >= 0)


def _expand(chunks: Chunks, starts: Array, pieces: Array, tags: Array) -> tuple[Array, ...]:
    """The pieces and tags of all chunks in order, and each text's offset among them."""
    # As rows of a sparse matrix, each chunk's pieces are copied in one pass.
    tags = tags.astype(np.min_scalar_type(tags.max(initial=0)))
    rows = from_rows(tags, pieces, starts, 1)[chunks.ids]
    return rows.indices, rows.data, rows.indptr[chunks.bounds].astype(int)
