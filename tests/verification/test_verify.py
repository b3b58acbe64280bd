"""verify, on a learner that shares no code with vspace."""

import json
import os
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import vspace as api
from tests.conftest import COMMAND, ROOT, write
from vspace.grading.mistakes import COMMON

LEARNER = [sys.executable, "-S", str(ROOT / "tests/programs/learner.py"), "{}"]
SEEDS = range(max(1, int(os.environ.get("VSPACE_CASES", 30)) // 30))


def script(text):
    return ["--", sys.executable, "-S", write("script.py", text), "{}"]


@pytest.mark.parametrize("prints", ["steps", "only-the-end"])
@pytest.mark.parametrize("mistake", [*COMMON, "stops-at-convergence", "one-member"])
def test_each_mistake_is_found_on_a_file_for_working_by_hand(mistake, prints):
    for seed in SEEDS:
        found = api.verify([*LEARNER, mistake, prints], seed=seed)
        assert not found.ok and len(found.counterexample.splitlines()) <= 1 + 5
        assert found.mistake == mistake or mistake not in COMMON
        data = api.load(write("found.csv", found.counterexample))
        assert api.check(data, found.printed).wrong and api.check(data, found.right).ok


@pytest.mark.parametrize(
    "quirks", ["", "only-the-end", "raises", "leaves only-the-end", "find-s", "find-s only-the-end"]
)
def test_a_right_program_passes_whatever_it_does_at_a_collapse(quirks):
    for seed in SEEDS:
        found = api.verify([*LEARNER, *quirks.split()], seed=seed)
        assert (found.ok, found.trials, found.reasons) == (True, 40, [])


def test_a_header_that_is_learned_as_a_negative():
    found = api.verify([*LEARNER, "learns-the-header", "only-the-end"])
    assert found.counterexample and ",no" not in found.counterexample


def test_vspace_itself_passes(vspace):
    done = vspace("verify --as arff --trials 19 --format json --", [COMMAND], "train -v -t {}")
    assert (done.code, done.json["ok"], done.json["counterexample"]) == (0, True, None)


def test_options_that_courses_allow(vspace):
    assert vspace("verify --positive-first --", [*LEARNER, "first-row"]).code == 0
    assert api.verify([*LEARNER, "find-s", "first-row"]).mistake == "first-row"
    done = vspace("verify --require steps --format json --", [*LEARNER, "only-the-end"])
    assert (done.code, done.json["mistake"]) == (1, None)
    assert vspace("verify --require steps --", [*LEARNER, "find-s"]).code == 0


@pytest.mark.parametrize(
    ("quirks", "options", "found"),
    [
        ("fixed-name", "--file enjoysport.csv", {"file": "enjoysport.csv"}),
        ("capitals", "--labels Yes,No", {"labels": ["Yes", "No"]}),
        ("no-header", "--no-header", {"header": False}),
        ("six capitals", "-t enjoysport.arff --labels Yes,No", {"labels": ["Yes", "No"]}),
    ],
    ids=["file", "labels", "header", "attributes"],
)
def test_the_layout_is_found_or_may_be_given(vspace, quirks, options, found):
    for given in ("", options):
        done = vspace("verify --trials 6 --format json", given, "--", LEARNER, quirks)
        assert done.code == 0 and found.items() <= done.json["layout"].items()


def test_where_no_layout_fits_there_is_no_verdict_and_no_mark(vspace):
    command = ["--labels", "ja,nein", "--", *LEARNER]
    done = vspace("verify --format json", command)
    assert done.code == 2 and json.loads(done.out)["counterexample"] is None
    results = vspace("verify --format gradescope --marks 10", command).json
    assert results["tests"][0]["max_score"] == 0 and "not a mark" in results["output"]


def test_a_lost_first_row_is_a_mistake_in_the_file_that_the_user_describes():
    assert api.verify([*LEARNER, "only-the-end"], header=False).mistake == "skips-first-row"


def test_a_program_in_another_language(vspace):
    write(
        "find_s.awk",
        'BEGIN { FS = "," }\n'
        '$NF == "Y" { n++; for (i = 1; i < NF; i++) h[i] = n == 1 || h[i] == $i ? $i : "?" }\n'
        'END { s = h[1]; for (i = 2; i < NF; i++) s = s ", " h[i]; print "h = <" s ">" }\n',
    )
    done = vspace("verify --trials 12 --format json -- awk -f find_s.awk {}")
    assert (done.code, done.json["layout"]["labels"]) == (0, ["Y", "N"])


def test_a_file_of_the_same_name_is_never_touched(vspace):
    write("enjoysport.csv", "mine")
    write("learn.py", (ROOT / "tests/programs/learner.py").read_text())
    command = [sys.executable, "learn.py", "-", "fixed-name", "diagonal"]
    assert (
        vspace("verify --file enjoysport.csv --format json --", command).json["mistake"]
        == "diagonal"
    )
    assert vspace("verify --file ../enjoysport.csv --", command).refused("scratch folder")
    assert Path("enjoysport.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("while True: pass", 1, "timed out"),
        ("while True: print('x' * 9999)", 1, "flooded"),
        ("input()", 1, "waits for input"),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("def learn(:", 1, "SyntaxError"),
        ("import not_installed", 2, "no fault of the program"),
        ("print('hello \\x1b[2J')", 2, "hello \\033"),
        ("print('[' * 1_900_000)", 2, "was not read"),
        ("import sys; print(open(sys.argv[1]).read(), '[' * 1_900_000)", 2, "was not read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_program_that_misbehaves(vspace, text, code, words):
    timeout = "--timeout 0.5" if words == "timed out" else ""
    done = vspace("verify", timeout, script(text))
    assert (done.code, words in done.out) == (code, True)


def test_children_are_stopped(vspace):
    parent = (
        "import os, time\nchild = os.fork() or time.sleep(600)\nopen('pid', 'w').write(str(child))"
    )
    assert "child processes" in vspace("verify", script(parent)).out
    state = Path(f"/proc/{Path('pid').read_text().strip()}/stat")
    for _ in range(500):
        if not state.exists() or state.read_text().split()[2] == "Z":
            return
        time.sleep(0.01)
    pytest.fail("the child lives on")


def test_formats_for_autograders(vspace):
    wrong = [*LEARNER, "never-prunes"]
    suite = ElementTree.fromstring(vspace("verify --format junit --", wrong).out)
    assert (suite.get("failures"), "never-prunes" in suite.findtext("*/failure")) == ("1", True)
    for command, score in ((wrong, 0), (["no-such-program"], 0), (LEARNER, 5)):
        done = vspace("verify --format gradescope --marks 5 --trials 9 --", command)
        (test,) = done.json["tests"]
        assert (done.code, test["score"], test["max_score"]) == (0, score, 5)
    assert vspace("verify -- no-such-program {}").refused("cannot start")
