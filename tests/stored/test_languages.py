"""A stored model cuts text by the rules that it was trained with, in every later version."""

import json
from pathlib import Path

import pytest

import harness


@pytest.mark.parametrize("name", ["optimized", "lexicon", "stopped"])
@pytest.mark.parametrize("format", [2, 3])
def test_text_in_other_scripts_scores_as_it_did(format, name):
    stored = Path(__file__).with_name(f"format-{format}-languages")
    expected = json.loads((stored / "expected.json").read_text())
    scores = harness.load_model(stored / f"{name}.npz").score(expected["texts"])
    assert scores == pytest.approx(expected["scores"][name], abs=1e-4)
