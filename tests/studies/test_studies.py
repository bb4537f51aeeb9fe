"""Curves, ablations, repeated folds and other corpora."""

import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import harness
from harness.corpus.splits import folds, nested_order
from tests.support import labelled, outputs, read_csv, toy_reviews, write_table


def test_samples_are_in_proportion_and_differ_by_seed():
    rows = toy_reviews(100)
    reviews = labelled(rows[::2] + rows[1:50:2])
    first, second = (nested_order(reviews, 0, number) for number in (1, 2))
    assert sorted(first) == sorted(second) == [*range(125)] and list(first) != list(second)
    assert [(reviews.labels[first[:size]] == 0).sum() for size in (10, 25, 60)] == [2, 5, 12]


def test_a_curve_ends_at_the_validation_score(toy):
    validation = harness.run_all("unigrams", corpus=toy)["accuracy"].validation[0]
    curve = harness.curve(["unigrams", "nb:min_count=120"], seeds=2)["curve"]
    own = curve[curve.classifier == "unigrams"]
    assert own.training_reviews.tolist() == [20, 40, 80, 160]
    assert own.samples.tolist() == [2, 2, 2, 1]
    assert own["mean"].iloc[-1] == validation
    assert curve[curve.classifier != "unigrams"].training_reviews.tolist() == [40, 80, 160]


def test_an_ablation_is_the_classifiers_without_their_parts(toy):
    names = [
        "unigrams+bigrams:max_features=60",
        "bigrams:max_features=60",
        "unigrams:max_features=60",
    ]
    harness.run_all(names, corpus=toy)
    table = harness.ablate(names[0])["ablation"].set_index("left_out")
    assert sorted(table.index) == ["bigrams", "nothing", "unigrams"]
    plain, ablated = (pd.read_csv(f"results/{folder}predictions.csv") for folder in ("", "ablate/"))
    plain = plain[plain.split == "validation"]
    for name, suffix in zip(names, ["", ",without=unigrams", ",without=bigrams"]):
        scores = ablated[ablated.classifier == names[0] + suffix].score
        assert scores.tolist() == pytest.approx(
            plain[plain.classifier == name].score.tolist(), abs=0.01
        )
    with pytest.raises(harness.HarnessError, match="no parts"):
        harness.ablate("unigrams")


def test_no_variant_is_shown_if_the_whole_is_skipped(cli):
    words = {"pos": "bu film çok güzel harika", "neg": "bu film çok kötü berbat"}
    rows = [(f"{text} {n}", label) for n in range(30) for label, text in words.items()]
    corpus = write_table(Path("a.csv"), rows, ("text", "label"))
    done = cli("ablate", "unigrams+adjectives", "--corpus", corpus, status=1)
    assert "unigrams+adjectives: the reviews are not English" in done.err
    assert not outputs(Path())
    cli("ablate", "unigrams+adjectives", "unigrams+bigrams", "--corpus", corpus)
    rows = read_csv(Path("results/ablate/predictions.csv"))
    assert {row["classifier"].partition(":")[0] for row in rows} == {"unigrams+bigrams"}


def test_variants_go_stale_with_the_whole(cli, toy):
    cli("ablate", "unigrams+bigrams", "--corpus", toy)
    file = Path("results/ablate/predictions.csv")
    file.write_text(
        file.read_text().replace("\nunigrams+bigrams,validation,r", "\nx,validation,r", 1)
    )
    assert "(unigrams+bigrams has no current result)" in cli("report", status=1).err
    assert not Path("results/ablate/tables").exists()


@pytest.mark.parametrize(
    "study",
    [["curve", "nb"], ["ablate", "optimized:c=1"], ["ablate", "unigrams+bigrams", "--folds", 3]],
)
def test_a_study_never_looks_at_the_test_split_and_its_command_repeats_it(cli, study):
    found = []
    for seed in (1, 2):
        write_table(Path("in/train.csv"), toy_reviews(40))
        write_table(Path("in/test.csv"), toy_reviews(10 * seed, seed))
        cli(*study, "--corpus", "in", "--workspace", seed)
        found.append(outputs(Path(str(seed)))[f"results/{study[0]}/predictions.csv"])
    assert found[0] == found[1] and b"r1-" not in found[0]
    report = Path(f"2/results/{study[0]}/report.md").read_text()
    cli(*shlex.split(report.split("```")[-2])[3:])
    assert outputs(Path())[f"results/{study[0]}/predictions.csv"] == found[0]
    assert "Stale" not in cli("report", "--workspace", 1).err
    write_table(Path("in/train.csv"), toy_reviews(41))
    assert "Stale" in cli("report", status=1).err
    assert not Path(f"results/{study[0]}/report.html").exists()


def test_repeats_shuffle_even_numbered_files():
    reviews = labelled(
        [(f"{y}/cv{n // 2:03}", t, y) for n, (_, t, y) in enumerate(toy_reviews(20))]
    )
    cuts = [folds(reviews, 4, seed, repeats=2) for seed in (0, 1)]
    assert len({held.tobytes() for cut in cuts for _, held in cut.values()}) == 16
    assert sum(fold.held_out for fold in cuts[0].values()).tolist() == [2] * 40


def test_repeats_get_the_corrected_interval_and_test(cli):
    corpus = write_table(Path("a.csv"), toy_reviews(50, noise=0.35))
    tables = harness.cross_validate(["unigrams", "nb"], folds=4, repeats=3, corpus=corpus)
    ours, theirs = tables["folds"].set_index("classifier").loc[["nb", "unigrams"]].to_numpy()

    def error(values):
        return np.sqrt((1 / 12 + 1 / 3) * values.var(ddof=1))

    low = ours.mean() - stats.t.ppf(0.975, 11) * error(ours)
    assert tables["accuracy"].all_folds_low[1] == pytest.approx(low, abs=0.02)
    p = 2 * stats.t.sf(abs((ours - theirs).mean()) / error(ours - theirs), 11)
    assert tables["significance"].p[0] == pytest.approx(p, abs=0.005)
    assert tables["spread"].deviation[1] == pytest.approx(ours.std(ddof=1), abs=0.02)
    assert "Stale" not in cli("report").err
    assert "--folds 4 --repeats 3" in Path("results/cv/report.md").read_text()


@pytest.fixture
def evaluated(cli, toy):
    cli("train", "unigrams", "nb", "--corpus", toy)
    write_table(Path("books/test.csv"), [*toy_reviews(20, 1, noise=0.4), *toy_reviews(100)[:2]])
    stars = [(text, 5 if label == "pos" else 1) for _, text, label in toy_reviews(10, 2)]
    write_table(Path("music.csv"), stars, ("review", "stars"))
    cli("evaluate", Path("books/test.csv").absolute())
    return cli("evaluate", "music.csv", "nb", "--positive", 5)


def test_other_corpora_stand_side_by_side(cli, evaluated):
    assert "books_test" in evaluated.out and "music" in evaluated.out
    table = pd.read_csv("results/evaluate/corpora.csv").set_index(["corpus", "classifier"])
    books = pd.read_csv("books/test.csv")
    said = harness.load_model("results/models/unigrams.npz").predict(books.text)
    row = table.loc["books_test", "unigrams"]
    assert row.accuracy == pytest.approx(100 * (books.label == said).mean(), abs=0.01)
    assert (row.reviews, row.overlap) == (42, 2)
    assert "None of their texts" in Path("results/evaluate/music/report.md").read_text()
    with zipfile.ZipFile(cli("bundle").out.strip()) as bundle:
        assert "results/evaluate/report.html" in bundle.namelist()
        assert not [name for name in bundle.namelist() if name.endswith(("test.csv", ".npz"))]
        results = (bundle.read(name) for name in bundle.namelist() if name.startswith("results"))
        assert not any(str(Path.cwd()).encode() in data for data in results)


def test_a_score_goes_with_its_corpus_and_its_model(cli, evaluated, toy):
    def shown():
        cli("report")
        rows = read_csv(Path("results/evaluate/corpora.csv"))
        return {(row["corpus"], row["classifier"]) for row in rows if "own" not in row["corpus"]}

    assert len(shown()) == 3
    write_table(Path("music.csv"), [("Dull.", 1), ("Great.", 5)], ("review", "stars"))
    assert shown() == {("books_test", "unigrams"), ("books_test", "nb")}
    assert not Path("results/evaluate/music/report.html").exists()
    cli("remove", "unigrams")
    assert shown() == {("books_test", "nb")}
    cli("train", "nb", "--metric", "macro_f1")
    assert not [*Path("results/evaluate").rglob("*.html")]
    assert "also in training" in cli("evaluate", toy, status=1).err
    frame = pd.read_csv("books/test.csv")
    assert harness.evaluate(frame)["accuracy"].classifier.tolist() == ["nb"]


def test_evaluate_needs_no_training_corpus_and_says_what_it_could_not_check(cli):
    corpus = write_table(Path("a.csv"), [(t, y == "pos") for _, t, y in toy_reviews()], ("t", "y"))
    books = write_table(Path("books.csv"), [(t, y == "pos") for _, t, y in toy_reviews(9, 1)], "ty")
    cli("train", "unigrams", "--corpus", corpus)
    before = cli("evaluate", books).out.split("Accuracy on all")[0]
    corpus.unlink()
    assert cli("evaluate", books).out.split("Accuracy on all")[0] == before
    report = Path("results/evaluate/books/report.md").read_text()
    assert "could not be checked" in report and "None of their texts" not in report
    assert "Stale" not in cli("report").err


def test_an_evaluation_goes_stale_with_the_models_corpus(cli):
    cli("train", "nb", "--corpus", write_table(Path("a.csv"), toy_reviews()))
    cli("evaluate", write_table(Path("books.csv"), toy_reviews(9, 1)))
    write_table(Path("a.csv"), toy_reviews(seed=2))
    assert "Stale in results/evaluate/books/" in cli("report", status=1).err


@pytest.mark.parametrize("name", ["stats", "tables", "evaluate", "plots"])
def test_no_corpus_name_puts_predictions_into_the_bundle(cli, toy, name):
    cli("train", "nb", "--corpus", toy)
    cli("evaluate", write_table(Path(f"{name}.csv"), toy_reviews(9, 1)))
    with zipfile.ZipFile(cli("bundle").out.strip()) as bundle:
        assert f"results/evaluate/{name}/tables/accuracy.csv" in bundle.namelist()
        assert not [name for name in bundle.namelist() if name.endswith("predictions.csv")]
