"""Recognises the public corpora that a pretrained model was tuned on, by their texts.

tuning_data.tsv holds hashes of one text in sixteen. To add a corpus, append the line that this
prints for a file with a text on each line:

    python -m harness.features.encoder.tuning_data NAME FILE
"""

import hashlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from harness.text.markup import plain

_SENTENCES = "Rotten Tomatoes sentences (SST)"
_TUNED = {"flan-t5": ("IMDB", "Sentiment140", _SENTENCES), "sst-?2": (_SENTENCES,)}  # by model
_FEWEST_LETTERS, _FEWEST_MATCHES = 20, 2


def fingerprints(texts: Iterable[str]) -> set[str]:
    """Hashes of one text in sixteen. Only letters count, so that tokenised copies match too."""
    letters = (re.sub("[^a-z]+", "", plain(text[:2000]).lower())[:200] for text in texts)
    long_enough = (text.encode() for text in letters if len(text) >= _FEWEST_LETTERS)
    hashes = (hashlib.sha256(text).hexdigest() for text in long_enough)
    return {hashed[1:11] for hashed in hashes if hashed[0] == "0"}


def tuned_on(model: str, texts: Iterable[str]) -> str:
    """The corpus that some of these texts come from, if the model is known to be tuned on it."""
    corpora = [
        name for key, names in _TUNED.items() if re.search(key, model.lower()) for name in names
    ]
    found = fingerprints(texts) if corpora else set()
    for line in Path(__file__).with_suffix(".tsv").read_text().splitlines():
        name, hashes = line.split("\t")
        if name in corpora and len(found.intersection(hashes.split())) >= _FEWEST_MATCHES:
            return name
    return ""


if __name__ == "__main__":
    name, file = sys.argv[1:]
    print(name, " ".join(sorted(fingerprints(Path(file).read_text().split("\n")))), sep="\t")
