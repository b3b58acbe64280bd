import itertools
from pathlib import Path

import pytest

from tests.conftest import write


@pytest.mark.parametrize("outcome", ["converged", "open", "collapsed"])
@pytest.mark.parametrize("first", ["", "--negative-first"])
@pytest.mark.parametrize(
    "attributes", ["", "-t enjoysport.arff", "-t cards.arff --taxonomy cards.toml"]
)
def test_generate(vspace, outcome, first, attributes):
    request = f"generate --seed 3 --examples 6 --max-g 9 --outcome {outcome} {first} {attributes}"
    assert vspace(request, "-o a").code == vspace(request, "-o b").code == 0
    assert Path("a.arff").read_text() == Path("b.arff").read_text()
    assert vspace("check --strict a.trace").code == 0
    run = vspace("train -v --format json -t a.arff", attributes.partition(".arff")[2]).json
    states = [([None], [{}])] + [(step["S"], step["G"]) for step in run["steps"]]
    assert (run["status"], len(states), run["steps"][0]["positive"]) == (outcome, 7, not first)
    assert all(a != b and len(b[1]) <= 9 for a, b in itertools.pairwise(states))


def test_generate_refuses(vspace):
    assert vspace("generate -o a --negative-first --max-g 2").refused("cannot meet", "--max-g")
    write("a.trace", "mine")
    assert vspace("generate -o a").refused("--force")
    assert (Path("a.trace").read_text(), Path("a.arff").exists()) == ("mine", False)
    assert vspace("generate -o a --force").lines == ["a.arff", "a.trace"]


def test_wishes(vspace):
    assert vspace("generate -o a --as csv --min-g 3 --expose diagonal").lines == [
        "a.csv",
        "a.trace",
    ]
    run = vspace("train -v --format json -t a.csv").json
    assert max(len(step["G"]) for step in run["steps"]) >= 3
    assert vspace("check --strict a.trace").code == 0
    assert vspace("generate -o b --expose diagnal").refused("'diagonal'")
    assert vspace("generate -o b --expose no-collapse --outcome open").refused("--outcome")


def test_an_unbiased_exercise_stays_open(vspace):
    assert vspace("generate --language unbiased -o quiz").code == 0
    assert "converged" not in vspace("train -v --language unbiased -t quiz.arff").out
