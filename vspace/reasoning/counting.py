"""How the version space shrinks, example by example."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import tee
from typing import Any, NamedTuple

from vspace._util.errors import LimitError
from vspace._util.limits import check_time
from vspace.core.examples import Example
from vspace.core.space import Space

_FOLLOWED_UP_TO = 100_000


class StepSizes(NamedTuple):
    example: Example | None
    S: int
    G: int
    version_space: float


def count_steps(space: Space[Any], examples: Iterable[Example]) -> Iterator[StepSizes]:
    """The present sizes, then those after each example, until the space is empty."""
    stopwatch = space.limits.stopwatch("The table of steps", "use `positives_first`")
    examples, again = tee(examples)
    followed = _sizes_of_G(space, again)
    with stopwatch:
        sizes = StepSizes(None, len(space.S), next(followed, None) or space.size_of_G(), space.size)
    yield sizes
    for example in examples:
        if not space.S:
            return
        with stopwatch:
            size_of_G = next(followed, None)
            if space.verdict(example.instance) != example.sign:
                check_time()
                before, space = space, space.after([example]).trimmed()
                size = space.size_since(before, sizes.version_space, example)
                sizes = StepSizes(None, len(space.S), size_of_G or space.size_of_G(), size)
        yield sizes._replace(example=example)


def _sizes_of_G(space: Space[Any], examples: Iterable[Example]) -> Iterator[int]:
    """To follow G is cheaper than to count it afresh at each step, until it grows large."""
    most = min(space.limits.max_boundary, _FOLLOWED_UP_TO)
    small = Space.of(
        space.language, space.S, space.negatives, space.limits._replace(max_boundary=most)
    )
    with suppress(LimitError):
        for step in small.steps(examples):
            yield len(step.G)
