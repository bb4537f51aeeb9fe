"""What version 1.0.0 stored must open in every later version, and give what it gave then."""

import json
import shutil
from pathlib import Path

import pytest

import harness
from tests.support import read_csv

STORED = Path(__file__).with_name("format-1")
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED["scores"])
def test_a_saved_model(name):
    model = harness.load_model(STORED / "models" / f"{name}.npz")
    assert model.score(EXPECTED["texts"]) == pytest.approx(EXPECTED["scores"][name], abs=1e-4)


def test_a_results_folder(cli):
    shutil.copytree(STORED / "results", "results")
    cli("report")
    rows = read_csv(Path("results/tables/accuracy.csv"))
    assert {row["classifier"]: float(row["test"]) for row in rows} == EXPECTED["test_accuracy"]
    assert "edited" not in Path("results/report.md").read_text()


def test_its_edited_predictions_are_noticed_too(cli):
    shutil.copytree(STORED / "results", "results")
    file = Path("results/predictions.csv")
    file.write_text(file.read_text().replace(",neg\n", ",pos\n"))
    assert "predictions.csv were edited" in cli("report", status=1).err


@pytest.mark.parametrize("name", ["joined", "kernel", "lists"])
def test_a_saved_model_of_a_users_own(name):
    folder = STORED.with_name("format-1-own")
    expected = json.loads((folder / "expected.json").read_text())
    scores = harness.load_model(folder / f"results/models/{name}.npz").score(expected["texts"])
    assert scores == pytest.approx(expected["scores"][name], abs=1e-4)


def test_it_cuts_text_as_it_did_and_has_no_probabilities():
    model = harness.load_model(STORED / "models/unigrams.npz")
    apart, joined, nothing = model.score(["plot 😀", "plot😀", ""])
    assert apart != joined == nothing
    with pytest.raises(harness.HarnessError, match="no probabilities"):
        model.predict_proba(["superb"])
