"""Pruned rules beside Weka's JRip, on the same ten folds: the benchmark's group `jrip`."""

import itertools
import json
import re
import resource
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tests.weka.reference import JAR

VSPACE = str(Path(sys.executable).with_name("vspace"))
SAMPLES = Path("/usr/share/doc/weka/examples")
NAMES = (
    *("vote", "breast-cancer", "credit-g", "diabetes", "soybean", "contact-lenses", "glass"),
    *("ionosphere", "iris", "labor", "segment-challenge", "unbalanced"),
)
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Score(NamedTuple):
    percent: float
    rules: float
    """With the default rule, as JRip counts them."""
    seconds: float

    def __str__(self):
        return f"{self.percent:.1f}% | {self.rules:.3g} | {self.seconds:.1f} s"


def tic_tac_toe():
    """Every board at which a game ends, and whether x has won, as ARFF."""
    boards, playing = {}, {"b" * 9}
    for player in itertools.islice(itertools.cycle("xo"), 9):
        moved = {b[:i] + player + b[i + 1 :] for b in playing for i in range(9) if b[i] == "b"}
        won = {b for b in moved if any(all(b[i] == player for i in line) for line in LINES)}
        boards |= dict.fromkeys(sorted(won), "yes" if player == "x" else "no")
        playing = moved - won
    boards |= dict.fromkeys(sorted(playing), "no")
    squares = "".join(f"@attribute s{i} {{x,o,b}}\n" for i in range(9))
    rows = "".join(f"{','.join(board)},{label}\n" for board, label in boards.items())
    return f"@relation tic-tac-toe\n{squares}@attribute won {{yes,no}}\n@data\n{rows}"


def timed(*command):
    """The output, and the processor time of the whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ours(path):
    output, seconds = timed(VSPACE, "rules", "--prune", "-t", path, "-x", "10", "--format", "json")
    result = json.loads(output)
    figures = result["evaluation"]["cross_validation"]
    return Score(100 * figures["correct"] / figures["total"], len(result["rules"]), seconds)


def jrip(path):
    output, seconds = timed(
        "java", "-cp", JAR, "weka.classifiers.rules.JRip", "-t", path, "-x", "10"
    )
    percent = re.findall(r"^Correctly Classified.* ([\d.]+) +%", output, re.M)[-1]
    return Score(float(percent), int(re.search(r"Number of Rules : (\d+)", output)[1]), seconds)


def mean(scores):
    return Score(*map(fmean, zip(*scores, strict=True)))


def samples():
    game = Path("tic-tac-toe.arff")
    game.write_text(tic_tac_toe())
    return [game, *(SAMPLES / f"{name}.arff" for name in NAMES)]
