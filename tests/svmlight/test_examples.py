import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array
from sklearn.datasets import load_svmlight_file

from harness import HarnessError, sparse
from harness.svmlight import examples
from harness.svmlight.examples import parse_example

values = st.sampled_from([0, 0, 1]) | st.floats(-(2.0**40), 2.0**40, width=32)


def format_examples(*arguments):
    return b"".join(examples.format_examples(*arguments))


@given(arrays(np.float32, array_shapes(min_dims=2, max_dims=2, max_side=14), elements=values))
def test_what_is_written_reads_back_exactly(dense):
    labels = np.resize([1, -1, 0], len(dense))
    comments = [f"é #{n}" for n in range(len(dense))]
    data = format_examples(csr_array(dense), labels, comments)
    matrix, read = load_svmlight_file(
        io.BytesIO(data), n_features=dense.shape[1], zero_based=False, dtype=np.float32
    )
    assert np.array_equal(matrix.toarray(), dense)
    assert np.array_equal(read, labels)
    assert [parse_example(line).comment for line in data.decode().splitlines()] == comments


@pytest.mark.parametrize("at_once", [1, 2, 1000])
def test_ids_start_at_one_in_order_and_every_line_ends(at_once, monkeypatch):
    monkeypatch.setattr(sparse, "_VALUES_AT_ONCE", at_once)
    unsorted = csr_array(([0.25, 1, 1, 1, 0], [11, 0, 3, 3, 5], [0, 2, 2, 5]), shape=(3, 12))
    written = format_examples(unsorted, np.array([1, -1, 0]), ["a", "b", "c"])
    assert written == b"+1 1:1 12:0.25 # a\n-1 # b\n0 4:2 # c\n"


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e20])
def test_values_that_svmlight_would_misread_are_refused(value):
    with pytest.raises(HarnessError, match="finite"):
        format_examples(csr_array([[value]]), np.array([1]), ["a"])


def test_too_many_features_and_line_breaks_are_refused():
    with pytest.raises(HarnessError, match="99,999,999"):
        format_examples(csr_array((1, 10**8)), np.array([1]), ["a"])
    with pytest.raises(HarnessError, match="line break"):
        format_examples(csr_array([[1]]), np.array([1]), ["a\nb"])
