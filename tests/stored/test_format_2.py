"""What was stored in format 2 must open in every later version, and give what it gave then."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from tests.support import read_csv

STORED = Path(__file__).with_name("format-2")
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_saved_model(name):
    model = harness.load_model(STORED / "models" / f"{name}.npz")
    texts, expected = EXPECTED["texts"], EXPECTED["models"][name]
    assert model.predict(texts) == expected["labels"]
    assert model.score(texts) == pytest.approx(np.array(expected["scores"]), abs=1e-4)
    assert model.predict_proba(texts) == pytest.approx(np.array(expected["chances"]), abs=1e-4)


def test_a_results_folder(cli):
    shutil.copytree(STORED / "results", "results")
    cli("report")
    rows = read_csv(Path("results/tables/accuracy.csv"))
    assert {row["classifier"]: float(row["test"]) for row in rows} == EXPECTED["test_accuracy"]
