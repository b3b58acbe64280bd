"""Numeric attributes as the axes of a plot."""

import math
from collections.abc import Sequence
from typing import Any

from vspace.core.space import Space

_LARGEST = 1e300


def is_plane(space: Space[Any]) -> bool:
    return len(space.language.ranges(space.language.top) or ()) == 2


class Axis:
    """From numbers to places, between round numbers that enclose them all."""

    def __init__(self, numbers: Sequence[float], whole: bool, start: float, length: float) -> None:
        finite = [n for n in numbers if abs(n) < _LARGEST] or [0]
        low, high = min(finite), max(finite)
        spread = max(high - low, 1e-9 * abs(high), 1e-290) if high > low else max(1, abs(high) / 10)
        power = 10.0 ** math.floor(math.log10(spread / 10))
        step = next(power * m for m in (1, 2, 5, 10, 20) if power * m >= spread / 10)
        self._step = max(step, 1) if whole else step
        self._first, self._last = math.floor(low / self._step) - 1, math.ceil(high / self._step) + 1
        self._start, self._length = start, length

    def __call__(self, number: float) -> float:
        """Where the number lies; an unbounded side runs past the frame, which cuts it off."""
        fraction = (number / self._step - self._first) / (self._last - self._first)
        return self._start + self._length * min(1.1, max(-0.1, fraction))

    def ticks(self, most: int) -> list[tuple[float, str]]:
        numbers = [k * self._step for k in range(self._first, self._last + 1)]
        ticks = [(self(n), f"{n:.11g}") for n in numbers]
        return ticks[:: math.ceil(len(ticks) * (1 + max(len(t) for _, t in ticks)) / most)]
