"""The published traces and the textbook's worked examples."""

import gzip
import json
from pathlib import Path

import pytest

from tests.conftest import DATA, installed, weka_sample, workload, write

HEADER = "@relation r\n@attribute a {p,q}\n@attribute b {r,s}\n@attribute c {yes,no}\n@data\n"
CONVERGED = "Version Space converged to a single hypothesis."
COLLAPSED = "Language is insufficient to describe the concept."


@pytest.mark.parametrize("name", ["figure", "figure2", "figure3", "figure4"])
def test_published_trace(name):
    done = installed("train", "-t", f"{name}.arff", "-v")
    assert (done.returncode, done.stdout) == (0, (DATA / f"{name}.trace").read_bytes())
    assert b"bundled example" in done.stderr


def test_gzip_on_standard_input():
    done = installed(
        "train", "-t", "-", "-v", input=gzip.compress((DATA / "figure.arff").read_bytes())
    )
    assert (done.stdout, done.stderr) == ((DATA / "figure.trace").read_bytes(), b"")


@pytest.mark.parametrize(
    ("options", "S", "G"),
    [
        ("enjoysport.arff", "[Sunny,Warm,?,Strong,?,?]", "[Sunny,?,?,?,?,?], [?,Warm,?,?,?,?]"),
        ("lattice.arff", "[big,red,squr]", "[big,?,?], [?,red,?], [?,?,squr]"),
        ("rectangles.arff", "[4..6,3..5]", "[2..8,2..5], [3..8,2..7]"),
        ("rectangles-real.arff", "[4..6,3..5]", "[1<..<9,1<..<6], [2<..<9,1<..<8]"),
        ("cards.arff --taxonomy cards.toml", "[number,red]", "[number,red]"),
        (
            "pairs.arff --language pairs",
            "[{big,?,?},{small,?,?}], [{?,red,triangle},{?,blue,circle}]",
            "[{?,?,?},{?,?,?}]",
        ),
    ],
    ids=["enjoysport", "lattice", "rectangles", "reals", "cards", "pairs"],
)
def test_worked_example(vspace, options, S, G):
    assert vspace("train -v --no-trace -t", options).lines[:2] == [f"S = [{S}]", f"G = [{G}]"]


def test_a_local_file_wins_over_the_bundled_one(vspace):
    done = vspace("train -v -t", write("figure.arff", HEADER))
    assert (done.lines, done.err) == (
        ["Initializing VersionSpace", "S = [[#,#]]", "G = [[?,?]]"],
        "",
    )


def test_negatives_alone_converge_to_nothing_and_a_positive_collapses(vspace):
    rows = "p,r,no\np,s,no\nq,r,no\nq,s,no\np,r,no\np,r,yes\nq,s,yes\n"
    lines = vspace("train -v -t", write("d.arff", HEADER + rows)).lines
    assert lines[-11:-8] == ["S = [[#,#]]", "G = [[#,#]]", CONVERGED]
    assert lines[-5:] == [CONVERGED, "Instance: p,r,yes", "S = []", "G = []", COLLAPSED]


def test_values_are_never_markers(vspace):
    text = "@attribute a {'?',#,'[x]',0}\n@attribute c {yes,no}\n@data\n0,no,{2.5}\n#,yes\n?,?\n"
    done = vspace("train -v -t", write("d.arff", text))
    assert done.lines[3:8] == [
        "Instance: 0,no,{2.5}",
        "S = [[#]]",
        "G = [['?'], ['#'], ['[x]']]",
        "Instance: '#',yes",
        "S = [['#']]",
    ]
    assert "skipped 1 row with no class" in done.err


def test_choosing_the_class_and_the_attributes(vspace):
    lines = vspace("train -v -t figure.arff -c color --positive BLUE --ignore 1,class -R").lines
    assert lines[3:6] == ["Instance: blue,circle", "S = [[circle]]", "G = [[?]]"]
    assert vspace("train -t figure.arff --ignore colour").refused("'colour'", "'color'")
    assert vspace("train -t figure.arff --positive positiv").refused("--positive", "'positive'")
    assert vspace("train -t rectangles.arff -c x").refused("numeric", "--nominal")


def test_json(vspace):
    result = vspace("train -t figure4.arff -v --format json").json
    assert result["status"] == "converged"
    assert result["S"] == result["G"] == [{"color": "red", "shape": "circle"}]
    first = result["steps"][0]
    assert (first["row"], first["instance"], first["positive"], first["S"]) == (
        1,
        ["small", "red", "square"],
        False,
        [None],
    )


@pytest.mark.parametrize(
    ("name", "met"),
    [
        ("figure", {"converged", "consistent"}),
        ("figure2", {"open", "consistent"}),
        ("figure3", {"collapsed"}),
    ],
    ids=["converged", "open", "collapsed"],
)
def test_expect(vspace, name, met):
    for outcome in ("converged", "open", "consistent", "collapsed"):
        assert vspace(f"train -t {name}.arff --expect {outcome}").code == (outcome not in met)


def test_the_other_learners(vspace):
    assert vspace("train -v -t figure.arff --algorithm find-s").lines[-1] == "h = [?,red,circle]"
    assert vspace("train -v -t figure.arff --algorithm enumerate").lines[-1] == "h = [?,red,circle]"
    assert vspace("train -v -t disjunction.arff --algorithm find-s").lines[-2:] == [
        "Checking: medium,red,circle,negative is covered by [?,red,circle]",
        COLLAPSED,
    ]
    listed = vspace("train -t enjoysport.arff --algorithm list-then-eliminate --format json").json
    assert len(listed["hypotheses"]) == 6
    wide = workload("haussler", 10)
    assert vspace("train --algorithm enumerate -t", wide).refused(f"{3**20 + 1:,}", code=3)


def test_leading_negatives_and_late_near_misses_build_no_large_G(vspace):
    header, rows = Path(workload("haussler", 40)).read_text().split("@data\n")
    positive, *negatives = rows.splitlines()
    near = [
        ",".join("f" if c == 2 * i else "t" for c in range(80)) + ",negative" for i in range(39)
    ]
    write("d.arff", header + "\n".join(["@data", *negatives, *near, positive]))
    assert len(vspace("train -t d.arff --max-boundary 2 --format json").json["G"]) == 2


def test_soybean(vspace):
    soybean = weka_sample("soybean.arff")
    result = vspace("train --format json --positive diaporthe-stem-canker -t", soybean).json
    assert (len(result["S"][0]), len(result["G"])) == (26, 527)
    classes = vspace("count --format json -t", soybean).json["classes"]
    assert classes["diaporthe-stem-canker"]["version_space"] == 51_065_440
    assert (len(classes), sum(c["version_space"] > 0 for c in classes.values())) == (19, 11)


def test_several_classes(vspace):
    write("d.csv", "a,b,kind\np,r,x\nq,r,y\nq,s,z\nq,t,z\n")
    lines = vspace("train -t d.csv -T d.csv -v --no-trace -d m.json").lines
    assert [line for line in lines if line.startswith("Class: ")] == [
        "Class: x",
        "Class: y",
        "Class: z",
    ]
    answers = vspace("classify -l m.json p,r p,s --format json").json
    assert [answer["class"] for answer in answers] == ["x", None]
    assert vspace("classify -l m.json p,s -C vote --format json").json[0]["class"] == "x"
    assert vspace("list -l m.json").refused("'x', 'y' and 'z'", "--positive")
    assert vspace("list -l m.json --positive y").lines == ["[q,r]"]
    assert list(json.loads(Path("m.json").read_text())["spaces"]) == ["x", "y", "z"]
