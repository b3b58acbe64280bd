"""Whole processes, timed. Run `make bench`, or `python -m tests.benchmark [GROUP ...]`.

It prints the tables of docs/performance.md as Markdown, and then each floor: the figure that a row
has to reach. It exits 1 if a floor is missed.

A group is a function under `@group`. To add a row, call `timed` or `race` in one.
"""

import argparse
import compileall
import contextlib
import importlib.util
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import vspace
from tests import benchmark_rules
from tests.verification.students import STUDENTS
from tests.weka.reference import java, sections
from tests.workloads import deep_taxonomy

ROOT = Path(__file__).resolve().parent.parent
VSPACE = str(Path(sys.executable).with_name("vspace"))
SAMPLES = Path("/usr/share/doc/weka/examples")
SOYBEAN = str(SAMPLES / "soybean.arff")
UCI = {
    "mushroom": "p",
    "tic-tac-toe": "positive",
    "car": "acc",
    "nursery": "priority",
    "splice": "EI",
}
GANAK = """
import sys, pyganak
counter = pyganak.Counter()
counter.new_vars(40)
for row in open(sys.argv[1]):
    if row.endswith(",negative\\n"):
        counter.add_clause([i for i, value in enumerate(row.split(","), 1) if value == "f"])
print(counter.count())
"""

GROUPS = {}
FLOORS = []
"""For each row that has a floor: its name, the floor, the figure, and whether the floor is met."""
options = argparse.Namespace(cpu=False)


def group(function):
    GROUPS[function.__name__] = function
    return function


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.{3 if self.seconds < 0.2 else 2}f} s, {self.megabytes:,.0f} MB"


def measure(command, output):
    with open(output, "wb") as file, open("errors", "wb") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=file, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {command}\n{Path('errors').read_text()}")
    if options.cpu:
        seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def typical(costs):
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def alone(arguments, runs=3):
    return typical([measure([VSPACE, *arguments], "ours") for _ in range(runs)])


def workload(*words):
    name = "-".join(map(str, words)) + ".arff"
    with open(name, "w") as file:
        subprocess.run(
            [sys.executable, ROOT / "tests/workloads.py", *map(str, words)], stdout=file, check=True
        )
    return name


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*names, left=1):
    print()
    row(*names)
    print("|" + "---|" * left + "---:|" * (len(names) - left))


def at_least(name, figure, floor, unit):
    FLOORS.append((name, f"at least {floor:,}{unit}", f"{figure:,.2f}{unit}", figure >= floor))


def at_most(name, figure, floor, unit):
    FLOORS.append((name, f"at most {floor:,}{unit}", f"{figure:z,.2f}{unit}", figure <= floor))


def timed(name, command, seconds=None, megabytes=None):
    """A row of a table with the columns Work and Time. `seconds` and `megabytes` are floors."""
    cost = alone(command.split())
    row(name, cost)
    if seconds:
        at_most(name, cost.seconds, seconds, " s")
    if megabytes:
        at_most(name, cost.megabytes, megabytes, " MB")


def same_trace():
    """Weka's output goes on after the trace. Read in pieces, lest children inherit a large peak."""
    with open("ours", "rb") as ours, open("theirs", "rb") as theirs:
        while piece := ours.read(65536):
            if piece != theirs.read(len(piece)):
                return False
        return theirs.read(9) == b"\nOptions:"


def same_sections():
    return sections(Path("ours").read_text()) == sections(Path("theirs").read_text())


def same_count():
    return Path("ours").read_text().split()[-1] == Path("theirs").read_text().split()[-1]


def race(name, ours, theirs, agree, runs, floor):
    """The two take turns, so that a busy moment slows both."""
    costs = [(measure([VSPACE, *ours], "ours"), measure(theirs, "theirs")) for _ in range(runs)]
    if not agree():
        sys.exit(f"{name}: the answers differ")
    us, them = map(typical, zip(*costs, strict=True))
    ratio = them.seconds / us.seconds
    row(name, runs, us, them, f"{ratio:.{0 if ratio > 10 else 1}f}x")
    at_least(name, ratio, floor, "x")


def race_traces(name, data, runs, floor):
    race(name, ["train", "-t", data, "-v"], java("-t", data, "-v", "-P"), same_trace, runs, floor)


@group
def traces():
    heading("Work", "Runs", "vspace", "Baseline", "Ratio")
    race_traces("`figure.arff` with `-v`", str(ROOT / "data/figure.arff"), 21, 2.2)
    race_traces("`haussler 14` with `-v` (G reaches 16,384)", workload("haussler", 14), 5, 35)
    if options.full:
        race_traces("`dense 30 60` with `-v` (G ends at 49,210)", workload("dense", 30, 60), 1, 80)


@group
def large():
    heading("Work", "Runs", "vspace", "Baseline", "Ratio")
    tall = workload("tall", 1_000_000)
    both = ["-t", tall, "-T", shutil.copy(tall, "test.arff")]  # One name would be read only once.
    name = "`tall 1000000`, with a copy as `-T`; the baseline with `-R`"
    race(name, ["train", *both], java(*both, "-R"), same_sections, 3, 2.5)

    name, dense = "`count` on `dense 40 100`; the baseline is pyganak", workload("dense", 40, 100)
    if importlib.util.find_spec("pyganak"):
        race(name, ["count", "-t", dense], [sys.executable, "-c", GANAK, dense], same_count, 3, 1)
    else:
        row(name, 3, alone(["count", "-t", dense]), "not installed", "")

    cost = alone(["list", "--boundary", "G", "-t", workload("haussler", 20)])
    with open("ours") as listed:
        if sum(1 for _ in listed) != 2**20:
            sys.exit("haussler 20: G should have 2^20 members")
    name = "`list --boundary G` on `haussler 20` (1,048,576 members)"
    row(name, 3, cost, "", "")
    at_least(name, 2**20 / cost.seconds, 400_000, " a second")


def deep(depth):
    Path(f"{depth}.toml").write_text(deep_taxonomy(depth))
    return f"count -t {workload('deep', depth)} --taxonomy {depth}.toml"


def blocks(members):
    data = workload("blocks", 60, 10, len(str(members)) - 1, 1)
    return f"train -v --max-boundary {members} -t {data}"


def on(command, name, *rest):
    return lambda size: f"{command} -t {workload(name, size, *rest)}"


SHAPES = [
    ("Rows", "`train` on `tall`", 100_000, on("train", "tall")),
    ("Attributes", "`train` on `blocks`", 1200, on("train", "blocks", 3, 2, 301)),
    ("Members of G", "`train -v` on `blocks`", 100_000, blocks),
    ("Steps that move a bound", "`train -v` on `closing`", 2000, on("train -v", "closing")),
    ("Steps", "`count --steps` on `nearing`", 500, on("count --steps", "nearing")),
    ("Steps", "`draw` to `.html` on `nearing`", 490, on("draw -o page.html", "nearing")),
    ("Classes", "`count` on `classes`", 100, on("count", "classes")),
    ("Negatives, with no positive", "`count` on `negatives`", 100, on("count", "negatives")),
    ("Distinct values", "`rules` on `distinct`", 500, on("rules", "distinct")),
    ("Levels of a taxonomy", "`count` on `deep`", 200, deep),
    (
        "Attributes of a pair",
        "`count` on `blocks`",
        120,
        on("count --language pairs", "blocks", 3, 9, 1),
    ),
]


@group
def growth():
    heading("Ten times the", "Work", "From", "Small", "Large", "Ratio", left=2)
    for name, work, size, command in SHAPES:
        small, large = (alone(command(n).split()) for n in (size, 10 * size))
        row(name, work, f"{size:,}", small, large, f"{large.seconds / small.seconds:.1f}x")


def answer(command, *arguments):
    """The time of a command, and its result."""
    cost = alone([*command.split(), *arguments, "--format", "json"])
    return f"{cost.seconds:.2f} s", json.loads(Path("ours").read_text())


@group
def real():
    heading("Command", "Result", "Time", left=2)
    seconds, found = answer("train --positive diaporthe-stem-canker -t", SOYBEAN)
    name = "`train` on soybean, `--positive diaporthe-stem-canker`"
    row(name, f"G has {len(found['G'])} members", seconds)
    seconds, found = answer("train -t", SOYBEAN)
    consistent = sum(bool(space["S"]) for space in found["classes"].values())
    row(
        "`train` on soybean, all 19 classes", f"{consistent} have a consistent conjunction", seconds
    )
    seconds, found = answer("count --steps --positive brown-spot -t", SOYBEAN)
    name = "`count --steps` on soybean, `--positive brown-spot`"
    row(name, f"G reaches {max(step['G'] for step in found['steps']):,} members", seconds)
    seconds, found = answer("count -t", workload("haussler", 100, "shuffled"))
    if found["version_space"] != 3**100:
        sys.exit("haussler 100: the version space should have 3^100 members")
    row("`count` on `haussler 100 shuffled`", "3^100", seconds)

    heading("Data", "`--positive`", "`why`: fewest to drop", "Time", "`rules`", "Time", left=2)
    concepts = [(SAMPLES / "vote.arff", "republican")]
    if options.uci:
        concepts += [(options.uci / f"{name}.arff", value) for name, value in UCI.items()]
    for path, value in concepts:
        why_seconds, why = answer(f"why --positive {value} -t", path)
        rules_seconds, found = answer(f"rules --positive {value} -t", path)
        drop = f"{len(why['drop']):,}" + ("" if why["optimal"] else ", not proven")
        uncovered = f", and {len(found['uncovered'])} rows uncovered" if found["uncovered"] else ""
        row(path.stem, value, drop, why_seconds, f"{len(found['rules'])}{uncovered}", rules_seconds)


@group
def jrip():
    heading("Data", "Right", "Rules", "Time", "JRip: right", "Rules", "Time")
    scores = []
    for path in options.data or benchmark_rules.samples():
        us, them = benchmark_rules.ours(path), benchmark_rules.jrip(path)
        row(path.stem, us, them)
        at_most(f"`rules --prune` on {path.stem}", them.percent - us.percent, 4, " points behind")
        scores.append((us, them))
    us, them = map(benchmark_rules.mean, zip(*scores, strict=True))
    row("Mean", us, them)
    at_most("`rules --prune`, the mean", them.percent - us.percent, 0, " points behind")


@group
def limits():
    heading("Work", "Time")
    name = "`rules --prune --language sets --max-seconds 1` on `many_values 1000`"
    command = f"rules --prune --language sets --max-seconds 1 -t {workload('many_values', 1000)}"
    timed(name, command, seconds=2, megabytes=100)


def page_long_answers(count):
    """Right answers to EnjoySport, each in its own mix of notations, with prose to fill a page."""
    # Not at the top: a child's peak memory is at least that of this process.
    from tests.answers.handwriting import PROSE, Hand, states_of

    data, rng = vspace.load(ROOT / "data/enjoysport.arff"), random.Random(1)
    examples = list(data.examples())
    states = states_of(vspace.Conjunctions(data.attributes), examples)
    os.mkdir("answers")
    for number in range(count):
        text = Hand(rng, examples).write(states)
        while len(text) < 2500:
            text = " ".join(rng.sample(PROSE, 2)) + "\n" + text
        Path(f"answers/{number}.txt").write_text(text)
    return "answers"


def generating(name, folder, *options):
    """Each run starts with no folder, or it would write no files."""
    costs = []
    for _ in range(3):
        shutil.rmtree(folder, ignore_errors=True)
        costs.append(alone(["generate", "--roster", "roster.csv", "-o", folder, *options], runs=1))
    row(name, typical(costs))
    at_most(name, typical(costs).seconds, 8, " s")


@group
def teaching():
    heading("Work", "Time")
    pages = f"check -t enjoysport.arff {page_long_answers(1000)} --format gradescope"
    timed("`check` on 1,000 answers of 2,500 characters", pages, 4)
    Path("roster.csv").write_text("id\n" + "".join(f"{n}\n" for n in range(1000, 1500)))
    generating("`generate --roster` for 500 students", "hw")
    generating("The same with `--ask trace,count,classify`", "asked", "--ask=trace,count,classify")
    shutil.copytree("hw/keys", "traces", ignore=shutil.ignore_patterns("*.txt"))
    timed("`check --assignment` on their traces", "check --assignment hw traces", 10)
    make = [sys.executable, "-m", "tests.course.mixed_download", "hw"]
    subprocess.run(make, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    mixed = "grade hw download.zip --worksheet worksheet.csv"
    timed("`grade` on their answers in text, Word and PDF", mixed, 20, megabytes=200)
    for size in (13, 16):
        measure([VSPACE, "train", "-v", "-t", workload("haussler", size)], "long.trace")
        megabytes = os.path.getsize("long.trace") / 1e6
        timed(f"`diff` of two traces of {megabytes:.1f} MB", "diff long.trace long.trace")


@group
def programs():
    heading("Work", "Time")
    learner = shutil.copy(ROOT / "tests/programs/learner.py", ".")
    timed("`verify` on a right Python learner", f"verify -- {sys.executable} {learner} {{}}", 10)
    for name, what in (
        ("url", "a right pandas program, whose layout must be guessed"),
        ("pandas-slots", "a wrong pandas program"),
        ("old-pandas", "a pandas program that no layout fits"),
    ):
        # Gradescope's format exits 0 whatever the verdict.
        command = f"verify {STUDENTS[name].written(name)} --format gradescope"
        timed(f"`verify` on {what}", command, 15)
    ids = range(1000, 1060)
    for id, student in zip(ids, cycle(STUDENTS.values())):
        student.written(f"handed-in/{id}")
    Path("programmers.csv").write_text("id\n" + "".join(f"{id}\n" for id in ids))
    measure([VSPACE, "generate", "--roster=programmers.csv", "--ask=program", "-o", "lab"], "ours")
    name = "`grade --run` on 60 mixed programs, in the sandbox"
    row(name, cost := alone(["grade", "lab", "handed-in", "--run"], runs=1))
    at_most(name, cost.seconds, 300, " s")


def report_floors():
    heading("Work", "Floor", "Measured", "Result", left=2)
    for *cells, is_met in FLOORS:
        row(*cells, "met" if is_met else "MISSED")
    missed = sum(not is_met for *_, is_met in FLOORS)
    print(f"\n{missed} of {len(FLOORS)} floors missed.")
    return bool(missed)


def absolute(name):
    return Path(name).resolve()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=f"only these of: {', '.join(GROUPS)}")
    add("--full", action="store_true", help="add the case that takes Weka minutes")
    add("--cpu", action="store_true", help="count processor time, for a busy machine")
    add("--uci", type=absolute, metavar="DIR", help=f"where these are, as ARFF: {', '.join(UCI)}")
    add("--data", type=absolute, nargs="+", metavar="ARFF", help="other files for jrip, class last")
    parser.parse_args(namespace=options)
    if unknown := [name for name in options.groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}. Choose from {', '.join(GROUPS)}.")
    compileall.compile_dir(Path(vspace.__file__).parent, quiet=1)  # As pip does on installing.
    os.environ.pop("PYTHONUNBUFFERED", None)
    for name in options.groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            GROUPS[name]()
    return report_floors() if FLOORS else 0


if __name__ == "__main__":
    sys.exit(main())
