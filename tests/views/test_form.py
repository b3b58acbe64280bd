"""The practice form orders hypotheses as their language does, on random data."""

import itertools
import random

import pytest

import vspace as api
from vspace.page.practice import form_for

WORDS = ("a|b", "it's", "?", "p q")
KINDS = {
    "nominal": (lambda name: api.Attribute(name, WORDS), WORDS),
    "integer": (lambda name: api.Attribute(name, kind="integer"), (-2, 0, 1, 2.5, 10**15)),
    "real": (lambda name: api.Attribute(name, kind="real"), (-1e-7, 0.0, 0.1, 3, 1e300)),
}
TAXONOMY = {"x": {"first two": ["a|b", "it's"], "three": ["first two", "?"]}}


def is_above(form, a, b):
    """The page's comparison, of two lists of options."""
    implied = list(b)
    for option in implied:
        implied += [o for o in form.options[option].implies if o not in implied]
    a_is_empty, b_is_empty = (any(set(e) <= set(h) for e in form.empty) for h in (a, b))
    return b_is_empty or (not a_is_empty and set(a) <= set(implied))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("make", [api.Conjunctions, api.Pairs, api.Sets, api.Unbiased])
def test_the_form_can_say_and_compare_every_answer(make, kind):
    attribute, values = KINDS[kind]
    language = make([attribute("x"), attribute("y")], TAXONOMY if kind == "nominal" else None)
    for seed in range(25):
        rng = random.Random(seed)
        rows = [(rng.choices([*values, None], k=2), rng.random() < 0.4) for _ in range(5)]
        run = api.candidate_elimination(language, [api.Example(tuple(x), p) for x, p in rows])
        steps = list(run)
        start = rng.randrange(len(steps))  # As from a saved model.
        steps = [steps[start]._replace(example=None), *steps[start + 1 :]]
        form = form_for(language, steps)
        offered = {o for cell in form.cells for menu in cell["menus"] for o in menu["options"]}
        offered |= {o for cell in form.cells for o in cell["boxes"]}
        for number, step in enumerate(steps):
            for option in (o for h in step.S + step.G for way in form.ways(h) for o in way):
                assert option in offered and form.options[option].first_step <= number
        members = {h for step in steps for h in step.S + step.G}
        for a, b in itertools.product(members, repeat=2):
            found = any(is_above(form, form.ways(a)[0], way) for way in form.ways(b))
            assert found == language.more_general(a, b), (language.show(a), language.show(b))
