"""Sets of small numbers, held as the bits of an integer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import or_

from vspace.limits import check_time

_DIGITS = bytes.maketrans(b"\0\1", b"01")


def bitset(flags: Iterable[bool]) -> int:
    """The positions at which `flags` is true."""
    return int(bytes(flags).translate(_DIGITS)[::-1] or b"0", 2)


def bitset_of(positions: Iterable[int], size: int) -> int:
    octets = bytearray(size // 8 + 1)
    for position in positions:
        octets[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(octets, "little")


def below(size: int) -> int:
    """The positions from 0 to `size` - 1."""
    return (1 << size) - 1


def lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def positions(bits: int) -> Iterator[int]:
    digits = bin(bits)[:1:-1]
    position = digits.find("1")
    while position >= 0:
        yield position
        position = digits.find("1", position + 1)


def unions_from(sets: Sequence[int]) -> list[int]:
    """At each index, the union of the sets from there on; and 0 past the end."""
    return [*accumulate(reversed(sets), or_, initial=0)][::-1]


def components(sets: Iterable[int]) -> list[list[int]]:
    """Groups of sets that share no bit with any other group."""
    rest = sorted(sets)
    groups: list[list[int]] = [[bits] for bits in rest if not bits]
    del rest[: len(groups)]
    while rest:
        reach, before = rest[0], 0
        while reach != before:
            check_time()
            before = reach
            for bits in rest:
                if bits & reach:
                    reach |= bits
        groups.append([bits for bits in rest if bits & reach])
        rest = [bits for bits in rest if not bits & reach]
    return groups
