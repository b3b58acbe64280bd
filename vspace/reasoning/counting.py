"""How the version space shrinks, example by example."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from vspace.core.examples import Example
from vspace.core.space import Space


class StepSizes(NamedTuple):
    example: Example | None
    S: int
    G: int
    version_space: float


def count_steps(space: Space[Any], examples: Iterable[Example]) -> Iterator[StepSizes]:
    """The present sizes, then those after each example, until the space is empty."""
    deadline = space.limits.deadline("The table of steps", "use `positives_first`")
    sizes = len(space.S), space.size_of_G(), space.size
    yield StepSizes(None, *sizes)
    for example in examples:
        if not space.S:
            return
        if space.verdict(example.instance) != example.sign:
            deadline.check()
            space = space.after([example])
            sizes = len(space.S), space.size_of_G(), space.size
        yield StepSizes(example, *sizes)
