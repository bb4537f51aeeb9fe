import subprocess
import sys
from pathlib import Path

import pytest

import harness


def imported_by(*arguments):
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import harness.__main__"
    )
    command = [sys.executable, "-c", program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--help"], 0),
        (["run-all", "--help"], 0),
        (["nonsense"], 2),
        (["train", "--jobs", "many"], 2),
        (["train", "--jobs", "0"], 2),
        (["train", "--split", "80/20"], 2),
        (["train", "unigram"], 2),
    ],
)
def test_help_and_usage_errors_import_neither_numpy_nor_pandas(arguments, status):
    ended, modules = imported_by(*arguments)
    assert ended == status
    assert "typer" in modules
    assert not modules & {"numpy", "pandas"}


def test_the_default_run_imports_no_other_classifier(toy):
    ended, modules = imported_by("run-all", "--corpus", toy)
    assert ended == 0
    others = {
        f"harness.classifiers.learners.{name}" for name in ("knn", "logistic", "neural", "standard")
    }
    assert "harness.classifiers.learners.svm" in modules
    assert not modules & {"torch", "sklearn", "transformers", "distributed", *others}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["train", "--corpus", "nowhere"], 2, "no file or folder"),
        (["train", "--seed", "-1"], 2, "--seed"),
        (["train", "baseline:words=nowhere", "--corpus", "TOY"], 2, "no file or folder"),
        (["train", "--corpus", "TOY", "--encoding", "klingon"], 2, "not a known encoding"),
        (["train", "--corpus", "TOY", "--encoding", "ascii"], 1, "is not ascii"),
        (["train", "--corpus", "TOY", "--text-column", "x"], 2, "id, text, label"),
        (["train", "--corpus", "TOY", "--positive", "x"], 2, "The labels are pos, neg"),
        (["train", "unigrams", "--corpus", "TOY", "--split", "0/0/100"], 1, "training reviews"),
        (["train", "--corpus", "TOY", "--test", "TOY", "--split", "80/10/10"], 2, "90/10/0"),
        (["train", "--corpus", "TOY", "--workspace", "file"], 1, "directory"),
        (["features", "mlp"], 2, "no feature files"),
        (["cv", "--corpus", "TOY", "--folds", "1"], 2, "at least 2"),
        (["cv", "--corpus", "TOY", "--folds", "101"], 1, "negative has 100"),
        (["report"], 1, "no current results"),
        (["report", "--format", "word"], 2, "latex"),
        (["bundle"], 1, "no current results"),
        (["inspect", "unigrams"], 2, "Run `features`"),
        (["inspect", "file"], 1, "line 1"),
        (["predict", "file"], 2, "Nothing is trained"),
        (["predict", "file", "--model", "file"], 1, "not a whole saved model"),
        (["stats", "--clean", "all"], 2, "letters_only"),
    ],
)
def test_a_users_error_gets_a_message(cli, toy, arguments, status, message):
    Path("file").write_text("some words")
    arguments = [toy if argument == "TOY" else argument for argument in arguments]
    assert message in cli(*arguments, status=status).err


def test_the_api_names_an_unknown_option():
    with pytest.raises(harness.HarnessError, match="no option corpsu"):
        harness.run_all(corpsu="polarity")
