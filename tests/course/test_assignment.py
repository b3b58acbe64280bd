"""Setting an assignment, adding to it, and opening it. Version 0.2.0 wrote the folder released/."""

import errno
import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import write
from vspace.course.assignment import open_assignment

RELEASED = Path(__file__).parent / "released"
SEEDS = json.loads((RELEASED / "seeds.json").read_text())


def contents(folder):
    return {str(p): p.read_bytes() for p in sorted(Path(folder).rglob("*")) if p.is_file()}


def handed_out(folder):
    return contents(f"{folder}/sheets") | contents(f"{folder}/keys")


def ids(folder):
    return [student.id for student in open_assignment(folder).students]


@pytest.fixture
def hw(vspace):
    write("r.csv", "id,name\n101,Student A\n102,Student B\n")
    write("late.csv", "id,name\n100,Student L\n")
    assert vspace("generate --roster r.csv -o hw --seed 7 --examples 4 --title T").code == 0


@pytest.fixture
def version_1():
    write("late.csv", "id,name\n100,Student L\n")
    shutil.copytree(RELEASED / "hw", "hw")


@pytest.mark.parametrize("options", SEEDS, ids=lambda options: options or "defaults")
def test_a_released_seed_gives_the_same_exercise(vspace, options):
    write("r.csv", "id\n7\nb\n")
    assert vspace("generate -o a", options).code == 0
    os.remove("r.csv")
    names = sorted(n for n in contents(".") if n.endswith((".arff", ".csv", ".trace", ".options")))
    digest = hashlib.sha256(b"".join(Path(name).read_bytes() for name in names))
    assert digest.hexdigest()[:16] == SEEDS[options]


def test_version_1_grades_as_it_did(version_1):
    write("in/101.txt", Path("hw/keys/101.trace").read_text())
    write("in/102.txt", "".join(Path("hw/keys/102.trace").read_text().splitlines(True)[:9]))
    grades = [row.grade for row in api.check_assignment("hw", "in", marks=10).rows]
    assert [(grade.mark, grade.first_wrong_step) for grade in grades] == [(10, None), (5, 3)]


def test_version_1_takes_a_late_student_only_with_its_own_seed(vspace, version_1):
    before = contents("hw")
    refusal = vspace("generate --roster late.csv -o hw")
    assert refusal.refused("seed") and "--force" not in refusal.err
    assert contents("hw") == before
    assert vspace("generate --roster late.csv -o hw --seed 7 --examples 4").code == 0
    assert ids("hw") == ["101", "102", "100"]
    del before["hw/assignment.json"]
    assert before.items() <= contents("hw").items()


@pytest.mark.parametrize("options", ["", "--seed 7", "--force", "--seed 7 --force"])
def test_a_late_student_needs_only_the_roster(vspace, hw, options):
    before = handed_out("hw")
    assert vspace("generate --roster late.csv -o hw", options).code == 0
    assert ids("hw") == ["101", "102", "100"]
    assert before.items() <= handed_out("hw").items()
    assert Path("hw/class.html").read_text().count("<form") == 3
    assert vspace("generate --roster late.csv -o alone --seed 7 --examples 4").code == 0
    assert Path("hw/sheets/100.arff").read_text() == Path("alone/sheets/100.arff").read_text()


def test_a_late_student_gets_the_stored_attributes_and_questions(vspace):
    write(
        "mine.csv",
        "x,suit,c\n0.5,clubs,yes\n2.5,hearts,no\n4,spades,no\n7,hearts,yes\n9,clubs,no\n",
    )
    write("g.toml", '[suit]\nblack = ["clubs", "spades"]\n')
    options = "-t mine.csv --taxonomy g.toml --ask final,classify --notation mitchell --examples 3"
    assert vspace("generate -o hw --roster", write("r.csv", "id\n1\n"), options).code == 0
    assert (
        vspace("generate -o all --title hw --roster", write("a.csv", "id\n1\n2\n"), options).code
        == 0
    )
    os.remove("mine.csv"), os.remove("g.toml")
    assert vspace("generate -o hw --roster", write("late.csv", "id\n2\n")).code == 0
    assert list(contents("hw").values()) == list(contents("all").values())


def test_a_late_student_never_takes_or_shares_an_exercise():
    data = api.Dataset.from_examples([api.Attribute(n, ("p", "q")) for n in "xy"], [])
    wishes = {"like": data, "examples": 2, "expose": ["none"], "outcome": "open"}
    api.set_assignment("hw", [(id, "") for id in "wxyz"], **wishes)
    before = handed_out("hw")
    api.set_assignment("hw", [(id, "") for id in "abcd"], force=True)
    assert before.items() <= handed_out("hw").items()
    assert len({text for name, text in contents("hw").items() if name.endswith(".arff")}) == 8


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--roster late.csv --seed 8", "--seed"),
        ("--roster late.csv --ask count", "--ask"),
        ("--roster late.csv -t enjoysport.arff", "-t"),
        ("--ask trace", "has a roster"),
        ("--roster other.csv", "Student A"),
    ],
    ids=["seed", "questions", "attributes", "no roster", "an id that is taken"],
)
def test_other_options_change_nothing_and_do_not_advise_force(vspace, hw, options, word):
    write("other.csv", "id,name\n101,Somebody Else\n")
    before = contents("hw")
    refusal = vspace("generate -o hw", options)
    assert refusal.refused(word) and "--force" not in refusal.err
    assert contents("hw") == before


def test_force_sets_it_anew_and_leaves_no_old_file(vspace, hw):
    assert vspace("generate --roster r.csv -o hw --as csv --force").code == 0
    assert vspace("generate --roster r.csv -o new/hw --as csv").code == 0
    assert list(contents("hw").values()) == list(contents("new").values())


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_full_disk_leaves_the_old_assignment_whole(vspace, hw, monkeypatch, call):
    before, real, calls = contents("hw"), getattr(os, call), iter(range(1000))

    def failing(*arguments):
        if next(calls) == 5:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, call, failing)
    assert vspace("generate --roster r.csv -o hw --seed 8 --force").refused("No space")
    assert contents("hw") == before


@pytest.mark.parametrize("name", ["sheets/{}.arff", "keys/{}.trace"])
@pytest.mark.parametrize("assignment", ["hw", "version_1"])
def test_a_key_is_checked_against_its_sheet(request, assignment, name):
    request.getfixturevalue(assignment)
    shutil.copy("hw/" + name.format(102), "hw/" + name.format(101))
    opened = open_assignment("hw")
    assert opened.task_of(opened.students[1])
    with pytest.raises(api.InputError, match="not about the same exercise"):
        opened.task_of(opened.students[0])


@pytest.mark.parametrize(
    "change",
    [{"version": 3}, {"questions": []}, {"options": None}, {"sheets": [1]}, {"students": [1]}],
    ids=lambda change: next(iter(change)),
)
def test_a_damaged_index_gets_a_message(vspace, hw, change):
    index = json.loads(Path("hw/assignment.json").read_text())
    write("hw/assignment.json", json.dumps(index | change))
    assert vspace("generate --roster late.csv -o hw").refused("assignment.json")


def test_given_rows_keep_their_class_names(vspace):
    write("mine.csv", "buy,size,color\nkeep,big,red\nsell,small,red\nkeep,big,blue\nkeep,huge,?\n")
    command = "generate -o hw --exercise mine.csv -c buy --positive sell --ask trace,count"
    assert vspace(command).code == 0
    assert "small,red,sell" in Path("hw/sheets/all.arff").read_text()
    assert "sell (positive)" in Path("hw/sheets/all.html").read_text()
    assert "Q2: 2\n" in Path("hw/keys/all.answer.txt").read_text()
    assert vspace("check -t hw/sheets/all.arff hw/keys/all.trace --positive sell").code == 0
    write("in/ann.txt", Path("hw/keys/all.answer.txt").read_text())
    assert vspace("grade hw in").code == 0
    assert ",100,graded" in Path("hw/marks/gradebook.csv").read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--ask cuont", "'count'"),
        ("--ask count,count", "twice"),
        ("--ask count=0", "no weight"),
        ("--ask count=nan", "no weight"),
        ("--ask query --outcome converged", "no instance divides"),
        ("--ask classify --outcome collapsed", "empty"),
        ("--ask count -t rectangles-real.arff", "infinitely many"),
        ("--ask sizes -t rectangles-real.arff", "infinitely many"),
        ("--ask count,sizes -t rectangles.arff", "sizes cannot"),
        ("--ask find-s --exercise pairs.arff", "several hypotheses"),
        ("--exercise figure.arff --examples 3", "--examples"),
        ("--exercise figure.arff -t figure.arff", "-t"),
        ("--title T", "--ask"),
        ("--variants 3", "--quiz"),
        ("--quiz moodle --ask program", "program"),
    ],
)
def test_what_cannot_be_set_is_refused(vspace, options, words):
    assert vspace("generate -o hw", options).refused(words)
    assert contents(".") == {}


def test_reals_too_large_to_count_on_from(vspace):
    write(
        "r.arff", "@relation r\n@attribute x real\n@attribute c {p,n}\n@data\n1e308,p\n1.7e308,n\n"
    )
    assert vspace("generate -t r.arff --outcome open --examples 3 -o a").code == 0
    assert vspace("check --strict a.trace").code == 0
