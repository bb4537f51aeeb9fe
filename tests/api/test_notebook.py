"""DataFrames, sequences, TextClassifier, and wrong types."""

import os
import pickle
import re
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score

import harness
from harness import HarnessError, TextClassifier
from tests.support import toy_reviews, write_table

FRAME = pd.DataFrame(toy_reviews(), columns=["id", "text", "label"])
GOOD, BAD = "The plot is superb, and great.", "The plot is dull, and awful."


def test_a_dataframe_is_its_csv_file(cli):
    test = pd.DataFrame(toy_reviews(5, seed=1), columns=FRAME.columns)
    paths = [write_table(Path(f"{n}.csv"), f.values.tolist()) for n, f in enumerate((FRAME, test))]
    harness.run_all("unigrams", corpus=paths[0], test=paths[1], split="75/25/0", workspace="files")
    stars = FRAME.assign(label=np.resize([5, 1, 4, 2], len(FRAME))).set_index("id")
    labels = {"positive": np.array([4, 5]), "negative": (1, 2), "seed": np.int64(0)}
    harness.run_all("unigrams", corpus=stars, test=test, split=[0.75, 0.25, 0], **labels)
    file = "results/predictions.csv"
    assert Path(file).read_text() == Path("files", file).read_text()
    assert "unigrams" in cli("train", "nb").out
    with pytest.raises(HarnessError, match="other data"):
        harness.run_all("unigrams", corpus=stars[10:])


@pytest.mark.parametrize(
    "call",
    [
        lambda: harness.run_all(FRAME),
        lambda: harness.run_all([1]),
        lambda: harness.run_all(corpus=FRAME.text),
        lambda: harness.run_all(corpus=[("a", "pos")]),
        lambda: harness.run_all(split=0.8),
        lambda: harness.run_all(split=(80, 20)),
        lambda: harness.run_all(seed="1"),
        lambda: harness.run_all(replace="no"),
        lambda: harness.run_all(positive={"a": 1}),
        lambda: harness.run_all(workspace=3),
        lambda: harness.cross_validate(folds=2.5),
        lambda: harness.load_model(None),
        lambda: TextClassifier(3).fit(FRAME.text, FRAME.label),
        lambda: TextClassifier().fit(FRAME[["text"]], FRAME.label),
        lambda: TextClassifier().fit(FRAME.text, FRAME.label[1:]),
        lambda: TextClassifier().fit(FRAME.text, FRAME.id),
        lambda: TextClassifier().fit([GOOD, BAD], [1, np.nan]),
        lambda: TextClassifier("baseline").fit([GOOD, BAD], ["fresh", "rotten"]),
    ],
)
def test_wrong_types(call):
    with pytest.raises(HarnessError):
        call()


@pytest.mark.parametrize("wrong", [FRAME[["text"]], {"text": GOOD}, {GOOD}, GOOD.encode(), 3, None])
def test_only_a_list_of_texts_is_labelled(wrong):
    TextClassifier("unigrams").fit(FRAME.text, FRAME.label).save("model.npz")
    with pytest.raises(HarnessError):
        harness.load_model("model.npz").predict(wrong)


def test_in_scikit_learn_and_without_a_trace():
    assert cross_val_score(TextClassifier(), FRAME.text, FRAME.label, cv=2).mean() > 0.85
    grid = {"name": ["unigrams:max_features=3", "unigrams+adjectives"]}
    search = GridSearchCV(TextClassifier(), grid, cv=2, scoring="roc_auc").fit(
        FRAME.text, FRAME.label
    )
    assert search.best_params_ == {"name": "unigrams+adjectives"}
    assert list(pickle.loads(pickle.dumps(search)).predict([GOOD, BAD])) == ["pos", "neg"]
    assert not os.listdir()


@pytest.mark.parametrize(
    ("name", "classes", "positive", "said"),
    [
        ("optimized", (1, 0), None, "pos"),
        ("baseline", ("+", "-"), None, "pos"),
        ("nb", ("fresh", "rotten"), None, "fresh"),
        ("lexicon", ("fresh", "rotten"), "fresh", "pos"),
        ("unigrams:kernel=rbf,unit_length=true", (True, False), None, "pos"),
    ],
)
def test_any_two_labels_and_a_file_for_predict(cli, name, classes, positive, said):
    labels = [classes[label == "neg"] for label in FRAME.label]
    classifier = TextClassifier(name, positive).fit(FRAME.text, labels)
    assert tuple(classifier.predict([GOOD, BAD])) == classes
    assert classifier.classes_[int(classifier.decision_function([GOOD])[0] > 0)] == classes[0]
    classifier.save("model.npz")
    assert f"1,{said}," in cli("predict", "-", "--model", "model.npz", stdin=GOOD.encode()).out


@pytest.mark.parametrize("positive", ["fresh", "rotten"])
def test_explanations_add_up_to_the_decision_function(positive):
    labels = FRAME.label.map({"pos": "fresh", "neg": "rotten"})
    classifier = TextClassifier("unigrams", positive, jobs=-1).fit(FRAME.text, labels)
    [reasons], (score, bias) = (
        classifier.explain([GOOD], 99),
        classifier.decision_function([GOOD, ""]),
    )
    assert sum(amount for _, amount in reasons) + bias == pytest.approx(score)
    assert dict(reasons)["superb"] < 0  # scikit-learn's scores are for the second class, rotten


@pytest.mark.parametrize("name", ["unigrams:c=1", "optimized", "nb", "me", "perceptron"])
def test_a_texts_weight(name):
    texts, labels = [*FRAME.text, *["zzz"] * 8], [*FRAME.label, *["pos", "neg"] * 4]

    def fitted(positive_weight, negative_weight):
        weights = [1] * len(FRAME) + [positive_weight, negative_weight] * 4
        return TextClassifier(name).fit(texts, labels, sample_weight=weights)

    assert [fitted(9, 1).predict(["zzz"]), fitted(1, 9).predict(["zzz"])] == [["pos"], ["neg"]]
    without = TextClassifier(name).fit(FRAME.text, FRAME.label).decision_function(texts)
    assert fitted(0, 0).decision_function(texts) == pytest.approx(without, abs=0.01)


def test_weights_that_would_be_ignored_are_refused():
    with pytest.raises(HarnessError, match="takes no sample_weight"):
        TextClassifier("knn").fit(FRAME.text, FRAME.label, sample_weight=[1] * len(FRAME))


def test_a_real_notebook_shows_progress_and_tables(toy):
    code = f"import harness\nharness.run_all('nb', corpus={str(toy)!r}, workspace='my work')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.execute(notebook)
    outputs = notebook.cells[0].outputs
    progress, result = (output.data["text/html"] for output in outputs if "data" in output)
    assert re.match(r'<progress value="(\d+)" max="\1">', progress)
    assert "<table>" in result and 'href="my%20work/results/report.html"' in result


def test_a_function_from_a_cell_is_told_where_to_go():
    def ending(review):
        return review.words[-3:]

    for call in (
        lambda: harness.run_all(["unigrams", ending]),
        lambda: TextClassifier(ending).fit(FRAME.text, FRAME.label),
    ):
        with pytest.raises(HarnessError, match=r"(?s)%%writefile mine.py.*mine.py:ending"):
            call()
