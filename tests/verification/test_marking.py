"""Marks for a program, by groups of trials."""

import pytest

from tests.verification.students import PARTS, STUDENTS
from vspace.verification import marking
from vspace.verification.marking import mark_program

READS = """
rows = [line.strip().split(',') for line in open('data.csv')][1:]
X, y = [r[:-1] for r in rows], [r[-1] == 'yes' for r in rows]
"""


def marked(source):
    return mark_program({"lab.py": source.encode()}, sandbox=False)


def test_a_right_program_earns_all():
    mark = mark_program({"lab.py": (READS + PARTS["report"]).encode()})
    assert (mark.share, mark.summary) == (1, "Right in all 40 trials.")


def test_a_program_that_only_misses_collapses_loses_that_group():
    mark = marked(READS + PARTS["report"].replace(" if G else []", ""))
    assert (mark.share, mark.mistake) == (0.8, "no-collapse")
    assert mark.feedback[2].startswith("Collapses: 0 of") and "The file:" in mark.feedback


def test_a_program_with_many_mistakes_earns_less():
    mark = mark_program(STUDENTS["csv-slots"].files, sandbox=False)
    assert 0 < mark.share < 0.6 and mark.mistake == "diagonal"


def test_a_program_that_does_not_compile_earns_nothing():
    assert marked("def learn(:").share == 0


def test_find_s_is_not_candidate_elimination():
    files = STUDENTS["find-s-phi"].files
    assert mark_program(files, sandbox=False).share is None
    assert mark_program(files, sandbox=False, algorithm="find-s").share == 1


def test_an_endless_loop_costs_its_group(monkeypatch):
    monkeypatch.setattr(marking, "TIMEOUT", 1)
    mark = marked(READS + PARTS["report"] + "\nwhile not G: pass")
    assert mark.share == 0.8 and "timed out" in "".join(mark.feedback)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (STUDENTS["missing-package"].files["lab.py"].decode(), "our set-up"),
        (STUDENTS["pairs-inside"].files["lab.py"].decode(), "inside the program"),
        (READS + "print('done')", "No layout"),
        (READS + PARTS["report"].replace("print(", "y[0] and print("), ""),
        ("if False:\n    import vspace\n" + READS + PARTS["report"], "imports vspace"),
    ],
    ids=["package", "inside", "silent", "silent-at-times", "vspace"],
)
def test_what_needs_a_person_has_no_mark(source, words):
    mark = marked(source)
    assert mark.share is None and words in mark.summary


def test_a_name_that_leads_out_of_the_folder_is_left_out():
    assert mark_program({"../lab.py": b"1 / 0"}, sandbox=False).share is None
