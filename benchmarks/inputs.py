"""Lays out the benchmark's inputs in a scratch folder."""

import random
from pathlib import Path

from harness.archives import list_files
from harness.corpus.documents import Documents
from harness.downloads.fetch import fetch
from harness.downloads.pins import CORPORA, POLARITY, TAGGER
from harness.spreadsheets import to_csv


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
