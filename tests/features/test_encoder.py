import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import harness
from harness.classifiers.config.spec import parse_spec
from harness.defaults import ENGLISH_MODEL, MULTILINGUAL_MODEL
from harness.downloads.fetch import fetch
from harness.downloads.pins import OPINION_LEXICON, POLARITY, SUBJECTIVITY
from harness.features.encoder import acceleration, model_outputs, pretrained
from harness.storage.cache import cache_folder
from tests.support import labelled, rated_reviews, read_csv, real_data, toy_reviews, write_table

ASKED, EMBEDDING = "google/flan-t5-small", "sentence-transformers/all-MiniLM-L6-v2"

SMALL_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture
def reads(tmp_path, monkeypatch, binaries):
    """Gives the test an empty encoder cache, and counts the texts that a model reads."""
    try:
        pretrained.commit(ASKED, None)
    except harness.HarnessError:
        pytest.skip("Hugging Face cannot be reached")
    fetch(SUBJECTIVITY), fetch(OPINION_LEXICON)
    shutil.copytree(cache_folder() / "downloads", tmp_path / "cache" / "downloads")
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SVMLIGHT_BIN", str(binaries))
    seen, read = [], pretrained.Reader.read
    monkeypatch.setattr(pretrained.Reader, "read", lambda *a: seen.extend(a[1]) or read(*a))
    write_table(Path("toy.csv"), toy_reviews(15, noise=0))
    return seen


def test_folds_cost_one_pass_and_the_verdict_is_a_named_feature(reads, cli):
    name = f"encoder:model={ASKED},output=verdict"
    cli("cv", name, "--folds", 3, "--corpus", "toy.csv")
    cli("train", name)
    assert len(reads) == 30
    assert "1:" in cli("inspect", name).out
    [file] = Path("results/models").glob("*.npz")
    model = harness.load_model(file)
    texts = ["I adored every minute.", "What a waste of an evening."]
    pushes = [dict(reasons)["model: verdict"] for reasons in model.explain(texts)]
    assert pushes[0] > 0 > pushes[1]
    assert all(r["label"] == r["predicted"] for r in read_csv(Path("results/cv/predictions.csv")))


def test_an_interrupted_pass_resumes(reads, monkeypatch, cli):
    command = ("features", f"encoder:model={ASKED}", "--corpus", "toy.csv")
    counted = pretrained.Reader.read
    monkeypatch.setattr(model_outputs, "_PIECES_IN_A_BATCH", 1)

    def read_ten(*arguments):
        if len(reads) >= 10:
            raise KeyboardInterrupt
        return counted(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(pretrained.Reader, "read", read_ten)
        cli(*command, status=130)
    assert 10 <= len(reads) < 24
    cli(*command)
    assert len(reads) == 30


def test_a_model_in_a_folder_gives_embeddings_and_must_not_change(reads, cli):
    reader = pretrained.load(EMBEDDING, pretrained.commit(EMBEDDING, None), False)
    reader._model.save_pretrained("local")
    reader._tokenizer.save_pretrained("local")
    cli("train", "encoder:model=local", "--corpus", "toy.csv")
    assert "model: dimension 384" in Path("features/encoder+model=local/vocabulary.txt").read_text()
    assert len(cli("predict", "-", stdin=b"word " * 3000).out.splitlines()) == 2
    Path("local/config.json").write_text("{}")
    assert "has changed" in cli("predict", "-", stdin=b"new", status=1).err


def test_a_folder_without_a_model(cli, toy):
    Path("empty").mkdir()
    assert (
        "could not be loaded" in cli("train", "encoder:model=empty", "--corpus", toy, status=1).err
    )


def test_the_patched_t5_answers_as_the_unpatched_one(reads, monkeypatch):
    monkeypatch.setattr(acceleration, "fastest_dtype", lambda: torch.float32)
    revision = pretrained.commit(ASKED, None)
    patched = pretrained.Reader(ASKED, revision)
    monkeypatch.setattr(acceleration, "speed_up_t5", lambda model: None)
    plain = pretrained.Reader(ASKED, revision)
    attention = [reader._model.encoder.config._attn_implementation for reader in (patched, plain)]
    assert torch.cuda.is_available() or attention[0] != attention[1]
    for text in list(fetch(POLARITY).values())[::500]:
        sentences = text.decode().splitlines()
        batch = [plain.word_pieces(sentences, np.zeros(len(sentences)), 600, "verdict")]
        assert patched.read(batch, "verdict") == pytest.approx(
            plain.read(batch, "verdict"), abs=1e-3
        )
    batch = [
        plain.word_pieces([f"a {word} film"], np.zeros(1), 600, "state") for word in ("good", "bad")
    ]
    alone = np.vstack([plain.read([pieces], "state") for pieces in batch])
    assert patched.read(batch, "state") == pytest.approx(alone, abs=1e-4)


def test_a_corpus_that_the_model_was_tuned_on_is_named_beside_the_score(reads, cli):
    tweets = real_data("twitter-sentiment.csv").read_bytes().splitlines(keepends=True)
    Path("renamed.tsv").write_bytes(b"".join(tweets[::100]))
    done = cli("run-all", f"encoder:model={ASKED}", "nb", "--corpus", "renamed.tsv")
    for text in (done.out, Path("results/report.md").read_text()):
        assert re.search(r"encoder.* ‡ \d", text) and not re.search(r"nb .*‡", text)
        assert "‡ This figure is optimistic: its model was tuned on Sentiment140" in text
    assert "‡" not in cli("train", f"encoder:model={ASKED}", "--corpus", "toy.csv", "--replace").out


def test_three_classes(reads):
    _, texts, labels = zip(*rated_reviews(10, ["negative", "neutral", "positive"]))
    classifier = harness.TextClassifier(f"encoder:model={ASKED},multiclass=rest").fit(texts, labels)
    assert list(
        classifier.predict(
            ["Superb, great and charming.", "Awful, dull and lame. I give it grade0."]
        )
    ) == [
        "positive",
        "negative",
    ]


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("It is the best film.", ENGLISH_MODEL),
        ("Çok güzel bir ürün.", MULTILINGUAL_MODEL),
        ("房间很干净，服务也很好。", MULTILINGUAL_MODEL),
    ],
)
def test_the_language_picks_a_pinned_model(text, model):
    reviews = labelled([("1", text, "pos"), ("2", text, "neg")])
    for candidate in parse_spec("encoder").suited_to(reviews).candidates:
        assert candidate.classifier.features.model == model
        assert not candidate.classifier.why_unsuited(reviews)
    assert re.fullmatch("[0-9a-f]{40}", model_outputs.model_version(model, None))


def test_another_language_with_few_labels(reads, cli):
    folder, name = real_data("languages.tar.gz") / "languages/few/korean_films", "encoder"
    name += f":model={SMALL_MULTILINGUAL}"
    done = cli("train", name, "optimized", "--corpus", folder)
    assert f"with the pretrained model {SMALL_MULTILINGUAL}" in done.err
    rows = read_csv(Path("results/predictions.csv"))
    right = [row["classifier"] for row in rows if row["label"] == row["predicted"]]
    assert right.count(name) > right.count("optimized")
    trials = read_csv(Path("results/trials.csv"))
    assert len({row["settings"] for row in trials if row["classifier"] == name}) > 1
    [file] = Path("results/models").glob("encoder*.npz")
    assert harness.load_model(file).predict(["정말 재미있어요", "최악의 영화"]) == ["pos", "neg"]


def test_half_of_a_t5_gives_embeddings_and_never_a_random_decoder(reads, cli):
    transformers.T5EncoderModel.from_pretrained(ASKED).save_pretrained("half")
    transformers.AutoTokenizer.from_pretrained(ASKED).save_pretrained("half")
    config = json.loads(Path("half/config.json").read_text()) | {"is_encoder_decoder": True}
    Path("half/config.json").write_text(json.dumps(config))
    name, texts = "encoder:model=half", ["Superb.", "So dull."]
    cli("train", name, "--corpus", "toy.csv")
    [file] = Path("results/models").glob("*.npz")
    first = harness.load_model(file).score(texts)
    pretrained.load.cache_clear()
    shutil.rmtree(cache_folder() / "encoder")
    assert harness.load_model(file).score(texts) == pytest.approx(first)
    Path("half/config.json").write_text(json.dumps(config | {"architectures": ["T5Model"]}))
    assert "lack the weights decoder." in cli("train", name, status=1).err
