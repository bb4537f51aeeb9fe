"""Every kind of page in Chromium: on a phone, on paper, in the dark, and by keyboard."""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlparse
from urllib.request import url2pathname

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
    for address in page.evaluate("[...document.links].map(link => link.href)"):
        target, anchor = urldefrag(address)
        assert Path(url2pathname(urlparse(target).path)).is_file(), address
        assert not anchor or page.locator(f'[id="{unquote(anchor)}"]').count() == 1, address
    captions = page.locator("caption, figcaption").all_text_contents()
    for kind, count in (
        ("Table", page.locator("table").count()),
        ("Figure", page.locator("img").count()),
    ):
        numbers = [text.split()[1] for text in captions if text.startswith(kind)]
        assert numbers == [f"{number}." for number in range(1, count + 1)]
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
    assert re.search("✗ (pos|neg)", page.locator(".on-paper tbody tr").first.inner_text())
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


@pytest.mark.parametrize("kind", ["", "evaluate/other"])
def test_a_cell_leads_to_its_reviews_on_a_phone(browser, studied, kind):
    page = opened(browser, studied / kind / "report.html", 390)
    cells = page.locator(".shaded td")
    boxes = [cell.bounding_box() for cell in cells.all()]
    assert len({box["x"] for box in boxes}) == len({box["y"] for box in boxes}) == 5
    link = page.locator(".shaded .error a").first
    count, label, answer = re.fullmatch(
        r"(\d+) labelled (.), answered (.)", link.get_attribute("aria-label")
    ).groups()
    link.click()
    page.reload()
    shown = page.locator(".cell:visible li").all_inner_texts()
    assert len(shown) == int(count)
    assert all(f"labelled {label}, answered {answer}" in x and "I give it" in x for x in shown)


def test_on_a_phone_a_feature_stays_beside_its_weight(browser, polarity):
    page = opened(browser, polarity[0] / "results/report.html", 390)
    row = page.locator("table:has(caption:has-text('strongest features')) tbody tr").first
    assert len({cell.bounding_box()["y"] for cell in row.locator("td").all()}) == 1


def test_a_reloaded_link_reopens_its_review(browser, polarity):
    page = opened(browser, polarity[0] / "results/report.html")
    page.locator("blockquote a").first.click()
    page.reload()
    assert page.locator(".quoted:target").is_visible()
