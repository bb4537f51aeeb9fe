from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

import harness
from harness.classifiers.base import Training
from harness.classifiers.config.spec import parse_spec
from harness.classifiers.learners import logistic
from harness.classifiers.learners.knn import nearest
from harness.text.documents import Documents
from tests.support import labelled, read_csv, real_data, toy_reviews, write_table

NAMES = [
    *(
        "knn",
        "lexicon",
        "nb",
        "me:features=unigrams_pos",
        "logistic",
        "logistic:scale=no,momentum=0.9",
    ),
    *("perceptron", "perceptron:averaged=no", "mlp:epochs=15", "cnn:epochs=15", "lstm:epochs=8"),
    *("nbow:epochs=60", "kim_cnn:epochs=25"),
]


@pytest.mark.parametrize("name", NAMES)
def test_each_learns_is_reported_and_predicts_from_its_file(name):
    rows = toy_reviews(100, noise=0.03)
    tables = harness.run_all(name, corpus=write_table(Path("toy.csv"), rows), split="70/0/30")
    [row] = tables["accuracy"].itertuples()
    assert min(row.train, row.test) >= 85
    [file] = Path("results/models").glob("*.npz")
    texts = {name: text for name, text, _ in rows}
    saved = read_csv(Path("results/predictions.csv"))
    scores = harness.load_model(file).score(texts[row["id"]] for row in saved)
    assert scores == pytest.approx([float(row["score"]) for row in saved], abs=1e-5, rel=1e-6)


def fit(name, rows, seed=0):
    classifier = parse_spec(name).candidates[0].classifier
    return classifier.fit(Training(labelled(rows), seed, svmlight=None))


def test_networks_follow_their_seed():
    rows = toy_reviews(10)
    scores = [fit("cnn", rows, seed).score(labelled(rows).documents) for seed in (1, 1, 2)]
    assert np.array_equal(scores[0], scores[1])
    assert not np.array_equal(scores[0], scores[2])


def test_networks_read_the_last_words_as_ranks():
    rows = [("1", "b b b a a c 7 ,", "pos"), ("2", "b a", "neg")]
    mlp = fit("mlp:max_features=2", rows)
    ranks = mlp.definition.ranks(mlp.features, Documents.of(["a a b c b!", "a"]), 4)
    assert ranks.tolist() == [[2, 1, 0, 1], [0, 0, 0, 2]]


@pytest.mark.parametrize("distance", ["ssd", "angle", "common"])
def test_neighbours_agree_with_scikit_learns_up_to_ties(distance):
    known, queries = np.split(np.random.default_rng(0).poisson(0.7, (80, 30)).astype(float), [60])
    metric = {
        "ssd": "sqeuclidean",
        "angle": "cosine",
        "common": lambda a, b: 30 - (a * b > 0).sum(),
    }
    search = NearestNeighbors(metric=metric[distance], algorithm="brute").fit(known)
    all_distances = pairwise_distances(queries, known, metric=metric[distance])
    ours = nearest(csr_array(queries), csr_array(known), distance, 7)
    assert np.take_along_axis(all_distances, ours, 1) == pytest.approx(
        search.kneighbors(queries, 7)[0]
    )


def test_the_nearest_neighbour_breaks_a_tied_vote():
    rows = [("1", "aa aa aa aa", "pos"), ("2", "bb bb bb bb", "neg")]
    knn = fit("knn:k=2,distance=ssd", rows)
    assert knn.score(Documents.of(["aa", "bb"]))[:, 1].tolist() == [0.5, -0.5]


def test_knn_writes_its_counts_and_plots_its_search(cli):
    rows = [("a", "the film film x plot", "pos"), ("b", "the film film x plot plot plot", "neg")]
    cli("features", "knn", "--corpus", write_table(Path("a.csv"), rows), "--split", "100/0/0")
    assert Path("features/knn/vocabulary.txt").read_text() == "1\t4\tfilm\n2\t4\tplot\n"
    assert cli("inspect", "knn", "--doc", "b", "--dense").out == "2 3\n"
    cli("run-all", "knn", "--replace", "--corpus", write_table(Path("b.csv"), toy_reviews()))
    assert (
        "![Accuracy against K, for knn.](plots/knn-k.svg)" in Path("results/report.md").read_text()
    )


@pytest.mark.parametrize("standardise", [True, False])
def test_the_gradient_matches_finite_differences(standardise):
    chance = np.random.default_rng(0)
    dense, is_positive = chance.poisson(0.5, (40, 6)).astype(float), chance.random(40) < 0.4
    scaled = (dense - dense.mean(axis=0)) / dense.std(axis=0) if standardise else dense
    parameters = chance.normal(size=7)

    def loss(point):
        p = 1 / (1 + np.exp(-(scaled @ point[:-1] + point[-1])))
        return -np.mean(np.where(is_positive, np.log(p), np.log(1 - p)))

    data = logistic.Scaled.of(csr_array(dense), standardise)
    found = logistic.gradient(data, is_positive, parameters)
    assert found == pytest.approx(approx_fprime(parameters, loss), abs=1e-6)
    z = logistic.scores(data.matrix, data.unscaled(parameters))
    assert logistic.cross_entropy(z, is_positive) == pytest.approx(loss(parameters))


def test_logistics_report_has_curves_effects_and_errors():
    corpus = write_table(Path("a.csv"), toy_reviews(200, noise=0.4))
    harness.run_all(
        "logistic:learning_rate=0.01/0.1,bigrams=no/yes", corpus=corpus, split="60/30/10"
    )
    report = Path("results/report.md").read_text()
    assert "![Learning curves, for logistic" in report
    assert "The effect of each setting" in report
    errors = report.partition("wrong predictions.")[2].partition("## ")[0]
    assert errors.count("| r0-") == 10


def test_word_counts_and_both_rules_for_ties(cli):
    texts = {
        "good good bad": "pos",
        "bad": "pos",
        "so so": "neg",
        "good bad": "neg",
        "a b c": "pos",
    }
    corpus = write_table(Path("a.csv"), list(texts.items()), header=None)
    Path("words").write_text("good\t1\nbad\t-1\na\t0.1\nb\t0.2\nc\t-0.3\n")
    tables = harness.run_all("baseline:words=words", corpus=corpus, split="100/0/0")
    [row] = tables["baseline"].itertuples()
    assert (row.right, row.wrong, row.tied) == (1, 1, 3)
    assert (row.ties_wrong, row.ties_given, row.given_to) == (20, 60, "neg")
    Path("words").write_text("so\t-1\n")
    assert harness.run_all("baseline:words=words")["baseline"].tied[0] == 4


def test_the_courses_lexicon_figures():
    corpus = real_data("knn_and_lexicon.zip") / "Data/SA"
    name = f"lexicon:words={corpus}/wordWithStrength.txt"
    assert harness.run_all(name, corpus=corpus, split="0/0/100")["baseline"].right[0] == 24
    report = Path("results/report.md").read_text()
    assert "highest-scoring negative review is neg/04.txt (test), at 7.9937" in report
    assert "lowest-scoring positive review is pos/18.txt (test), at -3.4585" in report
