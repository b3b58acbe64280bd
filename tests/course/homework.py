"""What the tests of homework share: small worlds that brute force can solve."""

import re
from itertools import product

import vspace
from tests import brute_force as bf

SIZES = ["small", "medium", "big"]


def figures(make=bf.nominal):
    colors, shapes = ["red", "blue", "green"], ["square", "circle", "triangle"]
    return [make("size", SIZES), make("color", colors), make("shape", shapes)]


WORLDS = {
    "conjunctions": lambda: (bf.World(figures()), {}),
    "taxonomy": lambda: (
        bf.World([bf.nominal("c", bf.COLORS, bf.TREE), bf.nominal("s", SIZES)], {"c": bf.TREE}),
        {"taxonomy": {"c": bf.TREE}, "examples": 4},
    ),
    "sets": lambda: (
        bf.World(figures(bf.any_set)[:2], kind=vspace.Sets),
        {"language": "sets", "examples": 4},
    ),
    "pairs": lambda: (
        bf.World([bf.nominal("a", "pq"), bf.nominal("b", "uv")], pairs=True),
        {"language": "pairs", "examples": 3},
    ),
}


def like(world):
    return vspace.Dataset.from_examples(world.language.attributes, [])


def instances(world):
    return list(product(*world.values))


def rows_in(world, text):
    """The hypotheses or instances in a text, in the form of `World.texts`."""
    text = re.sub(r"[{}() ]", "", text).replace("Ø", "#")
    found = re.findall(r"[\[<⟨](.*?)[\]>⟩]", text)
    return sorted(min(world.ways(row.split(","))) for row in found)


def verdict(world, space, x):
    votes = sum(world.covers(h, x) for h in space)
    return "positive" if votes == len(space) else "unknown" if votes else "negative"


def imbalance(world, space, x):
    return abs(len(space) - 2 * sum(world.covers(h, x) for h in space))
