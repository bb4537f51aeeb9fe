"""Trains on one CSV file and scores another, as users of other tools would.

unigrams|bigrams|fasttext TRAIN TEST
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd


def with_scikit_learn(train: pd.DataFrame, texts: pd.Series, has_bigrams: bool) -> list[str]:
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.svm import LinearSVC

    if has_bigrams:
        vectoriser, c = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), 0.5
    else:
        vectoriser, c = CountVectorizer(min_df=4, binary=True), 0.02
    svm = LinearSVC(C=c).fit(vectoriser.fit_transform(train.text), train.label)
    return svm.predict(vectoriser.transform(texts))


def with_fasttext(train: pd.DataFrame, texts: pd.Series) -> list[str]:
    import fasttext

    def tokenised(column: pd.Series) -> list[str]:
        column = column.str.lower().str.replace("\n", " ")
        return column.str.replace('([.,;:?!()"])', r" \1 ", regex=True).tolist()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        lines = map("__label__{} {}\n".format, train.label, tokenised(train.text))
        path.write_text("".join(lines), "utf-8")
        model = fasttext.train_supervised(
            str(path), epoch=10, lr=0.5, dim=10, wordNgrams=2, thread=2, verbose=0
        )
    return [best.removeprefix("__label__") for [best] in model.predict(tokenised(texts))[0]]


if __name__ == "__main__":
    peer = sys.argv[1]
    train, test = (pd.read_csv(path, dtype=str, na_filter=False) for path in sys.argv[2:])
    if peer == "fasttext":
        said = with_fasttext(train, test.text)
    else:
        said = with_scikit_learn(train, test.text, has_bigrams=peer == "bigrams")
    print((test.label == said).mean())
