"""Lays out the benchmark's inputs in a scratch folder."""

import random
import re
from itertools import pairwise
from pathlib import Path

import pandas as pd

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


def sentence_tables(corpus: Path) -> dict[str, Path]:
    """IMDB's sentences and pairs of them: 200,000 in 41 MB, 1,000,000, and 20,000 in 20 classes."""
    rows = []
    for path in sorted(corpus.glob("*/*/*.txt")):
        text, label = path.read_text("utf-8"), path.parent.name
        rows += [(piece, label) for piece in [*_sentences(text), *_sentence_pairs(text)]]
    random.Random(0).shuffle(rows)
    longer = [row for row in rows if len(row[0]) > 52]
    # A class is a side and a band of lengths, which gives each classifier something to learn.
    classes = [(text, f"{side}-{min(len(text) // 50, 10)}") for text, side in longer[:20_000]]
    tables = {"200,000 texts": longer[:200_000], "1,000,000 texts": rows[: 10**6]}
    paths = {}
    for name, chosen in (tables | {"20 classes": classes}).items():
        paths[name] = corpus.with_name(f"{name}.csv")
        paths[name].write_text(to_csv([("text", "label"), *chosen]), "utf-8")
    return paths


def tables_to_label(training: Path, test: Path) -> list[Path]:
    """10,000 short texts to train on; then one, 200,000 in three formats, and 2,000,000."""
    names = "10,000.csv", "1.csv", "200,000.csv", "200,000.jsonl", "200,000.parquet"
    paths = [training.with_name(name) for name in (*names, "2,000,000.csv")]
    texts = pd.read_csv(training, dtype=str, na_filter=False)[["text"]]
    pd.read_csv(test, dtype=str, na_filter=False, nrows=10_000).to_csv(paths[0], index=False)
    texts[:1].to_csv(paths[1], index=False)
    texts.to_csv(paths[2], index=False)
    texts.to_json(paths[3], orient="records", lines=True)
    texts.to_parquet(paths[4])
    pd.concat([texts] * 10).to_csv(paths[5], index=False)
    return paths


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text)


def _sentence_pairs(text: str) -> list[str]:
    """Each sentence with the one after it."""
    return list(map(" ".join, pairwise(_sentences(text))))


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
