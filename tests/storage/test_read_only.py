"""The harness as in a container, where the package and the home folder cannot be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.downloads.fetch import fetch
from harness.downloads.pins import OPINION_LEXICON, STOP_WORDS, TAGGER
from harness.storage.cache import Cache, cache_folder
from harness.svmlight.binaries import PROGRAMS
from tests.support import PROJECT, toy_reviews, write_table

# Root keeps its id, since Python may be installed in its home, but loses its way past file modes.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
LOOPS_ON_MANY_THREADS = """
from concurrent.futures import ThreadPoolExecutor
from harness.classifiers.learners.neighbours import _search
from harness.storage.compiled import compiled
list(ThreadPoolExecutor(8).map(compiled, [_search] * 200))
"""
CAUGHT = """
import harness, numpy
from harness.downloads import fetch, pins
from harness.storage.cache import Cache, cache_folder
try:
    {}
except harness.HarnessError as error:
    print(error)
"""


def make_read_only(folder):
    for path in [folder, *folder.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o222)
    return folder


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python without privileges, on a read-only copy of the package."""
    if UNPRIVILEGED and subprocess.run(" ".join([*UNPRIVILEGED, "true"]), shell=True).returncode:
        pytest.skip("root cannot drop its privileges here")
    image = tmp_path_factory.mktemp("image")
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "harness", image / "harness", ignore=skipped)
    make_read_only(image)

    def run(*arguments, cache=None, home=image, status=0):
        inherited = {n: os.environ[n] for n in ("PATH", "HARNESS_MIRROR") if n in os.environ}
        own = {"HOME": str(home), "PYTHONPATH": str(image), "HARNESS_CACHE": str(cache or "")}
        command = [*UNPRIVILEGED, sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=inherited | own, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def cache(binaries):
    """A cache with SVMlight and some downloads, but nothing that is made from those."""
    folder = Path("cache").absolute()
    shutil.copytree(binaries, folder / "bin", ignore=lambda _, names: set(names) - set(PROGRAMS))
    for pin in (OPINION_LEXICON, STOP_WORDS, TAGGER):
        fetch(pin)
        for path in (cache_folder() / "downloads").glob(f"{pin.name}-*"):
            (folder / "downloads").mkdir(exist_ok=True)
            shutil.copy(path, folder / "downloads")
    return folder


def test_a_cache_is_filled_and_then_serves_read_only(python, cache):
    corpus = write_table(Path("a.csv"), toy_reviews(400))  # enough to compile for
    command = "-m", "harness", "train", "knn:k=1,distance=ssd", "adjectives", "--corpus", corpus
    first = python(*command, "--workspace", "first", cache=cache)
    assert "HARNESS_CACHE" not in first.stderr
    assert list(cache.glob("numba/*/*.nbc"))
    second = python(*command, "--workspace", "second", cache=make_read_only(cache))
    assert second.stdout == first.stdout


@pytest.mark.parametrize(("cache", "warnings"), [(None, 1), ("writable", 0)])
def test_one_warning_if_loops_cannot_be_cached(python, cache, warnings):
    said = python("-c", LOOPS_ON_MANY_THREADS, cache=cache).stderr
    assert said.count("Set HARNESS_CACHE") == warnings


@pytest.mark.parametrize(
    ("classifier", "lacking"),
    [("knn", "downloads"), ("unigrams", "bin"), ("adjectives", "")],
    ids=["download", "SVMlight", "tagger"],
)
def test_a_command_names_the_variable(python, cache, toy, classifier, lacking):
    if lacking == "bin" and shutil.which("svm_learn"):
        pytest.skip("this machine has an SVMlight of its own")
    if lacking:
        shutil.rmtree(cache / lacking)
    command = "-m", "harness", "train", classifier, "--corpus", toy
    said = python(*command, cache=make_read_only(cache), status=1).stderr
    assert said.splitlines()[-1] == (
        f"Error: The cache {cache} cannot be used: Permission denied. "
        "Set HARNESS_CACHE to a folder that you can write to."
    )


@pytest.mark.parametrize(
    "call",
    [
        "harness.TextClassifier('knn').fit(['good film', 'bad film'] * 9, [1, 0] * 9)",
        "fetch.fetch(pins.Pin('new', 'http://127.0.0.1:0/new.zip', 'new', '0'))",
        "Cache(cache_folder() / 'encoder').put('key', {'output': numpy.ones(1)})",
    ],
    ids=["from a mirror", "from its address", "computed"],
)
def test_python_gets_a_harness_error_without_the_variable(python, call):
    assert "Set HARNESS_CACHE" in python("-c", CAUGHT.format(call)).stdout


def test_a_home_that_cannot_be_read(python, tmp_path):
    home = tmp_path / "home"
    home.mkdir(mode=0)
    script = CAUGHT.format("fetch.fetch(pins.STOP_WORDS)")
    assert "Set HARNESS_CACHE" in python("-c", script, home=home).stdout


def test_a_workspaces_own_cache_does_not_blame_the_variable():
    Path("file").touch()
    with pytest.raises(NotADirectoryError):
        Cache(Path("file/fits").absolute()).put("key", {})
