"""A saved model on another machine, and in a service."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import arrays
from tests.support import PROJECT, toy_reviews

_, TEXTS, LABELS = zip(*toy_reviews())
LONG_TEXTS = [" ".join([text] * 6) for text in TEXTS]


def run_without_downloads(code):
    """Runs Python with an empty cache and no mirror, where any download fails."""
    offline = (
        "import harness, harness.downloads.fetch as fetch\n"
        "def refuse(*_): raise harness.HarnessError('no network')\n"
        "fetch._find = refuse\n"
    )
    variables = os.environ | {"HARNESS_CACHE": "empty", "PYTHONPATH": str(PROJECT)}
    variables.pop("HARNESS_MIRROR", None)
    command = [sys.executable, "-c", offline + code]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "texts", "credited"),
    [
        ("optimized", TEXTS, "Minqing Hu"),
        ("optimized", LONG_TEXTS, "Bo Pang"),
        ("adjectives", TEXTS, "NLTK"),
        ("lexicon", TEXTS, "VADER"),
        ("unigrams:drop_stop_words=true", TEXTS, "NLTK"),
    ],
)
def test_a_model_carries_its_downloads(name, texts, credited):
    fitted = harness.TextClassifier(name, probabilities=False).fit(texts, LABELS)
    fitted.save("model.npz")
    done = run_without_downloads(
        f"print(harness.load_model('model.npz').score({texts[:3]!r}).tolist())"
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == pytest.approx(fitted.decision_function(texts[:3]))
    assert credited in " ".join(harness.load_model("model.npz").credits)
    assert not list(Path("empty").rglob("*.*"))


def test_a_model_that_lacks_a_download_fails_as_it_is_opened():
    harness.TextClassifier("optimized").fit(TEXTS, LABELS).save("model.npz")
    saved = arrays.read_npz(Path("model.npz"))
    older = {name: array for name, array in saved.items() if not name.startswith("resources")}
    Path("older.npz").write_bytes(arrays.to_npz(older))
    assert "no network" in run_without_downloads("harness.load_model('older.npz')").stderr
    assert harness.load_model("older.npz").predict(["superb"]) == ["pos"]


@pytest.mark.parametrize("name", ["optimized", "unigrams_pos", "knn"])
def test_threads_share_a_new_model(name):
    harness.TextClassifier(name, probabilities=False).fit(TEXTS, LABELS).save("model.npz")
    texts = [f"{text} word{number}" for number, text in enumerate(TEXTS * 3)]
    expected, shared = harness.load_model("model.npz").score(texts), harness.load_model("model.npz")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            scores = np.concatenate(list(pool.map(lambda text: shared.score([text]), texts)))
    finally:
        sys.setswitchinterval(interval)
    assert scores == pytest.approx(expected, abs=1e-6)
