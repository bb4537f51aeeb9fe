"""Gathers a corpus's splits into one collection, and checks what they have in common."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from harness.arrays import offsets
from harness.corpus.corpus import Corpus
from harness.corpus.documents import Documents, Labelled
from harness.errors import HarnessError, abbreviate, plural
from harness.reading.notes import Notes


def check_test(corpus: Corpus) -> None:
    """Stop where the test set is mostly known to the models, and state what else may mislead."""
    for split, earlier in (("validation", "training"), ("test", "training or validation")):
        repeats = corpus.repeats.get(split)
        if not repeats:
            continue
        size = len(corpus.parts[split])
        overlap = f"The texts of {repeats:,} of the {size:,} {split} reviews are also in {earlier}"
        if split == "test" and 2 * repeats > size:
            raise HarnessError(
                f"{overlap}, so a score on them would flatter. Test on other reviews. "
                "To label these all the same, use `predict`."
            )
        corpus.notes.warn(f"{overlap}.")
    test = corpus.parts.get("test")
    if test and np.count_nonzero(test.class_sizes) == 1:
        only = test.classes.in_words[test.class_sizes.argmax()]
        corpus.notes.warn(
            f"All labelled test reviews are {only}, so their accuracy is that of one class only. "
            "If the label stands for 'unknown', blank it."
        )


def in_one_collection(parts: dict[str, Labelled], notes: Notes) -> dict[str, Labelled]:
    """The parts that are not empty, with unique ids, and with their texts analysed together."""
    parts = {split: part for split, part in parts.items() if part}
    ids: list[str] = []
    texts: list[str] = []
    for part in parts.values():
        ids += _unique_ids(part.documents.ids, notes)
        texts += part.documents.texts
    whole = Documents.of(texts, ids)
    bounds = offsets([len(part) for part in parts.values()]).tolist()
    return {
        split: replace(part, documents=whole[start:end])
        for (split, part), (start, end) in zip(parts.items(), pairwise(bounds))
    }


def _unique_ids(ids: list[str], notes: Notes) -> list[str]:
    """Ids that each name one review, on one line of a feature file."""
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
