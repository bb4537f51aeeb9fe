import io
import os
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

import harness
from harness.cli import main
from harness.svmlight.binaries import find_binaries
from harness.svmlight.process import RunLocation
from harness.svmlight.runner import running_svmlight
from tests.support import toy_reviews, write_table

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A shell makes its background jobs ignore Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests run in folders of their own.
for variable in ("HARNESS_MIRROR", "HARNESS_TEST_DATA"):
    if os.environ.get(variable):
        os.environ[variable] = os.path.abspath(os.environ[variable])


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command in this process, and checks its exit status."""

    def run(*arguments, status=0, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["harness", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        done = Done(ended.value.code, *capsys.readouterr())
        assert done.status == status, done.err
        return done

    return run


@pytest.fixture(scope="session")
def binaries():
    return find_binaries()


@pytest.fixture
def svmlight():
    with running_svmlight(RunLocation(), 2) as running:
        yield running


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("toy") / "toy.csv", toy_reviews(100))


@pytest.fixture(scope="session")
def polarity(tmp_path_factory):
    """A default run on the real reviews: its workspace and its tables."""
    workspace = tmp_path_factory.mktemp("polarity")
    return workspace, harness.run_all(workspace=workspace)


@pytest.fixture
def wrapped_svmlight(tmp_path, binaries, monkeypatch):
    """Puts a shell script in front of one real program, which it can call as "$real"."""

    def wrap(program, script):
        folder = tmp_path / "wrapped"
        folder.mkdir(exist_ok=True)
        for name in ("svm_learn", "svm_classify"):
            body = script if name == program else 'exec "$real" "$@"'
            (folder / name).write_text(f"#!/bin/sh\nreal='{binaries / name}'\n{body}\n")
            (folder / name).chmod(0o755)
        monkeypatch.setenv("SVMLIGHT_BIN", str(folder))

    return wrap
