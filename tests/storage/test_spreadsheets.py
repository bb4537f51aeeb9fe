import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.storage.spreadsheets import guard, unguard


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1", "\t=1"])
def test_formulas_become_text(text):
    assert guard(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-1", "+1", "-0.25", "-1.5e-07", "a=b", "'tis"])
def test_numbers_and_plain_text_are_untouched(text):
    assert guard(text) == text


@given(st.text("'=-+@ 1a.", max_size=6))
def test_every_text_is_restored(text):
    assert unguard(guard(text)) == text
