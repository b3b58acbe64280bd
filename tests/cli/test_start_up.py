"""A short run spends nearly all its time on imports, so it must import little."""

import subprocess
import sys

from tests.conftest import DATA

PROGRAM = """
import atexit, sys
import arff, click
before = set(sys.modules)
atexit.register(lambda: print(*set(sys.modules) - before, file=sys.stderr))
from vspace.__main__ import start
start()
"""
SLOW = {"decimal", "difflib", "fractions", "json", "locale", "random", "rich", "statistics"}


def test_a_short_trace_loads_few_modules():
    words = [sys.executable, "-c", PROGRAM, "train", "-t", DATA / "figure.arff", "-v"]
    done = subprocess.run(words, capture_output=True, text=True)
    loaded = set(done.stderr.split())
    ours = sorted(name for name in loaded if name.split(".")[0] == "vspace")
    assert done.stdout == (DATA / "figure.trace").read_text()
    assert "vspace.core.learner" in ours and len(ours) <= 30, ours
    assert not loaded & SLOW
