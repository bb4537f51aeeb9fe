"""Small inputs for the tests of reading, and a view of what was read from them."""

import json
import re
import shlex
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from harness import HarnessError
from harness.corpus.dataset import Dataset
from harness.options import DataOptions, Options
from tests.support import toy_reviews

FORMATS = ["csv", "tsv", "jsonl", "xlsx", "parquet"]


def texts(count, seed=0):
    return [text for _, text, _ in toy_reviews(count, seed)][:count]


def frame(labels, each=4, seed=0, **columns):
    """Reviews with these labels in turn. Each further column repeats its values too."""
    count = each * len(labels)
    cycled = {
        name: [values[n % len(values)] for n in range(count)]
        for name, values in {"label": labels, **columns}.items()
    }
    return pd.DataFrame({"text": texts(count, seed), **cycled})


def save(table, name):
    """Write a DataFrame in the format that the name's suffix says."""
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in table.to_dict("records")))
    elif path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    elif path.suffix == ".parquet":
        table.to_parquet(path, index=False)
    else:
        table.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")
    return name


def read(corpus, **options):
    """The corpus. Unless a test set is given or `split` says otherwise, it all trains."""
    given = Options.of({"split": "100/0/0", **options, "corpus": str(corpus)})
    return Dataset(DataOptions(**given.data)).split


def sizes(corpus, split="train"):
    part = corpus.parts[split]
    return dict(Counter(part.classes.names_of(part.labels)))


def said(corpus):
    return "\n".join(corpus.notes.texts)


def refusal(corpus, **options):
    with pytest.raises(HarnessError) as raised:
        read(corpus, **options)
    return str(raised.value)


def advice(message):
    """The options of each line that ends in flags, so that a test can follow the advice."""
    found = []
    for flags in re.findall(r"(?:give|with) (--\S+ .*)$", message, re.MULTILINE):
        words, options = shlex.split(flags), {}
        for flag, value in zip(words[::2], words[1::2]):
            options.setdefault(flag[2:].replace("-", "_"), []).append(value)
        found.append({name: v[0] if len(v) == 1 else v for name, v in options.items()})
    return found
