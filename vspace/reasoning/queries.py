"""The instance whose label comes closest to halving the version space."""

import math
import random
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from vspace.dataset.attributes import Instance, Value
from vspace.errors import LimitError
from vspace.languages.constraints import Bound, Category, Conjunction, Constraint
from vspace.reasoning.conjunctive import ConjunctiveSpace
from vspace.reasoning.space import Space

# Effort is counted in instances and not in seconds, so that the answer is the same on every run.
_EXHAUSTIVE_UP_TO = 7000
_RANDOM_TRIES = 300


class Query(NamedTuple):
    instance: Instance | None
    """None when no label would teach anything."""
    votes_positive: int
    votes_total: int
    exact: bool
    """Whether no other instance splits the space more evenly."""


class _Search:
    """Keeps the most even split so far."""

    def __init__(self, space: Space[Any]) -> None:
        space.require_finite("half of it to aim at")
        self.space = space
        self.total = int(space.size)
        self.best = Query(None, 0, self.total, False)
        self.tries = 0
        self._deadline = space.limits.deadline("The search for a query", "choose from a --pool")

    def votes(self, x: Instance) -> int:
        self._deadline.check()
        self.tries += 1
        votes = self.space.votes(x)
        if self._imbalance(votes) < self._imbalance(self.best.votes_positive):
            self.best = Query(x, votes, self.total, False)
        return votes

    def _imbalance(self, votes: int) -> int:
        return abs(2 * votes - self.total)

    @property
    def is_perfect(self) -> bool:
        return self._imbalance(self.best.votes_positive) <= 1

    def try_all(self, instances: Iterable[Instance]) -> None:
        for x in instances:
            if self.is_perfect:
                return
            self.votes(x)


def best_query(space: Space[Any], pool: Iterable[Instance] | None = None) -> Query:
    search, exact = _Search(space), False
    try:
        if pool is not None or search.is_perfect:
            search.try_all(dict.fromkeys(pool or ()))
            exact = True
        elif isinstance(space, ConjunctiveSpace) and space.S[0] is not None:
            exact = _step_out_of_S(search, space, space.S[0])
        else:
            exact = _try_instances(search)
    except LimitError:
        if search.best.instance is None:
            raise
    return search.best._replace(exact=exact or search.is_perfect)


def _step_out_of_S(search: _Search, space: ConjunctiveSpace, s: Conjunction) -> bool:
    """Votes only fall as an instance moves away from S, so stop wherever they pass one half.

    One failed nominal value costs at least half the votes: there the search is one step deep.
    """
    attributes = space.language.attributes
    inside = [
        value if value is not None else a.values[0] if a.values else 0
        for a, value in zip(attributes, space.language.witness(s), strict=True)
    ]
    rays = [(c.attribute, _ray(c, space)) for c in s]
    queue: deque[Iterator[tuple[Instance, int]]] = deque([iter([(tuple(inside), -1)])])
    while queue:
        for x, moved in queue.popleft():
            if moved >= 0 and search.tries > _EXHAUSTIVE_UP_TO:
                return False
            search.tries += 1
            for i, ray in rays:
                if i > moved and not search.is_perfect:
                    queue.append(_above_half(search, x, i, ray))
    return True


def _above_half(
    search: _Search, x: Instance, i: int, ray: Sequence[Value]
) -> Iterator[tuple[Instance, int]]:
    def moved(value: Value) -> Instance:
        return (*x[:i], value, *x[i + 1 :])

    crossing = bisect_left(ray, True, key=lambda v: 2 * search.votes(moved(v)) <= search.total)
    return ((moved(value), i) for value in reversed(ray[:crossing]))


def _ray(c: Constraint, space: ConjunctiveSpace) -> Sequence[Value]:
    """Values that lie ever farther outside `c`, one for each set of hypotheses that they fail."""
    if isinstance(c, Bound):
        numbers = [x[c.attribute] for x in space.negatives]
        reach = max(int((n - c.limit) * c.outward) for n in numbers if isinstance(n, int | float))
        return range(int(c.limit) + c.outward, int(c.limit) + c.outward * (reach + 1), c.outward)
    values, ray = space.language.attributes[c.attribute].values, list[Value]()
    level = c if isinstance(c, Category) else None
    while level:
        ray += islice(filter(level.barely_excludes, values), 1)
        level = level.parent
    return ray


def _try_instances(search: _Search) -> bool:
    """All of them if they are few; otherwise climb by changing one value at a time."""
    space = search.space
    choices = [_values_to_try(space, i) for i in range(len(space.language.attributes))]
    if math.prod(map(len, choices)) <= _EXHAUSTIVE_UP_TO:
        search.try_all(product(*choices))
        return True
    rng = random.Random(0)
    # Positives and negatives alike have near neighbours on which the members disagree.
    starts = [*map(space.language.witness, space.S), *space.negatives[:20]]
    while search.best.instance is None or search.tries < _RANDOM_TRIES:
        start = search.best.instance or rng.choice(starts)
        changed = rng.sample(range(len(choices)), min(len(choices), rng.choice((1, 1, 2, 3))))
        redrawn = {*changed, *(i for i, value in enumerate(start) if value is None)}
        search.votes(
            tuple(rng.choice(choices[i]) if i in redrawn else v for i, v in enumerate(start))
        )
    return False


def _values_to_try(space: Space[Any], i: int) -> Sequence[Value]:
    """An attribute's values; for a number, the whole range of the negative examples."""
    attribute = space.language.attributes[i]
    if not attribute.is_numeric:
        return attribute.values
    numbers = [int(v) for x in space.negatives for v in x if isinstance(v, int | float)]
    return range(min(numbers, default=0), max(numbers, default=0) + 1)
