import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC

from harness import HarnessError
from harness.svmlight import process, runner
from harness.svmlight.options import LearnOptions
from harness.svmlight.problem import problems

MATRIX = csr_array(np.array([[1, 0, 1], [1, 0, 0], [0, 1, 1], [0, 1, 0], [0, 0, 0]], float))
LABELS = np.array([1, 1, -1, -1, -1])
NAMES = ["a", "b #2", "é", "d", "e"]


def learn(svmlight, matrix=MATRIX, labels=LABELS, names=NAMES, c=10):
    return svmlight.learn_each(problems(matrix, [labels], names, LearnOptions(c)))[0]


def classify(svmlight, trained, matrix):
    return svmlight.classify([trained], matrix)[:, 0]


def test_the_hyperplane_gives_svm_classifys_scores(svmlight):
    trained = learn(svmlight)
    scores = classify(svmlight, trained, MATRIX)
    assert np.array_equal(np.sign(scores), LABELS)
    weights, bias = trained.function
    assert scores == pytest.approx(MATRIX @ weights + bias, abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": np.array([1, 1, 0, 0, 0])}, r"\+1 and -1"),
        ({"labels": np.ones(5, int)}, r"\+1 and -1"),
        ({"matrix": csr_array((5, 3))}, "any feature"),
        ({"names": list("aacde")}, "name of its own"),
    ],
)
def test_training_data_that_would_give_a_wrong_model_is_refused(svmlight, arguments, message):
    with pytest.raises(HarnessError, match=message):
        learn(svmlight, **arguments)


@pytest.mark.parametrize(("c", "j"), [(0, None), (-1, None), (np.nan, None), (1, 0)])
def test_options_that_svmlight_would_ignore_are_refused(c, j):
    with pytest.raises(HarnessError, match="above 0"):
        LearnOptions(c, j).command()


@pytest.mark.parametrize("copies", [1, 2])
def test_features_on_which_svm_learn_would_loop_for_ever(svmlight, copies):
    values = 3 * np.random.RandomState(0).uniform(size=(10, 1))
    labels, matrix = np.where(values[:, 0] >= 2, 1, -1), csr_array(np.tile(values, copies))
    trained = learn(svmlight, matrix, labels, list("abcdefghij"), c=None)
    scores = classify(svmlight, trained, matrix)
    c = 1 / (copies * values.mean() ** 2)
    expected = SVC(kernel="linear", C=c).fit(matrix.toarray(), labels)
    assert scores == pytest.approx(expected.decision_function(matrix.toarray()), abs=0.01)


@pytest.mark.parametrize("warning", ["", "\\nWARNING: Relaxing epsilon (0.01).\\n"])
def test_a_run_that_crawls_is_ended(svmlight, monkeypatch, wrapped_svmlight, warning):
    monkeypatch.setattr(runner, "_WITH_A_KERNEL", process.Patience(0.5))
    crawl = "for n in $(seq 99); do printf .; sleep 0.1; done"
    wrapped_svmlight("svm_learn", f"printf 'Optimizing..{warning}'; {crawl}")
    with pytest.raises(HarnessError, match="is stuck"):
        learn(svmlight)


def test_an_unknown_option_fails_instead_of_waiting_for_a_key():
    with pytest.raises(HarnessError, match=r"svm_learn -Z 1 train.dat model. wrote no result"):
        process.run(
            ["svm_learn", "-Z", "1", "train.dat", "model"],
            {},
            process.RunLocation(),
            process.Patience(),
        )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo out of luck; exit 1", r"(?s)svm_learn -z c -c 10.0 .*status 1.*out of luck"),
        ("kill -SEGV $$", "signal"),
        ('"$real" "$@"; head -n 12 model > cut; mv cut model', "support vectors"),
        ('"$real" "$@"; head -c 500 model > cut; mv cut model', "cut short"),
        ('"$real" "$@"; sed "11s/^[^ ]*/nan/" model > cut; mv cut model', "not finite"),
        ('"$real" "$@"; echo WARNING: Relaxing KT-Conditions due to slow progress!', "converge"),
        ('"$real" "$@"; echo "Relaxing epsilon on KT-Conditions (1.000000)."', "converge"),
    ],
)
def test_a_failed_svm_learn_is_noticed(svmlight, wrapped_svmlight, script, message):
    wrapped_svmlight("svm_learn", script)
    with pytest.raises(HarnessError, match=message):
        learn(svmlight)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('"$real" "$@"; head -n 2 scores > cut; mv cut scores', "2 of 5 scores"),
        ("printf '1\\n1\\n1\\n1\\n1\\n' > scores", "not the model's"),
    ],
)
def test_a_failed_svm_classify_is_noticed(svmlight, wrapped_svmlight, script, message):
    wrapped_svmlight("svm_classify", script)
    with pytest.raises(HarnessError, match=message):
        classify(svmlight, learn(svmlight), MATRIX)


def test_many_examples_are_shared_among_svm_classify_processes(svmlight, monkeypatch):
    trained, many = learn(svmlight), csr_array(np.random.default_rng(0).integers(0, 3, (501, 3)))
    alone = classify(svmlight, trained, many)
    monkeypatch.setattr(runner, "_SHARED_FROM_VALUES", 0)
    assert np.array_equal(classify(svmlight, trained, many), alone)
