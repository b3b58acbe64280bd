"""`vspace grade` on several questions, on one sheet for everybody, and on programs."""

import shutil
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import write
from tests.course import mock_sites as sites
from tests.course.mock_sites import download, gradebook
from tests.verification.students import STUDENTS

ROSTER = [("101", "Ana Silva"), ("102", "Bo Chen"), ("103", "Zoë Ng")]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "hw"
    api.set_assignment(folder, ROSTER, ask="trace=6,count=1,classify=3")
    return folder


@pytest.fixture
def hw(generated):
    shutil.copytree(generated, "hw")


def parts(id):
    """What the sheet saves: the student's ID, and the three answers."""
    return Path(f"hw/keys/{id}.answer.txt").read_text().split("\n\n")


def saved(*texts):
    return "\n\n".join(texts) + "\n"


def cells(id):
    return [gradebook()[id][column] for column in ("mark", "status", "Q1", "Q2", "Q3")]


def test_blank_scores_0_and_unreadable_waits_for_a_person(vspace, hw):
    first, second = parts("101"), parts("102")
    files = {
        "101.txt": saved(*first[:2], "Q2:", first[3]),
        "102.txt": saved(*second[:2], "Q2: about six or seven", second[3]),
    }
    sites.moodle_worksheet([(n, name, id) for n, (id, name) in enumerate(ROSTER, 1)])
    vspace("grade hw --worksheet worksheet.csv", download("in.zip", files))
    assert cells("101") == ["9", "graded", "6", "0", "3"]
    assert cells("102") == ["", "unreadable", "6", "", "3"]
    assert sites.moodle_import("hw/marks/upload.csv").keys() == {1}
    assert first[2] in sites.moodle_feedback("hw/marks/feedback.zip")[1]
    checked = vspace("check --assignment hw in.zip --marks 10 --format json").json
    assert [(row["mark"], row["ok"]) for row in checked[:2]] == [(9, False), (None, False)]
    assert (
        checked[1]["doubt"]["line"]
        == files["102.txt"].split("\n").index("Q2: about six or seven") + 1
    )


def test_a_saved_sheet_is_known_under_any_name_but_not_a_classmates(vspace, hw):
    files = {
        "Download (3).txt": saved(*parts("101")),
        "Bo Chen_7_assignsubmission_file/a.txt": saved(*parts("101")),
        "103.txt": saved(*parts("102")).replace("Student: 102", "Student: 103"),
        "Jo Doe_8_assignsubmission_file/a.txt": saved(*parts("102")),
    }
    assert "Unmatched: Jo Doe" in vspace("grade hw", download("in.zip", files)).out
    assert [row["status"] for row in gradebook().values()] == ["graded", *["other-exercise"] * 2]
    assert "Ana Silva" in gradebook()["102"]["reasons"]
    assert "Bo Chen" in gradebook()["103"]["reasons"]


def test_files_that_answer_different_questions_are_one_answer(vspace, hw):
    _, trace, count, verdicts = parts("101")
    vspace(
        "grade hw", download("in.zip", {"101/a.txt": saved(count, verdicts), "101/b.txt": trace})
    )
    assert cells("101") == ["100", "graded", "60", "10", "30"]


def test_answers_that_were_typed_on_the_site(vspace, hw):
    def paragraphs(*texts):
        return "".join(f"<p>{line}</p>" for line in saved(*texts).splitlines())

    _, trace, _, verdicts = parts("102")
    files = {
        "Ana Silva_1_assignsubmission_onlinetext/onlinetext.html": paragraphs(*parts("101")),
        "chenbo_2_text.html": "<h1>hw: Bo Chen</h1>" + paragraphs(trace, verdicts),
        "103.html": Path("hw/sheets/103.html").read_text(),
    }
    vspace("grade hw", download("in.zip", files))
    assert cells("101") == ["100", "graded", "60", "10", "30"]
    assert cells("102") == ["90", "graded", "60", "0", "30"]
    assert "the sheet as it was handed out" in gradebook()["103"]["reasons"]


def test_the_keys_earn_full_marks(vspace, hw):
    assert vspace("check --assignment hw hw/keys").lines[-1] == "3 of 3 students are right."


def test_one_sheet_for_everybody(vspace):
    vspace("generate --exercise enjoysport.arff --ask count -o hw")
    files = {
        "Wei Wang_7_assignsubmission_file/a.txt": "Q1: 6",
        "Wei Wang_8_assignsubmission_file/a.txt": "Q1: 5",
    }
    vspace("grade hw", download("in.zip", files))
    assert {id: row["mark"] for id, row in gradebook().items()} == {"7": "100", "8": "0"}
    sites.moodle_worksheet([(7, "Wei Wang", "1"), (8, "Wei Wang", "2"), (9, "Bo Chen", "7x")])
    vspace("grade hw --worksheet worksheet.csv", write("bo_chen.txt", "Q1: 6"))
    imported = sites.moodle_import("hw/marks/upload.csv")
    assert {number: mark for number, (mark, _) in imported.items()} == {7: 10, 8: 0, 9: 10}
    assert list(gradebook()) == ["7", "8", "7x"]


def test_without_any_list_a_name_is_the_id(vspace):
    vspace("generate --exercise enjoysport.arff --ask count -o hw")
    signed = Path("hw/keys/all.answer.txt").read_text().replace("Student: all", "Student: cy")
    files = {"class/ana/a.txt": "Q1: 6", "class/bo.txt": "Q1: 5", "class/answer.txt": signed}
    vspace("grade hw", download("in.zip", files))
    assert {id: r["mark"] for id, r in gradebook().items()} == {
        "ana": "100",
        "bo": "0",
        "cy": "100",
    }


def test_students_with_one_exercise_are_not_taken_for_each_other(vspace):
    vspace("generate --exercise enjoysport.arff -o hw --roster", write("r.csv", "id\n101\n102\n"))
    files = {"101.txt": saved(*parts("101")), "102.txt": saved(*parts("102")).replace("Sunny", "?")}
    vspace("grade hw", download("in.zip", files))
    assert [row["status"] for row in gradebook().values()] == ["graded"] * 2


def test_programs_run_only_when_asked(vspace):
    roster = [*ROSTER, ("104", "Jo Doe")]
    api.set_assignment("hw", roster, ask="count=1,program=9")
    right, wrong = STUDENTS["sets-of-tuples"].files, STUDENTS["csv-slots"].files
    files = {f"silvaana_51_9{n}_{name}": data for n, (name, data) in enumerate(right.items())}
    files |= {f"102/{name}": data for name, data in wrong.items()}
    files |= {"silvaana_51_8_a.txt": saved(*parts("101")), "103/Main.java": "class Main {}"}
    files["104.ipynb"] = '{"cells": []}'
    assert "again with --run" in vspace("grade hw", download("in.zip", files)).out
    statuses = [row["status"] for row in gradebook().values()]
    assert statuses == ["not-run", "not-run", "unreadable", "not-run"]
    assert vspace("grade hw in.zip --no-sandbox").refused("--run")
    assert vspace("grade hw in.zip --run").code == 0
    rows = gradebook()
    assert (rows["101"]["mark"], rows["102"]["Q1"]) == ("100", "0")
    assert 0 <= float(rows["102"]["mark"]) < 90
    assert rows["103"]["mark"] == rows["104"]["mark"] == rows["104"]["Q1"] == ""
    vspace("grade hw in.zip")
    assert gradebook() == rows


@pytest.mark.parametrize(
    "options",
    ["-t pairs.arff --language pairs --expose none", "--language sets", "--language unbiased"],
)
def test_the_keys_earn_full_marks_in_every_language(vspace, options):
    assert vspace("generate -o own --roster", write("r.csv", "id\n101\n102\n"), options).code == 0
    for id in ("101", "102"):
        write(f"in/{id}.txt", Path(f"own/keys/{id}.trace").read_text())
    assert vspace("grade own in").code == 0
    assert Path("own/marks/gradebook.csv").read_text().count(",100,graded") == 2
