"""The shortest lesson in a language that constrains each attribute on its own.

Only positives rule out what lies below a hypothesis, and each can widen every attribute at once.
Only negatives rule out its parents, and no instance does for two, so each parent gets a near miss.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from vspace.core.examples import Instance, Value
from vspace.core.language import H, Language
from vspace.limits import in_time


def near_misses(
    language: Language[H], h: H, values: Sequence[Sequence[Value]]
) -> Iterable[Instance]:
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
