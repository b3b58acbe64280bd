"""Counts too long to read, or too large to hold. Each is exact, and compares like an integer."""

import math
from collections.abc import Mapping
from functools import total_ordering
from typing import Any

_READABLE_BITS = 128
_HELD_BITS = 14_000
"""Such an integer stays under the 4,300 digits that Python will read or print."""
_SAFE_IN_JSON = 2**53


class Power(int):
    """A power of two that prints as one."""

    def __str__(self) -> str:
        return f"2^{self.bit_length() - 1}"


@total_ordering
class Huge:
    """2^exponent + offset, where no memory might hold the digits."""

    def __init__(self, exponent: int, offset: int = 0) -> None:
        self.exponent, self.offset = exponent, offset

    def __repr__(self) -> str:
        sign = "+" if self.offset > 0 else "-"
        return f"2^{self.exponent}" + (f" {sign} {abs(self.offset)}" if self.offset else "")

    def __hash__(self) -> int:
        return hash(self.exponent)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Huge) and vars(self) == vars(other)

    def __lt__(self, other: "float | Huge") -> bool:
        if isinstance(other, Huge):
            return (self.exponent, self.offset) < (other.exponent, other.offset)
        return other == math.inf or int(other).bit_length() > self.exponent

    def __add__(self, other: int) -> "Huge":
        return Huge(self.exponent, self.offset + other)

    def __sub__(self, other: Any) -> Any:
        if not self.offset and other == power_of_two(self.exponent - 1):
            return other
        if isinstance(other, Huge):
            return self.offset - other.offset if self.exponent == other.exponent else NotImplemented
        return self + -other


def power_of_two(exponent: float) -> Any:
    """An `int`, a `Huge`, or `math.inf`."""
    if exponent == math.inf:
        return math.inf
    if exponent > _HELD_BITS:
        return Huge(int(exponent))
    return Power(2**exponent) if exponent > _READABLE_BITS else 2**exponent


def log2(count: "float | Huge") -> float:
    """For a `Huge` it is an integer, which may itself be too large for a float."""
    return count.exponent if isinstance(count, Huge) else math.log2(count)


def log10(count: "float | Huge") -> float:
    """About how many digits the count has, or 1e300 if they are more than that."""
    if isinstance(count, Huge):
        return min(min(count.exponent, 10**301) * math.log10(2), 1e300)
    return math.log10(count)


def fraction(part: float, whole: "float | Huge") -> float:
    return 2.0 ** (log2(part) - log2(whole)) if isinstance(whole, Huge) else part / whole


def json_counts(record: Mapping[str, Any]) -> dict[str, Any]:
    """The record, with forms that any JSON reader can use beside each of its large counts."""
    usable = {}
    for name, value in record.items():
        usable[name] = "infinite" if value == math.inf else value
        if isinstance(value, Huge):
            usable[name] = str(value)
        if isinstance(value, int | Huge) and value > _SAFE_IN_JSON:
            usable |= {f"{name}_text": str(value), f"{name}_log10": round(log10(value), 6)}
    return usable


def magnitude(size: float) -> str:
    """A size at a glance: exact while it is short, a power of ten after that."""
    if size == math.inf:
        return "infinitely many"
    if size < 10**21:
        return f"{size:,}"
    if isinstance(size, Power | Huge):
        return str(size)
    exponent, fraction = divmod(math.log10(size), 1)
    return f"about {10**fraction:.2f}e{exponent:.0f}"
