"""verify PATH, on programs as students hand them in."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import COMMAND, write
from tests.verification.students import PARTS, STUDENTS, notebook
from vspace.grading.verdict import Grader
from vspace.verification import programs, running

READS = """
rows = [line.strip().split(',') for line in open('sport.csv')][1:]
X, y = [r[:-1] for r in rows], [r[-1] == 'yes' for r in rows]
"""
RIGHT = READS + PARTS["report"] + "\n"


def verdict(found):
    word = "right" if found.ok else "wrong" if found.counterexample else "none"
    return word + "-inside" * found.data_inside


def soon(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize("name", STUDENTS)
def test_each_student_gets_the_true_verdict(name):
    student = STUDENTS[name]
    # The first 12 trials reach negatives first and a collapse.
    found = api.verify(student.written(name), trials=12 if student.verdict == "right" else 40)
    assert verdict(found) == student.verdict, found.reasons


def test_the_failing_file_fails_when_the_student_runs_it():
    found = api.verify(STUDENTS["csv-slots"].written("lab"))
    write("lab/trainingexamples.csv", found.counterexample)
    printed = subprocess.check_output([sys.executable, "ce.py"], cwd="lab", text=True)
    assert printed == found.printed and found.mistake == "diagonal"
    assert api.check(api.load("lab/trainingexamples.csv"), printed, require="final").wrong


def test_a_cells_value_is_not_taken_for_a_part_of_what_was_printed():
    assert api.verify(STUDENTS["tuple-as-a-cells-value"].written("lab")).mistake == "diagonal"


def test_a_misreading_does_not_make_a_right_program_wrong(monkeypatch):
    """The reader is made to lose the last member of G."""
    grade = Grader.grade

    def misread(self, name, text, *rest):
        return grade(self, name, re.sub(r", \([^()]*\)\]$", "]", text), *rest)

    monkeypatch.setattr(Grader, "grade", misread)
    assert verdict(api.verify(write("lab.py", RIGHT), trials=5)) == "none"


def test_it_says_what_it_found(vspace):
    folder = STUDENTS["id-column"].written("lab")
    found = vspace("verify", f"{folder}/lab.py", "--trials 2 --format json").json
    assert found["layout"] == {
        "file": "tennis.csv",
        "form": "csv",
        "header": True,
        "labels": ["Yes", "No"],
        "attributes": ["size", "color", "shape", "material"],
        "class_name": "Play",
        "class_first": False,
        "id_name": "Day",
        "separator": ",",
        "last_newline": True,
    }
    said = vspace("verify --trials 2", folder).out
    assert "tennis.csv, with a header, an ID column" in said and sys.executable in said


def test_data_inside_the_program_is_all_that_is_judged(vspace):
    done = vspace("verify", STUDENTS["pairs-inside"].written("lab"))
    assert done.code == 0 and "all that was judged" in done.out


def test_a_wrong_answer_may_be_about_another_table_in_the_source():
    unused = "unused = [['big', 'red', 'round', 'yes'], ['small', 'red', 'flat', 'no']]\n"
    write("lab.py", unused.encode() + STUDENTS["columns-inside"].files["lab.py"])
    assert verdict(api.verify("lab.py")) == "none-inside"


def test_a_crash_with_no_positive_is_only_a_remark(vspace):
    write("lab.py", READS + "y.index(True)\n" + PARTS["report"])
    found = vspace("verify lab.py --trials 3 --format json").json
    assert found["ok"] and "no positive example" in found["remarks"][0]


def test_steps_count_only_when_they_are_asked_for():
    steps = "for k in range(1, len(X) + 1):\n    S, G = learn(X, y)\n"
    shown = "    print(f'S{k} = {S}')\n    print(f'G{k} = {G}')\n"
    write("lab.py", READS + PARTS["learn"] + "\n" + steps + shown)
    found = api.verify("lab.py", trials=3)
    assert found.ok and found.grade.scope == "final"
    assert api.verify("lab.py", require="steps").grade.wrong.step == 1


def test_another_python_may_be_chosen(vspace):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    write("lab.py", "import click\n" + RIGHT)
    assert vspace("verify lab.py --trials 1").code == 0
    done = vspace("verify lab.py --python bare/bin/python")
    assert done.code == 2 and "'click'" in done.out and "no fault of the program" in done.out
    assert vspace("verify lab.py --python no-such-python").refused("--python", "not found")
    assert vspace("verify lab.py --python false").refused("not Python")


def test_where_processes_cannot_be_forked(monkeypatch):
    folder = Path(running._SUPERVISOR).parent
    start = f"import sys; sys.path.insert(0, {str(folder)!r}); import supervisor\n"
    write("start.py", start + "supervisor.CAN_FORK = False; supervisor.serve()")
    monkeypatch.setattr(running, "_SUPERVISOR", os.path.abspath("start.py"))
    assert api.verify(STUDENTS["asks-for-the-file"].written("lab"), trials=3).ok


def test_the_learner_is_picked_from_a_folder(vspace):
    write("lab/candidate_elimination.py", RIGHT)
    write("lab/find_s.py", STUDENTS["find-s-phi"].files["finds.py"])
    write("lab/notes.py", "print('hello')")
    for options, learner in ("", "candidate-elimination"), ("--algorithm find-s", "find-s"):
        assert vspace("verify lab --trials 2 --format json", options).json["learner"] == learner
    write("lab/candidate_elimination_2.ipynb", notebook(RIGHT))
    assert vspace("verify lab").refused("candidate_elimination_2.ipynb", "own path")


@pytest.mark.parametrize(
    ("path", "words"),
    [("gone.py", "not found"), ("broken.ipynb", "not a notebook"), ("empty", "no .py file")],
    ids=["missing", "broken", "empty"],
)
def test_what_is_no_program(vspace, path, words):
    write("broken.ipynb", json.dumps({"cells": [1]}))
    os.mkdir("empty")
    assert vspace("verify", path).refused(words)


@pytest.mark.parametrize(
    "how",
    ["lab.py", ".", f"--file sport.csv -- {sys.executable} lab.py"],
    ids=["file", "folder", "command"],
)
def test_the_users_files_are_never_written(vspace, how):
    write("lab.py", RIGHT + "open('log.txt', 'w').write('theirs')")
    write("log.txt", "mine")
    assert vspace("verify --trials 2", how).code == 0
    assert Path("log.txt").read_text() == "mine" and sorted(os.listdir()) == ["lab.py", "log.txt"]


def test_the_copy_has_a_limit(monkeypatch):
    monkeypatch.setattr(programs, "MAX_BYTES", 5000)
    write("lab/lab.py", "import os\nassert sorted(os.listdir())[0] == 'b.bin'\n" + RIGHT)
    write("lab/a.bin", "x" * 5000)
    write("lab/b.bin", "x")
    found = api.verify("lab", trials=1)
    assert found.ok and "lacks 1 file" in found.remarks[0]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])
def test_a_signal_leaves_nothing_behind(name):
    marker, scratch = Path("pid").absolute(), Path("scratch").absolute()
    scratch.mkdir()
    tells = f"os.write(os.open({str(marker)!r}, os.O_WRONLY | os.O_CREAT), b'%d' % os.getpid())"
    write("lab.py", f"import os\n{tells}\nos.system('sleep 60')")
    process = subprocess.Popen(
        [COMMAND, "verify", "lab.py", "--timeout", "60"],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: [signal.signal(n, signal.SIG_DFL) for n in (1, 2)],
    )
    assert soon(lambda: marker.exists() and marker.read_text()) and os.listdir(scratch)
    process.send_signal(getattr(signal, name))
    process.wait()
    if name == "SIGKILL":  # Then the supervisor tidies up by itself, a moment later.
        soon(lambda: not os.listdir(scratch))
    assert not os.listdir(scratch) and not Path("/proc", marker.read_text()).exists()


@pytest.mark.parametrize("width", [4, 6])
@pytest.mark.parametrize(
    "shown",
    [
        "for h in S + G: print('h =', h)",
        "for h in G + S: print('h =', h)",
        "print('S: Hypothesis', *S); print('G: Hypothesis', *G)",
    ],
    ids=["S-first", "G-first", "as-objects"],
)
def test_S_and_G_that_read_as_find_s_are_not_judged_as_find_s(shown, width):
    learns = f"assert len(X[0]) == {width}\n{PARTS['learn']}\nS, G = learn(X, y)\n"
    found = api.verify(write("lab.py", READS + learns + shown), trials=8)
    assert verdict(found) == "none" or (found.ok and found.grade.learner != "find-s")
