"""The short cuts that only larger jobs reach, against the plain way or brute force."""

import itertools
import math
import pickle
import random
import sys
from unittest import mock

import pytest

import vspace
from tests.brute_force import COLORS, TREE, WORLDS
from tests.conftest import workload, write
from vspace import Attribute, Example, VersionSpace
from vspace.core.learner import CandidateElimination
from vspace.languages import conjunctions
from vspace.languages.fast import boundary, counting
from vspace.questions import sizes


def learned(language, examples):
    space = VersionSpace(language)
    space.learn_many(examples)
    return space


@pytest.mark.parametrize("long_clause", [0, 0.05, 100])
@pytest.mark.parametrize("table_bits", [1, 3, 6, 12])
def test_every_way_to_count_hitting_sets(long_clause, table_bits):
    for seed in range(15):
        rng = random.Random(seed)
        lengths = [rng.randint(2, 5) for _ in range(rng.randint(6, 30))]
        clauses = [sum(1 << bit for bit in rng.sample(range(11), size)) for size in lengths]
        expected = sum(all(chosen & clause for clause in clauses) for chosen in range(1 << 12))
        with mock.patch.multiple(counting, _LONG_CLAUSE=long_clause, _TABLE_BITS=table_bits):
            assert counting.HittingSets([]).count(clauses, 12) == expected


def test_a_count_deeper_than_pythons_stack():
    size = sys.getrecursionlimit() + 100
    fibonacci = [1, 2]
    for _ in range(size):
        fibonacci.append(sum(fibonacci[-2:]))
    path = [3 << i for i in range(size - 1)]  # No two neighbours may both be left out.
    assert counting.HittingSets([]).count(path, size) == fibonacci[size]


@pytest.mark.parametrize("make", WORLDS)
def test_forgetting_negatives_leaves_the_trace_as_it_was(make):
    for seed in range(40):
        rng = random.Random(seed)
        world = make(rng)
        examples = world.examples(rng, 20, noise=0)
        remembering = list(vspace.candidate_elimination(world.language, examples))
        with (
            mock.patch.object(conjunctions, "_TEXTBOOK_NEGATIVES", 0),
            mock.patch.object(boundary, "_WORTH_FORGETTING", -100),
        ):
            forgetting = list(vspace.candidate_elimination(world.language, examples))
        shown = [list(vspace.trace_lines(world.language, s)) for s in (remembering, forgetting)]
        assert shown[0] == shown[1]


@pytest.mark.parametrize("followed", [2, 1000])
@pytest.mark.parametrize("make", WORLDS)
def test_the_table_of_steps_is_a_count_after_each(make, followed):
    for seed in range(15):
        rng = random.Random(seed)
        world = make(rng)
        examples = world.examples(rng, 10, noise=0.03)
        with mock.patch.object(sizes, "_FOLLOWED_UP_TO", followed):
            table = list(VersionSpace(world.language).count_steps(examples))
        assert len(table) == 11 or not table[-1].S
        for number, row in enumerate(table):
            space = learned(world.language, examples[:number])
            assert row[1:] == (len(space.S), len(space.G), space.count())


@pytest.mark.parametrize("shape", ["haussler 11", "haussler 11 shuffled", "dense 24 28"])
def test_a_large_G_is_written_as_each_member_is(shape):
    data = vspace.load(workload(*shape.split()))
    language = vspace.Conjunctions(data.attributes)
    G = learned(language, data.examples()).G
    assert len(G) > 1000
    assert list(language.all_notated(G)) == list(map(language.show, G))


@pytest.mark.parametrize("shape", ["haussler 7", "haussler 7 shuffled", "blocks 12 3 4 1"])
def test_the_fast_update_gives_the_steps_of_the_books_learner(shape):
    data = vspace.load(workload(*shape.split()))
    language = vspace.Conjunctions(data.attributes)
    with mock.patch.object(conjunctions, "_TEXTBOOK_NEGATIVES", 0):
        fast = list(vspace.candidate_elimination(language, data.examples()))
    assert fast == list(CandidateElimination(language).steps(data.examples()))


def test_pairs_with_a_set_S_are_counted_as_they_are_listed():
    half = [
        Attribute("c", tuple(COLORS)),
        Attribute("e", ("p", "q")),
        Attribute("x", kind="integer"),
    ]
    others = [Attribute(a.name + "_", a.values, a.kind) for a in half]
    language, sizes_of_S = vspace.Pairs(half + others, {"c": TREE}), []
    for seed in range(25):
        rng = random.Random(seed)

        def thing(rng=rng):
            return rng.choice(COLORS[:4]), rng.choice("pq"), rng.randint(2, 3)

        positives = [thing() + thing() for _ in range(rng.randint(2, 3))]
        fences = [(*x[:i], n, *x[i + 1 :]) for x in positives for i in (2, 5) for n in (1, 4)]
        negatives = [*fences, thing() + thing()]
        examples = [Example(x, x in positives) for x in positives + negatives]
        space = learned(language, examples)
        if space.count() != math.inf:
            assert space.count() == sum(1 for _ in space.members())
            sizes_of_S.append(len(space.S))
    assert sum(size > 1 for size in sizes_of_S) > 3


def test_pairs_are_counted_without_a_walk():
    """The hypotheses above one pair of like objects are the unordered pairs of its subsets."""
    attributes = [Attribute(f"a{i}", ("t", "f")) for i in range(200)]
    space = learned(vspace.Pairs(attributes), [Example(("t",) * 200, True)])
    assert space.count() == math.comb(2**100 + 1, 2)


def test_an_integer_bound_may_have_far_to_go():
    far = 2**80
    examples = [Example((x,), x == 0) for x in (0, far, -far)]
    language = vspace.Conjunctions([Attribute("x", kind="integer")])
    assert learned(language, examples).count() == far * far


def test_negatives_alone_rule_out_each_of_their_patterns():
    rng = random.Random(1)
    rows = [tuple(rng.choices("pqr", k=7)) for _ in range(300)]
    patterns = {p for x in rows for p in itertools.product(*((value, "?") for value in x))}
    language = vspace.Conjunctions([Attribute(f"a{i}", tuple("pqr")) for i in range(7)])
    assert learned(language, [Example(x, False) for x in rows]).count() == 1 + 4**7 - len(patterns)


@pytest.mark.parametrize("kind", ["nominal", "integer"])
def test_many_classes_learn_what_each_would_alone(kind):
    rng = random.Random(1)
    traits = [[rng.randrange(6) for _ in range(4)] for _ in range(40)]
    rows = [
        [
            *(rng.choice([v] * 8 + [v + 1, "?"]) for v in traits[c]),
            rng.choice([f"c{c}"] * 9 + ["?"]),
        ]
        for c in [*range(39)] * 3
    ]
    declared = "integer" if kind == "integer" else "{0,1,2,3,4,5,6}"
    header = ["@relation r", *(f"@attribute a{i} {declared}" for i in range(4))]
    header += [f"@attribute class {{{','.join(f'c{c}' for c in range(40))}}}", "@data"]
    data = vspace.load(write("d.arff", "\n".join(header + [",".join(map(str, r)) for r in rows])))
    model = vspace.Model.train(data)
    assert sum(bool(space.S) for space in model.spaces.values()) > 10
    for value, space in pickle.loads(pickle.dumps((model, data)))[0].spaces.items():
        alone = learned(model.language, list(data.examples(value)))
        assert (space.S, space.G, space.count()) == (alone.S, alone.G, alone.count())
