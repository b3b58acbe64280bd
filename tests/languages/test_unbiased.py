"""--language unbiased: the book's figures, spaces too large to count, and missing values."""

import itertools
import math
import random

import pytest

import vspace as api
from tests.conftest import weka_sample, write
from vspace import Attribute, Example
from vspace.languages.unbiased import Unbiased
from vspace.text import taken_apart

ENJOYSPORT = "-t enjoysport.arff --language unbiased"


def test_enjoysport(vspace):
    counts = vspace("count --steps --format json", ENJOYSPORT).json
    assert [step["version_space"] for step in counts["steps"]] == [2**n for n in range(96, 91, -1)]
    assert vspace("list --boundary G", ENJOYSPORT).lines == [
        "[all but {Rainy,Cold,High,Strong,Warm,Change}]"
    ]
    instances = "Sunny,Warm,Normal,Strong,Cool,Change Sunny,Warm,High,Strong,Warm,Same"
    unseen, seen = vspace("classify --format json", ENJOYSPORT, instances).json
    assert (unseen["votes_positive"], unseen["votes_total"]) == (2**91, 2**92)
    assert "exactly half" in unseen["reason"] and seen["votes_positive"] == 2**92


def test_soybean_is_never_listed(vspace):
    path = weka_sample("soybean.arff")
    data = api.load(path, positive="charcoal-rot")
    seen = {x for x in data.instances() if None not in x}
    unseen = math.prod(len(a.values) for a in data.attributes) - len(seen)
    options = ["-t", str(path), "--positive", "charcoal-rot", "--language", "unbiased"]
    counts = vspace("count --format json", options).json
    assert counts["version_space"] == counts["version_space_text"] == f"2^{unseen}"
    assert counts["version_space_log10"] == pytest.approx(unseen * math.log10(2))
    query = vspace("query --format json", options).json
    assert query["exact"] and query["votes_positive"] == f"2^{unseen - 1}"
    assert tuple(query["instance"]) not in seen
    assert len(set(vspace("list --limit 20", options).lines)) == 20
    assert vspace("train --algorithm enumerate", options).refused("too many", code=3)
    assert vspace("train -x 3 -C vote -o", options).code == 0
    assert vspace("query --simulate --trials 1", options).code == 0
    for name in ("p.svg", "p.html"):
        assert vspace("draw -o", name, options).code == 0


def test_a_list_and_a_complement_can_be_one_hypothesis():
    language = Unbiased([Attribute("a", ("p", "q")), Attribute("b", ("p", "q"))])
    instances = set(itertools.product("pq", repeat=2))
    for h in language.hypotheses():
        twin = language.top.toggled(instances - set(h.listed))
        assert (twin, hash(twin)) == (h, hash(h))
        assert sum(twin == other for other in language.hypotheses()) == 1


def test_a_row_with_a_missing_value_is_remembered_but_not_counted():
    language = Unbiased([Attribute("a", ("p", "q")), Attribute("b", ("p",))])
    rows = [("p", "p"), ("q", "p"), (None, "p"), ("p", None)]
    for seed in range(100):
        rng = random.Random(seed)
        examples = [Example(x, rng.random() < 0.5) for x in rng.choices(rows, k=rng.randint(1, 5))]
        labels = {e.instance: e.positive for e in examples}
        fits = all(labels[e.instance] == e.positive for e in examples)
        size = 2 ** len(set(rows[:2]) - set(labels)) if fits else 0
        space = api.VersionSpace(language)
        *_, last = space.steps(examples)
        *_, listed = api.list_then_eliminate(language, examples)
        assert space.count() == len(listed.hypotheses) == size
        assert set(space.members()) == set(listed.hypotheses)
        assert last.status == space.status == {0: "collapsed", 1: "converged"}.get(size, "open")
        for example in examples if fits else ():
            assert space.classify(example.instance).verdict == example.sign
        for h in last.S + last.G:
            assert language.parse(taken_apart(language.show(h))) == h


def test_numbers_make_it_infinite(vspace):
    write("d.csv", "x,class\n0.1234567,yes\n2,no\n")
    data = "-t d.csv --language unbiased"
    assert vspace("train -v --no-trace", data).lines == [
        "S = [[{0.1234567}]]",
        "G = [[all but {2}]]",
    ]
    assert vspace("count --format json", data).json["version_space"] == "infinite"
    answers = vspace("classify 0.1234567 2.0 1 --format json", data).json
    assert [answer["verdict"] for answer in answers] == ["positive", "negative", "undecided"]
    assert vspace("query", data).refused("infinitely many instances")


@pytest.mark.parametrize("text", ["[big,red,circle]", "[{big,red}]", "[none but {big,red,circle}]"])
def test_what_is_no_hypothesis(text):
    with pytest.raises(api.InputError, match="instances of 3 values"):
        Unbiased(api.load("figure.arff").attributes).parse(taken_apart(text))
