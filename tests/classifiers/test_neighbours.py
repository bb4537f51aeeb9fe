import threading

import numpy as np
import pytest
from scipy.sparse import csr_array

from harness.classifiers.learners import neighbours
from harness.classifiers.learners.neighbours import nearest
from harness.parallel import cancellation


def by_sorting(queries, known, distance):
    if distance == "ssd":
        far = ((queries[:, None] - known) ** 2).sum(axis=2)
    elif distance == "angle":
        lengths = np.sqrt((known**2).sum(axis=1))
        far = -(queries @ known.T) / np.where(lengths, lengths, 1)
    else:
        far = -((queries[:, None] > 0) & (known > 0)).sum(axis=2)
    return np.argsort(far, axis=1, kind="stable")


@pytest.mark.parametrize("distance", ["ssd", "angle", "common"])
@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("count", [1, 32, 200])
def test_the_earlier_of_equally_near_rows_wins(distance, is_compiled, count, monkeypatch):
    monkeypatch.setattr(neighbours, "_STEPS_WORTH_COMPILING", 0 if is_compiled else np.inf)
    monkeypatch.setattr(neighbours, "_STEPS_AT_ONCE", 1000)
    # So few terms give many ties, and some empty rows.
    known, queries = np.split(np.random.default_rng(0).poisson(0.4, (230, 6)), [200])
    found = nearest(csr_array(queries), csr_array(known), distance, count)
    assert found.tolist() == by_sorting(queries, known, distance)[:, :count].tolist()


def test_no_queries():
    assert nearest(csr_array((0, 3)), csr_array(np.eye(3)), "ssd", 2).shape == (0, 2)


def test_the_searchs_own_threads_stop_with_the_run():
    vectors, ended = csr_array(np.eye(3)), threading.Event()
    ended.set()
    with cancellation.cancelled_by(ended), pytest.raises(cancellation.Cancelled):
        nearest(vectors, vectors, "ssd", 1)
    assert nearest(vectors, vectors, "ssd", 1).tolist() == [[0], [1], [2]]
