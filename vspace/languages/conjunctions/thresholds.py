"""Where a rule may cut a numeric attribute: between any two neighbouring values of the rows."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache

from vspace.core.examples import MAX_INTEGER, Value

_SPREAD = 24


class Thresholds:
    def __init__(self, values: Iterable[Value]) -> None:
        self._numbers = sorted(v for v in values if isinstance(v, int | float))
        self._distinct = list(dict.fromkeys(self._numbers))

    def spread(self) -> list[float]:
        """A few to start from: the outermost, and others with about as many rows between them."""
        if len(self._distinct) <= _SPREAD:
            return self._at(range(len(self._distinct)))
        quantiles = (self._numbers[len(self._numbers) * k // _SPREAD] for k in range(_SPREAD))
        gaps = {bisect_left(self._distinct, number) for number in quantiles}
        return self._at(sorted({*gaps, len(self._distinct) - 2}))

    def around(self, limit: float) -> list[float]:
        """Those 1, 2, 4 and more places to either side, so that a few moves reach any."""
        gap = bisect_right(self._distinct, limit) - 1
        steps = (2**k for k in range(len(self._distinct).bit_length()))
        return self._at(gap + sign * step for step in steps for sign in (-1, 1))

    def _at(self, gaps: Iterable[int]) -> list[float]:
        """Gap k lies between the distinct values k and k + 1."""
        last = len(self._distinct) - 1
        return [_between(*self._distinct[k : k + 2]) for k in gaps if 0 <= k < last]


@lru_cache(maxsize=2**16, typed=True)
def _between(low: float, high: float) -> float:
    """A round number near the middle, at least `low` and less than `high`."""
    middle, are_whole = low / 2 + high / 2, low % 1 == high % 1 == 0
    for digits in range(1, 18):
        number = float(f"{middle:.{digits}g}")
        if low <= number < high and abs(number - middle) <= high / 4 - low / 4:
            return math.floor(number) if are_whole and abs(number) < MAX_INTEGER else number
    return low
