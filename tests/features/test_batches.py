"""Work in batches must give what work on the whole does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array

import harness.arrays
from harness import sparse
from harness.arrays import count_before, largest_first, number_pairs
from harness.classifiers.config.spec import parse_spec
from harness.svmlight import problem, warm_start
from harness.text import chunks, documents
from tests.support import labelled, outputs, toy_reviews

matrices = arrays(
    np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 0, 1, -2.5])
)


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(harness.arrays, "AT_ONCE", 3)
        patch.setattr(sparse, "_VALUES_AT_ONCE", 3)
        yield


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4))), st.sampled_from([5, 2**58, 2**60])
)
def test_pairs_are_numbered_as_by_numpy(pairs, base):
    firsts, seconds = np.array(pairs, np.int32).reshape(-1, 2).T
    expected = np.unique(firsts.astype(int) * base + seconds, return_inverse=True)
    assert all(map(np.array_equal, number_pairs(firsts, seconds, base), expected))


@given(st.lists(st.integers(0, 3)))
def test_orders_and_counts_are_those_of_numpy(numbers):
    numbers = np.array(numbers, int)
    assert np.array_equal(largest_first(numbers), np.argsort(-numbers, kind="stable"))
    positions = np.arange(len(numbers) + 1).repeat(2)
    assert np.array_equal(
        count_before(numbers > 1, positions), np.cumsum([0, *(numbers > 1)])[positions]
    )


@given(matrices, st.randoms())
def test_matrix_helpers_agree_with_dense_arrays(dense, chance):
    matrix, (rows, width) = csr_array(dense), dense.shape
    assert np.array_equal(sparse.stacked(sparse.row_batches(matrix)).toarray(), dense)
    assert np.array_equal(sparse.squared_lengths(matrix), (dense**2).sum(axis=1))
    assert np.array_equal(sparse.product(matrix, np.arange(width)), dense @ np.arange(width))
    assert np.array_equal(sparse.weighted_sum(matrix, np.arange(rows)), np.arange(rows) @ dense)

    parts = [sparse.Rows.of(matrix), sparse.Rows.of_dense(dense[::-1]), sparse.Rows.of(matrix)]
    assert np.array_equal(sparse.joined(parts).csr.toarray(), np.c_[dense, dense[::-1], dense])

    chosen, new_columns = chance.sample(range(width), width // 2 + 1), np.full(width, -1, np.int32)
    new_columns[chosen] = range(len(chosen))
    moved, expected = (
        sparse.renumbered(sparse.Rows.of(matrix), new_columns, len(chosen)),
        csr_array(dense[:, chosen]),
    )
    sparse.sort_rows(moved)
    assert np.array_equal(moved.indices, expected.indices)
    assert np.array_equal(moved.data, expected.data)


@pytest.mark.parametrize(
    "name", ["optimized:characters=1,stems=1,lexicons=1,ngrams=3", "unigrams:tfidf=true"]
)
def test_vectors_do_not_depend_on_batches_or_threads(name, monkeypatch):
    def vectors(jobs):
        reviews = labelled(toy_reviews(8))
        reviews.documents.collection.prepare(jobs)
        features = parse_spec(name).classifier.features.fit(reviews)
        return features.names(), features.transform(reviews.documents).toarray().tolist()

    with monkeypatch.context() as patch:
        patch.setattr(harness.arrays, "AT_ONCE", 10**6)
        patch.setattr(sparse, "_VALUES_AT_ONCE", 10**6)
        whole = vectors(1)
    monkeypatch.setattr(documents, "_CHARACTERS_AT_ONCE", 500)
    monkeypatch.setattr(documents, "_LARGE_FROM_CHARACTERS", 0)
    monkeypatch.setattr(chunks, "_CHARACTERS_AT_ONCE", 500)
    assert vectors(3) == whole


def test_making_room_for_svmlight_gives_the_same_files(cli, toy, tmp_path, monkeypatch):
    monkeypatch.setattr(warm_start, "_START_FROM_WORK", 0)
    monkeypatch.setattr(warm_start, "_KEPT_FROM_EXAMPLES", 0)
    cli("train", "optimized", "--corpus", toy, "--workspace", "memory")
    monkeypatch.setattr(problem, "HUGE_FROM_VALUES", 0)
    cli("train", "optimized", "--corpus", toy, "--workspace", "disk")
    assert outputs(tmp_path / "disk") == outputs(tmp_path / "memory")
