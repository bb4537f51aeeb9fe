"""Accuracy, calibration and time on corpora that come as train.csv, dev.csv and test.csv."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import harness
from harness.storage.cache import cache_folder

PEERS = Path(__file__).with_name("suite_peers.py")
SETFIT = Path(__file__).with_name("setfit_peer.py")
BINS = 10


def calibration_error(probabilities: np.ndarray, is_right: np.ndarray) -> float:
    """The expected calibration error of the likeliest class, in bins of equal width."""
    confidence = probabilities.max(axis=1)
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins))


def timed(*arguments: object) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return time.perf_counter() - start, done.stdout


def test_rows(workspace: Path) -> pd.DataFrame:
    return pd.read_csv(workspace / "results/predictions.csv", dtype=str).query("split == 'test'")


def measure_corpus(folder: Path, classifier: str, workspace: Path) -> dict[str, float]:
    figures = {}
    for name, solver in (("builtin", "builtin"), ("ours", "svmlight")):
        shutil.rmtree(workspace, ignore_errors=True)
        options = "--corpus", folder, "--workspace", workspace, "--solver", solver
        figures[f"{name}_s"], _ = timed("-m", "harness", "train", classifier, *options)
        rows = test_rows(workspace)
        figures[name] = 100 * (rows.label == rows.predicted).mean()
    test = pd.read_csv(folder / "test.csv", dtype=str, keep_default_na=False)
    model = harness.load_model(next((workspace / "results/models").glob("*.npz")))
    probabilities = model.predict_proba(test.text)
    is_right = np.array(model.classes)[probabilities.argmax(axis=1)] == rows.label.to_numpy()
    for peer in ("scikit-learn", "fastText"):
        figures[f"{peer}_s"], printed = timed(PEERS, peer, folder)
        figures[peer] = float(printed)
    figures["lead"] = figures["ours"] - max(figures["scikit-learn"], figures["fastText"])
    return figures | {"ECE": calibration_error(probabilities, is_right)}


def measure_suite(root: Path, classifier: str, workspace: Path) -> None:
    folders = sorted(path.parent for path in root.rglob("dev.csv"))
    table = pd.DataFrame({f.name: measure_corpus(f, classifier, workspace) for f in folders}).T
    table.loc["mean"] = table.mean()
    print(table.round(2).assign(ECE=table.ECE.round(3)).to_string())
    times = table.loc["mean"]
    for solver, name, goal in (("svmlight", "ours", 1.5), ("builtin", "builtin", 2)):
        ratio = times["scikit-learn_s"] / times[f"{name}_s"]
        print(f"{solver}: {ratio:.1f} times as fast as scikit-learn; the goal is {goal}")


def measure_few_labels(root: Path, scratch: Path) -> None:
    """`encoder` beside SetFit, on each corpus of a folder that has a test.csv and no dev.csv."""
    # The encoder's outputs must not come from an earlier run.
    shutil.copytree(cache_folder(), scratch / "cache", ignore=shutil.ignore_patterns("encoder"))
    os.environ["HARNESS_CACHE"] = str(scratch / "cache")
    rows = {}
    for folder in sorted(path.parent for path in root.rglob("test.csv")):
        if (folder / "dev.csv").exists():
            continue
        rows[folder.name] = figures = {}
        for name in ("optimized", "encoder"):
            workspace = scratch / f"{folder.name}-{name}"
            options = "--corpus", folder, "--workspace", workspace
            figures[f"{name}_s"], _ = timed("-m", "harness", "train", name, *options)
            answers = test_rows(workspace)
            figures[name] = 100 * (answers.label == answers.predicted).mean()
        figures["SetFit_s"], printed = timed(SETFIT, folder)
        figures["SetFit"] = float(printed.split()[-1])
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print(table.round(2).to_string())
