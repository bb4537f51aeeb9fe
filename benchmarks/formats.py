"""Times reading 200,000 rows in each format, beside pandas: `make bench ARGS=formats`."""

import gc
import lzma
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from harness.corpus.loading import load_corpus
from harness.options import ReadOptions


def time_formats(table: Path, repeats: int) -> None:
    """`table` is a CSV file with the columns text and label."""
    frame, folder = pd.read_csv(table), table.parent
    lines = frame.text.str.replace(r"\s+", " ", regex=True)
    frame.to_json(folder / "a.jsonl", orient="records", lines=True)
    frame.to_json(folder / "a.json")
    frame.to_parquet(folder / "a.parquet")
    printable = frame.replace(r"[\x00-\x1f]", " ", regex=True)
    printable.to_excel(folder / "a.xlsx", index=False)
    (folder / "a.csv.xz").write_bytes(lzma.compress(table.read_bytes(), preset=1))
    (folder / "a.txt").write_text("\n".join("__label__" + frame.label + " " + lines), "utf-8")
    (folder / "apart").mkdir()
    (folder / "apart/texts.txt").write_text("\n".join(lines), "utf-8")
    (folder / "apart/labels.txt").write_text("\n".join(frame.label), "utf-8")
    peers = {
        table.name: pd.read_csv,
        "a.csv.xz": pd.read_csv,
        "a.jsonl": partial(pd.read_json, lines=True),
        "a.json": pd.read_json,
        "a.parquet": pd.read_parquet,
        "a.xlsx": partial(pd.read_excel, engine="calamine"),
        "a.txt": None,
        "apart": None,
    }
    gc.set_threshold(200_000)  # as on the command line
    print(f"{'seconds':>24}{'pandas':>8}{'and to lists':>14}")
    for name, peer in peers.items():
        path = folder / name
        row = f"{name:16}{_least(partial(load_corpus, str(path), ReadOptions()), repeats):8.2f}"
        if peer:
            row += f"{_least(partial(peer, path), repeats):8.2f}"
            row += f"{_least(partial(_as_lists, peer, path), repeats):14.2f}"
        print(row, flush=True)


def _as_lists(peer: Callable[[Path], pd.DataFrame], path: Path) -> list[list[object]]:
    return [column.tolist() for _, column in peer(path).items()]


def _least(work: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
