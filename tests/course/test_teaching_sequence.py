"""Teaching sequences, against every subset of the instances."""

import itertools
from unittest import mock

import pytest

import vspace
from tests.brute_force import COLORS, TREE, PowerSet, World, any_set, nominal, numeric
from tests.conftest import weka_sample
from vspace import Attribute
from vspace.course.teaching_sequence import teach
from vspace.languages.sets import Sets
from vspace.languages.unbiased import Unbiased
from vspace.text import taken_apart

SMALL = {
    "flat": lambda: World([nominal("a", "pqr"), nominal("b", "pq"), nominal("c", "pq")]),
    "one value": lambda: World([nominal("a", "pqr"), nominal("b", "p")]),
    "taxonomy": lambda: World([nominal("c", COLORS, TREE), nominal("e", "pq")], {"c": TREE}),
    "pairs": lambda: World([nominal("a", "pq"), nominal("b", "pq")], pairs=True),
    "pairs of one": lambda: World([nominal("a", "pqr")], pairs=True),
    "sets": lambda: World([any_set("a", "pqrs"), any_set("b", "pqr")], kind=Sets),
    "sets, one value": lambda: World([any_set("a", "p"), any_set("b", "pqr")], kind=Sets),
    "unbiased": lambda: PowerSet((2, 2)),
}


def written(world, h):
    if isinstance(world, PowerSet):
        return f"[{','.join('{' + ','.join(x) + '}' for x in h) or '#'}]"
    (cells,) = world.texts([h])
    if world.pairs and h:
        return f"[{{{','.join(cells[: world.width])}}},{{{','.join(cells[world.width :])}}}]"
    return "[#]" if h is None else f"[{','.join(cells)}]"


def fewest(world, h, instances):
    """The size of the smallest set of instances on which every other hypothesis differs."""
    differences = [
        {x for x in instances if world.covers(other, x) != world.covers(h, x)}
        for other in world.hypotheses
        if other != h
    ]
    differences.sort(key=len)
    if not differences[0]:
        return None
    subsets = (some for n in itertools.count() for some in itertools.combinations(instances, n))
    return next(len(s) for s in subsets if not any(d.isdisjoint(s) for d in differences))


@pytest.mark.parametrize("short_cut", [True, False])
@pytest.mark.parametrize("name", SMALL)
def test_every_hypothesis_of_a_small_space(name, short_cut):
    world = SMALL[name]()
    if not short_cut:
        world.language.fast_lesson = mock.Mock(return_value=None)
    instances = list(itertools.product(*world.values))
    for h in world.hypotheses:
        if (length := fewest(world, h, instances)) is None:
            with pytest.raises(vspace.InputError, match=r"^no sequence.* such as \["):
                teach(world.language, written(world, h))
            continue
        examples, proven = teach(world.language, written(world, h))
        assert (len(examples), proven, world.consistent(examples)) == (length, True, [h])


@pytest.mark.parametrize("kind", [vspace.Conjunctions, Sets])
def test_integer_intervals(kind):
    other = (any_set if kind is Sets else nominal)("y", "pqr")
    world = World([numeric("x", "integer", 3), other], kind=kind)
    instances = list(itertools.product(range(5), "pqr"))
    for h in world.hypotheses:
        if h is None or h[0].text == "?" or world.is_infinite([h]):
            with pytest.raises(vspace.InputError, match=r"^no sequence"):
                teach(world.language, written(world, h))
        else:
            examples, proven = teach(world.language, written(world, h))
            assert (len(examples), proven) == (fewest(world, h, instances), True)
            assert world.consistent(examples) == [h]


@pytest.mark.parametrize("kind", [vspace.Conjunctions, Sets, Unbiased])
def test_real_numbers_never_converge(kind):
    for text in ("[#]", "[?]", "[{1}]" if kind is Unbiased else "[1..2]"):
        with pytest.raises(vspace.InputError, match=r"^no sequence.*infinitely many"):
            teach(kind([Attribute("x", kind="real")]), text)


def test_the_formula_for_conjunctions():
    attributes = vspace.load(weka_sample("soybean.arff"), positive="charcoal-rot").attributes
    language, n = vspace.Conjunctions(attributes), len(attributes)
    for k in (0, 1, 7, n - 1, n):
        cells = [a.values[0] if i < k else "?" for i, a in enumerate(attributes)]
        examples, proven = teach(language, ",".join(cells))
        assert (len(examples), proven) == (min(k + 2, n + 1), True)
        *_, last = vspace.candidate_elimination(language, examples)
        assert last.status == "converged" and language.show(last.S[0]) == f"[{','.join(cells)}]"
    with pytest.raises(vspace.LimitError, match="more than 100 examples"):
        teach(language, "[#]", vspace.Limits(max_boundary=100))


def test_pairs_too_many_to_try_are_not_proven():
    language = vspace.Pairs([Attribute(f"a{i}", tuple("pqr")) for i in range(10)])
    text = "[{p,q,?,?,?},{?,r,r,?,?}]"
    examples, proven = teach(language, text)
    *_, last = vspace.candidate_elimination(language, examples)
    assert not proven and last.S == last.G == (language.parse(taken_apart(text)),)


def test_as_people_type_it():
    language = vspace.Conjunctions(vspace.load("enjoysport.arff").attributes)
    lesson = teach(language, "[Sunny,Warm,?,?,?,?]")
    for text in ("⟨Sunny, Warm, ?, ?, ?, ?⟩", "<sunny, warm, ?, ?, ?, ?>", "Sunny,'Warm',?,?,?,?"):
        assert teach(language, text) == lesson
    assert len(teach(language, "⟨Ø, Ø, Ø, Ø, Ø, Ø⟩").examples) == 96
    for text, words in (("[Suny,?,?,?,?,?]", "'Sunny'"), ("[Sunny]", "6 places"), ("", "6 places")):
        with pytest.raises(vspace.InputError, match=words):
            teach(language, text)
