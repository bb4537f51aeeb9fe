"""The tables and plots for a paper, compiled by TeX."""

import re
import shutil
import subprocess
from pathlib import Path

import pypdf
import pytest

from tests.support import rated_reviews, write_table


def compiled(files):
    """The text of an article that has these files. Nothing in it may overrun the page."""
    if not shutil.which("pdflatex"):
        pytest.skip("there is no pdflatex on PATH")
    parts = [
        rf"\input{{{file}}}"
        if file.suffix == ".tex"
        else rf"\noindent\includegraphics[width=\linewidth]{{{file}}}"
        for file in files
    ]
    start = r"\documentclass{article}\usepackage{graphicx}\begin{document}"
    Path("paper.tex").write_text("\n\\clearpage\n".join([start, *parts, r"\end{document}"]))
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "paper.tex"], capture_output=True
    )
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log
    assert not re.findall("Overfull.*|Float too large.*|.*multiply.defined.*", log)
    return " ".join(page.extract_text() for page in pypdf.PdfReader("paper.pdf").pages)


def test_the_default_report(cli, polarity):
    shutil.copytree(polarity[0] / "results", "results")
    Path("printed.tex").write_text(cli("report", "--format", "latex").out)
    files = sorted(Path("results/latex").iterdir())
    assert {"accuracy.tex", "pairs.tex", "significance.tex", "accuracy.pdf"} < {
        f.name for f in files
    }
    assert "Paired tests of every two classifiers" in compiled([Path("printed.tex"), *files])
    accuracy = Path("results/latex/accuracy.tex").read_text()
    assert r"\label{tab:holdout-accuracy}" in accuracy
    rows = [line for line in accuracy.splitlines() if r"\textbf" in line]
    assert [row.split()[0] for row in rows] == ["optimized"]
    assert len({len(x) for x in re.findall(r"\d\.(\d+)\}? \(", accuracy)}) == 1


def test_wide_tables_of_every_study_and_users_text(cli):
    labels = ["50%_$&", "[a]\\input{x}", "#~^<b>", "*d|", "e"]
    corpus = write_table(Path("my_$.csv"), rated_reviews(26, labels))
    cli("train", "nb", "unigrams:min_count=2,unit_length=true,negation=true", "--corpus", corpus)
    cli("cv", "nb", "me", "--folds", 12)
    cli("curve", "nb", "--seeds", 2)
    cli("ablate", "unigrams+bigrams")
    cli("evaluate", write_table(Path("other.csv"), rated_reviews(5, labels, seed=1)))
    cli("report", "--format", "latex")
    files = sorted(Path("results").glob("**/latex/*"))
    assert len({file.parent for file in files}) == 6
    assert "input{x}" in compiled(files)
    cli("cv", "nb", "--folds", 12)  # a page that is built again keeps them
    assert Path("results/latex/accuracy.tex").exists()
