"""The instance whose label comes closest to halving the version space."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import median_low
from typing import Any, NamedTuple, Protocol, cast, runtime_checkable

from vspace.core.examples import Example, Instance, Value
from vspace.core.space import Space
from vspace.errors import InputError, LimitError, option
from vspace.limits import check_time, in_time

# Effort is counted in instances and not in seconds, so that the answer is the same on every run.
EXHAUSTIVE_UP_TO = 7000
_RANDOM_TRIES = 300


class Query(NamedTuple):
    instance: Instance | None
    """None when no label would teach anything."""
    votes_positive: int
    votes_total: int
    exact: bool
    """Whether no other instance splits the space more evenly."""


class Halving:
    """Keeps the most even split so far."""

    def __init__(self, space: Space[Any]) -> None:
        space.require_finite("half of it to aim at")
        self.space = space
        self.total = cast(int, space.size)
        self.best = Query(None, 0, self.total, False)
        self.tries = 0
        self._deadline = space.limits.deadline(
            "The search for a query", f"choose from a {option('pool')}"
        )

    def votes(self, x: Instance) -> int:
        self._deadline.check()
        self.tries += 1
        votes = self.space.votes(x)
        if self._minority(votes) > self._minority(self.best.votes_positive):
            self.best = Query(x, votes, self.total, False)
        return votes

    def _minority(self, votes: int) -> int:
        return min(votes, self.total - votes)

    @property
    def is_perfect(self) -> bool:
        minority = self._minority(self.best.votes_positive)
        return self.total - minority - minority <= 1

    def try_all(self, instances: Iterable[Instance]) -> None:
        for x in instances:
            if self.is_perfect:
                return
            self.votes(x)


@runtime_checkable
class KnowsQueries(Protocol):
    """A solver that knows where the best query lies."""

    def try_queries(self, search: Halving) -> bool | None:
        """Try the likeliest queries, and say whether they include the best. None: it tried none."""


def best_query(space: Space[Any], pool: Iterable[Instance] | None = None) -> Query:
    search, exact = Halving(space), False
    try:
        if pool is not None or search.is_perfect:
            search.try_all(dict.fromkeys(pool or ()))
            exact = True
        else:
            solver = space.solver
            settled = solver.try_queries(search) if isinstance(solver, KnowsQueries) else None
            exact = _try_instances(search) if settled is None else settled
    except LimitError:
        if search.best.instance is None:
            raise
    return search.best._replace(exact=exact or search.is_perfect)


def _try_instances(search: Halving) -> bool:
    """All of them if they are few; otherwise climb by changing one value at a time."""
    space = search.space
    choices = [_values_to_try(space, i) for i in range(len(space.language.attributes))]
    if math.prod(map(len, choices)) <= EXHAUSTIVE_UP_TO:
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


class LearningCurves(NamedTuple):
    """For each trial, the size of the version space after 0, 1, 2... examples.

    A trial ends when the space is as small as the whole file makes it.
    """

    chosen: list[list[float]]
    random: list[list[float]]

    def medians(self) -> Iterator[tuple[int, Any, Any]]:
        """The number of examples, then the median size under each way of picking them."""
        for count in range(max(map(len, self.chosen + self.random))):
            chosen, shuffled = (median_low(c[min(count, len(c) - 1)] for c in way) for way in self)
            yield count, chosen, shuffled


def simulate(
    start: Space[Any], examples: Iterable[Example], trials: int, seed: int
) -> LearningCurves:
    """Each trial gives both learners one random positive, as a teacher would, and then differs."""
    pool = list(examples)
    start.require_finite("learning curve")
    final = start.after(pool)
    if not final.S:
        raise InputError(
            "no hypothesis fits this file, so it cannot play the teacher. "
            "vspace why names the rows to drop."
        )
    rng, curves = random.Random(seed), LearningCurves([], [])
    with start.limits.deadline("The simulation", f"use fewer {option('trials')}").imposed():
        for _ in in_time(range(trials)):
            rng.shuffle(pool)
            first = next((i for i, example in enumerate(pool) if example.positive), 0)
            order = [*pool[first : first + 1], *pool[:first], *pool[first + 1 :]]
            curves.chosen.append(_chosen_curve(start, order))
            curves.random.append(_given_curve(start, order, final.size))
    return curves


def _given_curve(space: Space[Any], examples: Sequence[Example], final: float) -> list[float]:
    sizes = [space.size]
    for example in in_time(examples):
        if sizes[-1] == final:
            break
        if space.verdict(example.instance) == "undecided":
            space = space.after([example])
        sizes.append(space.size)
    return sizes


def _chosen_curve(space: Space[Any], examples: Sequence[Example]) -> list[float]:
    sizes = [space.size]
    labels = {example.instance: example.positive for example in examples}
    x = examples[0].instance if examples else None
    while x is not None:
        check_time()
        space = space.after([Example(x, labels[x])])
        sizes.append(space.size)
        del labels[x]
        if sizes[-2] - sizes[-1] != sizes[-1]:  # An even split is soon found without this.
            labels = {y: label for y, label in labels.items() if space.verdict(y) == "undecided"}
        x = best_query(space, labels).instance
    return sizes
