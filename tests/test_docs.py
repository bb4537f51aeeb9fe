import doctest
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import harness
from harness.classifiers.config.catalogue import CLASSIFIERS
from harness.classifiers.config.spec import parse_spec
from tests.support import PROJECT, toy_reviews, write_table

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)


def test_the_python_examples():
    examples, names = blocks("docs/python.md", "python"), {}
    assert len(examples) == 5
    for example in examples:
        exec(example, names)


def test_the_examples_of_commands(cli):
    write_table(Path("reviews.csv"), toy_reviews())
    write_table(Path("final.csv"), toy_reviews(5, seed=1))
    Path("sample_submission.csv").write_text("id,label\n1,pos\n")
    lines = [line for block in blocks("docs/commands.md", "sh") for line in block.splitlines()]
    assert len(lines) == 7
    for line in lines:
        piped, _, command = line.rpartition("| ")
        assert cli(*shlex.split(command)[1:], stdin=piped.encode()).out


def test_the_examples_of_deploying(cli, capsys):
    write_table(Path("reviews.csv"), toy_reviews(100))
    write_table(Path("checked.csv"), toy_reviews(100, seed=1, noise=0.3))
    write_table(Path("new.csv"), toy_reviews(5, seed=2))
    for line in blocks("docs/deploying.md", "sh"):
        cli(*shlex.split(line)[1:])
    labelled = pd.read_parquet("labelled.parquet")
    assert list(labelled) == ["id", "predicted", "score", "p_neg", "p_pos", "text", "label"]
    names = {"__name__": "service"}
    for example in blocks("docs/deploying.md", "python"):
        exec(example, names)
    is_answered = names["confidence"] >= names["threshold"]
    assert 0 < is_answered.mean() < 1
    assert names["is_right"][is_answered].mean() >= 0.95 > names["is_right"].mean()
    assert names["app"].test_client().post("/label", json={"text": 1}).status_code == 400


def test_the_examples_of_studies(cli):
    write_table(Path("reviews.csv"), toy_reviews())
    write_table(Path("books.csv"), toy_reviews(5, seed=1))
    harness.TextClassifier("nb").fit(*list(zip(*toy_reviews(seed=2)))[1:]).save("last-month.npz")
    write_table(Path("llm.csv"), [(name, "pos") for name, *_ in toy_reviews()], ("id", "predicted"))
    lines = "".join(blocks("docs/studies.md", "sh") + blocks("docs/reports.md", "sh")).splitlines()
    assert all("%)" in cli(*shlex.split(line)[1:]).out for line in lines)


def test_the_exercise(cli):
    steps = re.findall(r"```(\w+)\n(.*?)```", (PROJECT / "docs/exercise.md").read_text(), re.DOTALL)
    printed = {}
    for language, block in steps:
        if language == "sh":
            printed |= {line: cli(*shlex.split(line)[1:]).out for line in block.splitlines()}
        else:
            title, _, content = block.partition("\n")
            with Path(title.strip("# ").partition(",")[0]).open("a") as file:
                file.write(content)
    outputs = list(printed.values())
    assert re.search(r"svm +100.0", outputs[1])
    shown = list(printed).index("harness train --show-test")
    assert not [out for out in outputs[2:shown] if re.search(r"\btest\b", out)]
    assert re.search(r"unigrams +82.5 \S+ +89.5", outputs[shown])
    assert "[after_but: " in printed["harness inspect contrast --doc cv000_29590"]
    with zipfile.ZipFile("results/bundle.zip") as bundle:
        assert {"mine.py", "experiments.toml", "train.dat"} < set(bundle.namelist())
        report = bundle.read("results/report.md").decode()
    assert "No classifier was added or changed after the test was shown." in report
    assert "adjectives, top_unigrams, optimized. Here are the 50" in report
    assert "mine.py:ending" in report
    assert "language model chose these" not in report
    assert "### contrast" not in report


def test_every_classifier_that_the_docs_spell_out_is_valid():
    spelled = re.compile(rf"\b(?:{'|'.join(CLASSIFIERS)}):\w+=[^\s`\"]+")
    names = {name for page in PAGES for name in spelled.findall(page.read_text())}
    assert len(names) > 5
    assert all(parse_spec(name).candidates for name in names)


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]
                assert anchor in anchors, (page.name, target, anchor)


def test_the_readme_shows_what_a_run_prints(cli, polarity):
    shutil.copytree(polarity[0] / "results", "results")
    [shown], printed = blocks("README.md", "text"), cli("report").out.splitlines()
    assert set(shown.splitlines()) <= set(printed)


@pytest.mark.parametrize("name", [name for name in harness.__all__ if name != "__version__"])
def test_the_example_of_each_public_name(name):
    reviews = pd.DataFrame(toy_reviews(50), columns=["id", "text", "label"])
    names = {"harness": harness, "reviews": reviews}
    [example, *_] = doctest.DocTestFinder().find(getattr(harness, name), globs=names)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_the_examples_of_splits(cli):
    rows = [(*row, n // 4, f"2021-03-{n // 4 + 1:02}") for n, row in enumerate(toy_reviews())]
    write_table(Path("reviews.csv"), rows, ("id", "text", "label", "product_id", "date"))
    lines = [block.strip() for block in blocks("docs/splits.md", "sh")]
    assert len(lines) == 2
    assert all("(%)" in cli(*shlex.split(line)[1:]).out for line in lines)
