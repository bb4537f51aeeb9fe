"""Splits texts into the tokens that their words have in Pang and Lee's corpus.

Texts are split at white space into chunks, and each distinct chunk is tokenised only once.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from harness.arrays import Array, distinct, from_words, offsets, to_words
from harness.parallel.processes import shares, side_by_side
from harness.parallel.threads import map_in_order
from harness.sparse import Rows, row_ranges
from harness.text.chunks import LINE_END, Chunks, cut_into_chunks
from harness.text.markup import word_and_tag
from harness.text.rules import CURRENT_RULES, TokenRules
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


def tokenise(
    texts: Sequence[str], rules: TokenRules = CURRENT_RULES, jobs: int = 1
) -> tuple[Tokens, Column | None]:
    """The texts' tokens, and the tags that they carry, if any do. A missing tag is empty."""
    chunks = cut_into_chunks(texts, jobs)
    pieces = _pieces_of(chunks, rules, jobs)
    words, tags = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    sentences, documents = [np.zeros(1, int)], [np.zeros(1, int)]
    expand = partial(_expand, chunks, pieces)
    for batch, own_tags in map_in_order(expand, list(row_ranges(chunks.bounds)), jobs):
        start = documents[-1][-1]
        words.append(batch.words.ids)
        tags.append(own_tags)
        sentences.append(start + batch.sentences[1:])
        documents.append(start + batch.documents[1:])
    column = Column(pieces.words, np.concatenate(words))
    tokens = Tokens(column, np.concatenate(sentences), np.concatenate(documents))
    return tokens, Column(pieces.tags, np.concatenate(tags)) if chunks.tagged else None


class _Pieces(NamedTuple):
    """What each distinct chunk consists of."""

    words: list[str]
    tags: list[str]
    # A row for each chunk, so that scipy copies them in one pass. A column is a word's number,
    # or below 0 for a mark, and a value is a tag's number.
    rows: Rows
    votes: Array  # 1 if a chunk suggests raw text, and -1 if text that is tokenised already


def _pieces_of(chunks: Chunks, rules: TokenRules, jobs: int) -> _Pieces:
    words, tags = numbering(*_MARKS, *_BRACKETS), numbering("")
    work = [partial(_split, chunks.plain[s], rules) for s in shares(chunks.plain, jobs)]
    found = [number(part.names, words).take(part.ids) for part in side_by_side(work)]
    pieces = np.concatenate(found)
    is_end = pieces == words[_CHUNK_END]
    sizes, pieces = np.diff(np.flatnonzero(is_end), prepend=-1) - 1, pieces[~is_end]
    is_glued = np.diff(offsets(pieces >= len(_MARKS))[offsets(sizes)]) > 1
    stands_alone = np.fromiter(map(set(PUNCTUATION).__contains__, chunks.plain), bool)
    votes = np.append(is_glued.astype(np.int8) - stands_alone, np.zeros(len(chunks.tagged), "i1"))

    pairs = list(map(word_and_tag, chunks.tagged))
    piece_tags = np.append(np.zeros_like(pieces), number((tag for _, tag in pairs), tags))
    tagged_words = (rules.folded(word.lower()).replace(" ", "_") or word for word, _ in pairs)
    pieces = np.append(pieces, number(tagged_words, words))
    sizes = np.append(sizes, np.ones(len(pairs), int))
    for name, bracket in _BRACKETS.items():
        pieces[pieces == words[name]] = words[bracket]
    column = Column(list(words)[len(_MARKS) :], (pieces - len(_MARKS)).clip(0)).in_order()
    pieces = np.where(pieces < len(_MARKS), ~pieces, column.ids)
    piece_tags = piece_tags.astype(np.min_scalar_type(-len(tags)))
    # Made anew, the strings lie in memory in their order, which speeds up every pass over them.
    names = to_words(from_words(column.names))
    return _Pieces(names, list(tags), Rows(piece_tags, pieces, offsets(sizes), 1), votes)


def _split(chunks: list[str], rules: TokenRules) -> Column:
    """The pieces of some chunks, with a mark after each chunk."""
    spaced = (chunk if chunk.isascii() else _spaced(chunk, rules) for chunk in chunks)
    numbers = numbering()
    ids = number(_PIECE.findall(_CHUNK_END.join([*spaced, ""])), numbers)
    return Column(list(numbers), ids)


def _spaced(chunk: str, rules: TokenRules) -> str:
    chunk = rules.folded(chunk)
    return chunk if re.match(LINK, chunk) else rules.spaced(chunk, LINE_END)


def _expand(chunks: Chunks, pieces: _Pieces, texts: tuple[int, int]) -> tuple[Tokens, Array]:
    """The tokens and the tags of a range of texts."""
    bounds = chunks.bounds[texts[0] : texts[1] + 1]
    own, bounds = chunks.ids[bounds[0] : bounds[-1]], bounds - bounds[0]
    # A text that is not raw has a sentence on each line.
    is_raw = np.add.reduceat(pieces.votes.take(own), bounds[:-1], dtype=np.int32) >= 0
    rows = pieces.rows[own]
    ids, bounds = rows.indices, rows.indptr[bounds].astype(int)
    is_word = ids >= 0
    marks = np.flatnonzero(~is_word)
    in_raw_text = is_raw[np.searchsorted(bounds, marks, side="right") - 1]
    ends = (marks - np.arange(len(marks)))[in_raw_text | (~ids[marks] == _MARKS.index(LINE_END))]
    tokens = Tokens(
        Column(pieces.words, ids[is_word]),
        sentences=distinct(np.append(0, ends)),
        documents=bounds - np.searchsorted(marks, bounds),
    )
    return tokens, rows.data[is_word] if chunks.tagged else rows.data[:0].copy()
