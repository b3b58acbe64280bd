"""Version spaces straight from the definitions, sharing no code with vspace.

A constraint is its text and the set of values that it admits. Every hypothesis is listed.
"""

import itertools
import re
from typing import NamedTuple

import vspace
from vspace import Attribute, Example
from vspace.languages.sets import Sets
from vspace.languages.unbiased import Unbiased


class Constraint(NamedTuple):
    text: str
    admitted: frozenset
    """Holds a token for each category at or below it too, which makes generality syntactic."""


def nominal(name, values, groups=None):
    def below(node):
        return {f"is {node}"}.union(*map(below, groups[node])) if node in groups else {node}

    groups = groups or {}
    nodes = [Constraint(node, frozenset(below(node))) for node in [*values, *groups]]
    anything = Constraint("?", frozenset({None}.union(*(c.admitted for c in nodes))))
    return Attribute(name, tuple(values)), list(values), [anything, *nodes]


def subsets(items):
    return [c for size in range(len(items) + 1) for c in itertools.combinations(items, size)]


def any_set(name, values):
    proper = [Constraint("|".join(some), frozenset(some)) for some in subsets(values)[1:-1]]
    anything = Constraint("?", frozenset({None, *values}))
    return Attribute(name, tuple(values)), list(values), [anything, *proper]


def numeric(name, kind, top):
    """Examples take 1 to `top`. The grid has the gaps between them, and a point beyond each end."""
    whole = kind == "integer"
    grid = list(range(top + 2)) if whole else [k / 2 for k in range(1, 2 * top + 2)]
    constraints = [Constraint("?", frozenset({None, *grid}))]
    for low, high in itertools.combinations_with_replacement(grid, 2):
        left = "" if low == grid[0] else f"{low:g}" if low % 1 == 0 else f"{low - 0.5:g}<"
        right = "" if high == grid[-1] else f"{high:g}" if high % 1 == 0 else f"<{high + 0.5:g}"
        text = left if left and left == right else f"{left}..{right}"
        constraints.append(Constraint(text, frozenset(n for n in grid if low <= n <= high)))
    return Attribute(name, kind=kind), list(range(1, top + 1)), constraints


class World:
    def __init__(self, columns, taxonomy=None, pairs=False, kind=vspace.Conjunctions):
        halves = [[(f"{a.name}{k}", a) for a, _, _ in columns] for k in ("", "_")[: 1 + pairs]]
        attributes = [Attribute(name, a.values, a.kind) for half in halves for name, a in half]
        self.language = (vspace.Pairs if pairs else kind)(attributes, taxonomy)
        self.pairs, self.width = pairs, len(columns)
        self.numeric = any(a.is_numeric for a in attributes)
        self.values = [values for _, values, _ in columns] * (1 + pairs)
        objects = list(itertools.product(*(constraints for _, _, constraints in columns)))
        couples = (a + b for a, b in itertools.combinations_with_replacement(objects, 2))
        self.hypotheses = [None, *(couples if pairs else objects)]

    def ways(self, row):
        return [row, row[self.width :] + row[: self.width]] if self.pairs else [row]

    def covers(self, h, x):
        return h is not None and any(
            all(v in c.admitted for c, v in zip(way, x, strict=True)) for way in self.ways(h)
        )

    def above(self, a, b):
        if a is None or b is None:
            return b is None
        return any(
            all(c.admitted >= d.admitted for c, d in zip(way, b, strict=True))
            for way in self.ways(a)
        )

    def consistent(self, examples, among=None):
        among = self.hypotheses if among is None else among
        return [h for h in among if all(self.covers(h, e.instance) == e.positive for e in examples)]

    def extent(self, h):
        return -1 if h is None else sum(len(c.admitted) for c in h)

    def boundaries(self, space):
        S, G = [], []
        for h in sorted(space, key=self.extent):
            if not any(self.above(h, s) for s in S):
                S.append(h)
        for h in sorted(space, key=self.extent, reverse=True):
            if not any(self.above(g, h) for g in G):
                G.append(h)
        return S, G

    def is_infinite(self, space):
        """An open or absent bound on the grid stands for infinitely many bounds."""
        texts = {c.text for h in space if h for c in h}
        return any("<" in t or t.startswith("..") or t.endswith("..") for t in texts)

    def texts(self, hypotheses):
        cells = (["#"] * len(self.values) if h is None else [c.text for c in h] for h in hypotheses)
        return sorted(min(self.ways(row)) for row in cells)

    def shown(self, hypotheses):
        """vspace's hypotheses, in the form of `texts`."""
        rows = (self.language.show(h).translate(str.maketrans("", "", "[]{}")) for h in hypotheses)
        return sorted(min(self.ways(row.split(","))) for row in rows)

    def examples(self, rng, count, noise=0.1, missing=0.06):
        concept, examples = rng.choice(self.hypotheses[1:]), []
        for row in range(1, count + 1):
            near = [
                [v for v in vs if v in c.admitted] or vs
                for vs, c in zip(self.values, concept, strict=True)
            ]
            pools = [
                n if rng.random() < 0.6 else vs for n, vs in zip(near, self.values, strict=True)
            ]
            x = tuple(None if rng.random() < missing else rng.choice(pool) for pool in pools)
            x = rng.choice(self.ways(x))
            examples.append(Example(x, self.covers(concept, x) != (rng.random() < noise), row, row))
        return examples


class PowerSet(World):
    """A hypothesis is the set of the instances that it covers. No value is ever missing."""

    pairs = numeric = False

    def __init__(self, sizes):
        self.values = [list("pqr"[:size]) for size in sizes]
        self.language = Unbiased([Attribute(f"a{i}", tuple(v)) for i, v in enumerate(self.values)])
        self.instances = frozenset(itertools.product(*self.values))
        self.hypotheses = list(map(frozenset, subsets(sorted(self.instances))))

    def covers(self, h, x):
        return x in h

    def above(self, a, b):
        return a >= b

    def extent(self, h):
        return len(h)

    def is_infinite(self, space):
        return False

    def texts(self, hypotheses):
        return sorted(map(sorted, hypotheses))

    def shown(self, hypotheses):
        def covered(text):
            listed = {tuple(group.split(",")) for group in re.findall(r"\{(.*?)\}", text)}
            return self.instances - listed if text.startswith(("[?", "[all but")) else listed

        return self.texts(covered(self.language.show(h)) for h in hypotheses)

    def examples(self, rng, count, noise=0.1):
        concept = rng.choice(self.hypotheses)
        rows = enumerate(rng.choices(sorted(self.instances), k=count), 1)
        return [Example(x, (x in concept) != (rng.random() < noise), row, row) for row, x in rows]


TREE = {"warm": ["red", "orange"], "bright": ["warm", "yellow"], "cold": ["blue"]}
COLORS = ["blue", "red", "orange", "yellow", "grey"]


def flat(rng):
    sizes = [rng.choice((1, 2, 2, 3, 3)) for _ in range(rng.randint(1, 5))]
    return World([nominal(f"a{i}", "pqr"[:size]) for i, size in enumerate(sizes)])


def taxonomy(rng):
    columns = [nominal("c", COLORS, TREE), nominal("d", COLORS, TREE), nominal("e", "pq")]
    return World(columns[: rng.randint(2, 3)], {"c": TREE, "d": TREE})


def integers(rng):
    other = rng.choice([numeric("y", "integer", 4), nominal("y", "pqr")])
    return World([numeric("x", "integer", rng.randint(3, 7)), other])


def reals(rng):
    return World(
        [numeric("x", "real", 3), rng.choice([numeric("y", "real", 2), nominal("y", "pq")])]
    )


def pairs(rng):
    sizes = rng.choice([(2, 2), (3, 2), (2, 2, 2), (3,)])
    return World([nominal(f"a{i}", "pqr"[:size]) for i, size in enumerate(sizes)], pairs=True)


def rich_pairs(rng):
    if rng.random() < 0.5:
        return World([nominal("c", COLORS, TREE), nominal("e", "pq")], {"c": TREE}, pairs=True)
    return World([numeric("x", "integer", 5)], pairs=True)


def sets(rng):
    sizes = [rng.choice((1, 2, 2, 3, 3, 4)) for _ in range(rng.randint(1, 3))]
    return World([any_set(f"a{i}", "pqrs"[:size]) for i, size in enumerate(sizes)], kind=Sets)


def intervals_and_sets(rng):
    columns = [
        rng.choice([numeric("x", "integer", 5), numeric("x", "real", 2)]),
        any_set("y", "pqr"),
    ]
    return World(rng.sample(columns, 2), kind=Sets)


def unbiased(rng):
    return PowerSet(rng.choice([(1,), (2,), (2, 2), (3, 1), (3, 2), (2, 2, 2)]))


WORLDS = [flat, taxonomy, integers, reals, pairs, rich_pairs, sets, intervals_and_sets, unbiased]
