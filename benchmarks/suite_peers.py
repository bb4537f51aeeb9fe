"""Prints a peer's test accuracy, with its settings chosen on dev.csv: suite_peers.py PEER FOLDER"""

import re
import sys
import tempfile
from pathlib import Path

import pandas as pd

TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|\S")  # a Chinese character is a word


def linear_svms(train: pd.DataFrame, others: list[pd.DataFrame]):
    """For each C, the answers of LIBLINEAR on TF-IDF of word 1-2-grams and character 1-5-grams."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union
    from sklearn.svm import LinearSVC

    vectoriser = make_union(
        TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), min_df=2, sublinear_tf=True),
    )
    vectors = vectoriser.fit_transform(train.text)
    held_out = [vectoriser.transform(part.text) for part in others]
    for c in (0.1, 0.3, 1):
        svm = LinearSVC(C=c, random_state=0).fit(vectors, train.label)
        yield [svm.predict(matrix) for matrix in held_out]


def fasttext_models(train: pd.DataFrame, others: list[pd.DataFrame]):
    """For each number of epochs, the answers of fastText on word bigrams."""
    import fasttext

    training, *held_out = (
        part.text.str.lower().map(TOKEN.findall).str.join(" ") for part in (train, *others)
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "train.txt")
        file.write_text("".join("__label__" + train.label + " " + training + "\n"))
        for epochs in (5, 10, 25):
            model = fasttext.train_supervised(
                str(file), epoch=epochs, lr=0.5, dim=10, wordNgrams=2, thread=2, verbose=0
            )
            answers = (model.predict(texts.tolist())[0] for texts in held_out)
            yield [[best.removeprefix("__label__") for [best] in part] for part in answers]


def main(peer: str, folder: str) -> None:
    train, dev, test = (
        pd.read_csv(Path(folder, f"{split}.csv"), dtype=str, keep_default_na=False)
        for split in ("train", "dev", "test")
    )
    peers = {"scikit-learn": linear_svms, "fastText": fasttext_models}
    candidates = peers[peer](train, [dev, test])
    _, answers = max(candidates, key=lambda both: (dev.label == both[0]).sum())
    print(100 * (test.label == answers).mean())


main(*sys.argv[1:])
