"""Every kind of page in Chromium: on a phone, on paper, in the dark, and by keyboard."""

import io
import shutil
import subprocess
import sys

import numpy as np
import pypdf
import pytest
from matplotlib.image import imread
from playwright.sync_api import sync_playwright

import harness
from tests.support import rated_reviews, write_table

KINDS = ["", "cv", "curve", "ablate", "evaluate", "evaluate/other", "stats"]
HIDDEN = """[...document.querySelectorAll('.table')].filter(t => t.scrollWidth > t.clientWidth + 1)
    .map(t => t.ariaLabel)"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    """A workspace with every kind of page, and with wide tables."""
    root = tmp_path_factory.mktemp("studied")
    names = ["unigrams:min_count=2,unit_length=true,negation=true", "knn", "nb", "optimized"]
    options = {"workspace": root, "corpus": write_table(root / "a.csv", rated_reviews(26))}
    harness.run_all(names, **options)
    harness.cross_validate(["nb", "me"], **options)
    harness.curve("nb", **options)
    harness.ablate("unigrams+characters:multiclass=rest", **options)
    harness.evaluate(write_table(root / "other.csv", rated_reviews(5, seed=1)), workspace=root)
    subprocess.run([sys.executable, "-m", "harness", "stats"], cwd=root, check=True)
    return root / "results"


def opened(browser, file, width=1280, **options):
    page = browser.new_page(viewport={"width": width, "height": 800}, **options)
    page.goto(file.as_uri())
    return page


def assert_all_shows(browser, file, width):
    page = opened(browser, file, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(HIDDEN) == []
    assert page.locator("table").count() == page.locator("caption").count() > 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    targets = (
        "[...document.links].map(link => document.getElementById(decodeURI(link.hash.slice(1))))"
    )
    assert page.evaluate(f"{targets}.every(Boolean)")
    return page


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("kind", KINDS)
def test_no_result_is_hidden(browser, studied, kind, width):
    assert ".csv" in assert_all_shows(browser, studied / kind / "report.html", width).title()


@pytest.mark.parametrize("width", [390, 1280])
def test_nor_in_the_default_report(browser, polarity, width):
    assert_all_shows(browser, polarity[0] / "results/report.html", width)


def test_it_loads_nothing(browser, polarity):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (polarity[0] / "results/report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [address]


def test_by_keyboard(browser, polarity):
    page, reached = opened(browser, polarity[0] / "results/report.html", 390), []
    while not reached or not reached[-1].startswith("from-quoted"):
        page.keyboard.press("Tab")
        reached.append(
            page.evaluate("(e => e.id || e.className || e.tagName)(document.activeElement)")
        )
    assert reached.count("SUMMARY") == 50
    tables_above = page.locator(".table:visible").count() - 2  # those of files and commands follow
    assert reached.count("table") == tables_above
    cue = page.evaluate("document.activeElement.textContent")
    page.keyboard.press("Enter")
    sentence = page.locator(".quoted:target")
    assert sentence.is_visible() and cue in sentence.text_content()
    sentence.locator("a").last.press("Enter")
    assert page.evaluate("location.hash") == f"#{reached[-1]}"


def test_on_paper(browser, polarity):
    page = opened(browser, polarity[0] / "results/report.html", 660, color_scheme="dark")
    assert "Open one" in page.inner_text("main") and not page.locator(".on-paper").is_visible()
    page.emulate_media(media="print")
    assert "Open one" not in page.inner_text("main")
    assert page.locator(".on-paper tbody tr:visible").count() == 50
    assert page.evaluate(HIDDEN) == []
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    page.pdf(path="report.pdf")
    assert "Page 2 of" in pypdf.PdfReader("report.pdf").pages[1].extract_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_marks_are_readable_and_plots_follow_the_scheme(browser, polarity, scheme):
    page = opened(browser, polarity[0] / "results/report.html", color_scheme=scheme)
    page.locator("summary").first.click()
    for element in ("mark", "img"):
        shot = imread(io.BytesIO(page.locator(element).first.screenshot()))[..., :3].mean(axis=2)
        assert (np.median(shot) < 0.4) == (scheme == "dark")
        assert np.ptp(shot) > 0.55
