"""Prints SetFit's accuracy on a folder's test.csv, after training on its train.csv."""

import sys
import tempfile
from pathlib import Path

import pandas as pd
import setfit
from datasets import Dataset

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

train, test = (
    pd.read_csv(Path(sys.argv[1], name), dtype=str, na_filter=False)
    for name in ("train.csv", "test.csv")
)
model = setfit.SetFitModel.from_pretrained(MODEL)
with tempfile.TemporaryDirectory() as scratch:
    arguments = setfit.TrainingArguments(
        output_dir=scratch, num_iterations=10, max_length=64, save_strategy="no", report_to="none"
    )
    setfit.Trainer(model, arguments, Dataset.from_pandas(train)).train()
print(100 * (test.label == list(model.predict(test.text.tolist()))).mean())
