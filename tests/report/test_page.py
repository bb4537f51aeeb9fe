import csv
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

import harness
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
        assert not page.select("script, a, i, td b, td strong, td em")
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


@pytest.mark.parametrize("names", [["baseline"], ["bigrams"], ["unigrams", "bigrams"]])
def test_the_comparison_has_five_sentences_whatever_was_run(toy, names):
    harness.run_all(names, corpus=toy)
    report = Path("results/report.md").read_text()
    comparison = report.partition("## Comparison with Pang et al.\n\n")[2].partition("\n")[0]
    assert comparison.count(". ") >= 5
    assert ("Here unigrams score" in comparison) == ("unigrams" in names)
    assert "not five" in report or "No validation review was missed" in report


@pytest.mark.parametrize("width", [375, 1280])
def test_in_a_browser(polarity, width):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        address = (polarity[0] / "results/report.html").as_uri()
        page.goto(address)
        assert page.locator("details").count() == 50
        coloured = page.locator("details mark").first
        assert not coloured.is_visible()
        page.locator("summary").first.click()
        assert coloured.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert [url for url in requests if not url.startswith("data:")] == [address]
