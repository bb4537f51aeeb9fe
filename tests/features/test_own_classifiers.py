"""experiments.toml and feature functions, through every command."""

import shutil
import zipfile
from pathlib import Path

import pytest

import harness
from tests.support import read_csv, toy_reviews, write_files, write_table

COUNTED = """
open("loaded", "a").write(".")

def judgements(review):
    open("calls", "a").write(".")
    assert not hasattr(review, "label") and not hasattr(review, "id")
    return [word for word, tag in zip(review.words, review.tags) if tag == "JJ"]

def length(review):
    print("chatter")
    return {"sentences": len(review.sentences) / 8, "zero": 0, "capitals": review.text[0].isupper()}
"""
TABLE = """
[mine]
features = ["unigrams:max_features=3", "mine.py:judgements:min_count=2", "mine.py:length"]
c = [0.1, 1]
"""


@pytest.fixture
def own(cli, toy):
    write_files(Path(), {"mine.py": COUNTED, "experiments.toml": TABLE})
    cli("run-all", "mine", "unigrams", "--corpus", toy)


def test_its_features_are_like_any_others(own, cli):
    terms = [
        line.split("\t")[2]
        for line in Path("features/mine/vocabulary.txt").read_text().splitlines()
    ]
    assert len([term for term in terms if ": " not in term]) == 3
    assert {"judgements: dull", "length: sentences", "length: capitals"} < set(terms)
    assert "length: zero" not in terms
    assert ":0.625[length: sentences]" in cli("inspect", "mine").out
    _, row = cli(
        "predict", "-", "--model", "mine", "--explain", stdin=b"It is dull."
    ).out.splitlines()
    assert row.startswith("1,neg,")
    assert "judgements: dull (-" in row
    saved = [
        row for row in read_csv(Path("results/predictions.csv")) if row["classifier"] == "mine"
    ]
    texts = {name: text for name, text, _ in toy_reviews(100)}
    scores = harness.load_model("results/models/mine.npz").score(texts[r["id"]] for r in saved)
    assert scores == pytest.approx([float(row["score"]) for row in saved], abs=1e-5)


def test_a_function_runs_once_for_each_review(own, cli):
    assert len(Path("calls").read_text()) == 200
    cli("cv", "mine", "mine:c=5", "--folds", 3)
    assert len(Path("calls").read_text()) == 400


def test_a_teacher_runs_no_code(own, cli):
    Path("loaded").unlink()
    for command in (["report"], ["inspect", "mine"], ["bundle"], ["stats"], ["remove", "unigrams"]):
        cli(*command)
    harness.load_model("results/models/mine.npz")
    with zipfile.ZipFile(cli("bundle").out.strip()) as bundle:
        assert [bundle.read(name).decode() for name in ("mine.py", "experiments.toml")] == [
            COUNTED,
            TABLE,
        ]
    assert not Path("loaded").exists()
    assert b"print(" not in Path("results/models/mine.npz").read_bytes()


def test_a_saved_model_needs_the_very_file(own, cli):
    Path("elsewhere").mkdir()
    command = ("predict", "-", "--model", "results/models/mine.npz", "--workspace", "elsewhere")
    assert "mine.py (digest " in (message := cli(*command, stdin=b"dull", status=1).err)
    assert "missing" in message
    write_files(Path("elsewhere"), {"mine.py": "open('ran', 'w')" + COUNTED})
    assert "has changed" in cli(*command, stdin=b"dull", status=1).err
    assert not Path("ran").exists()
    shutil.copy("mine.py", "elsewhere")
    cli(*command, stdin=b"dull")


@pytest.mark.parametrize(
    ("edit", "is_stale"),
    [
        ({"mine.py": COUNTED + "# more"}, True),
        ({"experiments.toml": TABLE.replace("0.1", "0.2")}, True),
        ({"experiments.toml": "[other]\nfeatures = ['bigrams']"}, True),
        ({"experiments.toml": f"# mine\n{TABLE}[other]\nfeatures = ['bigrams']"}, False),
    ],
)
def test_an_edit_makes_its_results_stale_and_no_others(own, cli, edit, is_stale):
    write_files(Path(), edit)
    done = cli("report")
    assert ("mine" not in done.out) == ("Stale" in done.err) == is_stale
    assert "unigrams" in done.out


def test_so_does_a_table_that_takes_a_built_in_name(own, cli):
    Path("experiments.toml").write_text(TABLE + "[unigrams]\nmin_count = 2")
    assert "unigrams (its definition in experiments.toml has changed)" in cli("report").err


def test_feature_files_and_imported_helpers_are_followed_too(cli, toy):
    files = {"mine.py": "from helper import KEPT\nf = lambda r: KEPT & set(r.words)"}
    write_files(Path(), files | {"experiments.toml": "[x]\nfeatures = ['mine.py:f']"})
    for word in ("dull", "lame"):
        Path("helper.py").write_text(f"KEPT = {{'{word}', 'is'}}")
        if word == "lame":
            assert "Stale" in cli("inspect", "x").err
        cli("features", "x", "--corpus", toy)
        assert f"f: {word}" in Path("features/x/vocabulary.txt").read_text()
        assert "Stale" not in cli("inspect", "x").err


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return [review.words[999]]", "mine.py, line 2 raised IndexError on review r0-0"),
        ("raise SystemExit", "line 2 raised SystemExit"),
        ("return {'x': float('nan')}", "returned nan for 'x', not a finite number"),
        ("return {'x': '1'}", "returned '1' for 'x'"),
        ("return 'word'", "returned 'word', not a list"),
        ("return [('a', 'b', 'c')]", "as a name. Make each name one string"),
    ],
)
def test_a_function_that_goes_wrong(cli, toy, body, message):
    files = {
        "mine.py": f"def f(review):\n    {body}",
        "experiments.toml": "x.features = ['mine.py:f']",
    }
    write_files(Path(), files)
    done = cli("train", "x", "unigrams", "--corpus", toy, "--split", "100/0/0", status=1)
    assert message in done.err
    assert "r0-0" in done.err
    assert "unigrams" in done.out


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[x]\nfeatures = ['unigram']", "[x], features: There is no feature set 'unigram'"),
        ("[x]\nfeatures = ['unigrams:min_cont=2']", "[x], features: unigrams has no setting"),
        ("[x]\nfeatures = ['mine.py:g']", "[x], features: mine.py has no function 'g'. It has: f"),
        ("[x]\nfeatures = ['yours.py:f']", "[x], features: There is no file yours.py"),
        ("[x]\nfeatures = ['../mine.py:f']", "within the workspace"),
        ("[x]\nfeatures = [1]", "[x], features: give a list"),
        ("[x]\nc = 1", "[x], features: svm needs features"),
        ("[x]\nfeatures = ['unigrams']\ncost = 1", "[x], cost: svm has no setting 'cost'"),
        ("[x]\nfeatures = ['unigrams']\nc = [1, 'a']", "[x], c: c must be a number"),
        ("[x]\nfeatures = ['unigrams']\nc = 0", "[x], c: SVMlight's c must be"),
        ("[x]\nfeatures = ['unigrams']\nc = []", "[x], c: give"),
        ("[x]\nfeatures = ['unigrams']\ngamma = 1", "[x], gamma: gamma has no effect"),
        ("[x]\nlearner = 'bayes'", "[x], learner: 'bayes' is not one of"),
        ("[x]\nlearner = 'lexicon'\nfeatures = ['unigrams']", "[x], features: the learner"),
        ("[x]\nlearner = 'lexicon'\nwords = 'gone.tsv'", "[x], words: There is no file"),
        ("[x\n", "not valid TOML"),
        ("c = 1", "stands in no table"),
        ("['a/b']\nfeatures = ['unigrams']", "a name has only"),
    ],
)
def test_a_mistake_is_named_with_its_table_and_key(cli, toy, table, message):
    write_files(Path(), {"experiments.toml": table, "mine.py": "def f(review): pass"})
    assert message in cli("train", "--corpus", toy, status=2).err


def test_one_set_in_a_table_is_that_set_and_joined_ones_keep_their_cut_offs(cli, toy):
    Path("experiments.toml").write_text(
        "same.features = ['unigrams']\n"
        "[both]\nfeatures = ['unigrams:min_count=400', 'adjectives']\nmin_count = 60\n"
    )
    names = ["same", "both", "unigrams", "unigrams:min_count=400", "adjectives:min_count=60"]
    names += ["adjectives", "unigrams+adjectives", "unigrams+adjectives:max_features=5"]
    sizes = harness.run_all(names, corpus=toy)["feature_counts"].features.tolist()
    assert (
        Path("features/same/train.dat").read_text()
        == Path("features/unigrams/train.dat").read_text()
    )
    assert sizes[1] == sizes[3] + sizes[4] < sizes[6] == sizes[2] + sizes[5]
    assert sizes[7] == 5


def test_held_out_reviews_have_no_say_in_the_new_sets(toy):
    write_files(Path(), {"mine.py": "f = lambda review: {w: len(w) for w in review.words}"})
    Path("experiments.toml").write_text("[x]\nfeatures = ['characters', 'mine.py:f']\ntfidf = true")
    models = []
    for suffix in ("", " zebra zebra dull"):
        rows = [(name, text + suffix, y) for name, text, y in toy_reviews(9, seed=1)]
        shutil.rmtree(".harness", ignore_errors=True)
        harness.run_all("x", corpus=toy, test=write_table(Path("t.csv"), rows))
        models.append(Path("results/models/x.npz").read_bytes())
    assert models[0] == models[1]


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("review.words[-3:]", 1, "returned None for every review. Did you forget `return`?"),
        ("return zip(review.words, review.words[1:])", 1, "the tuple ('the', "),
        ("return {'length': len(review.text), 'one': 1}", 0, "'f: length' is about 2"),
    ],
)
def test_a_beginners_mistakes_are_named(cli, toy, body, status, message):
    Path("mine.py").write_text(f"def f(review):\n    {body}\n")
    Path("experiments.toml").write_text('[mine]\nfeatures = ["unigrams", "mine.py:f"]\n')
    said = cli("cv", "mine", "--folds", 2, "--corpus", toy, status=status).err
    assert said.count(message) == 1
    said = cli("train", "unigrams+mine.py:f", status=2).err
    assert 'features = ["unigrams", "mine.py:f"]' in said
