"""Lays out the benchmark's inputs in a scratch folder."""

import random
import re
from itertools import pairwise
from pathlib import Path

from harness.downloads.fetch import fetch
from harness.downloads.pins import CORPORA, POLARITY, TAGGER
from harness.storage.archives import list_files
from harness.storage.spreadsheets import to_csv
from harness.text.documents import Documents


def write(folder: Path, files: dict[str, bytes]) -> Path:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def polarity(scratch: Path) -> tuple[Path, Path, Path]:
    """The reviews as they are, the same as word/TAG text, and the tagger's pickle."""
    files = fetch(POLARITY)
    collection = Documents.of([data.decode() for data in files.values()]).collection
    pairs = collection.tokens.words.paired(collection.tags, "{}/{}".format)
    tokens = collection.tokens.with_words(pairs)
    texts = ("".join(" ".join(s) + "\n" for s in tokens.lines(n)) for n in range(len(files)))
    tagged = {name: text.encode() for name, text in zip(files, texts)}
    [pickle] = write(scratch / "tagger", fetch(TAGGER)).iterdir()
    return write(scratch / "raw", files), write(scratch / "tagged", tagged), pickle


def imdb(scratch: Path, source: str) -> Path:
    if source in CORPORA:
        return write(scratch / "imdb", fetch(CORPORA[source]))
    files = list_files(Path(source)).items()
    labelled = {"/".join(n.split("/")[-3:]): f for n, f in files if "/pos/" in n or "/neg/" in n}
    return write(scratch / "imdb", {name: file.read() for name, file in labelled.items()})


def imdb_tables(corpus: Path) -> dict[str, list[Path]]:
    """Training and test CSV files: IMDB, short texts cut from it, and a tenth of those."""
    tables: dict[str, list[Path]] = {"IMDB": [], "short texts": [], "a tenth of them": []}
    for split, count in (("train", 200_000), ("test", 50_000)):
        paths = sorted((corpus / split).glob("*/*.txt"))
        reviews = [(path.read_text("utf-8"), path.parent.name) for path in paths]
        short = [(pair, label) for text, label in reviews for pair in _sentence_pairs(text)]
        short = random.Random(0).sample(short, count)
        for name, rows in zip(tables, (reviews, short, short[: count // 10])):
            tables[name].append(corpus.with_name(f"{name} {split}.csv"))
            tables[name][-1].write_text(to_csv([("text", "label"), *rows]), "utf-8")
    return tables


def _sentence_pairs(text: str) -> list[str]:
    """Each sentence with the one after it."""
    return list(map(" ".join, pairwise(re.split(r"(?<=[.!?])\s+", text))))


def reshaped(scratch: Path) -> tuple[Path, Path]:
    """Two awkward shapes from the reviews' own words: 200,000 lines, and 20 huge reviews."""
    sides: dict[str, list[str]] = {"pos": [], "neg": []}
    for name, data in fetch(POLARITY).items():
        sides[name[:3]] += data.decode().splitlines()
    chance, header = random.Random(0), [("text", "label")]
    short = [
        (f"{chance.choice(lines)[:90]} {n}", side)
        for side, lines in sides.items()
        for n in range(100_000)
    ]
    long = [(" ".join(lines[n::10]) * 4, side) for side, lines in sides.items() for n in range(10)]
    tables = {"short.csv": to_csv(header + short), "long.csv": to_csv(header + long)}
    write(scratch, {name: text.encode() for name, text in tables.items()})
    return scratch / "short.csv", scratch / "long.csv"
