"""Mutated input must give a result or one message. VSPACE_FUZZ sets the rounds for each parser."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from tests.answers.corpus import ANSWERS, load
from tests.conftest import DATA, ROOT, write
from tests.dataset import test_csv
from tests.traces import test_traces
from vspace.model.file import _checksum

ROUNDS = int(os.environ.get("VSPACE_FUZZ", 250))
PIECES = [
    *"{}[]<>(),;'\"%\\?#@=.- \t\n\r\x00\x1b\x85\u2028é²٣Ø",
    *[
        "@data",
        "@attribute ",
        "@end",
        "1e999",
        "nan",
        "-0",
        "9" * 30,
        "1,5",
        "''",
        "..",
        "{0 ",
        ",{2}",
        "\\ud800",
        "\\000",
    ],
    *[
        "S = ",
        "G = ",
        "Instance: ",
        "Class: ",
        "numeric",
        "integer",
        "relational",
        "string",
        "\n\n",
        ",,,",
    ],
]
JSON_VALUES = [
    None,
    True,
    0,
    -1.5,
    1e308,
    10**400,
    "",
    "4..6",
    "..",
    "3<..",
    "pairs",
    "real",
    [],
    {},
    [None],
    [[]],
    [{}],
    {"n": "x"},
]


def mutated(rng, text):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(rng.choice((1, 1, 2, 3, 8))):
        at, width = rng.randrange(len(parts) + 1), rng.choice((0, 0, 1, 1, 2, 10, 1000))
        start = rng.randrange(len(parts) + 1)
        parts[at : at + width] = rng.choice(
            [[], [rng.choice(PIECES)], parts[start : start + rng.choice((1, 9))]]
        )
    data = "".join(parts).encode()
    return data.replace(b"n", b"\xf1", 1) if rng.random() < 0.02 else data


def mutated_json(rng, value):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.15:
        return rng.choice(JSON_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = mutated_json(rng, value[key])
    return value


def survives(vspace, name, make, commands):
    codes = set()
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        data, command = make(rng), rng.choice(commands)
        write(name, data)
        try:
            done = vspace(command)
        except Exception as error:
            raise AssertionError((command, data)) from error
        results = (0, 1) if command.startswith(("check", "diff")) else (0,)
        assert done.code in results or done.refused(code=3 if "--max-" in done.err else 2), data
        codes.add(done.code)
        if command.startswith("convert") and done.code == 0:
            again = vspace("convert -t", write("again.arff", done.out))
            assert again.out == done.out, data
    assert {0, 2} <= codes


def test_arff(vspace):
    paths = [*sorted((ROOT / "tests/arff-cases").glob("*.arff")), *sorted(DATA.glob("*.arff")) * 5]
    texts = [path.read_text(errors="replace") for path in paths]
    commands = [
        "convert -t f.arff",
        "train -P -i -t f.arff",
        "train -t figure.arff -T f.arff",
        "why -t f.arff",
        "draw -t f.arff -o f.svg",
    ]
    survives(vspace, "f.arff", lambda rng: mutated(rng, rng.choice(texts)), commands)


def test_csv_rules(vspace):
    texts = [
        *test_csv.SAVED.values(),
        *["x,y,c\n1.5,2,yes\n2,3.5,no\n4,1,no\n", "size,color,shape\nbig,red,circle\n"] * 5,
    ]
    commands = [
        "convert -t f.csv",
        "train -P -t f.csv",
        "classify -t figure.arff -T f.csv",
        "rules -t f.csv --numeric 1",
        "count -t f.csv --language pairs",
        "train -t rectangles.arff -T f.csv",
    ]
    survives(vspace, "f.csv", lambda rng: mutated(rng, rng.choice(texts)), commands)


@pytest.mark.parametrize("name", ["figure4", "pairs", "rectangles-real"])
def test_trace(vspace, name):
    vspace("examples --copy .")
    texts = [Path(f"{name}.trace").read_text(), *test_traces.SAME.values()][
        : 99 if name == "figure4" else 1
    ]
    write("right", texts[0])
    commands = [
        f"check {name}.trace",
        f"diff right {name}.trace",
        f"diff --strict {name}.trace right",
    ]
    survives(vspace, f"{name}.trace", lambda rng: mutated(rng, rng.choice(texts)), commands)


def test_answers(vspace):
    texts = [answer.text for answer in ANSWERS if answer.data is load("figure.arff")]
    write("key", vspace("train -v -t figure.arff").out)
    commands = ["check -t figure.arff --marks 8 mine", "check -t figure.arff mine", "diff key mine"]
    survives(vspace, "mine", lambda rng: mutated(rng, rng.choice(texts)), commands)


def test_taxonomy(vspace):
    text = (DATA / "cards.toml").read_text() + 'all = ["red", "black"]\n'
    commands = [
        "train -v -t cards.arff --taxonomy f.toml -d m.json",
        "count -t cards.arff --taxonomy f.toml",
    ]
    survives(vspace, "f.toml", lambda rng: mutated(rng, text), commands)


def test_model(vspace):
    vspace("train -t pairs.arff --language pairs -d m.json")
    texts = [(ROOT / "tests/models/version-1.json").read_text(), Path("m.json").read_text()]

    def make(rng):
        if rng.random() < 0.1:
            return mutated(rng, rng.choice(texts))
        content = json.loads(rng.choice(texts))
        frame = {key: content.pop(key) for key in ("format", "version", "crc32")}
        key = rng.choice([*content, *["spaces"] * 8])
        content[key] = mutated_json(rng, content[key])
        return json.dumps(frame | content | {"crc32": _checksum(content)})  # Past the checksum.

    survives(
        vspace,
        "m.json",
        make,
        ["train -l m.json", "count -l m.json", "query -l m.json", "draw -l m.json -o m.svg"],
    )
