"""Rosters, and whose file is whose."""

import random

import pytest

import vspace as api
from tests.conftest import write
from tests.course.mock_sites import MOODLE, canvas_export, moodle_worksheet
from vspace.course.grade.matching import Directory
from vspace.course.roster import Student
from vspace.course.sites import read_worksheet

CLASS = [
    ("1", "Ana Silva"),
    ("2", "Bo Chen"),
    ("1234", "Wei Wang"),
    ("5678", "Wei Wang"),
    ("s-1", "Émile-Test Zoë"),
    ("s-1-2", "Pat O'Neil"),
    ("ann2@x.test", "Ann Lee"),
    ("rao", "राम राव"),
]
PEOPLE = [(4711 + place, name, id) for place, (id, name) in enumerate(CLASS)]


def owners(paths, roster=CLASS, worksheet=None):
    directory = Directory((Student(*s) for s in roster), worksheet and read_worksheet(worksheet))
    return [match.student and match.student.id for match in directory.matches(paths)]


def cases(*pairs):
    return pytest.mark.parametrize(("path", "id"), pairs, ids=[path for path, _ in pairs])


@cases(
    ("1.txt", "1"),
    ("1_answer.txt", "1"),
    ("1/notes with Bo Chen.txt", "1"),
    ("class/S-1/answer (1).md", "s-1"),
    ("hw3_1234.pdf", "1234"),
    ("1234-Hausaufgabe.pdf", None),  # IDs hold hyphens here, so this may be one.
    ("1234 Hausaufgabe.pdf", "1234"),
    ("s-1 (2).txt", "s-1"),
    ("s-1 2.txt", "s-1"),
    ("s-1-answer.txt", "s-1"),
    ("s-1-2.txt", "s-1-2"),
    ("s-1-3.txt", None),
    ("ann2@x.test.txt", "ann2@x.test"),
    ("jo.ann2@x.test.txt", None),
    ("rao.txt", "rao"),
    ("sita rao.txt", None),
    ("राम राव.txt", "rao"),
    ("रमा राव.txt", None),
    ("silva_ana_hw2.docx", "1"),
    ("Homework 2 - Ana Silva.txt", "1"),
    ("Ana Silva.zip/answer.txt", "1"),
    ("Ana Silva Costa.txt", None),
    ("Ana Silva 4799.txt", None),
    ("Jo Doe with Bo Chen.txt", None),
    ("Wei Wang.txt", None),
    ("Wei Wang/5678.txt", "5678"),
    ("Ana Silva 1234.txt", None),
    ("Ana Silva/1234.txt", None),
    ("1234_and_5678.txt", None),
    ("homework 2.txt", None),
    ("12345.txt", None),
)
def test_a_name_that_no_site_made(path, id):
    assert owners([path]) == [id]


@cases(
    ("Ana Silva_1234_assignsubmission_file_/2.txt", "1"),
    ("hw/Silva Ana_77_assignsubmission_onlinetext/onlinetext.html", "1"),
    ("Pat ONeil_7_assignsubmission_file_a.txt", "s-1-2"),
    ("1234 Wei Wang_7_assignsubmission_file/a.txt", "1234"),
    ("Team A-Bo Chen_7_assignsubmission_file_/a.txt", "2"),
    ("Mary-Ann Lee_7_assignsubmission_file_/a.txt", None),
    ("Ana Silva Costa_4799_assignsubmission_file/a.txt", None),
    ("Jo Doe_1234_assignsubmission_file/answer with Bo Chen.txt", None),
    ("Jo Doe_7_assignsubmission_file/Bo Chen_8_assignsubmission_file/a.txt", None),
    ("Wei Wang_88_assignsubmission_file_/5678.txt", None),
    ("zoeemiletest_LATE_991_40012_answer-1.txt", "s-1"),
    ("wangwei_1234_40013_answer.txt", "1234"),
    ("doejo_1234_40013_answer.txt", None),
    ("doejo_991_40013_chenbo_2_7_a.txt", None),
    ("doejo_991_40013_Bo Chen_8_assignsubmission_file_a.txt", None),
    ("anon_Xy3Qz_90017_1234.txt", None),
)
def test_a_sites_name_without_a_worksheet(path, id):
    assert owners([path]) == [id]


DOWNLOADS = {
    "the class's folder": {"CS 1234/5678.txt": "5678", "CS 1234/rao.md": "rao", "CS 1234/x": None},
    "a student's pages": {"hw 1234/1.jpg": None, "hw 1234/2.jpg": None},
    "a student's folder": {"1234.zip/5678.txt": None, "1234.zip/rao.txt": None},
    "only like Canvas": {"1234/IMG_2026_1005_1.jpg": "1234", "5678/hw_9_2_a.txt": "5678"},
    "Canvas in two parts": {"1/chenbo_7_9_a.txt": "2", "2/doejo_8_9_a.txt": None},
}


@pytest.mark.parametrize("ids", DOWNLOADS.values(), ids=DOWNLOADS)
def test_the_other_files_tell_what_a_folder_is(ids):
    assert owners(list(ids)) == list(ids.values())


def test_an_id_that_ends_in_a_strangers_number_proves_nothing():
    path = "Ana Silva Costa_7_assignsubmission_file/a.txt"
    assert owners([path], [("s7", "Ana Silva"), ("s8", "Bo Chen")]) == [None]


def test_a_worksheet_whose_ids_lost_their_zeros():
    roster = [("007", "Wei Wang"), ("008", "Wei Wang"), ("100", "伟 李")]
    worksheet = moodle_worksheet([(1, "Wei Wang", "8"), (2, "Wei Wang", "7"), (3, "伟 李", "100")])
    paths = [f"{name}_assignsubmission_file/a" for name in ("Wei Wang_1", "li9 伟 李_3")]
    assert owners(paths, roster, worksheet) == ["008", "100"]


def test_a_namesake_off_the_roster_makes_both_doubtful():
    paths = [f"Bo Chen_{number}_assignsubmission_file/a.txt" for number in (7, 8)]
    assert owners(paths) == [None, None]


@cases(
    ("Wei Wang_4713_assignsubmission_file_answer.txt", "1234"),
    ("Wei Wang_4714_assignsubmission_file_/1234.txt", "5678"),
    ("Wang Wei_4714_assignsubmission_file/sub/answer.txt", "5678"),
    ("Pat ONeil_4716_assignsubmission_onlinetext/onlinetext.html", "s-1-2"),
    ("asilva Ana Silva_4711_assignsubmission_file/a.txt", "1"),
    ("Team A-Ana Silva_4711_assignsubmission_file_/a.txt", "1"),
    ("Participant_4714_assignsubmission_file/1234.txt", "5678"),
    ("Team A_4711_assignsubmission_file/a.txt", None),
    ("Default group__assignsubmission_file/1234.txt", None),
    ("Ana Silva_4799_assignsubmission_file/a.txt", None),
    ("Bo Chen_4711_assignsubmission_file/a.txt", None),
)
def test_moodles_number_decides(path, id):
    assert owners([path], worksheet=moodle_worksheet(PEOPLE)) == [id]


CANVAS = [(5001, "Wang, Wei", "7001"), (5002, "Wang, Wei", "5001"), (2, "User_2, 李", "7003")]


@cases(
    ("wangwei_5001_90017_answer.txt", "7001"),
    ("wangwei_LATE_5002_90017_7001.txt", "5001"),
    ("wangwei_5002_text.html", "5001"),
    ("wangwei_5001_link.html", "7001"),
    ("Wang_Wei_5001_90017_answer.txt", "7001"),
    ("wang--wei-late_5001_90017_answer.txt", "7001"),
    ("wangwei_5001_90017_work.zip/5001.txt", "7001"),
    ("teama_5001_90017_answer.txt", "7001"),
    ("user_2李_2_90017_5001_1_a.txt", "7003"),
    ("wangwei_5999_90017_answer.txt", None),
    ("doejo_5999_5001_2_answer.txt", None),
    ("LATE_anon_Xy3Qz_5001_2_answer.txt", None),
)
def test_canvass_number_decides(path, id):
    """The roster has university numbers, and one of them is a namesake's Canvas ID."""
    roster = [(sis, name) for _, name, sis in CANVAS]
    export = canvas_export(CANVAS)
    assert owners([path], roster, export) == [id]


def test_a_roster_from_canvas_has_its_numbers():
    roster = api.read_roster(canvas_export([(5001, "Wang, Wei", ""), (5002, "Chen, Bo", "")]))
    assert owners(["wangwei_5999_1_a.txt"], roster) == [None]
    assert owners(["wangwei_5001_1_a.txt"], roster) == ["5001"]


def test_one_number_that_agrees_by_chance_proves_nothing():
    paths = [f"{name}_{number}_9_a.txt" for name, number in [("aa", 101), ("bb", 7), ("cc", 8)]]
    assert owners(paths, [("101", ""), ("102", "")]) == [None] * 3


@pytest.mark.parametrize("language", MOODLE)
@pytest.mark.parametrize("blind", [False, True], ids=["named", "blind"])
def test_a_worksheet_is_a_roster_in_any_language(language, blind):
    people = [(7, "Wei Wang", ""), (8, "Wei Wang", ""), (9, "Bo Chen", "")]
    worksheet = moodle_worksheet(people, language, blind, online_text="| a | b |\n'x, y' \"\\")
    prefix, roster = MOODLE[language][0], api.read_roster(worksheet)
    assert roster == [(f"{prefix}{n}", "" if blind else name) for n, name, _ in people]
    word = prefix.strip().replace("/", "")
    paths = [f"{word if blind else name}_{n}_assignsubmission_file/a.txt" for n, name, _ in people]
    assert owners(paths, roster) == owners(paths, roster, worksheet) == [s.id for s in roster]


@pytest.mark.parametrize("seed", range(10))
def test_last_weeks_numbers_never_decide(seed):
    names = [f"Student {letter}" for letter in "ABCDEF"]
    roster = api.read_roster(moodle_worksheet([(n, name, "") for n, name in enumerate(names)]))
    numbers = random.Random(seed).sample(range(6) if seed else range(6, 12), 6)
    worksheet = moodle_worksheet(list(zip(numbers, names, [""] * 6, strict=True)))
    paths = [f"{names[k]}_{numbers[k]}_assignsubmission_file/a.txt" for k in range(6)]
    ids = [student.id for student in roster]
    for found in (owners(paths, roster, worksheet), owners(paths, roster)):
        assert all(owner in (id, None) for owner, id in zip(found, ids, strict=True))
        assert found == ids or seed  # A new assignment on Moodle has numbers of its own.


def test_a_student_who_changed_their_name_keeps_their_id():
    worksheet = moodle_worksheet([(7, "Kim Park", "1"), *PEOPLE[1:]])
    assert owners(["Kim Park_7_assignsubmission_file/a.txt"], worksheet=worksheet) == ["1"]


def test_a_namesake_does_not_inherit_from_a_student_who_left():
    worksheet = moodle_worksheet([(7, "Ana Silva", "99"), (8, "Bo Chen", "2")])
    assert owners(["Ana Silva_7_assignsubmission_file/a.txt"], worksheet=worksheet) == [None]


@pytest.mark.parametrize("separator", ",;", ids=["comma", "semicolon"])
@pytest.mark.parametrize("split_names", [False, True], ids=["Student", "LastName"])
def test_a_roster_from_canvas(split_names, separator):
    export = canvas_export([(41, "Byron, Ada", "007")], split_names, separator)
    assert api.read_roster(export) == [("41", "Ada Byron" if split_names else "Byron, Ada")]


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,ID number,Email address\nA,B,007,a@x.test\nC,D,,c@x.test\n",
        "Vorname;Nachname;ID-Nummer;E-Mail-Adresse\nA;B;;007\nC;D;;c@x.test\n",
    ],
    ids=["English", "German"],
)
def test_another_id_stands_in_for_a_blank_one(text):
    assert api.read_roster(write("r.csv", text)) == [("007", "A B"), ("c@x.test", "C D")]
