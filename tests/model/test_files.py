import json
from pathlib import Path

import pytest

from tests.conftest import DATA, ROOT, write

OPTIONS = {path.stem: path.read_text() for path in DATA.glob("*.options")}


@pytest.mark.parametrize("path", sorted(DATA.glob("*.arff")), ids=lambda path: path.stem)
def test_two_sittings_equal_one(vspace, path):
    options = OPTIONS.get(path.stem, "")
    header, rows = path.read_text().split("@data\n")
    whole = vspace("train -v --no-trace -d whole.json -t", path, options).lines
    for cut in range(len(rows.split()) + 1):
        for name, part in (("a.arff", rows.split()[:cut]), ("b.arff", rows.split()[cut:])):
            write(name, "\n".join([header, "@data", *part]))
        assert vspace("train -t a.arff -d m.json", options).code == 0
        assert vspace("train -v --no-trace -l m.json -t b.arff -d m.json").lines == whole
        assert Path("m.json").read_text() == Path("whole.json").read_text()


def test_a_second_csv_file_may_bring_new_values(vspace):
    vspace("train -d m.json --positive yes -t", write("a.csv", "a,b,c\np,r,no\nq,r,no\n"))
    second = vspace("train -v --no-trace -l m.json -t", write("b.csv", "a,b,c\nx,s,no\nq,s,yes\n"))
    assert second.lines[:2] == ["S = [[q,s]]", "G = [[q,s]]"]


def test_version_1_files_open(vspace):
    model = ROOT / "tests/models/version-1.json"
    assert vspace("list -l", model).lines == ["[number,diamonds,3..5]", "[number,red,3..5]"]


def test_a_model_serves_every_command_that_needs_no_rows(vspace):
    vspace("train -t enjoysport.arff -d m.json")
    for command in ("count", "list", "query", "classify Sunny,Warm,High,Light,Warm,Same"):
        assert vspace(command, "-l m.json").lines == vspace(command, "-t enjoysport.arff").lines
    assert vspace("draw -l m.json -o m.svg").code == 0
    tested = vspace("train -l m.json -T enjoysport.arff").out
    assert "Root mean squared error" in tested and "Relative absolute" not in tested


def test_damaged_and_newer_files(vspace):
    vspace("train -t enjoysport.arff -d m.json")
    text = Path("m.json").read_text()
    newer = json.dumps(json.loads(text) | {"version": 2})
    assert vspace("count -l", write("m.json", newer)).refused("m.json", "newer")
    for damaged in (text[:200], text.replace('"Rainy", "Cold"', '"Sunny", "Cold"')):
        assert vspace("count -l", write("m.json", damaged)).refused("m.json", "damaged")
    assert vspace("count -l", write("m.json", "[]")).refused("not a vspace model")


def test_the_data_is_never_overwritten(vspace):
    write("d.arff", (DATA / "figure.arff").read_text())
    assert vspace("train -t d.arff -d ./d.arff").refused("input")
    assert Path("d.arff").read_text() == (DATA / "figure.arff").read_text()


def test_a_model_keeps_its_other_classes(vspace):
    vspace("train -d m.json -t", write("d.csv", "a,kind\np,x\nq,y\nr,z\n"))
    assert vspace("query -l m.json --positive x -d m.json").refused("input")
    assert vspace("train -t d.csv", ["-d", ""]).refused("-d")


def test_later_rows_that_would_have_changed_a_guess(vspace):
    vspace("train -d m.json -t", write("a.csv", "n,empty,b,c\n1,,p,yes\n9,,q,no\n"))
    assert "'empty'" in vspace("train -l m.json -t", write("b.csv", "n,empty,b,c\n1,x,p,yes\n")).err
    assert vspace("train -l m.json -t", write("b.csv", "n,b,c\n2.5,p,yes\n")).refused("--numeric")
    vspace(
        "train -d m.json --language pairs -t", write("a.csv", "a,b,c\n1.5,2.5,yes\n0.5,0.5,no\n")
    )
    second = vspace("list --boundary G -l m.json -t", write("b.csv", "a,b,c\n2,3,yes\n"))
    assert second.lines == ["[{0.5<..},{?}]"]


def test_a_model_accepts_its_own_taxonomy_and_no_other(vspace):
    vspace("train -t cards.arff --taxonomy cards.toml --ignore rank -d m.json")
    assert vspace("count -l m.json --taxonomy cards.toml").lines == vspace("count -l m.json").lines
    other = write("t.toml", '[suit]\nred = ["hearts"]')
    assert vspace("count -l m.json --taxonomy", other).refused("another language or taxonomy")


def test_a_test_file_may_bring_new_values(vspace):
    write("d.csv", "a,b,c\np,x,yes\nq,x,no\n")
    lines = vspace("classify -t d.csv -T", write("t.csv", "a,b\nnew,x\n")).lines
    assert lines[0].startswith("new,x: negative (0 of 2 votes): a is new (not p)")
