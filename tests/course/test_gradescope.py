"""Gradescope adds up its tests unless there is a score for the whole submission."""

from pathlib import Path

import pytest

import vspace as api
from tests.conftest import DATA, write
from vspace.grading import reports
from vspace.traces.comparison import Difference

RIGHT = (DATA / "figure.trace").read_text()
UNFINISHED = "".join(RIGHT.splitlines(True)[:9])
SUBMISSIONS = {
    "two right copies": ([RIGHT, RIGHT], 10, ""),
    "right, and a note": ([RIGHT, "Hello"], 10, ""),
    "right and wrong": ([RIGHT, UNFINISHED], 5, "the lowest counts"),
    "unreadable": (["Hello"], 0, "not a mark"),
    "empty": ([], 0, "not a mark"),
}


@pytest.mark.parametrize(("texts", "score", "words"), SUBMISSIONS.values(), ids=SUBMISSIONS)
def test_a_submission_has_one_score(vspace, texts, score, words):
    Path("in").mkdir()
    for number, text in enumerate(texts):
        write(f"in/{number}.txt", text)
    done = vspace("check -t figure.arff in --marks 10 --format gradescope")
    assert (done.code, done.json["score"], words in done.json["output"]) == (0, score, True)


def test_a_students_own_exercise_has_one_score(vspace):
    api.set_assignment("hw", [("101", ""), ("102", "")])
    Path("in").mkdir()
    command = "check --assignment hw in --marks 10 --format gradescope"
    assert "not a mark" in vspace(command).json["output"]
    for name in ("101.txt", "101 (2).txt"):
        write(f"in/{name}", Path("hw/keys/101.trace").read_text())
    assert vspace(command).json["score"] == 10


def test_a_student_sees_no_classmate(vspace):
    api.set_assignment("hw", [("101", "Ana Silva"), ("102", "Bo Chen")])
    for name in ("101.txt", "mine.txt"):
        write(f"in/{name}", Path("hw/keys/102.trace").read_text())
    results = vspace("check --assignment hw in --format gradescope").json
    (shown,) = (test for test in results["tests"] if test.get("visibility") != "hidden")
    assert "Chen" not in str(shown) and "mine.txt" in results["output"]


def test_an_answer_whose_mark_is_in_doubt_is_no_failure():
    grade = api.Grade("a.txt", Difference(2, ["G is wrong"]), "line 7 has two readings")
    results = reports.gradescope([reports.case(grade, [])], 10)
    assert "not a mark" in results["output"] and results["tests"][0]["max_score"] == 0


def test_a_refusal_says_what_each_reading_would_earn(vspace):
    write("a.txt", RIGHT + "A common error is G4 = {<?,?,circle>}.\n")
    done = vspace("check -t figure.arff a.txt --marks 8")
    assert done.code == 2 and "Mark:" not in done.out
    assert "right, for 8 of 8" in done.out and "wrong at step 4, for 7 of 8" in done.out
