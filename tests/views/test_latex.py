"""LaTeX and TikZ, compiled by both engines and read back from the PDF."""

import re
import subprocess
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import write
from tests.views.conftest import program
from tests.views.test_views import awkward_file

ENGINES = ["pdflatex", "lualatex"]
ACCENTED = "città,kolor,c\nŁódź,żółty,yes\nGroße,c\u030cerný,no\nBrașov,Ωμέγα日,no\n"
HOST = r"""\documentclass{article}\usepackage{iftex}\ifPDFTeX\usepackage[T1]{fontenc}\fi
\usepackage{lmodern,array,longtable,tikz}\newcommand{\unichar}{mine}
\begin{document}\input{table}\input{picture.tikz}\input{table}\unichar\end{document}"""


def compiled(engine, name):
    """The PDF's text, without blanks."""
    done = subprocess.run([program(engine), "-halt-on-error", name], capture_output=True, input=b"")
    log = Path(name).with_suffix(".log").read_text(errors="replace")
    assert done.returncode == 0, log
    assert not re.findall(r"Missing character.*|Overfull \\[hv]box \(\d\d+.*", log)
    pdf = Path(name).with_suffix(".pdf")
    text = subprocess.check_output([program("pdftotext"), "-raw", pdf, "-"], encoding="utf-8")
    return "".join(text.split())


@pytest.mark.parametrize("engine", ENGINES)
def test_no_letter_is_lost(vspace, engine):
    write("x.tex", vspace("train --format latex -t", write("d.csv", ACCENTED)).out)
    text = compiled(engine, "x.tex")
    assert "[Łódź,żółty]" in text and "Große,černý" in text and "<U+65E5>" in text
    assert ("Ωμέγα" if engine == "lualatex" else "<U+03BC>") in text


@pytest.mark.parametrize("engine", ENGINES)
def test_fragments_in_another_document(vspace, engine):
    data = ["--notation mitchell -t", awkward_file()]
    write("table.tex", vspace("train --format latex --fragment", *data).out)
    vspace("draw -o picture.tikz", *data)
    text = compiled(engine, write("host.tex", HOST))
    assert text.count("</script>,a&b") == 9 and "eliminated" in text and "mine" in text


@pytest.mark.parametrize("engine", ENGINES)
def test_the_lattice_as_a_document(vspace, engine):
    vspace("draw -t figure.arff -o x.tex")
    language = api.Conjunctions(api.load("figure.arff").attributes)
    text = compiled(engine, "x.tex")
    assert [h for h in map(language.show, language.hypotheses()) if h not in text] == []


def test_plain_text_needs_no_fonts(vspace):
    latex = vspace("train -t figure.arff --format latex").out
    assert "fontspec" not in latex and "lmodern" not in latex
    assert "big,red,circle,positive" in compiled("pdflatex", write("x.tex", latex))


def test_a_long_set_stays_in_its_column(vspace):
    rows = [f"{value}-and-so-on,{'no' if value == 'f' else 'yes'}" for value in "abcdef"]
    data = write("d.csv", "\n".join(["word,c", *rows]))
    write("x.tex", vspace("train --format latex --language sets -t", data).out)
    assert "e-and-so-on]" in compiled("pdflatex", "x.tex")


def test_the_library_gives_the_same(vspace):
    data = api.load("figure.arff")
    given = api.Conjunctions(data.attributes), data.examples()
    table = vspace("train -t figure.arff --format latex --fragment").out
    assert api.render(*given, "latex", fragment=True) == table
    for _ in range(2):  # The second time, it knows the file as its own.
        assert vspace("draw -t figure.arff -o x.tex --fragment --step 2").code == 0
    assert api.render(*given, "tikz", step=2, fragment=True) == Path("x.tex").read_text()


def test_refusals(vspace):
    assert vspace("draw -t figure.arff -o", write("paper.tex", HOST)).refused("--force")
    assert vspace("draw -t figure.arff -o x.svg --fragment").refused("--fragment", "TikZ")
    assert vspace("train -t figure.arff --fragment").code == 2
