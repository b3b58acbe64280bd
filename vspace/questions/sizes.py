"""How the version space shrinks, example by example."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal, localcontext
from itertools import tee
from typing import Any, NamedTuple

from vspace.core.examples import Example
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.counts import Huge
from vspace.errors import InputError, LimitError, option
from vspace.limits import DEFAULT_LIMITS, Limits, check_time

_FOLLOWED_UP_TO = 100_000


class StepSizes(NamedTuple):
    example: Example | None
    S: int
    G: int
    version_space: float


def count_steps(space: Space[Any], examples: Iterable[Example]) -> Iterator[StepSizes]:
    """The present sizes, then those after each example, until the space is empty."""
    deadline = space.limits.deadline_for_steps(
        "The table of steps", f"use {option('positives_first')}"
    )
    examples, again = tee(examples)
    followed = _sizes_of_G(space, again)
    with deadline.imposed():
        sizes = StepSizes(None, len(space.S), next(followed, None) or space.size_of_G(), space.size)
    yield sizes
    for example in examples:
        if not space.S:
            return
        with deadline.imposed():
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


_DIGITS = 700
"""The bound can be far longer than a float. It is right to so many digits."""


def examples_needed(
    language: Language[Any], epsilon: float, delta: float, limits: Limits = DEFAULT_LIMITS
) -> float:
    """(ln |H| + ln 1/delta) / epsilon, rounded up (Haussler, 1988); `math.inf` if H is infinite.

    After so many, a consistent hypothesis errs more than `epsilon` with a chance under `delta`.
    """
    for name, value in (("epsilon", epsilon), ("delta", delta)):
        if not 0 < value < 1:
            raise InputError(
                f"{option(name)} must lie between 0 and 1, as 0.05 does, and not be {value:g}."
            )
    with limits.deadline("Counting the hypotheses").imposed():
        size = language.sizes().semantic_hypotheses
    if size == math.inf:
        return math.inf
    with localcontext(prec=_DIGITS):
        ln_size = size.exponent * Decimal(2).ln() if isinstance(size, Huge) else Decimal(size).ln()
        return math.ceil((ln_size - Decimal(str(delta)).ln()) / Decimal(str(epsilon)))
