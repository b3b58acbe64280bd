"""Taxonomy files, the halves of pairs, and the library's checks. See also test_invariants."""

import math
import random

import pytest

import vspace as api
from tests.conftest import write
from vspace.languages.constraints import Bound
from vspace.languages.fast.rows import RowIndex


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[suit]\na = ["b", "clubs"]\nb = ["a"]', ["cycle", "'a'", "'b'"]),
        ('[suit]\na = ["clubs"]\nb = ["clubs"]', ["'clubs' has two parents"]),
        ('[suits]\na = ["clubs"]', ["'suits'", "mean 'suit'"]),
        ('[suit]\na = ["club"]', ["'club'", "mean 'clubs'"]),
        ('[suit]\nclubs = ["spades"]', ["'clubs' is named like a value"]),
        ("[suit]\na = []", ["'a'", "members"]),
        ('red = ["hearts"]', ["'red'", "under its attribute"]),
        ("[suit", ["not valid TOML"]),
        ("", ["no groups"]),
    ],
    ids=[
        *("cycle", "two-parents", "unknown-attribute", "unknown-value", "named-like-a-value"),
        *("empty-group", "no-table", "not-toml", "empty-file"),
    ],
)
def test_bad_taxonomy(vspace, text, words):
    assert vspace("train -t cards.arff --taxonomy", write("t.toml", text)).refused(*words)


def test_a_taxonomy_of_any_depth(vspace):
    groups = ["g0 = [7, 8]", *(f'g{i + 1} = ["g{i}"]' for i in range(1500))]
    write("t.toml", "\n".join(["[rank]", *groups]))
    write("d.csv", "rank,c\n7,yes\n8,yes\n9,no\n")
    assert vspace("list --boundary G -t d.csv --taxonomy t.toml").lines == ["[g1500]"]
    assert vspace("count --format json -t d.csv --taxonomy t.toml").json["version_space"] == 1501


def test_a_taxonomy_completes_a_csv_domain(vspace):
    done = vspace(
        "list --taxonomy cards.toml -t",
        write("d.csv", "rank,suit,c\n7,hearts,yes\n8,diamonds,yes\nQ,hearts,no\n"),
    )
    assert done.lines == ["[number,red]", "[number,?]"] and "'clubs'" in done.err


def test_halves(vspace):
    assert vspace("train -t figure.arff --language pairs").refused("two halves")
    assert vspace("train -t figure.arff --language pairs --ignore 3").refused("'size'", "'color'")
    write("d.csv", "size,size,c\nbig,small,yes\nSmall,big,yes\nbig,huge,no\n")
    assert vspace("list --boundary G -t d.csv --language pairs").lines == ["[{small},{?}]"]
    assert vspace("train -v -t pairs.arff --language pairs --max-boundary 1").refused(
        "S has", code=3
    )


def test_the_library_checks_instances():
    space = api.VersionSpace(
        api.Conjunctions([api.Attribute("a", ("p", "q")), api.Attribute("x", kind="real")])
    )
    for instance in (["p"], "pq", ["r", 1], ["p", "one"], ["p", math.inf]):
        with pytest.raises(api.InputError):
            space.learn_one(instance, True)
    space.learn_one(["p", math.nan], True)
    assert repr(space) == "<VersionSpace open, S = [[p,?]]>"


def test_a_model_in_the_library():
    model = api.Model.train(api.load("figure2.arff"))
    api.save_model(model, "m.json")
    loaded = api.load_model("m.json")
    assert loaded.spaces["positive"].G == model.spaces["positive"].G
    answers = [
        loaded.predict(["big", "red", "square"], rule) for rule in ("unanimous", "vote", "general")
    ]
    assert answers == [None, "negative", "positive"]


def test_the_row_index_agrees_with_a_scan():
    for seed in range(30):
        rng = random.Random(seed)
        values = [None, *range(rng.choice((3, 1000)))]
        rows = [(rng.choice(values),) for _ in range(rng.choice((64, 256, 700)))]
        index = RowIndex(rows)
        for _ in range(30):
            bound = Bound(0, rng.randrange(2), rng.choice(values[1:]), rng.random() < 0.5, False)
            admitted = [k for k, (value,) in enumerate(rows) if bound.admits(value)]
            assert index.admitted(bound) == sum(1 << k for k in admitted)


@pytest.mark.parametrize(
    ("interval", "value", "words"),
    [
        ("3..4", 7, "x is 7 (not between 3 and 4)"),
        ("3", 7, "x is 7 (not 3)"),
        ("2<..<9", 9, "x is 9 (not < 9)"),
        ("2..<9", 1, "x is 1 (not >= 2)"),
        ("2<..<9", None, "x is missing (not > 2 and < 9)"),
        ("..", None, "x is missing (not known)"),
    ],
    ids=["closed", "point", "open", "half-open", "missing", "any-number"],
)
def test_a_missed_interval_in_words(interval, value, words):
    language = api.Conjunctions([api.Attribute("x", kind="real")])
    assert language.explain_miss(language.from_json({"x": interval}), (value,)) == words
