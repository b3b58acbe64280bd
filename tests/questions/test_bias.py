"""The sample bound, large counts in JSON, richer languages, and a language of one's own."""

import math

import pytest

import vspace as api
from tests.conftest import workload, write
from vspace.counts import power_of_two
from vspace.text import taken_apart


def test_the_sample_bound(vspace):
    bound = "count -t enjoysport.arff --epsilon 0.1 --delta 0.05"
    assert "Examples needed:      99" in vspace(bound).lines
    for language, size in (("sets", 1 + 7 * 3**5), ("unbiased", 2**96)):
        found = vspace(bound, "--format json --language", language).json
        assert found["examples_needed"] == math.ceil(10 * math.log(20 * size))
    infinite = vspace("count -t rectangles.arff --epsilon 0.1 --delta 0.05 --format json")
    assert infinite.json["examples_needed"] == "infinite" and "finite" in infinite.err


def test_a_bound_longer_than_a_float(vspace):
    """With 2^80 instances the bound here is 2 ln 2 (2^80 + 1), and ln 2 = sum 1 / (k 2^k)."""
    ln_2 = sum((1 << 300 - k) // k for k in range(1, 300))
    options = "--language unbiased --epsilon 0.5 --delta 0.5 --format json -t"
    found = vspace("count", options, workload("haussler", 40)).json
    assert found["examples_needed"] == (2 * ln_2 * (2**80 + 1) >> 300) + 1


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--epsilon 0.1", "--delta"),
        ("--epsilon 0 --delta 0.1", "--epsilon must"),
        ("--epsilon nan --delta 0.1", "--epsilon must"),
        ("--epsilon 0.1 --delta 5", "--delta must"),
    ],
    ids=["no-delta", "epsilon-zero", "epsilon-nan", "delta-above-one"],
)
def test_a_bound_out_of_range(vspace, options, word):
    done = vspace("count -t enjoysport.arff", options)
    assert done.code == 2 and word in done.err


def test_large_counts_have_usable_forms(vspace):
    data = workload("haussler", 40)
    counts = vspace("count --steps --format json -t", data).json
    query = vspace("query --format json -t", data).json
    (answer,) = vspace("classify --format json -t", data, ",".join("t" * 80)).json
    found = [(counts, "version_space"), (counts["steps"][-1], "version_space")]
    for record, key in [*found, (query, "votes_total"), (answer, "votes_total")]:
        assert (record[key], record[key + "_text"]) == (3**40, str(3**40))
        assert record[key + "_log10"] == pytest.approx(40 * math.log10(3))
    assert "G_text" not in counts["steps"][-1]


def test_powers_of_two_order_like_integers():
    exponents = [0, 128, 129, 13_999, 14_000, 14_001, 14_002, 10**400]
    powers = [*map(power_of_two, exponents), math.inf]
    for i, a in enumerate(powers):
        assert [(a < b, a == b) for b in powers] == [(i < j, i == j) for j in range(len(powers))]
    assert powers[5] - powers[4] == powers[4] and powers[6] - powers[6] == 0
    assert list(map(str, [powers[2], powers[5] - 2])) == ["2^129", "2^14001 - 2"]


def test_why_tries_the_richer_languages(vspace):
    def richer(*options):
        return vspace("why --format json -t", *options).json["richer"]

    assert richer("disjunction.arff") == {"sets": True, "unbiased": True}
    assert (
        "sets fits every row, with [small|big,red,circle]" in vspace("why -t disjunction.arff").out
    )
    write("xor.csv", "a,b,c\np,p,no\np,q,yes\nq,p,yes\nq,q,no\n")
    assert richer("xor.csv") == {"sets": False, "unbiased": True}
    assert richer("xor.csv --language sets") == {"unbiased": True}
    assert richer(write("d.csv", "a,c\np,yes\nq,no\np,no\n")) == {"sets": False, "unbiased": False}
    assert richer("enjoysport.arff") == {}


class AnyOf(api.Language):
    attributes = (api.Attribute("color", ("red", "Red", "dark blue")),)
    bottom, top = frozenset(), frozenset(attributes[0].values)

    def covers(self, h, x):
        return x[0] in h

    def more_general(self, a, b):
        return a >= b

    def generalize(self, s, x):
        return [s | {x[0]}]

    def specialize(self, g, x):
        return [g - {x[0]}]

    def show(self, h):
        return "[" + "|".join(f"'{value}'" for value in sorted(h)) + "]"

    def hypotheses(self):
        pairs = [self.top - {value} for value in self.top]
        return [self.bottom, *(self.top - pair for pair in pairs), *pairs, self.top]


def test_a_language_of_ones_own_reads_back():
    language = AnyOf()
    for h in language.hypotheses():
        assert language.parse(taken_apart(language.show(h))) == h
    typed = {"[?]": language.top, "<Ø>": language.bottom, '["Dark Blue"]': {"dark blue"}}
    assert {text: language.parse(taken_apart(text)) for text in typed} == typed
    for text in ("[green]", "[RED]"):
        with pytest.raises(api.InputError, match="no hypothesis"):
            language.parse(taken_apart(text))
