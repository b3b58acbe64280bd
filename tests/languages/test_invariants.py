"""One suite over every language, against brute force. VSPACE_CASES runs more cases."""

import copy
import itertools
import math
import os
import pickle
import random
from unittest import mock

import pytest

import vspace
from tests.brute_force import WORLDS
from vspace import Status, VersionSpace
from vspace.languages import conjunctions
from vspace.text import taken_apart

CASES = int(os.environ.get("VSPACE_CASES", 40))
pytestmark = pytest.mark.parametrize("make", WORLDS)


def cases(make, most=9, **options):
    for seed in range(CASES):
        rng = random.Random(seed)
        world = make(rng)
        yield rng, world, world.examples(rng, rng.randint(0, most), **options)


def learned(world, examples):
    space = VersionSpace(world.language)
    space.learn_many(examples)
    return space


def test_boundaries_after_every_step(make):
    for _, world, examples in cases(make):
        members, steps = (
            world.hypotheses,
            list(vspace.candidate_elimination(world.language, examples)),
        )
        for number, step in enumerate(steps):
            members = world.consistent(examples[max(0, number - 1) : number], members)
            S, G = world.boundaries(members)
            assert (world.shown(step.S), world.shown(step.G)) == (world.texts(S), world.texts(G))
            assert step.status == {0: Status.COLLAPSED, 1: Status.CONVERGED}.get(
                len(members), Status.OPEN
            )
        assert len(steps) == len(examples) + 1 or not members


def test_the_fast_update_is_the_plain_one(make):
    for rng, world, examples in cases(make):
        with mock.patch.object(conjunctions, "_TEXTBOOK_NEGATIVES", rng.randint(0, 3)):
            fast = list(vspace.candidate_elimination(world.language, examples))
        with mock.patch.object(world.language, "fast_update", return_value=None):
            plain = list(vspace.candidate_elimination(world.language, examples))
        form = set if world.pairs else list
        assert [(s.S, form(s.G)) for s in fast] == [(s.S, form(s.G)) for s in plain]


def test_learning_with_no_trace_ends_in_the_same_order(make):
    for _, world, examples in cases(make, most=14, noise=0):
        for step in vspace.candidate_elimination(world.language, examples):
            space = learned(world, examples[: step.example.row if step.example else 0])
            assert (set(space.S), space.G, space.status) == (set(step.S), step.G, step.status)
            assert (tuple(space.iter_G()), space.count_G()) == (step.G, len(step.G))


def test_order_does_not_matter(make):
    for rng, world, examples in cases(make):
        ends = set()
        for _ in range(3):
            rng.shuffle(examples)
            *_, last = vspace.candidate_elimination(world.language, examples)
            ends.add((frozenset(last.S), frozenset(last.G)))
        assert len(ends) == 1


def test_two_sittings_equal_one(make):
    for rng, world, examples in cases(make, noise=0):
        cut = rng.randint(0, len(examples))
        whole = list(vspace.candidate_elimination(world.language, examples))
        space = learned(world, examples[:cut])
        assert [(set(s.S), s.G) for s in space.steps(examples[cut:])] == [
            (set(s.S), s.G) for s in whole[cut:]
        ]
        assert space.G == whole[-1].G


def test_counts_members_verdicts_and_votes(make):
    for rng, world, examples in cases(make, most=25 if make.__name__[0] in "ir" else 6, noise=0.02):
        members, space = world.consistent(examples), learned(world, examples)
        infinite = world.is_infinite(members)
        assert space.count() == (math.inf if infinite else len(members))
        if infinite:
            with pytest.raises(vspace.InputError, match="infinite"):
                space.members()
        else:
            assert world.shown(space.members()) == world.texts(members)
        for x, *_ in world.examples(rng, 6):
            votes, found = sum(world.covers(h, x) for h in members), space.classify(x)
            verdict = {len(members): "positive", 0: "negative"}.get(votes, "undecided")
            assert found.verdict == (verdict if members else "collapsed")
            assert found.votes_positive == (None if infinite else votes)


def test_the_query_is_the_best(make):
    for _, world, examples in cases(make, most=40 if make.__name__[0] in "ir" else 5, noise=0):
        members = world.consistent(examples)
        if world.is_infinite(members):
            with pytest.raises(vspace.InputError, match="infinite"):
                learned(world, examples).query()
            continue
        votes = {
            x: sum(world.covers(h, x) for h in members) for x in itertools.product(*world.values)
        }
        best = min(abs(2 * v - len(members)) for v in votes.values())
        query = learned(world, examples).query()
        assert query.exact and query.votes_total == len(members)
        assert abs(2 * query.votes_positive - len(members)) == best
        assert (query.instance is None) == (best == len(members))
        assert (
            query.instance is None
            or votes.get(query.instance, query.votes_positive) == query.votes_positive
        )


def test_conflicts_are_minimal_and_drops_are_fewest(make):
    for _, world, examples in cases(make, most=12, noise=0.3):
        found = vspace.why(world.language, examples)
        errors = (
            sum(world.covers(h, e.instance) != e.positive for e in examples)
            for h in world.hypotheses
        )
        assert found.optimal and len(found.drop) == min(errors)
        assert world.consistent([e for e in examples if e not in found.drop])
        assert bool(found.conflict) == bool(found.drop)
        if found.conflict:
            assert not world.consistent(found.conflict)
            assert world.consistent(examples[: found.conflict[-1].row - 1])
            for spared in found.conflict:
                assert world.consistent([e for e in found.conflict if e is not spared])


def test_rules_are_pure_maximal_and_needed(make):
    for _, world, examples in cases(make, most=12, noise=0.3):
        found = vspace.learn_rules(world.language, examples)
        pure = world.consistent([e for e in examples if not e.positive])
        maximal = world.boundaries(pure)[1]
        by_text = {str(world.texts([h])): h for h in maximal}
        rules = [by_text[str(world.shown([rule.hypothesis]))] for rule in found.rules]
        covers = [{e.row for e in examples if world.covers(h, e.instance)} for h in rules]
        assert [rule.covers for rule in found.rules] == list(map(len, covers))
        for i, rows in enumerate(covers):
            assert rows.difference(*covers[:i], *covers[i + 1 :])
        hopeless = [e for e in examples if e.positive and not world.consistent([e], maximal)]
        assert list(found.uncovered) == hopeless
        assert set().union(*covers) == {e.row for e in examples if e.positive and e not in hopeless}


def test_the_simpler_learners(make):
    for _, world, examples in cases(make):
        members = world.consistent(examples)
        *_, last = vspace.find_s(world.language, examples)
        assert world.shown(last.hypotheses) == world.texts(world.boundaries(members)[0])
        if world.numeric:
            with pytest.raises(vspace.InputError, match="infinite"):
                next(vspace.enumeration(world.language, examples))
            continue
        assert world.language.sizes().semantic_hypotheses == len(world.hypotheses)
        *_, listed = vspace.list_then_eliminate(world.language, examples)
        assert world.shown(listed.hypotheses) == world.texts(members)
        *_, first = vspace.enumeration(world.language, examples)
        assert first.hypotheses == listed.hypotheses[:1]


def test_json_reads_back(make):
    for _, world, examples in cases(make):
        language = world.language
        for step in vspace.candidate_elimination(language, examples):
            assert (
                tuple(language.from_json(language.to_json(h)) for h in step.S + step.G)
                == step.S + step.G
            )


def test_both_notations_read_back(make):
    for _, world, examples in cases(make):
        language = world.language
        for step in vspace.candidate_elimination(language, examples):
            for language.notation, h in itertools.product(("weka", "mitchell"), step.S + step.G):
                assert language.parse(taken_apart(language.notated(h))) == h


@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))], ids=["deepcopy", "pickle"]
)
def test_copies_are_the_same(make, clone):
    for _, world, examples in cases(make, noise=0):
        space = learned(world, examples[:-1])
        size, twin = space.count(), clone(space)
        assert (clone(space.S), clone(space.G), twin.count()) == (space.S, space.G, size)
        for each in (space, twin):
            each.learn_many(examples[-1:])
        assert (twin.S, twin.G) == (space.S, space.G)
