"""The instances just outside a hypothesis. They make the best query, and the shortest lesson."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any

from vspace.core.examples import Instance, Value
from vspace.core.language import H, Language
from vspace.core.space import Space
from vspace.languages.constraints import Bound, Category, Conjunction, Constraint
from vspace.limits import in_time
from vspace.questions.queries import EXHAUSTIVE_UP_TO, Halving


def step_out_of_S(search: Halving, s: Conjunction) -> bool:
    """Votes only fall as an instance moves away from S, so stop wherever they pass one half.

    One failed nominal value costs at least half the votes: there the search is one step deep.
    """
    space = search.space
    attributes = space.language.attributes
    inside = [
        value if value is not None else a.values[0] if a.values else 0
        for a, value in zip(attributes, space.language.witness(s), strict=True)
    ]
    rays = [(c.attribute, _ray(c, space)) for c in s]
    queue: deque[Iterator[tuple[Instance, int]]] = deque([iter([(tuple(inside), -1)])])
    while queue:
        for x, moved in queue.popleft():
            if moved >= 0 and search.tries > EXHAUSTIVE_UP_TO:
                return False
            search.tries += 1
            for i, ray in rays:
                if i > moved and not search.is_perfect:
                    queue.append(_above_half(search, x, i, ray))
    return True


def _above_half(
    search: Halving, x: Instance, i: int, ray: Sequence[Value]
) -> Iterator[tuple[Instance, int]]:
    def moved(value: Value) -> Instance:
        return (*x[:i], value, *x[i + 1 :])

    crossing = bisect_left(ray, True, key=lambda v: 2 * search.votes(moved(v)) <= search.total)
    return ((moved(value), i) for value in reversed(ray[:crossing]))


def _ray(c: Constraint, space: Space[Any]) -> Sequence[Value]:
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


def shortest_lesson(
    language: Language[H], h: H, values: Sequence[Sequence[Value]]
) -> Iterable[Instance]:
    """For a language that constrains each attribute on its own.

    Only positives rule out what lies below `h`, and each can widen every attribute at once. Only
    negatives rule out its parents, and no instance does for two, so each parent gets a near miss.
    """
    if h == language.bottom:
        return product(*values)  # Each instance has a hypothesis that covers it alone.
    start = tuple(values[i][0] if v is None else v for i, v in enumerate(language.witness(h)))
    parents, misses, columns = set(language.parents(h)), dict[H, Instance](), []
    for i, candidates in enumerate(in_time(values)):
        inside = []
        for x in in_time((*start[:i], value, *start[i + 1 :]) for value in candidates):
            if language.covers(h, x):
                inside.append(x)
            elif (wider := _fit(language, h, [x])) in parents:
                misses.setdefault(wider, x)
        columns.append([x[i] for x in _needed(language, inside or [start])])
    rows = range(max(map(len, columns)))
    positives = [tuple(column[min(k, len(column) - 1)] for column in columns) for k in rows]
    return [*positives, *misses.values()]


def _needed(language: Language[H], instances: list[Instance]) -> list[Instance]:
    """The instances, less those that the others would have brought in anyway."""
    for x in in_time(instances[::-1]):
        others = [y for y in instances if y != x]
        if language.covers(_fit(language, language.bottom, others), x):
            instances = others
    return instances


def _fit(language: Language[H], h: H, instances: Iterable[Instance]) -> H:
    for x in instances:
        (h,) = language.generalize(h, x)
    return h
