"""Narration, tables, pictures and exercises."""

import itertools
from pathlib import Path
from xml.etree import ElementTree

import pytest

import vspace as api
from tests.conftest import DATA, write

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["</script>", "a&b", "50%", "[red]", "x|`y`_$#^~\\", "日本é"]
RELEASED = Path(__file__).parent / "released"
OTHERS = {
    ".svg": '<svg xmlns="http://www.w3.org/2000/svg" role="img" font-family="DejaVu Sans">',
    ".dot": "digraph version_space { mine }",
    ".html": "<!DOCTYPE html>\n<title>Week 2: candidate elimination</title>",
    ".tex": "% My lecture",
    ".tikz": "% My picture",
}
"""The first lines of files that a person wrote."""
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
    found = (g.find(SVG + "text") for g in nodes(path) if g.get("class") == f"node {role}")
    return sorted("".join(text.itertext()) for text in found)


def test_the_narrated_step(vspace):
    step = vspace("train -t figure3.arff --format explain").out.split("\n\n")[2]
    assert "Nothing leaves S" in step and "6 minimal specializations" in step
    assert "[big,?,?] and [?,?,circle] stay." in step
    for h in ("[medium,?,?]", "[?,blue,?]", "[?,green,?]", "[?,?,square]"):
        assert f"{h} goes: it cannot be compared with S" in step


@pytest.mark.parametrize("path", sorted(DATA.glob("*.arff")), ids=lambda path: path.stem)
def test_every_view_of_every_example(vspace, path):
    data = ["-t", str(path), *OPTIONS.get(path.stem, "").split()]
    trace = vspace("train -v", data).lines
    boundaries = [line for line in trace if line[:4] in ("S = ", "G = ")]
    explained = [line.strip() for line in vspace("train --format explain", data).lines]
    assert [line for line in explained if line[:4] in ("S = ", "G = ")] == boundaries
    table = [row.split(" | ")[2:] for row in vspace("train --format markdown", data).lines[2:]]
    cells = [cell.strip(" |").replace("`", "") for row in table for cell in row]
    assert cells == [line[5:-1] or "empty" for line in boundaries]
    latex = vspace("train --format latex", data).out
    assert latex.count("\n\\hline\n") == len(boundaries) // 2
    for step in (0, 1, 2):
        member = boundaries[2 * step][5:-1].split(", ")[0]
        assert vspace(f"draw --step {step} -o x.svg", data).code == 0
        assert member in "".join(ElementTree.parse("x.svg").getroot().itertext())
        assert vspace(f"draw --step {step} -o x.dot", data).code == 0
        assert f'[label="{member}", class=specific' in Path("x.dot").read_text()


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


@pytest.mark.parametrize("name", ["x.svg", "x.dot", "x.tex"])
def test_a_picture_for_a_slide(vspace, name):
    assert "too wide to draw" in vspace("draw -t enjoysport.arff -o", name).err
    assert "too wide" not in Path(name).read_text()
    done = vspace("draw -t figure.arff --step 2 --version-space-only -o", name)
    assert "Only the version space: 6 hypotheses.\n" in done.err
    assert "small" not in Path(name).read_text() and "circle" in Path(name).read_text()


@pytest.mark.parametrize("path", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_only_our_own_pictures_are_replaced(vspace, path):
    draw, released = f"draw -t figure.arff -o {path.name}", path.read_text()
    write(path.name, released)
    assert [vspace(draw).code, vspace(draw).code] == [0, 0]
    ours = Path(path.name).read_text()
    assert ours != released
    opening = OTHERS[path.suffix]
    for other in (opening, f"{opening}\n{ours}"):
        write(path.name, other)
        assert vspace(draw).refused("--force")
        assert Path(path.name).read_text() == other


def test_a_hypothesis_that_cannot_be_compared_with_S():
    language = api.Conjunctions([api.Attribute("x", kind="integer")])
    rows = [api.Example((1,), True, 1), api.Example((5,), False, 2)]
    assert "[x >= 6] goes: it cannot be compared with S" in api.render(language, rows, "explain")


class Square(api.Language):
    """A language of one's own: a hypothesis is the side of a square that starts at the origin."""

    attributes = (api.Attribute("x", kind="integer"), api.Attribute("y", kind="integer"))
    bottom, top = -1, 9

    def covers(self, h, x):
        return max(x) <= h

    def more_general(self, a, b):
        return a >= b

    def generalize(self, s, x):
        return [max(s, *x)]

    def specialize(self, g, x):
        return [max(x) - 1]

    def show(self, h):
        return f"side {h}"

    def hypotheses(self):
        return range(-1, 10)

    def ranges(self, h):
        return None if h < 0 else [(0, h), (0, h)]


def test_a_language_of_ones_own_gets_a_plot():
    drawn = api.render(Square(), [api.Example((1, 2), True), api.Example((6, 3), False)], "svg")
    assert drawn.count("data-step") == 2 and "S side 2" in drawn and "G side 5" in drawn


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


def test_the_lattice_of_65(vspace):
    assert "whole lattice of 65" in vspace("draw -t figure.arff -o x.svg --step 2").err
    assert len(nodes("x.svg")) == 65
    assert labels("x.svg", "general") == ["[?,?,circle]", "[big,?,?]"]
    assert labels("x.svg", "member") == ["[?,red,circle]", "[big,?,circle]", "[big,red,?]"]


def test_mitchells_notation(vspace):
    data, h = "-t enjoysport.arff --notation mitchell", "⟨Sunny, Warm, ?, Strong, ?, ?⟩"
    explained = vspace("train --format explain", data).out
    assert f"S₄ = {{{h}}}" in explained and "S₀ = {⟨Ø, Ø," in explained and "[" not in explained
    assert f"`{h}`" in vspace("train --format markdown", data).out
    for name in ("x.svg", "x.dot"):
        vspace("draw -o", name, data)
        assert h in Path(name).read_text()
    vspace("draw -o x.svg -t rectangles.arff --notation mitchell")
    assert "S ⟨4..6, 3..5⟩" in Path("x.svg").read_text()


def test_sentences_have_no_intervals(vspace):
    lines = vspace("train -t rectangles-real.arff --format explain").lines
    assert [line for line in lines if ".." in line and line[2:6] not in ("S = ", "G = ")] == []
    assert "    [x > 2] and [x > 1 and y < 6] stay." in lines
