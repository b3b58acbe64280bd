"""Whole processes, timed beside our textbook implementation hosted in Weka. Run `make bench`.

It prints the tables of docs/performance.md, as Markdown.
"""

import argparse
import compileall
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
from pathlib import Path
from typing import NamedTuple

import vspace
from tests.answers.handwriting import PROSE, Hand, states_of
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


def floor_cell(figure, floor, unit=""):
    return f"{floor:,}{unit}" + ("" if figure >= floor else ", missed")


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
    row(name, runs, us, them, f"{ratio:.{0 if ratio > 10 else 1}f}x", floor_cell(ratio, floor, "x"))


def baselines(options):
    heading("Work", "Runs", "vspace", "Baseline", "Ratio", "Floor")
    traced = [
        ("`figure.arff` with `-v`", str(ROOT / "data/figure.arff"), 21, 2.2),
        ("`haussler 14` with `-v` (G reaches 16,384)", workload("haussler", 14), 5, 35),
    ]
    if options.full:
        traced += [("`dense 30 60` with `-v` (G ends at 49,210)", workload("dense", 30, 60), 1, 80)]
    for name, data, runs, floor in traced:
        race(
            name, ["train", "-t", data, "-v"], java("-t", data, "-v", "-P"), same_trace, runs, floor
        )

    tall = workload("tall", 1_000_000)
    both = ["-t", tall, "-T", shutil.copy(tall, "test.arff")]  # One name would be read only once.
    name = "`tall 1000000`, with a copy as `-T`; the baseline with `-R`"
    race(name, ["train", *both], java(*both, "-R"), same_sections, 3, 2.5)

    name, dense = "`count` on `dense 40 100`; the baseline is pyganak", workload("dense", 40, 100)
    if importlib.util.find_spec("pyganak"):
        race(name, ["count", "-t", dense], [sys.executable, "-c", GANAK, dense], same_count, 3, 1)
    else:
        row(name, 3, alone(["count", "-t", dense]), "not installed", "", "")

    cost = alone(["list", "--boundary", "G", "-t", workload("haussler", 20)])
    with open("ours") as listed:
        if sum(1 for _ in listed) != 2**20:
            sys.exit("haussler 20: G should have 2^20 members")
    rate = 2**20 / cost.seconds
    name = "`list --boundary G` on `haussler 20`, in members a second"
    row(name, 3, cost, "", f"{round(rate, -3):,.0f}", floor_cell(rate, 400_000))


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


def growth(_):
    heading("Ten times the", "Work", "From", "Small", "Large", "Ratio", left=2)
    for name, work, size, command in SHAPES:
        small, large = (alone(command(n).split()) for n in (size, 10 * size))
        row(name, work, f"{size:,}", small, large, f"{large.seconds / small.seconds:.1f}x")


def answer(command, *arguments):
    """The time of a command, and its result."""
    cost = alone([*command.split(), *arguments, "--format", "json"])
    return f"{cost.seconds:.2f} s", json.loads(Path("ours").read_text())


def real_data(options):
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


def page_long_answers(count):
    """Right answers to EnjoySport, each in its own mix of notations, with prose to fill a page."""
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


def teaching(_):
    heading("Work", "Time", "Floor")

    def timed(name, command, floor=None):
        cost = alone(command.split())
        missed = ", missed" if floor and cost.seconds > floor else ""
        row(name, cost, f"{floor} s{missed}" if floor else "")

    pages = f"check -t enjoysport.arff {page_long_answers(1000)} --format gradescope"
    timed("`check` on 1,000 answers of 2,500 characters", pages, 5)
    Path("roster.csv").write_text("id\n" + "".join(f"{n}\n" for n in range(1000, 1500)))
    timed("`generate --roster` for 500 students", "generate --roster roster.csv -o hw", 30)
    timed("`check --assignment` on their keys", "check --assignment hw hw/keys", 10)
    make = [sys.executable, "-m", "tests.course.mixed_download", "hw"]
    subprocess.run(make, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    mixed = "grade hw download.zip --worksheet worksheet.csv"
    timed("`grade` on their answers in text, Word and PDF (at most 200 MB)", mixed, 20)
    learner = shutil.copy(ROOT / "tests/programs/learner.py", ".")
    timed("`verify` on a right Python learner", f"verify -- {sys.executable} {learner} {{}}", 10)
    for size in (13, 16):
        measure([VSPACE, "train", "-v", "-t", workload("haussler", size)], "long.trace")
        megabytes = os.path.getsize("long.trace") / 1e6
        timed(f"`diff` of two traces of {megabytes:.1f} MB", "diff long.trace long.trace")


PARTS = {"baselines": baselines, "growth": growth, "real": real_data, "teaching": teaching}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    parser.add_argument("--full", action="store_true", help="add the case that takes Weka minutes")
    parser.add_argument(
        "--uci",
        type=lambda name: Path(name).resolve(),
        metavar="FOLDER",
        help=f"where these are, as ARFF: {', '.join(UCI)}",
    )
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "vspace", quiet=1)  # As pip does on installing.
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in [options.only] if options.only else PARTS:
            PARTS[part](options)
