"""`vspace grade`: from a download to the files that the course sites take back."""

import json
import shutil
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import installed, write
from tests.course import mock_sites as sites
from tests.course.mock_sites import download, gradebook, key
from tests.course.test_class import learner

PEOPLE = [(11, "Ana Silva", "101"), (12, "Bo_Chen", "102"), (13, "Zoë Ng", "103")]
PHOTO = b"\xff\xd8\xff\xe0\0\x10JFIF\0"


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "hw"
    api.set_assignment(folder, [(id, name) for _, name, id in PEOPLE])
    return folder


@pytest.fixture
def hw(generated):
    shutil.copytree(generated, "hw")


def unfinished(id):
    """Right up to step 2, which earns 4 of 10."""
    return "".join(key(id).splitlines(True)[:9])


def from_moodle(number, file="answer.txt"):
    name = next(name for n, name, _ in PEOPLE if n == number).replace("_", " ")
    return f"{name}_{number}_assignsubmission_file/{file}"


def marks():
    return {id: (row["mark"], row["status"]) for id, row in gradebook().items()}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("language", sites.MOODLE)
def test_the_round_trip_on_moodle(vspace, hw, language):
    on_site = {13: ("7", "Handed in on paper.")}
    sites.moodle_worksheet(PEOPLE, language, on_site=on_site, online_text='=1+1\n"x\\" \\')
    download("in.zip", {from_moodle(11): key("101"), from_moodle(12): unfinished("102")})
    done = vspace("grade hw in.zip --worksheet worksheet.csv")
    assert done.code == 0 and done.out.index("upload.csv") < done.out.index("feedback.zip")
    assert marks() == {"101": ("10", "graded"), "102": ("4", "graded"), "103": ("", "missing")}
    imported = sites.moodle_import("hw/marks/upload.csv", language)
    assert {number: mark for number, (mark, _) in imported.items()} == {11: 10, 12: 4}
    assert "wrong at step 3" in imported[12][1]
    ours, theirs = sites.table("hw/marks/upload.csv"), sites.table("worksheet.csv")
    assert ours[0] == theirs[0] and ours[1][9] == theirs[1][9] and ours[1][8][0] == "'"
    feedback = sites.moodle_feedback("hw/marks/feedback.zip")
    assert feedback.keys() == {11, 12} and "Mark: 4 of 10" in feedback[12]


@pytest.mark.parametrize("split_names", [False, True], ids=["Student", "LastName"])
def test_the_round_trip_on_canvas(vspace, hw, split_names):
    people = [(5001, "Silva, Ana", "101"), (101, "Chen, Bo", "102"), (5003, "Ng, Zoë", "103")]
    sites.canvas_export(people, split_names, ";", on_site={101: "2,5", 5003: "EX"})
    files = {
        "silvaana_LATE_5001_90017_my_link.txt": key("101"),
        "chenbo_101_text.html": f"<h1>hw: Bo Chen</h1><pre>{unfinished('102')}</pre>",
    }
    done = vspace("grade hw --worksheet export.csv", download("in.zip", files))
    assert sites.canvas_import("hw/marks/upload.csv") == {"hw (8801)": {5001: 10, 101: 4}}
    assert sites.canvas_feedback("hw/marks/feedback.zip").keys() == {(5001, 90017)}
    assert sites.unzipped("hw/marks/other-feedback.zip").keys() == {"102.txt"}
    assert "from 2,5 to 4" in done.out
    assert vspace("grade hw --column", ["HW 0"]).code == 0
    assert sites.canvas_import("hw/marks/upload.csv") == {"hw 0 (8800)": {5001: 5, 101: 2}}
    assert "offer to make a new assignment" in vspace("grade hw --column New").out


def test_a_run_changes_only_the_students_given(vspace, hw):
    sites.moodle_worksheet(PEOPLE)
    download("a.zip", {from_moodle(11): unfinished("101"), from_moodle(12): unfinished("102")})
    download("b.zip", {from_moodle(11, "again.txt"): key("101"), from_moodle(13): PHOTO})
    vspace("grade hw a.zip b.zip --worksheet worksheet.csv")
    assert marks() == {"101": ("10", "graded"), "102": ("4", "graded"), "103": ("", "unreadable")}
    before = sites.moodle_feedback("hw/marks/feedback.zip")
    assert vspace("grade hw", write("102.txt", key("102"))).code == 0
    assert marks() == {"101": ("10", "graded"), "102": ("10", "graded"), "103": ("", "unreadable")}
    after = sites.moodle_feedback("hw/marks/feedback.zip")
    assert after[11] == before[11] and "Mark: 10 of 10" in after[12]
    assert sites.moodle_import("hw/marks/upload.csv").keys() == {11, 12}


def test_the_same_inputs_give_the_same_bytes(hw):
    sites.moodle_worksheet(PEOPLE)
    files = {from_moodle(11): key("102"), from_moodle(12): unfinished("102"), "x.txt": "?"}
    download("in.zip", files | {from_moodle(13): PHOTO})
    runs = []
    for is_fresh in (True, False, True):
        if is_fresh:
            shutil.rmtree("hw/marks", ignore_errors=True)
        assert installed("grade", "hw", "in.zip", "--worksheet", "worksheet.csv").returncode == 0
        runs.append(contents("hw/marks"))
    assert runs[0] == runs[1] == runs[2]


def test_marks_by_hand_win(vspace, hw):
    sites.moodle_worksheet(PEOPLE)
    download("in.zip", {from_moodle(11): key("101"), from_moodle(12): unfinished("102")})
    typed = "\ufeffID;Mark;Comment\r\n101;;'Neat', <b> & \\\r\n102;0;\r\n103;7,5;\"'=A\r\nB\"\r\n"
    write("hw/by-hand.csv", typed)
    assert "overrules" in vspace("grade hw in.zip --worksheet worksheet.csv").out
    assert marks() == {"101": ("10", "graded"), "102": ("0", "by-hand"), "103": ("7.5", "by-hand")}
    assert sites.moodle_import("hw/marks/upload.csv") == {
        11: (10, "'Neat', <b> & \\"),
        12: (0, ""),
        13: (7.5, "=A\nB"),
    }
    assert "'Neat'" in sites.moodle_feedback("hw/marks/feedback.zip")[11]
    assert Path("hw/by-hand.csv").read_bytes() == typed.encode()
    Path("hw/by-hand.csv").unlink()
    assert vspace("grade hw").code == 0 and marks()["102"] == ("4", "graded")


BAD_BY_HAND = {
    "stranger": ("id,mark\n999,1\n", "'999'"),
    "too high": ("id,mark\n101,101\n", "0 to 100"),
    "negative": ("id,mark\n101,-1\n", "0 to 100"),
    "not a number": ("id,mark\n101,nan\n", "0 to 100"),
    "twice": ("id,mark\n101,1\n101,2\n", "second time"),
    "no header": ("101,1,fine\n", "id,mark,comment"),
    "bare comma": ("id,mark,comment\n101,7,5,fine\n", "more cells"),
    "bare comma at the end": ("id,mark,comment\n101,7,5\n", "7.5"),
    "two columns of marks": ("id,mark,mark\n101,7,5\n", "once each"),
    "open quote": ('id,mark,comment\n101,7,"a\n102,3,b\n', "quote"),
    "not UTF-8": (b"id,mark,comment\n101,7,tr\xe8s bien\n", "UTF-8"),
}


@pytest.mark.parametrize(("text", "words"), BAD_BY_HAND.values(), ids=BAD_BY_HAND)
def test_a_slip_in_the_marks_by_hand_writes_nothing(vspace, hw, text, words):
    write("hw/by-hand.csv", text)
    assert vspace("grade hw hw/keys").refused("by-hand.csv", words)
    assert not Path("hw/marks").exists()


def test_marks_by_hand_after_a_spreadsheet_dropped_the_zeros(vspace):
    api.set_assignment("hw", [(id, "") for id in ("007", "08", "008", "09", "9")])
    write("hw/by-hand.csv", "id;mark;comment;;\r\n7;7,5;;;\r\n9;3;;;\r\n;;;;\r\n")
    vspace("grade hw")
    assert [mark for mark, _ in marks().values()] == ["7.5", "", "", "", "3"]
    write("hw/by-hand.csv", "id,mark\n8,1\n")
    assert vspace("grade hw").refused("'8'")


def test_marks_by_hand_out_of_another_number_are_pointed_out(vspace, hw):
    write("hw/by-hand.csv", "id,mark\n101,7\n")
    assert "were out of" not in vspace("grade hw --marks 10").out
    assert "were out of 10, and are now out of 20" in vspace("grade hw --marks 20").out


def test_an_old_download_does_not_undo_a_regrade_in_silence(vspace, hw):
    download("in.zip", {"101.txt": unfinished("101"), "102.txt": key("102")})
    vspace("grade hw in.zip")
    vspace("grade hw", write("101.txt", key("101")))
    assert "earlier work: Ana Silva (101) from 100 to 40." in vspace("grade hw in.zip").out


def test_a_comment_typed_on_moodle_stays_and_an_old_one_of_ours_goes(vspace, hw):
    sites.moodle_worksheet(PEOPLE, on_site={11: ("", "<p>See me.</p>")})
    vspace("grade hw --worksheet worksheet.csv", write("101.txt", unfinished("101")))
    comment = sites.table("hw/marks/upload.csv")[1][-1]
    assert comment.startswith("<p>See me.</p><br>wrong at step 3")
    sites.moodle_worksheet(PEOPLE, on_site={11: ("4.00", comment + "<br>Try again.")})
    vspace("grade hw --worksheet worksheet.csv", write("101.txt", key("101")))
    assert sites.moodle_import("hw/marks/upload.csv")[11] == (
        10,
        "See me.\nTry again.\nFull marks.",
    )


def test_an_edited_gradebook_is_kept(vspace, hw):
    vspace("grade hw hw/keys")
    edited = Path("hw/marks/gradebook.csv").read_text() + "a note\n"
    write("hw/marks/gradebook.csv", edited)
    assert "gradebook-edited-1.csv" in vspace("grade hw").out
    assert Path("hw/marks/gradebook-edited-1.csv").read_text() == edited


def test_another_students_exercise_gets_no_mark(vspace, hw):
    boundaries = "".join(line for line in key("103").splitlines(True) if line[0] in "SG")
    download("in.zip", {"101.txt": key("102"), "102.txt": boundaries})
    vspace("grade hw in.zip")
    rows = gradebook()
    assert [(rows[id]["mark"], rows[id]["status"]) for id in ("101", "102")] == [
        ("", "other-exercise")
    ] * 2
    assert "Bo_Chen (102)" in rows["101"]["reasons"] and "Zoë Ng (103)" in rows["102"]["reasons"]
    checked = vspace("check --assignment hw in.zip --format json --feedback out")
    assert json.loads(checked.out)[0]["mark"] is None
    assert "Chen" not in Path("out/101.txt").read_text()


def test_copies_and_clutter_are_no_second_answer(vspace, hw):
    files = {
        "101/a.txt": key("101"),
        "101/b.txt": key("101").replace("\n", "\r\n"),
        "101/c.md": f"My answer:\n\n```\n{key('101')}```\n",
        "101/Thumbs.db": b"\0\1",
        "101/learner.py": "print('S = {}')",
        "101/101.arff": Path("hw/sheets/101.arff").read_text(),
        "101/101.html": Path("hw/sheets/101.html").read_text(),
        "102/a.txt": key("102"),
        "102/b.txt": unfinished("102"),
    }
    vspace("grade hw", download("in.zip", files))
    assert (marks()["101"], marks()["102"]) == (("100", "graded"), ("", "doubled"))


def test_an_unmatched_file_is_listed_until_it_is_settled(vspace, hw):
    assert "Unmatched: mine.txt" in vspace("grade hw", write("mine.txt", key("101"))).out
    assert "Unmatched: mine.txt" in vspace("grade hw").out
    assert "Unmatched" not in vspace("grade hw", write("101.txt", key("101"))).out


def test_an_unmatched_file_outlives_its_name_and_its_text(vspace, hw):
    vspace("grade hw", download("in.zip", {"101.txt": key("101"), "mine.txt": key("101")}))
    assert vspace("grade hw", write("mine.txt", key("102"))).out.count("Unmatched: mine") == 2


def test_a_classmates_exercise_with_mistakes_of_its_own(vspace):
    ids = [str(id) for id in range(101, 111)]
    api.set_assignment("hw", [(id, "") for id in ids], form="csv")

    def statuses(owners):
        for id, owner in zip(ids, owners, strict=True):
            run = learner(f"hw/sheets/{owner}.csv", "never-prunes")
            write(f"in/{id}.txt", run.replace("'red'", "'blue'", 1))
        return [row.status for row in api.check_assignment("hw", "in").rows]

    assert set(statuses(ids)) == {"graded"}
    assert statuses(ids[::-1]).count("other-exercise") >= 8


def test_the_keys_and_the_feedback_are_not_taken_for_work(vspace, hw):
    assert vspace("grade hw .").code == 0
    assert {status for _, status in marks().values()} == {"missing"}
    assert vspace("grade hw hw/marks/feedback.zip").refused("folder that vspace writes")


def test_a_mark_does_not_outlive_its_exercise(vspace, hw):
    vspace("grade hw hw/keys")
    api.set_assignment("hw", [(id, name) for _, name, id in PEOPLE], seed=2, force=True)
    assert "exercise has changed" in vspace("grade hw").out
    assert {mark for mark, _ in marks().values()} == {""}


def test_what_a_site_could_not_take_is_refused(vspace, hw):
    sites.moodle_worksheet(PEOPLE)
    assert vspace("grade hw --worksheet worksheet.csv --marks 20").refused("--marks 10")
    assert vspace("grade hw --worksheet", write("r.csv", "id\n101\n")).refused("Moodle", "Canvas")
    scale = 'Identifier,Grade,Scale,Last modified (grade)\nParticipant 1,,"Fail\nPass",-\n'
    assert vspace("grade hw --worksheet", write("s.csv", scale)).refused("Point")
    sites.moodle_worksheet([*PEOPLE, PEOPLE[0]])
    assert vspace("grade hw --worksheet worksheet.csv").refused("line 2", "'11'")
    write("w.csv", Path(sites.moodle_worksheet(PEOPLE)).read_text().replace("10.00", "ten", 1))
    assert vspace("grade hw --worksheet w.csv").refused("maximum")
    write("hw/marks/results.json", "{}")
    assert vspace("grade hw").refused("damaged")


def test_check_keeps_the_feedback_that_it_was_not_asked_about(vspace, hw):
    download("in.zip", {"101.txt": unfinished("101"), "102.txt": unfinished("102")})
    vspace("check --assignment hw in.zip --feedback out")
    for path in Path("out").iterdir():
        path.write_text(path.read_text().replace("Mark:", "Nearly!\nMark:") + "see me\n")
    before = contents("out")
    vspace("check --assignment hw in.zip --feedback out")
    assert contents("out") == before
    vspace("check --assignment hw --feedback out", write("101.txt", key("101")))
    regraded = Path("out/101.txt").read_text()
    assert contents("out") == before | {"101.txt": regraded.encode()}
    assert (
        regraded.endswith("\nNearly!\nsee me\n")
        and "Mark: 100" in regraded
        and "stops" not in regraded
    )


def test_check_keeps_a_comment_on_work_that_comes_late(vspace, hw):
    vspace("check --assignment hw --feedback out", write("102.txt", key("102")))
    write("out/101.txt", Path("out/101.txt").read_text() + "has an extension\n")
    vspace("check --assignment hw --feedback out", write("101.txt", key("101")))
    feedback = Path("out/101.txt").read_text()
    assert feedback.endswith("\nhas an extension\n") and "missing" not in feedback


@pytest.mark.parametrize("again", ["in.zip", ""], ids=["with the download", "without"])
def test_a_worksheet_takes_back_a_mark_that_a_namesake_gave(vspace, hw, again):
    download("in.zip", {"Ana Silva_99_assignsubmission_file/a.txt": key("101")})
    vspace("grade hw in.zip")
    assert marks()["101"] == ("100", "graded")
    vspace("grade hw", again, "--worksheet", sites.moodle_worksheet(PEOPLE))
    assert marks()["101"] == ("", "missing") and sites.moodle_import("hw/marks/upload.csv") == {}


def test_new_work_under_a_mark_by_hand_is_pointed_out(vspace, hw):
    write("hw/by-hand.csv", "id,mark\n101,3\n")
    assert "new work" not in vspace("grade hw", write("101.jpg", PHOTO)).out
    assert "new work" in vspace("grade hw", write("101.jpg", PHOTO + b"2")).out


@pytest.mark.parametrize("path", ["hw/marks/by-hand.csv", "hw/by-hand (1).csv"], ids=str)
def test_marks_by_hand_in_the_wrong_place_are_pointed_out(vspace, hw, path):
    write(path, "id,mark\n101,3\n")
    assert f"{path} is not read" in vspace("grade hw").out
