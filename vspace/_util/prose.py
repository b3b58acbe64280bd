"""Small pieces of English for messages and narration."""

import math
from collections.abc import Iterable, Sequence

from vspace._util.counts import Huge, Power
from vspace._util.notation import printable


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def series(items: Iterable[object], joiner: str = "and", most: int | None = 12) -> str:
    """Such as "a, b and c", or "a, b and 40 more"."""
    words = [str(item) for item in items]
    if most and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def row_list(rows: Sequence[int], most: int | None = 12) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {series(rows, most=most)}"


def cited(text: str) -> str:
    """A user's text, short and safe enough to stand in a message."""
    return "'" + printable(text if len(text) <= 60 else text[:57] + "...") + "'"


def suggestion(text: str, known: Sequence[str]) -> str:
    """The nearest of the known words, or else a list of them."""
    from difflib import get_close_matches

    by_folded = {word[:60].casefold(): word for word in known}
    nearest = get_close_matches(text[:60].casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {cited(by_folded[nearest[0]])}?"
    return f"Choose from {series(map(cited, known), 'or')}."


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
