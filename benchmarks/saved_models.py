"""Uses a saved model from Python, beside a scikit-learn pipeline.

fit TRAIN PICKLE | label MODEL TEXTS | one-text TEXTS MODEL...
A model is the harness's `.npz` file, or the pickle that `fit` wrote.
"""

import csv
import pickle
import statistics
import sys
import time
from itertools import islice
from pathlib import Path


def read_column(path: str, name: str, most: int | None = None) -> list[str]:
    with open(path, newline="", encoding="utf-8") as file:
        return [row[name] for row in islice(csv.DictReader(file), most)]


def fit(training: str, path: str) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    vectoriser = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), min_df=2, sublinear_tf=True),
    )
    pipeline = make_pipeline(vectoriser, LinearSVC(C=0.3))
    pipeline.fit(read_column(training, "text"), read_column(training, "label"))
    Path(path).write_bytes(pickle.dumps(pipeline))


def load(path: str):
    if path.endswith(".npz"):
        import harness

        return harness.load_model(path)
    return pickle.loads(Path(path).read_bytes())


def label(path: str, texts: str) -> None:
    load(path).predict(read_column(texts, "text"))


def one_text(texts: str, *paths: str) -> None:
    """Prints each model's median milliseconds a call. They take turns, to share any noise."""
    models, seconds = list(map(load, paths)), [[] for _ in paths]
    for text in read_column(texts, "text", 2000):
        for model, own in zip(models, seconds):
            start = time.perf_counter()
            model.predict([text])
            own.append(time.perf_counter() - start)
    print(*(1000 * statistics.median(own) for own in seconds))


if __name__ == "__main__":
    {"fit": fit, "label": label, "one-text": one_text}[sys.argv[1]](*sys.argv[2:])
