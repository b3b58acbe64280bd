"""A class, from its roster to the gradebook."""

import csv
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import ROOT, write
from vspace.answers import submissions
from vspace.grading.mistakes import COMMON

ROSTER = """ID;Name
007;Student Á
1e3;Student B
../x;=1+1
42;<b>Student D
43;Student E
44;Student F
"""


def files(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir()}


def learner(path, *quirks):
    text = Path(path).read_text().replace("positive", "yes")
    command = [sys.executable, "-S", ROOT / "tests/programs/learner.py", write("run.csv", text)]
    return subprocess.check_output([*command, *quirks], text=True)


def test_an_exercise_depends_on_the_seed_and_the_id_alone(vspace):
    assert vspace("generate -o a --roster", write("r.csv", ROSTER)).code == 0
    assert vspace("generate -o b --roster", write("s.csv", "id\n99\n43\n007\n")).code == 0
    assert vspace("generate -o c --seed 2 --roster s.csv").code == 0
    a, b, c = (files(f"{name}/sheets") for name in "abc")
    assert a["007.arff"] == b["007.arff"] != c["007.arff"]
    assert len({text for name, text in a.items() if name.endswith(".arff")}) == 6
    assert "%2E.%2Fx.arff" in a and "&lt;b&gt;Student D" in a["42.html"]
    assert files("a/keys")["1e3.trace"] == vspace("train -v -t a/sheets/1e3.arff").out
    assert vspace("generate -o a --seed 2 --roster r.csv").refused("another --seed")
    assert vspace("generate -o a --roster", write("r.csv", ROSTER + "45;Late\n")).code == 0


@pytest.mark.parametrize("seed", range(4))
def test_roster_exercises_expose_the_common_mistakes(seed):
    api.set_assignment("hw", [("1", "")], seed, form="csv")
    data = api.load("hw/sheets/1.csv")
    assert [len(a.values) for a in data.attributes] == [3, 3, 3]
    assert api.check(data, learner("hw/sheets/1.csv")).ok
    assert all(api.check(data, learner("hw/sheets/1.csv", mistake)).wrong for mistake in COMMON)


def test_a_roster_exposes_what_the_other_wishes_allow():
    request = api.set_assignment("hw", [("1", "")], outcome="converged", max_g=4)
    assert "diagonal" in request.expose and not {"first-row", "no-collapse"} & set(request.expose)


@pytest.mark.parametrize(
    ("roster", "words"),
    [("id\na\nA\n", "twice"), ("who\nx\n", "headed id"), ("id,name\n1,x\n,y\n", "no id")],
)
def test_a_bad_roster_writes_nothing(vspace, roster, words):
    assert vspace("generate -o hw --roster", write("r.csv", roster)).refused(words)
    assert not Path("hw").exists()


@pytest.mark.parametrize(
    ("roster", "id"),
    [
        ('Student,ID,HW\n,,Manual Posting\n    Points Possible,,10\n"B, Student",41,\n', "41"),
        ("Identifier,Full name,Email address\nParticipant 7,Student B,b@x.test\n", "Participant 7"),
        ("First name,Last name,Email address\nStudent,B,b@x.test\n", "b@x.test"),
    ],
)
def test_rosters_as_course_platforms_export_them(roster, id):
    assert [student.id for student in api.read_roster(write("r.csv", roster))] == [id]


@pytest.mark.parametrize("packed", [False, True])
def test_every_student_gets_a_row(vspace, packed):
    vspace("generate -o hw --as csv --roster", write("r.csv", ROSTER))
    handed_in = {
        "Student A_42_assignsubmission_file_/mine.txt": learner("hw/sheets/007.csv"),
        "Student A_42_assignsubmission_onlinetext_/onlinetext.html": "<html>See the file.</html>",
        "bstudent_9_10_answer.txt": learner("hw/sheets/1e3.csv", "diagonal"),
        "42/one.txt": "S = {}", "42/two.txt": "G = {}",
        "43.pdf": b"%PDF\0",
        "stray.txt": "S = {}",
        "__MACOSX/._44.txt" if packed else ".44.txt": "",
    }  # fmt: skip
    with zipfile.ZipFile("in.zip", "w") as archive:
        for path, text in handed_in.items():
            archive.write(write(f"in/{path}", text), path)
    source = "in.zip" if packed else "in"
    done = vspace("check --assignment hw --marks 10 --feedback out --format csv", source)
    header, *rows = csv.reader(io.StringIO(done.out))
    assert (done.code, header[:4]) == (1, ["id", "name", "mark", "status"])
    assert 0 <= float(rows[1][2]) < 10
    assert [row[:4] for row in rows] == [
        ["007", "Student Á", "10", "graded"],
        ["1e3", "Student B", rows[1][2], "graded"],
        ["../x", "'=1+1", "", "missing"],
        ["42", "<b>Student D", "", "doubled"],
        ["43", "Student E", "", "unreadable"],
        ["44", "Student F", "", "missing"],
    ]
    assert "stray.txt" in done.err and "diagonal (1)" in done.err
    assert len(files("out")) == 6 and "Mistake (diagonal)" in files("out")["1e3.txt"]
    results = vspace("check --assignment hw --format gradescope", source)
    assert (results.code, results.json["tests"][0]["score"]) == (0, 100)


def test_a_zip_file_past_the_limits(vspace, monkeypatch):
    api.set_assignment("hw", [("1", "")])
    with zipfile.ZipFile("in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1.txt", " " * (submissions.MAX_ANSWER + 1))
    (row,) = api.check_assignment("hw", "in.zip").rows
    assert (row.status, "limit" in row.grade.error) == ("unreadable", True)
    monkeypatch.setattr(submissions, "MAX_ARCHIVE", 1000)
    assert vspace("check --assignment hw in.zip").refused("limit")
    write("cut.zip", Path("in.zip").read_bytes()[:99])
    assert vspace("check --assignment hw cut.zip").refused("whole zip")
