"""Seeded evaluation cases. Run this module to record what real Weka prints for them."""

import random
import subprocess
import tempfile
from pathlib import Path

from tests.weka.reference import java, sections

GOLDENS = Path(__file__).with_name("goldens")
RECORDED = 60


def case(seed, folder):
    """Writes the case's files, and returns its flags."""
    rng = random.Random(seed)
    domains = [["a", "'b c'", "d"][: rng.randint(2, 3)] for _ in range(rng.randint(2, 6))]
    labels = rng.choice([["yes", "no"], ["positive", "negative"], ["'a long name'", "other"]])
    concept = {
        i: rng.choice(domains[i]) for i in rng.sample(range(len(domains)), rng.randint(1, 2))
    }
    place = rng.choice([len(domains), len(domains), 0, 1])
    weights = rng.choice([[], [], [0.5, 2, 0.25, 1.7, 0], [1000, 3, 123.456]])
    gaps = rng.choice([0, 0, 0.1])

    def write(name, size, noise):
        declared = [f"@attribute a{i} {{{','.join(values)}}}" for i, values in enumerate(domains)]
        declared.insert(place, f"@attribute class {{{','.join(labels)}}}")
        rows = []
        for row in range(size):
            near = row < 2 or rng.random() < 0.3
            x = [
                concept[i] if near and i in concept else rng.choice(d)
                for i, d in enumerate(domains)
            ]
            x = ["?" if row > 1 and rng.random() < gaps else value for value in x]
            positive = all(x[i] == v for i, v in concept.items()) != (
                row > 1 and rng.random() < noise
            )
            x.insert(place, "?" if row > 1 and rng.random() < gaps else labels[not positive])
            rows.append(",".join([*x, f"{{{rng.choice(weights)}}}"] if weights and row % 2 else x))
        Path(folder, name).write_text("\n".join(["@relation r", *declared, "@data", *rows, ""]))

    size = rng.choice([4, 6, 9, 16, 30])
    write("train.arff", size, rng.choice([0, 0, 0, 0.1]))
    write("test.arff", rng.choice([1, 7, 40, 150]), rng.choice([0, 0.2]))
    seeded = ["-s", str(rng.choice([1, 42, -7, 123456]))]
    split = ["-split-percentage", rng.choice(["50", "66", "33.3"])]
    mode = rng.choice(
        [
            *[["-T", "test.arff"]] * 3,
            *[["-x", str(rng.randint(2, min(size, 10))), *seeded]] * 2,
            [*split, *seeded],
            [*split, "-preserve-order"],
            ["-no-cv"],
        ]
    )
    # The reference cannot vote before a positive example, which a fold might lack.
    rules = ["unanimous", "specific", "general"] + ["vote"] * 3 * (mode[0] == "-T" or size > 20)
    shown = rng.choice(
        [["-i"], ["-i"], ["-i", "-o"], [], ["-p", "0"], ["-p", "1-2,last", "-distribution"]]
    )
    return ["-t", "train.arff", "-c", str(place + 1), *mode, "-C", rng.choice(rules), *shown]


def record(seed):
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.check_output(java(*case(seed, folder)), cwd=folder, text=True)
    return sections(output)


if __name__ == "__main__":
    GOLDENS.mkdir(exist_ok=True)
    for seed in range(RECORDED):
        (GOLDENS / f"{seed:03}.txt").write_text(record(seed))
