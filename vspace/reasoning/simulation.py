"""How much faster chosen examples teach than random ones, with a labelled file as the teacher."""

import random
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low
from typing import Any, NamedTuple

from vspace._util.errors import InputError
from vspace._util.limits import check_time, in_time
from vspace.core.examples import Example
from vspace.core.space import Space
from vspace.reasoning.queries import best_query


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
    with start.limits.deadline("The simulation", "use fewer `trials`").imposed():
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
