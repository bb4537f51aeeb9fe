"""Small corpora with something to learn, and ways to look at a workspace."""

import csv
import os
import random
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from harness.corpus.reviews import Reviews
from harness.text.documents import Documents

PROJECT = Path(__file__).parents[1]

PRAISE = ["superb", "great", "wonderful", "charming", "excellent", "brilliant"]
BLAME = ["dull", "awful", "boring", "terrible", "stupid", "lame"]
THINGS = ["plot", "score", "hero", "ending", "cast", "script", "café", "camera", "pace", "villain"]


def toy_reviews(per_class=40, seed=0, noise=0.15):
    """Rows of id, text and label. `noise` is the share of judgements that go the wrong way."""
    chance = random.Random(seed)
    rows = []
    for number in range(2 * per_class):
        label = "neg" if number % 2 else "pos"
        sentences = []
        for _ in range(5):
            words = PRAISE if (label == "pos") != (chance.random() < noise) else BLAME
            first, second = chance.sample(THINGS, 2)
            sentences.append(f"The {first} is {chance.choice(words)}, and it has a {second}.")
        rows.append((f"r{seed}-{number}", " ".join(sentences), label))
    return rows


def rated_reviews(per_class=30, labels=("1", "2", "3", "4", "5"), seed=0):
    """Rows of id, text and label, for labels from worst to best. Each has words of its own too."""
    chance, rows = random.Random(seed), []
    for number in range(len(labels) * per_class):
        place, sentences = number % len(labels), []
        for _ in range(4):
            words = PRAISE if chance.random() < place / (len(labels) - 1) else BLAME
            sentences.append(f"The {chance.choice(THINGS)} is {chance.choice(words)}.")
        told = place if chance.random() < 0.9 else chance.randrange(len(labels))
        sentences.append(f"I give it grade{told}, in seat {chance.randrange(1000)}.")
        rows.append((f"r{seed}-{number}", " ".join(sentences), labels[place]))
    return rows


def invented_texts(count, script="Latin"):
    """Texts of 12 to 30 random words, which have nothing to do with each other."""
    first, letters = {"Latin": ("a", 26), "Cyrillic": ("\u0430", 32), "Thai": ("ก", 46)}.get(
        script, ("一", 2000)
    )
    chance, alphabet = random.Random(0), [chr(ord(first) + n) for n in range(letters)]
    sizes = (1, 2) if script == "Chinese" else (3, 8)
    words = ["".join(chance.choices(alphabet, k=chance.randint(*sizes))) for _ in range(3000)]
    space, comma, stop = (" ", ", ", ".") if script in ("Latin", "Cyrillic") else ("", "，", "。")
    clauses = (space.join(chance.choices(words, k=chance.randint(6, 15))) for _ in range(2 * count))
    return [f"{first}{comma}{second}{stop}" for first, second in zip(clauses, clauses)]


def noisy_counts(seed):
    """A matrix, labels and weights. One row is empty, and some come twice under both labels."""
    chance = np.random.default_rng(seed)
    dense = chance.poisson(0.2, (300, 60)).astype(float)
    dense[0], dense[1:6] = 0, dense[6:11]
    labels = np.where(dense @ chance.normal(size=60) + chance.normal(0.5, 1.5, 300) > 0, 1, -1)
    labels[1:6] = -labels[6:11]
    return csr_array(dense), labels, chance.choice([0.5, 1, 3], 300)


def write_table(path, rows, header=("id", "text", "label"), **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([header, *rows] if header else rows)
    return path


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def labelled(rows):
    ids, texts, labels = zip(*rows)
    return Reviews(Documents.of(texts, ids), np.array([int(y == "pos") for y in labels]))


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def outputs(workspace):
    """Every visible file that a run wrote, but for the binaries."""
    found = (p for f in ("features", "splits", "results") for p in (workspace / f).rglob("*"))
    return {p.relative_to(workspace).as_posix(): p.read_bytes() for p in found if p.is_file()}


def real_data(name):
    folder = os.environ.get("HARNESS_TEST_DATA")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"the real corpus {name} is not in a folder that HARNESS_TEST_DATA names")
    return Path(folder, name)
