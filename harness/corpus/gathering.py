"""Gathers a corpus's splits into one collection, in which each review has a unique id."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from harness.arrays import offsets
from harness.corpus.reviews import Reviews
from harness.errors import abbreviate, plural
from harness.reading.notes import Notes
from harness.text.documents import Collection, Documents


def in_one_collection(parts: dict[str, Reviews], notes: Notes) -> dict[str, Reviews]:
    """The parts that are not empty, with unique ids, and with their texts analysed together."""
    parts = {split: part for split, part in parts.items() if part}
    ids: list[str] = []
    texts: list[str] = []
    for part in parts.values():
        ids += _unique_ids(part.documents.ids, notes)
        texts += part.documents.texts
    kinds = [type(part.documents.collection) for part in parts.values()]
    whole = Documents.of(texts, ids, kind=kinds[0] if kinds else Collection)
    bounds = offsets([len(part) for part in parts.values()]).tolist()
    return {
        split: replace(part, documents=whole[start:end])
        for (split, part), (start, end) in zip(parts.items(), pairwise(bounds))
    }


def _unique_ids(ids: list[str], notes: Notes) -> list[str]:
    """Make ids unique, and free of line breaks, which a feature file cannot hold."""
    if len(set(ids)) == len(ids) and " ".join(ids).replace("\0", " ").split() == ids:
        return ids
    used: Counter[str] = Counter()
    unique, renamed = [], []
    for given in ids:
        name = stem = " ".join(given.replace("\0", " ").split())
        while used[name] or not name:
            used[stem] += 1
            name = f"{stem}~{used[stem]}"
        used[name] += 1
        if name != stem:
            renamed.append(name)
        unique.append(name)
    if renamed:
        count = plural(len(renamed), "blank or repeated id")
        notes.warn(f"Numbered {count}: {abbreviate(renamed, 3)}.")
    return unique
