"""Converts results and saved models of older formats as they are opened.

Each function works on plain JSON values and imports nothing from the package, so that later
changes to the package cannot change what an old file means.
"""

from typing import Any

Json = dict[str, Any]

FORMAT = 3

_LEARNERS = {
    **dict.fromkeys(["baseline", "lexicon"], "lexicon"),
    **dict.fromkeys(["nb", "me", "perceptron"], "standard"),
    **dict.fromkeys(["mlp", "cnn", "lstm", "nbow", "kim_cnn"], "neural"),
    "knn": "knn",
    "logistic": "logistic",
}
_POLARITY = {"names": ["neg", "pos"], "has_sentiment": True}
_MOVED = {
    "<harness>/features/baseline_words.tsv": "<harness>/features/resources/baseline_words.tsv"
}


def upgrade_run(run: Json, folder: str) -> Json:
    """Convert a run.json to the current format. Format 1 is format 2 with fewer keys."""
    if run["format"] == FORMAT:
        return run
    corpus = run["corpus"]
    design = {name: corpus[name] for name in ("folds", "repeats", "seeds") if name in corpus}
    if folder == "results/cv" and corpus:
        design.setdefault("folds", len(corpus["splits"]))
    return {
        "options": run["source"],
        "design": design,
        "corpus": _corpus(corpus, folder) if corpus else None,
        "stamps": run.get("stamps", {}),
        "classifiers": {name: _record(old) for name, old in run["classifiers"].items()},
        "untrained": {name: _record(old) for name, old in run.get("untrained", {}).items()},
    }


def upgrade_details(details: Json, format: int) -> Json:
    """Convert the details.json that goes with a run.json of this format."""
    if format == FORMAT:
        return details
    return {name: _details(old) for name, old in details.items()}


def hidden_test_history(main_run: Json) -> Json:
    """The record of when the test was shown, which format 2 kept in results/run.json."""
    shown = main_run.get("test_shown")
    if not shown:
        return {}
    showing = {"definitions": shown["designs"], "trained": list(shown["designs"])}
    return {"current": shown["digest"], "showings": {shown["digest"]: showing}}


def upgrade_model_header(header: Json) -> Json:
    """Fill in the fields that the headers of older saved models lack."""
    sets = header.get("sets", [])
    if name := header.get("features"):  # the one feature set of nb or me
        sets = [{"name": name, "settings": header["settings"]}]
    classes = header.get("classes", _POLARITY)
    rules = dict.fromkeys(["folds_spellings", "marks_spaces", "splits_syllables"], False)
    rules["splits_scripts"] = header["format"] > 1
    absent: Json = {"table": None, "tokeniser": rules, "learned_from": []}
    return absent | header | {"sets": sets, "classes": classes}


def _corpus(old: Json, folder: str) -> Json:
    format, splits = _format(old.get("reading", {})), old["splits"]
    if folder.startswith("results/evaluate/"):  # it listed the models' own splits too
        splits = {"test": splits["test"]}
    digests = {name: split["digest"] for name, split in splits.items()}
    if folder == "results/replicate":
        digests["cutoffs"] = old["digest"]
    parts = {}
    for name, split in splits.items():
        sizes = [split.get("classes", split)[label] for label in format["classes"]["names"]]
        parts[name] = {
            "class_sizes": sizes,
            "unlabelled": split["unlabelled"],
            "overlap": split["shared"],
        }
    return {
        "digest": old["digest"],
        "digests": digests,
        "parts": parts,
        "notes": old["notes"],
        "format": format,
        "is_test_pending": old.get("has_test_changed", False),
    }


def _format(reading: Json) -> Json:
    classes = reading.get("own_classes", _POLARITY)
    count = len(classes["names"])
    codes = [-1, 1] if count == 2 else range(1, count + 1)
    indices = {code: index for index, code in enumerate(codes)} | {0: -1}
    label_map = {label: indices.get(code) for label, code in reading.get("classes", {}).items()}
    format = {"classes": classes, "label_map": label_map}
    if table := reading.get("table"):
        format["table"] = table | {"texts": [table.get("text", 0)]}
    return format | {"form": reading.get("form")}


def _record(old: Json) -> Json:
    record = old | {"learner": _LEARNERS.get(old["kind"], "svm")}
    if old["is_stale"] and not old.get("stale_because"):
        record["stale_because"] = "what it was trained on has changed"
    record["inputs"] = {_MOVED.get(path, path): x for path, x in old.get("inputs", {}).items()}
    return record


def _details(old: Json) -> Json:
    decision = old.get("decision", {})
    details = old | {"is_stacked": "stack" in decision, "offsets": decision.get("offsets", [])}
    if "listed" in old:
        misled = [review | {"label": int(review["side"] > 0)} for review in old.get("misled", [])]
        details["word_list"] = {"words": old["listed"], "misled": misled}
    return details
