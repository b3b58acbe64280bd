"""query --run, and find_cause."""

import os
import random
import signal
import subprocess
from itertools import combinations
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import COMMAND, write

NAMES = "abcdefghijkl"
ALL_ON = ("on",) * len(NAMES)


def switches(names=NAMES):
    return api.VersionSpace(api.Conjunctions([api.Attribute(n, ("off", "on")) for n in names]))


def on(settings, names):
    return all(settings[name] == "on" for name in names)


@pytest.fixture
def data():
    return write("s.csv", f"{','.join(NAMES)},fails\n{'on,' * 12}yes\n{'off,' * 12}no\n")


@pytest.mark.parametrize("seed", range(30))
def test_any_cause_takes_about_one_run_per_switch(seed):
    rng, space = random.Random(seed), switches()
    failing = dict(zip(NAMES, rng.choices(["on", "off"], k=12), strict=True))
    cause = {name: failing[name] for name in rng.sample(NAMES, seed % 13)}
    found = api.find_cause(space, lambda x: cause.items() <= x.items(), list(failing.values()))
    assert [space.language.to_json(s) for s in found.cause] == [cause]
    assert found.status is api.Status.CONVERGED and len(found.runs) <= 13


def test_two_causes_are_never_taken_for_one():
    causes = [set(names) for size in (1, 2) for names in combinations("abcl", size)]
    for first, second in combinations(causes, 2):
        found = api.find_cause(
            switches(), lambda x, p=first, q=second: on(x, p) or on(x, q), ALL_ON
        )
        assert (found.status is api.Status.COLLAPSED) != (first < second), (first, second)


def test_with_no_failure_to_start_from():
    space = switches("ijkl")
    found = api.find_cause(space, lambda x: on(x, "jl"))
    assert space.language.describe(found.cause[0]) == "j=on and l=on"


def test_repeats_see_through_a_flaky_test():
    rng, space = random.Random(1), switches()
    found = api.find_cause(space, lambda x: on(x, "ch") and rng.random() < 0.5, ALL_ON, repeat=12)
    assert space.language.describe(found.cause[0]) == "c=on and h=on"
    assert {run.tries for run in found.runs if run.outcome == "passes"} == {12}


@pytest.mark.parametrize(
    ("untestable", "cause", "unsettled"),
    [
        (lambda x: x["a"] == "off", "a=on and c=on", ("a",)),
        (lambda x: x["a"] == "off" and x["b"] == "on", "c=on", ()),
        (lambda x: x["a"] != x["b"], "c=on", ()),
    ],
    ids=["one value", "two values", "unequal values"],
)
def test_skips_are_worked_around(untestable, cause, unsettled):
    space = switches()
    found = api.find_cause(space, lambda x: None if untestable(x) else on(x, "c"), ALL_ON)
    assert (space.language.describe(found.cause[0]), found.unsettled) == (cause, unsettled)
    assert len(found.runs) <= 15


def test_a_number_is_bisected_past_a_skip():
    space = api.VersionSpace(api.Conjunctions([api.Attribute("n", kind="integer")]))
    space.learn_many([api.Example((0,), False), api.Example((1001,), False)])
    skipped = []

    def test(x):
        if not skipped:
            return skipped.append(x)
        return 317 <= x["n"] <= 1000

    found = api.find_cause(space, test, [1000])
    assert space.language.show(found.cause[0]) == "[317..1000]" and len(found.runs) < 15


def test_a_set_of_values_and_a_pool(vspace):
    write("d.csv", "level,lto,fails\nO3,on,yes\nO0,off,\nO1,off,\nO2,off,\n")
    command = ["--run", "test {level} = O0 -o {level} = O1"]
    found = vspace("query -t d.csv --language sets --format json", command).json
    assert found["status"] == "converged" and list(found["S"][0]) == ["level"]
    write("d.csv", "level,lto,fails\nO3,on,yes\n")
    write("pool.csv", "level,lto\nO3,off\nO3,on\n")
    found = vspace("query -t d.csv --pool pool.csv --format json", command).json
    assert [run["instance"] for run in found["runs"]] == [["O3", "off"]]
    assert (found["S"], found["unsettled"]) == ([{"level": "O3"}], ["level"])


def test_each_run_is_shown(vspace, data):
    lines = vspace("query -t", data, ["--run", "test {c}{h} != onon"]).lines
    assert lines[2] == "Run 3 passes: on,on,off,on,on,on,on,on,on,on,on,on (c=off)"
    assert lines[-1] == "The cause, after 13 runs: c=on and h=on"


@pytest.mark.parametrize("command", ["true", "false", "test {c}{h} = offoff"])
def test_a_contradiction_is_reported(vspace, data, command):
    assert "contradict a single cause" in vspace("query -t", data, ["--run", command]).out


def test_values_stay_single_words_and_no_shell_runs(vspace):
    write("d.csv", 'my flag,b,fails\n"x y; touch z",p,yes\n{b} $HOME,q,\n')
    script = 'printf "%s\\n" "$1" >> seen; test "${2}" = q'
    assert vspace("query -t d.csv", ["--run", f"sh -c '{script}' - '{{my flag}}' {{b}}"]).code == 0
    assert set(Path("seen").read_text().splitlines()) == {"x y; touch z", "{b} $HOME"}
    assert not Path("z").exists()
    assert vspace("query -t d.csv", ["--run", "echo {my flag}"]).refused("in quotes")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sh -c 'exit 126'", "exited 126"),
        ("sh -c 'exit 200'", "exited 200"),
        ("sh -c 'kill $$'", "signal 15"),
        ("./absent {a}", "cannot run './absent'"),
        ("echo 'a", "quotes"),
        ("", "empty"),
        ("echo {A}", "Did you mean 'a'?"),
    ],
    ids=["exit 126", "exit 200", "signal", "no program", "open quote", "empty", "wrong name"],
)
def test_what_stops_the_search(vspace, data, command, words):
    assert vspace("query -t", data, ["--run", command]).refused(words)


def test_usage(vspace, data):
    assert vspace("query --repeat 2 -t", data).refused("--run")
    assert vspace("query --run true --interactive -t", data).refused("--interactive")
    assert vspace("query --run true -t", write("d.csv", "a,b,c\np,q,yes\n")).refused("one value")


def test_an_interrupt_loses_no_run(vspace, data):
    write(
        "t.sh",
        "if [ $1 = off ] && mkdir once; then echo waiting; exec sleep 60; fi; test $2 != onon",
    )
    words = ["query", "-t", data, "-d", "m.json", "--run", "sh t.sh {e} {c}{h}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, *words], start_new_session=True, **pipes) as process:
        assert "waiting\n" in iter(process.stderr.readline, "")
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, len(out.splitlines())) == (130, 4)
    assert err == "note: saved after 4 runs. To go on, add -l m.json.\n"
    assert vspace(words, "-l m.json").lines[-1] == "The cause, after 9 runs: c=on and h=on"


def test_a_given_failure_that_really_passes():
    found = api.find_cause(switches("abcd"), lambda x: x["b"] == "off", ("on",) * 4)
    assert found.status is api.Status.COLLAPSED


SCRIPTS = {
    "sh -c 'test {a} = off'": True,
    "env X=1 /bin/bash -ec 'test \"{a}\" = off'": True,
    "bash -o pipefail -c -e 'test {a} = off'": True,
    "sh -c 'test \"$1\" = off' sh {a}": False,
    "sh nothing.sh -c {a}": False,
    "test {a} = -c": False,
}


@pytest.mark.parametrize("command", SCRIPTS)
def test_a_value_inside_a_shells_script_is_warned_of(vspace, command):
    write("nothing.sh", "")
    done = vspace("query -t", write("d.csv", "a,fails\non,yes\noff,?\n"), ["--run", command])
    assert (done.code, '"$1"\' sh {a}' in done.err) == (0, SCRIPTS[command])


def test_the_advised_form_runs_no_value():
    space = api.VersionSpace(api.Conjunctions([api.Attribute("a", ("on", "x; touch made"))]))
    found = api.find_cause(space, "sh -c 'test \"$1\" != on' sh {a}", ["on"])
    assert found.status is api.Status.CONVERGED and not os.path.exists("made")
    with pytest.warns(UserWarning, match="shell's script"):
        api.find_cause(switches("a"), "sh -c 'test {a} = off'", ["on"])
