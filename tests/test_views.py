"""Narration, tables, pictures and exercises."""

import itertools
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import vspace as api
from tests.conftest import DATA, write

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["</script>", "a&b", "50%", "[red]", "x|`y`_$#^~\\", "日本é"]
OPTIONS = {path.stem: path.read_text() for path in DATA.glob("*.options")}


def awkward_file():
    rows = [
        f'"{a}","{b}",{c}'
        for a, b, c in zip(AWKWARD[::2], AWKWARD[1::2], ("yes", "no", "no"), strict=True)
    ]
    return write("d.csv", "\n".join(["<b>,a&b,c", *rows]))


def nodes(path):
    groups = ElementTree.parse(path).getroot().iter(SVG + "g")
    return [g for g in groups if g.get("class", "").startswith("node")]


def labels(path, role):
    return sorted(
        g.find(SVG + "text").text for g in nodes(path) if g.get("class") == f"node {role}"
    )


def test_the_narrated_step(vspace):
    step = vspace("train -t figure3.arff --format explain").out.split("\n\n")[2]
    assert "Nothing leaves S" in step and "6 minimal specializations" in step
    assert "[big,?,?] and [?,?,circle] stay." in step
    for h in ("[medium,?,?]", "[?,blue,?]", "[?,green,?]", "[?,?,square]"):
        assert f"{h} goes: it is no more general than S" in step


@pytest.mark.parametrize("path", sorted(DATA.glob("*.arff")), ids=lambda path: path.stem)
def test_every_view_of_every_example(vspace, path):
    data = ["-t", str(path), *OPTIONS.get(path.stem, "").split()]
    last_S = [line for line in vspace("train -v", data).lines if line.startswith("S = ")][-1]
    assert last_S in vspace("train --format explain", data).out
    assert last_S[5:-1].split(", ")[0] in vspace("train --format markdown", data).out
    assert vspace("train --format latex", data).lines[-1] == r"\end{document}"
    for step, ending in itertools.product((0, 1, 2), ("svg", "dot", "html")):
        assert vspace(f"draw --step {step} -o x.{ending}", data).code == 0
        assert ElementTree.parse("x.svg").getroot().tag == SVG + "svg"


def test_the_lattice_of_28(vspace):
    vspace("draw -t lattice.arff -o x.svg")
    boxes = [
        [float(g.find(SVG + "rect").get(k)) for k in ("y", "x", "width")] for g in nodes("x.svg")
    ]
    ranks = [list(rank) for _, rank in itertools.groupby(sorted(boxes), lambda box: box[0])]
    assert list(map(len, ranks)) == [1, 6, 12, 8, 1]
    assert all(a[1] + a[2] < b[1] for rank in ranks for a, b in itertools.pairwise(rank))
    assert labels("x.svg", "general") == ["[?,?,squr]", "[?,red,?]", "[big,?,?]"]
    assert [len(labels("x.svg", role)) for role in ("specific", "member", "eliminated")] == [
        1,
        3,
        21,
    ]
    assert Path("x.svg").read_text() == (DATA.parent / "docs/lattice.svg").read_text()


def test_wider_lattices_say_what_they_show(vspace):
    assert "Only the version space" in vspace("draw -t enjoysport.arff -o x.svg").err
    assert len(nodes("x.svg")) == 6
    assert "Only the boundaries" in vspace("draw -t enjoysport.arff -o x.svg --step 0").err
    assert labels("x.svg", "note") == ["971 hypotheses lie between"]
    assert vspace("draw -t enjoysport.arff -o x.svg --step 5").refused("0 to 4")


def test_rectangles_and_the_notebook(vspace):
    vspace("draw -t rectangles.arff -o x.svg")
    data = api.load("rectangles.arff")
    space = api.VersionSpace(api.Conjunctions(data.attributes))
    space.learn_many(data.examples())
    assert space._repr_svg_() + "\n" == Path("x.svg").read_text()
    assert space._repr_svg_().count("data-step") == 8 and "G [3..8,2..7]" in space._repr_svg_()


def test_values_stay_text(vspace):
    data = awkward_file()
    vspace("draw -o x.svg -t", data)
    assert "[</script>,a&b]" in labels("x.svg", "specific")
    vspace("draw -o x.html -t", data)
    assert Path("x.html").read_text().count("</script>") == 2
    row = vspace("train --format markdown -t", data).lines[-1]
    assert row.replace("\\|", "").count("|") == 5 and "`` " in row


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(vspace):
    write("x.tex", vspace("train --format latex -t", awkward_file()).out)
    done = subprocess.run(["pdflatex", "-halt-on-error", "x.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("outcome", ["converged", "open", "collapsed"])
@pytest.mark.parametrize("first", ["", "--negative-first"])
@pytest.mark.parametrize(
    "attributes", ["", "-t enjoysport.arff", "-t cards.arff --taxonomy cards.toml"]
)
def test_generate(vspace, outcome, first, attributes):
    request = f"generate --seed 3 --examples 6 --max-g 9 --outcome {outcome} {first} {attributes}"
    assert vspace(request, "-o a").code == vspace(request, "-o b").code == 0
    assert Path("a.arff").read_text() == Path("b.arff").read_text()
    assert vspace("check --strict a.trace").code == 0
    run = vspace("train -v --format json -t a.arff", attributes.partition(".arff")[2]).json
    states = [([None], [{}])] + [(step["S"], step["G"]) for step in run["steps"]]
    assert (run["status"], len(states), run["steps"][0]["positive"]) == (outcome, 7, not first)
    assert all(a != b and len(b[1]) <= 9 for a, b in itertools.pairwise(states))


def test_generate_refuses(vspace):
    assert vspace("generate -o a --negative-first --max-g 2").refused("cannot meet", "--max-g")
    write("a.trace", "mine")
    assert vspace("generate -o a").refused("--force")
    assert (Path("a.trace").read_text(), Path("a.arff").exists()) == ("mine", False)
    assert vspace("generate -o a --force").lines == ["a.arff", "a.trace"]
