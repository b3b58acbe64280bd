"""Whole processes, timed beside our textbook implementation hosted in Weka. Run `make bench`."""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.weka.reference import java, sections

ROOT = Path(__file__).resolve().parent.parent
VSPACE = str(Path(sys.executable).with_name("vspace"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command, output):
    with open(output, "wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {command}")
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


def same_trace():
    """Weka's output goes on after the trace. Read in pieces, lest children inherit a large peak."""
    with open("ours", "rb") as ours, open("theirs", "rb") as theirs:
        while piece := ours.read(65536):
            if piece != theirs.read(len(piece)):
                return False
        return theirs.read(9) == b"\nOptions:"


def same_sections():
    return sections(Path("ours").read_text()) == sections(Path("theirs").read_text())


def race(name, ours, theirs, agree, runs, floor):
    """The two take turns, so that a busy moment slows both."""
    costs = [
        (measure([VSPACE, "train", *ours], "ours"), measure(java(*theirs), "theirs"))
        for _ in range(runs)
    ]
    if not agree():
        sys.exit(f"{name}: the answers differ")
    us, weka = map(typical, zip(*costs, strict=True))
    ratio = weka.seconds / us.seconds
    print(
        f"{name:24}{us.seconds:8.2f} s{us.megabytes:6.0f} MB{weka.seconds:9.2f} s"
        f"{weka.megabytes:6.0f} MB{ratio:8.1f}x{floor:6g}x{'' if ratio >= floor else '  MISSED'}",
        flush=True,
    )


def against_weka(full):
    print(f"{'Work':24}{'vspace':>19}{'textbook in Weka':>20}{'Ratio':>9}{'Floor':>7}")
    traced = [("figure.arff -v", str(ROOT / "data/figure.arff"), 21, 1.3)]
    traced += [("haussler 14 -v", workload("haussler", 14), 5, 15)]
    traced += [("dense 30 60 -v", workload("dense", 30, 60), 1, 30)] if full else []
    for name, data, runs, floor in traced:
        race(name, ["-t", data, "-v"], ["-t", data, "-v", "-P"], same_trace, runs, floor)
    tall = workload("tall", 1_000_000)
    both = ["-t", tall, "-T", shutil.copy(tall, "test.arff")]  # One name would be read only once.
    race("tall 1000000 -T", both, [*both, "-R"], same_sections, 3, 1.5)
    cost = alone(["list", "--boundary", "G", "-t", workload("haussler", 20)])
    with open("ours") as listed:
        if sum(1 for _ in listed) != 2**20:
            sys.exit("haussler 20: G should have 2^20 members")
    rate = f"{2**20 / cost.seconds:,.0f} members a second"
    print(f"{'list G of haussler 20':24}{cost.seconds:8.2f} s{cost.megabytes:6.0f} MB   {rate}")


def near_misses(attributes, differences, filler_rows=0):
    """One positive, then negatives that each differ in a block of their own."""
    name, start = f"blocks-{attributes}-{len(differences)}.arff", 0
    with open(name, "w") as file:
        file.write("@relation blocks\n")
        file.writelines(f"@attribute a{i} {{t,f}}\n" for i in range(attributes))
        file.write("@attribute class {positive,negative}\n@data\n")
        file.writelines("t," * attributes + "positive\n" for _ in range(1 + filler_rows))
        for size in differences:
            file.write(
                "t," * start + "f," * size + "t," * (attributes - start - size) + "negative\n"
            )
            start += size
    return name


def scaling():
    large_G = ["-v", "--max-boundary", "1000000"]
    pairs = {
        "rows, 100,000 to 1,000,000": [[workload("tall", n)] for n in (10**5, 10**6)],
        "attributes, 1,200 to 12,000": [[near_misses(n, [3, 3], 300)] for n in (1200, 12_000)],
        "G, 100,000 to 1,000,000": [[near_misses(60, [10] * n), *large_G] for n in (5, 6)],
    }
    print(f"\n{'Ten times the':30}{'Small':>8}{'Large':>10}    Ratio")
    for name, pair in pairs.items():
        small, large = (alone(["train", "-t", *arguments], 5).seconds for arguments in pair)
        print(f"{name:30}{small:6.2f} s{large:8.2f} s{large / small:8.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="add the case that takes Weka minutes")
    full = parser.parse_args().full
    compileall.compile_dir(ROOT / "vspace", quiet=1)  # As pip does on installing.
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        against_weka(full)
        scaling()
