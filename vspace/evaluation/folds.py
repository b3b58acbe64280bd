"""The same shuffles, folds and splits that Weka makes from the same seed."""

import math
from collections.abc import Iterator, Sequence

Split = tuple[list[int], list[int]]
"""The indexes of the training rows, and those of the test rows."""


class JavaRandom:
    """The linear congruential generator that java.util.Random is specified to be."""

    _MULTIPLIER, _MASK = 0x5DEECE66D, 2**48 - 1

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self._MULTIPLIER) & self._MASK

    def _31_bits(self) -> int:
        self._state = (self._state * self._MULTIPLIER + 11) & self._MASK
        return self._state >> 17

    def below(self, bound: int) -> int:
        if bound.bit_count() == 1:
            return bound * self._31_bits() >> 31
        fair = 2**31 - 2**31 % bound
        while (bits := self._31_bits()) >= fair:
            pass
        return bits % bound


def shuffled(size: int, seed: int) -> list[int]:
    order, generator = list(range(size)), JavaRandom(seed)
    for last in range(size - 1, 0, -1):
        other = generator.below(last + 1)
        order[last], order[other] = order[other], order[last]
    return order


def percentage_split(size: int, percentage: float, seed: int | None) -> Split:
    """With no seed, the rows keep their order."""
    order = list(range(size)) if seed is None else shuffled(size, seed)
    cut = math.floor(size * percentage / 100 + 0.5)
    return order[:cut], order[cut:]


def stratified_folds(classes: Sequence[object], folds: int, seed: int) -> Iterator[Split]:
    """Shuffle, gather the rows of each class, and deal them out to the folds."""
    order = shuffled(len(classes), seed)
    start = 0
    while start < len(order):
        # Weka gathers by swapping, which moves the other rows too; the folds depend on it.
        label, start = classes[order[start]], start + 1
        for index in range(start, len(order)):
            if classes[order[index]] == label:
                order[start], order[index] = order[index], order[start]
                start += 1
    hands = [order[fold::folds] for fold in range(folds)]
    return (
        ([row for other in hands if other is not hand for row in other], hand) for hand in hands
    )
