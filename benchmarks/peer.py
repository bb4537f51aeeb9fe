"""The usual pipeline, NLTK and scikit-learn, doing the same work as the harness.

five-sets CORPUS TAGGER_PICKLE|tagged SVMLIGHT_FOLDER|liblinear
fit-unigrams CORPUS MODEL
predict MODEL FOLDER
"""

import pickle
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

TOKEN = r'[.,;:?!()"]|[^\s.,;:?!()"]+'


def read(folder: str) -> tuple[list[Path], list[str], np.ndarray]:
    paths = [path for side in ("pos", "neg") for path in sorted(Path(folder, side).iterdir())]
    labels = np.array([1 if path.parent.name == "pos" else -1 for path in paths])
    return paths, [path.read_text("utf-8") for path in paths], labels


def tagged_sentences(texts: list[str], tagger_file: str) -> list[list[list[str]]]:
    reviews = [[line.split() for line in text.split("\n") if line.strip()] for text in texts]
    if tagger_file == "tagged":
        return reviews
    from nltk.tag.perceptron import PerceptronTagger

    tagger = PerceptronTagger(load=False)
    stored = pickle.loads(Path(tagger_file).read_bytes())
    tagger.model.weights, tagger.tagdict, tagger.model.classes = stored
    return [[list(map("/".join, tagger.tag(line))) for line in review] for review in reviews]


class Ranked:
    """Terms by their count in training, and a presence matrix in that order."""

    def __init__(self, term_lists, is_training):
        counter = CountVectorizer(analyzer=iter)
        counts = counter.fit_transform(term_lists)
        totals = is_training.astype(int) @ counts
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        self.terms, self.presence = counter.get_feature_names_out()[order], counts[:, order].sign()
        self.frequent = int((totals >= 4).sum())


def five_matrices(reviews, is_training):
    plain = [[[token.rpartition("/")[0] for token in line] for line in r] for r in reviews]
    words = Ranked(([w for line in r for w in line] for r in plain), is_training)
    pairs = Ranked(([" ".join(p) for s in r for p in pairwise(s)] for r in plain), is_training)
    tagged = Ranked(([token for line in r for token in line] for r in reviews), is_training)
    adjective = ("/JJ", "/JJR", "/JJS")
    adjectives = Ranked(
        (
            [t.rpartition("/")[0] for line in r for t in line if t.endswith(adjective)]
            for r in reviews
        ),
        is_training,
    )
    frequent = set(words.terms[: words.frequent])
    return {
        "unigrams": words.presence[:, : words.frequent],
        "bigrams": pairs.presence[:, : words.frequent],
        "unigrams_pos": tagged.presence[
            :, [t.rpartition("/")[0] in frequent for t in tagged.terms]
        ],
        "adjectives": adjectives.presence[:, : adjectives.frequent],
        "top_unigrams": words.presence[:, : adjectives.frequent],
    }


def solve(solver: str, training, labels, others) -> np.ndarray:
    if solver == "liblinear":
        c = np.mean(np.sqrt(training.getnnz(axis=1))) ** -2  # SVMlight's default
        return LinearSVC(C=c, loss="hinge", random_state=0).fit(training, labels).predict(others)
    from sklearn.datasets import dump_svmlight_file

    with tempfile.TemporaryDirectory() as folder:
        for name, rows, y in (("a", training, labels), ("b", others, np.zeros(others.shape[0]))):
            dump_svmlight_file(rows.sorted_indices(), y, f"{folder}/{name}", zero_based=False)
        for command in (
            [f"{solver}/svm_learn", "a", "m"],
            [f"{solver}/svm_classify", "b", "m", "s"],
        ):
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return np.where(np.loadtxt(f"{folder}/s") > 0, 1, -1)


def five_sets(corpus: str, tagger_file: str, solver: str) -> None:
    paths, texts, labels = read(corpus)
    is_training = np.array([path.name < "cv800" for path in paths])
    for name, matrix in five_matrices(tagged_sentences(texts, tagger_file), is_training).items():
        said = solve(solver, matrix[is_training], labels[is_training], matrix[~is_training])
        print(name, matrix.shape[1], np.mean(said == labels[~is_training]))


def fit_unigrams(corpus: str, model: str) -> None:
    _, texts, labels = read(corpus)
    counter = CountVectorizer(token_pattern=TOKEN)
    totals = np.ravel(counter.fit_transform(texts).sum(axis=0))
    vocabulary = counter.get_feature_names_out()[totals >= 4]
    presence = CountVectorizer(token_pattern=TOKEN, vocabulary=list(vocabulary), binary=True)
    Path(model).write_bytes(
        pickle.dumps(make_pipeline(presence, LinearSVC(C=0.01)).fit(texts, labels))
    )


def predict(model: str, folder: str) -> None:
    paths = sorted(Path(folder).rglob("*.txt"))
    scores = pickle.loads(Path(model).read_bytes()).decision_function(
        [path.read_text("utf-8") for path in paths]
    )
    print("\n".join(f"{p.name},{'pos' if s > 0 else 'neg'},{s}" for p, s in zip(paths, scores)))


if __name__ == "__main__":
    {"five-sets": five_sets, "fit-unigrams": fit_unigrams, "predict": predict}[sys.argv[1]](
        *sys.argv[2:]
    )
