import os
import subprocess
import sys

import pytest

from harness import HarnessError
from harness.svmlight.binaries import PROGRAMS, find_binaries, is_complete
from tests.support import PROJECT


def test_the_workspace_gets_its_own_copy(tmp_path, binaries, monkeypatch):
    if os.environ.get("SVMLIGHT_BIN") or str(binaries) in os.environ["PATH"]:
        pytest.skip("this machine has an SVMlight of its own")
    find_binaries(tmp_path / "bin")
    assert is_complete(tmp_path / "bin")
    assert sorted(os.listdir(tmp_path / "bin")) == sorted(PROGRAMS)


def test_a_wrong_svmlight_bin_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SVMLIGHT_BIN", str(tmp_path))
    with pytest.raises(HarnessError, match="SVMLIGHT_BIN"):
        find_binaries()


def test_the_script_builds_nothing_from_a_source_with_another_hash(tmp_path):
    (tmp_path / "svm_light.tar.gz").write_bytes(b"something else")
    offline = {"SVMLIGHT_URLS": (tmp_path / "svm_light.tar.gz").as_uri(), "PIP_NO_INDEX": "1"}
    done = subprocess.run(
        [PROJECT / "scripts" / "fetch_svmlight.sh", "built"],
        env=os.environ | offline | {"HARNESS_MIRROR": str(tmp_path), "PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.count("does not have the pinned SHA-256") == 2
    assert "HARNESS_MIRROR" in done.stderr
    assert not list((tmp_path / "built").iterdir())


def test_the_script_runs_in_a_checkout_as_git_for_windows_makes_it(tmp_path):
    if not (PROJECT / ".git").exists():
        pytest.skip("this is no clone")
    windows = ["-c", "core.autocrlf=true", "-c", "core.symlinks=false"]
    export = ["checkout-index", "--all", f"--prefix={tmp_path}/clone/"]
    subprocess.run(["git", "-C", PROJECT, *windows, *export], check=True)
    done = subprocess.run(
        ["clone/scripts/fetch_svmlight.sh"],
        env=os.environ | {"CC": "no-such-compiler"},
        capture_output=True,
        text=True,
    )
    assert "needs a C compiler" in done.stderr
    assert b"\r" not in (tmp_path / "clone/Makefile").read_bytes()
