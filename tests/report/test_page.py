import csv
import re
from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import harness
from harness.downloads.fetch import fetch
from harness.downloads.pins import POLARITY
from tests.support import toy_reviews, write_table

MARKUP = "<script>x</script> <b>|**a**|`c`_d_[e](http://f.g) $h$ \\input{i} \x1b[31m"


def test_users_text_stays_text(cli):
    rows = [(f"={n}+{MARKUP}", f"{t} =cmd {MARKUP}", y) for n, t, y in toy_reviews(60, noise=0.45)]
    corpus = write_table(Path("<i>.csv"), rows)
    done = cli("run-all", "unigrams", "logistic", "--corpus", corpus, "--split", "50/40/10")
    markdown = (
        MarkdownIt("commonmark").enable("table").render(Path("results/report.md").read_text())
    )
    for html in (Path("results/report.html").read_text(), markdown):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select("script, a:not([href^='#']), i, td b, td strong, td em")
        assert "<script>x</script> <b>|**a**|`c`_d_[e](http://f.g)" in page.get_text()
    for file in [*Path("results").rglob("*.csv"), *Path("splits").glob("*.tsv")]:
        cells = [cell for row in csv.reader(file.read_text().splitlines()) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@"))], file
    assert "\x1b" not in done.out + done.err + cli("inspect", "unigrams").out


def test_latex_is_escaped(cli, toy):
    Path("50%_$&.tsv").write_text("superb\t1\n")
    cli("train", "lexicon:words=50%_$&.tsv", "--corpus", toy)
    for style in ("latex", "latex_raw", "latex_booktabs"):
        assert r"50\%\_\$\&.tsv" in cli("report", "--format", style).out


def test_in_latex_a_marks_note_is_no_comment(cli, toy):
    cli("train", "unigrams:c=0.1/1", "--corpus", toy)
    assert r"{\footnotesize \dag{} Tuned on" in cli("report", "--format", "latex").out


def test_the_default_report_compares_like_with_like(polarity):
    report = (polarity[0] / "results/report.md").read_text()
    comparison = report.partition("## Comparison with Pang et al.\n\n")[2].partition("\n")[0]
    assert comparison.count(". ") >= 5
    assert (
        "With ties broken, their three word lists scored 58% to 69%, and ours scores 78.5%"
        in comparison
    )
    sections = re.findall("^## (.*)", report, re.MULTILINE)
    assert sections[:5] == [
        "Which classes are confused",
        "The classifiers",
        "Feature counts",
        "Accuracy",
        "The baseline and its ties",
    ]
    assert re.findall(r"^- \[(.*)\]\(#", report, re.MULTILINE) == sections


def test_it_shows_only_what_happened(toy):
    harness.run_all("nb:min_count=2", corpus=toy)
    report = Path("results/report.md").read_text()
    assert report.startswith("# Sentiment classification: toy.csv\n")
    assert "naive Bayes on the presence of the words that occur at least 2 times" in report
    assert not re.search("SVMlight|Pang|paper|trials.csv|features/", report)


def test_marks_stand_in_the_text_as_it_was_written():
    rows = toy_reviews(60, noise=0)
    odd = "The PLOT isn’t DULL… Tom &amp; İzmir were Awful,<br />awful, AWFUL and so Lame!"
    test = write_table(Path("test.csv"), [("odd", odd, "pos")])
    corpus = write_table(Path("a.csv"), rows)
    harness.run_all(["unigrams", "nb"], corpus=corpus, test=test, split="100/0/0")
    page = BeautifulSoup(Path("results/report.html").read_text(), "html.parser")
    [review] = page.select("details")
    assert [item.text.split()[0] for item in review.select(".scores .wrong")] == ["unigrams", "nb"]
    reasons = [item.text for item in review.select(".reasons code")]
    marked = {reasons[int(m.find_next("sup").text) - 1]: m.text for m in review.select("mark")}
    assert {"dull": "DULL", "awful": "Awful", "lame": "Lame"}.items() <= marked.items()
    assert len(review.select("mark")) == len(reasons) <= 5
    for number in review.select("sup"):
        number.decompose()
    assert review.select_one(".review").text == odd.replace("&amp;", "&").replace("<br />", "\n")


def test_what_is_said_to_mislead_is_what_the_saved_model_explains(polarity):
    page = BeautifulSoup((polarity[0] / "results/report.html").read_text(), "html.parser")
    files = fetch(POLARITY)
    load = cache(lambda name: harness.load_model(polarity[0] / f"results/models/{name}.npz"))
    accuracy = polarity[1]["accuracy"].set_index("classifier").validation
    for review in page.select("details"):
        name, misled = review.b.text, review.select_one(".scores + p").text.split()[2]
        missed_by = review.summary.span.text.partition(": ")[2].split(", ")
        assert accuracy[misled] == accuracy[missed_by].max() and misled in missed_by
        [pushes] = load(misled).explain([files[name].decode()], most=10_000)
        wrong_way = [term for term, push in pushes if (push > 0) == name.startswith("neg")]
        assert [item.text for item in review.select(".reasons code")] == wrong_way[:5]
        assert review.select("mark")
